import pytest

from lastro import InputError
from tests.audit.backgrounds import (
    ICU,
    PRICES,
    ROOM,
    SURGERY,
    admission,
    contract,
    files,
    outcomes,
    room,
    rooms_recorded,
    sources,
)
from tests.audit.builders import NAMESPACE, event, events, expense, lot, procedure, tags

NEEDS_IT = {"tipo": "autorizacao", "itens": ["3*"]}
GRACE = {"tipo": "prazo", "para": "autorizacao", "dias": 2}
OPERATED = events(event(code=SURGERY))


def table(*rows):
    header = "guia;senha;codigo;quantidade;diarias;data_autorizacao;validade;situacao\n"
    return files("senhas.csv", header + "".join(rows))


def row(code=SURGERY, quantity=1, *, guide="0001", senha="S1", days="", issued="", expires="", status=""):
    return f"{guide};{senha};{code};{quantity};{days};{issued};{expires};{status}\n"


def stay_of(days, **of_the_row):
    return row("", "", days=days, **of_the_row)


def surgery(**of_the_guide):
    return lot(admission(procedure(code=SURGERY), **of_the_guide))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([row()], "devido"),
        ([row(guide="")], "devido"),
        ([row(status="negado"), row()], "devido"),
        ([row(senha="S2"), stay_of(3)], "devido"),
        ([stay_of(3)], "indevido R20 1818 100.00"),
        ([row(status="Negado")], "indevido R20 1818 100.00"),
        ([row(senha="S2")], "indevido R20 1406 100.00"),
        ([row(status="em análise")], "inconclusivo"),
        ([stay_of(3, status="em análise")], "inconclusivo"),
        ([stay_of(3, status="negado")], "inconclusivo"),
        ([row(guide="0002", senha="S2")], "inconclusivo"),
    ],
)
def test_an_item_that_needs_an_authorisation_is_refused_without_one(run, rows, expected):
    assert outcomes(run(surgery(), contract(NEEDS_IT), OPERATED, authorisations=table(*rows))) == [expected]


@pytest.mark.parametrize("terms", [[{**NEEDS_IT, "confirmado": False}], [{**NEEDS_IT, "itens": ["4*"]}]])
def test_an_item_that_no_confirmed_term_names_needs_no_authorisation(run, terms):
    assert outcomes(run(surgery(), contract(*terms), OPERATED, authorisations=table(stay_of(3)))) == ["devido"]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ({"expires": "2026-09-14"}, "indevido R21 1414 100.00"),
        ({"expires": "2026-09-15"}, "devido"),
        ({"issued": "2026-09-19", "urgent": True}, "devido"),
        ({"issued": "2026-09-20", "urgent": True}, "indevido R21 1814 100.00"),
        ({"issued": "2026-09-18", "urgent": False}, "indevido R21 1814 100.00"),
        ({"issued": "2026-09-18"}, "inconclusivo"),
    ],
)
def test_a_senha_must_be_valid_at_admission_and_issued_in_time(run, dates, expected):
    assert outcomes(run(surgery(**dates), contract(GRACE), OPERATED)) == [expected]


def test_the_dates_of_a_senha_hold_no_money_without_the_contracts_term(run):
    assert outcomes(run(surgery(expires="2026-09-01", issued="2026-09-30"), PRICES, OPERATED)) == ["devido"]


def test_the_payers_dates_prevail_over_the_guides(run):
    given = table(row(expires="14/09/2026"))

    assert outcomes(run(surgery(expires="2026-12-31"), PRICES, OPERATED, authorisations=given)) == [
        "indevido R21 1414 100.00"
    ]


def test_the_late_authorisation_of_one_item_says_nothing_of_the_others(run):
    given = table(row("70000001", issued="30/09/2026", senha="S2"))

    result = run(surgery(issued="2026-09-10", urgent=False), contract(GRACE), OPERATED, authorisations=given)

    assert outcomes(result) == ["devido"]


def test_a_table_may_have_a_title_and_the_payers_own_headers(run):
    text = f"Autorizações de setembro;;\n\nNº Guia;Código TUSS;Qtd. Autorizada\n1;{SURGERY};0\n"

    result = run(surgery(), PRICES, OPERATED, authorisations=files("senhas.csv", text))

    assert outcomes(result) == ["indevido R20 1818 100.00"]
    assert ("authorisations", "1-senhas.csv") in [(each["part"], each["source"]) for each in result["documents"]]


def test_a_unit_that_the_chart_refuses_uses_up_no_authorisation_and_is_refused_once(run):
    bill = lot(admission(expense(3, "110.00"), expense(2, day="2026-09-18")))
    chart = events(event(2), event(2, day="2026-09-18"))

    result = run(bill, PRICES, chart, authorisations=table(row("70000001", 3)))

    assert outcomes(result) == ["indevido R29 2516 110.00 R07 1705 20.00", "indevido R22 1820 100.00"]
    assert "1-senhas.csv" in sources(result["items"][1])


def test_each_member_of_the_team_bills_the_one_authorised_surgery(run):
    team = (procedure(code=SURGERY, member=member) for member in (("00", "11"), ("01", "22")))

    assert outcomes(run(lot(admission(*team)), PRICES, OPERATED, authorisations=table(row()))) == ["devido"] * 2


THREE_DAYS = [room(15), room(16), room(17)]
RECORDED = events(rooms_recorded(15, 16, 17))


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([stay_of(2)], "indevido R24 1917 100.00"),
        ([stay_of(2), stay_of(1, senha="S2")], "devido"),
        ([stay_of(2), row(ROOM, 1)], "devido"),
        ([stay_of(2), stay_of(1, status="em análise")], "inconclusivo"),
    ],
)
def test_days_beyond_those_authorised_need_an_extension(run, rows, last):
    result = run(lot(admission(*THREE_DAYS)), PRICES, RECORDED, authorisations=table(*rows))

    assert outcomes(result) == ["devido", "devido", last]


@pytest.mark.parametrize(
    ("paid", "closing", "last"),
    [(False, "12", "indevido R23 1914 100.00"), (True, "12", "devido"), (False, "41", "inconclusivo")],
)
def test_the_day_of_discharge_is_paid_as_the_contract_says(run, paid, closing, last):
    bill = lot(admission(*THREE_DAYS, stay=("2026-09-15", "2026-09-17"), closing=closing))

    assert outcomes(run(bill, contract({"tipo": "diaria_de_alta", "paga": paid}), RECORDED)) == [
        "devido",
        "devido",
        last,
    ]


@pytest.mark.parametrize(
    ("description", "first"),
    [("Diária de apartamento", "indevido R25 1910 100.00"), ("Diária de acompanhante", "devido")],
)
def test_of_two_rooms_on_one_day_the_dearer_is_kept(run, description, first):
    items = room(15, description=description), room(15, code=ICU, unit="900.00", description="Diária de UTI")
    bill = lot(admission(*items, stay=("2026-09-15", "2026-09-15")))
    chart = events(rooms_recorded(15), rooms_recorded(15, code=ICU))

    assert outcomes(run(bill, contract({"tipo": "diaria_de_alta", "paga": False}), chart)) == [first, "devido"]
    assert outcomes(run(bill, PRICES, chart)) == ["devido", "devido"]


def test_a_room_is_not_refused_for_another_that_is_itself_refused(run):
    bill = lot(admission(room(15), room(15, code=ICU, unit="900.00")))
    chart = events(rooms_recorded(15), rooms_recorded(15, code=ICU))
    terms = contract({"tipo": "diaria_de_alta", "paga": False})

    result = run(bill, terms, chart, authorisations=table(row(ICU, 0)))

    assert outcomes(result) == ["inconclusivo", "indevido R20 1818 900.00"]


def answer(kind, number, days, *items):
    services = "".join(
        tags(servicoAutorizado=tags(procedimento=tags(codigoProcedimento=code), quantidadeAutorizada=quantity))
        for code, quantity in items
    )
    whole = tags(
        dadosAutorizacao=tags(numeroGuiaPrestador=number, senha=f"S{number}"),
        dadosBeneficiario=tags(numeroCarteira="555000111"),
        statusSolicitacao="7",
        servicosAutorizados=services or None,
    )
    body = tags(
        operadoraParaPrestador=tags(situacaoAutorizacao=tags(**{kind: tags(autorizacaoDosServicos=whole) + days}))
    )
    return f'<mensagemTISS xmlns="{NAMESPACE}">{tags(cabecalho=tags(Padrao="4.01.00"))}{body}</mensagemTISS>'


def test_the_payers_tiss_answers_give_items_days_and_extensions(run):
    first = answer("autorizacaoInternacao", "1", tags(qtdDiariasAutorizadas=1), (SURGERY, 0), (ROOM, 1))
    extension = answer("autorizacaoProrrogacao", "98", tags(diariasAutorizadas=1))
    bill = lot(admission(procedure(code=SURGERY), *THREE_DAYS))

    result = run(bill, PRICES, RECORDED, authorisations=files("senha.xml", first, extension))

    assert outcomes(result) == ["indevido R20 1818 100.00", "devido", "devido", "indevido R24 1917 100.00"]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        (files("lot.xml", surgery()), "and no authorisation"),
        (files("a.csv", "guia;valor\n1;2\n"), "is not a table of authorisations"),
        (table(row(quantity=-1)), "cannot be negative"),
        (table(row(guide="", senha="")), "no guia and no senha"),
    ],
)
def test_authorisations_that_cannot_be_read_stop_the_audit(run, given, complaint):
    with pytest.raises(InputError, match=complaint):
        run(authorisations=given)


def test_a_table_of_authorisations_with_no_rows_is_warned_of(run):
    result = run(surgery(), contract(NEEDS_IT), OPERATED, authorisations=table())
    assert outcomes(result) == ["inconclusivo"]
    assert [warning for warning in result["warnings"] if "1-senhas.csv has no authorisations" in warning]
    assert not run(surgery(), contract(NEEDS_IT), OPERATED, authorisations=table(row()))["warnings"]


def test_a_column_of_the_authorisations_that_is_not_read_is_noted(run):
    given = files("senhas.csv", f"guia;codigo;saldo\n0001;{SURGERY};0\n")
    assert "1-senhas.csv: columns not read: saldo." in run(surgery(), PRICES, OPERATED, authorisations=given)["notes"]


def test_a_dash_for_a_senha_is_no_senha(run):
    denied_to_another = table(row(guide="0002", senha="", status="negado"))
    assert outcomes(run(surgery(senha="-"), PRICES, OPERATED, authorisations=denied_to_another)) == ["devido"]
    assert outcomes(run(surgery(senha="-"), PRICES, OPERATED, authorisations=table(row()))) == ["devido"]
