"""Packages, inclusions, deadlines, invoices and prices by formula."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from lastro import File, InputError
from lastro.flows.audit import catalogue
from lastro.flows.audit.rules import RULES
from lastro.flows.audit.rules.frame import Refuse
from tests.audit.contract_cases import MAIN, SECOND, Item, cases, documents, not_run, outcomes

PACK, RATE, FEE, GAUZE, DRUG, SCREW = "98000001", "60000694", "60023000", "70000001", "90000001", "78000001"
PACKAGE = {"tipo": "pacote", "codigo": PACK, "inclui": {"tipos": ["material", "opme"]}, "exclui": [SCREW], "dias": 2}
NURSING = {"tipo": "inclusao", "itens": {"tipos": ["diaria"]}, "inclui": [GAUZE]}
STEP = {"tipo": "parte_de_procedimento", "itens": [MAIN], "inclui": [SECOND]}
VISITS = STEP | {"inclui": ["10102019"], "dias_depois": 2}


def gauze(day=17, **changes):
    return Item(**{"code": GAUZE, "price": "10.00", "expense": ("19", "03"), "day": f"2026-09-{day}"} | changes)


def screw(**changes):
    return Item(**{"code": SCREW, "price": "500.00", "expense": ("19", "08")} | changes)


def rate(**changes):
    return Item(**{"code": RATE, "price": "300.00", "expense": ("18", "05")} | changes)


def visit(day, who):
    return Item("10102019", "80.00", day=f"2026-09-{day}", team=(("12", who),))


@cases(
    in_a_package=([PACKAGE], [Item(PACK), gauze()], ["1000", "0 2011"]),
    with_no_price_or_record=([PACKAGE], [Item(PACK), gauze(price=None, status=None)], ["1000", "0 2011"]),
    an_exclusion=([PACKAGE], [Item(PACK), screw()], ["1000", "500"]),
    around_its_days=([PACKAGE], [Item(PACK), gauze(16), gauze(18), gauze(19)], ["1000", "10", "0 2011", "10"]),
    no_package_billed=([PACKAGE], [Item(), gauze()], ["1000", "10"]),
    a_package_not_done=([PACKAGE], [Item(PACK, status="suspenso"), gauze()], ["0 1809", "10"]),
    a_package_in_doubt=([PACKAGE], [Item(PACK, status=None), gauze()], ["pending", "pending"]),
    an_addendum_mid_stay=(
        [PACKAGE, PACKAGE | {"substitui": "5.1", "vigencia_inicio": "2026-09-18", "exclui": [GAUZE]}],
        [Item(PACK), gauze(17), gauze(18)],
        ["1000", "0 2011", "10"],
    ),
    terms_in_conflict=([PACKAGE, PACKAGE | {"exclui": [GAUZE]}], [Item(PACK), gauze()], ["1000", "pending"]),
    unconfirmed=([PACKAGE | {"confirmado": False}], [Item(PACK), gauze()], ["1000", "pending"]),
    in_a_package_and_a_rate=([PACKAGE, NURSING], [Item(PACK), rate(), gauze()], ["1000", "300", "0 2011"]),
    in_a_daily_rate=([NURSING], [rate(), gauze(17), gauze(18)], ["300", "0 2010", "10"]),
    in_a_line_of_two_days=([NURSING], [rate(quantity=2), gauze(18), gauze(19)], ["600", "0 2010", "10"]),
    fees_that_include_each_other=(
        [{"tipo": "inclusao", "itens": ["6002*"], "inclui": ["6002*"]}],
        [Item(FEE, expense=("18", "07")), Item("60023001", expense=("18", "07"))],
        ["1000", "1000"],
    ),
    a_step_of_the_main_procedure=([STEP], [Item(), Item(SECOND, "400.00")], ["1000", "0 1817"]),
    a_step_on_another_day=([STEP], [Item(), Item(SECOND, "400.00", day="2026-09-18")], ["1000", "400"]),
    a_step_by_another_team=(
        [STEP],
        [Item(team=(("00", "1"),)), Item(SECOND, "400.00", team=(("00", "2"),))],
        ["1000", "400"],
    ),
    a_step_hours_later=(
        [STEP],
        [Item(hours=("08:00:00", "09:00:00")), Item(SECOND, "400.00", hours=("20:00:00", "21:00:00"))],
        ["1000", "400"],
    ),
    visits_after_surgery=(
        [VISITS],
        [Item(team=(("00", "1"),)), visit(18, "1"), visit(19, "2"), visit(20, "1")],
        ["1000", "0 1817", "80", "80"],
    ),
)
def test_what_another_line_includes_is_refused(run, terms, items, expected):
    assert outcomes(run(*documents(terms, *items))) == expected


@pytest.mark.parametrize(
    ("since", "received", "expected"),
    [
        ("atendimento", 27, "1000"),
        ("atendimento", 28, "0 1701"),
        ("alta", 30, "1000"),
        ("alta", 31, "0 1701"),
        (None, 28, "pending"),
        (None, 31, "0 1701"),
    ],
)
def test_a_bill_is_late_after_the_last_day(run, since, received, expected):
    """The service is on the 17th, and the discharge on the 20th."""
    term = {"tipo": "prazo", "para": "faturamento", "dias": 10, "a_partir_de": since}
    day = date(2026, 9, received) if received <= 30 else date(2026, 10, 1)
    assert outcomes(run(*documents([term], Item()), received=day)) == [expected]


def invoices(*rows, name="notas.csv"):
    return (File.of(name, "\n".join(["guia;codigo;quantidade;valor_unitario", *rows]).encode()),)


HANDLING = {"tipo": "opme", "itens": {"tipos": ["opme"]}, "taxa": "10%"}


@pytest.mark.parametrize(
    ("terms", "item", "given", "expected"),
    [
        ([], screw(), invoices(f"0001;{SCREW};1;400,00"), "500"),
        ([], screw(), invoices(f"0002;{SCREW};1;400,00"), "0 2203"),
        ([], gauze(), invoices(f"0002;{SCREW};1;400,00"), "10"),
        ([], screw(), invoices("0001;REF-77;1;400,00"), "pending"),
        ([], screw(), invoices(), "pending"),
        ([], screw(), (File.of("nota.pdf", b"%PDF-1.4"),), "pending"),
        ([], screw(quantity=2), invoices(f"0001;{SCREW};1;400,00"), "pending"),
        ([], screw(quantity=2, done=1), invoices(f"0001;{SCREW};1;400,00"), "500 2516"),
        ([], screw(), (), "500"),
        ([HANDLING], screw(price=None, unit="440.00"), invoices(f"0001;{SCREW};1;400,00"), "440"),
        ([HANDLING], screw(price=None, unit="500.00"), invoices(f"0001;{SCREW};1;400,00"), "440 1705"),
        ([HANDLING], screw(), invoices(f"0001;{SCREW};1;400,00"), "pending"),
        ([HANDLING], screw(price=None), (), "pending"),
    ],
)
def test_an_implant_needs_its_invoice(run, terms, item, given, expected):
    result = run(*documents(terms, item), invoices=given, contract_complete=True)
    assert outcomes(result) == [expected]
    assert ("R32" in not_run(result)) == (not given)


def test_an_unreadable_invoice_stops_the_audit_before_it_starts(run):
    with pytest.raises(InputError, match=r"notas\.csv.*2.*quantidade"):
        run(*documents([], screw()), invoices=invoices(f"0001;{SCREW};-1;400,00"))


CMED = (
    "Lista sintética, publicada em 01/09/2026\n"
    "SUBSTÂNCIA;CÓDIGO GGREM;REGISTRO;APRESENTAÇÃO;PF 18%;PMC 18%\n"
    f"FICTICINA;{DRUG};1000000000011;1 G PO SOL INJ CX 30 FA VD TRANS;111,20;150,00\n"
    "FICTICINA;90000002;1000000000021;10 MG/G CREM DERM CT BG AL X 30 G;20,00;25,00\n"
)
CBHPM = f"codigo;procedimento;porte;uco;filme\n{MAIN};Cirurgia;7C;2,5;\n{SECOND};Exame;3A;;0,5\n"
BY_CMED = {
    "tipo": "tabela",
    "itens": {"tipos": ["medicamento"]},
    "referencia": "cmed",
    "coluna": "PF 18%",
    "ajuste": -10,
}
BY_CBHPM = {
    "tipo": "cbhpm",
    "itens": ["3*"],
    "portes": {"7C": 800, "3A": 100},
    "ajuste_porte": -20,
    "uco": 12,
    "ajuste_uco": 0,
}
TRUNCATED = {"tipo": "arredondamento", "modo": "truncar", "em": "preco_unitario"}


def drug(unit, **changes):
    return Item(**{"code": DRUG, "price": None, "unit": unit, "quantity": 100, "expense": ("20", "02")} | changes)


@cases(
    above_it=([BY_CMED], [drug("4.00")], ["333.60 1705"]),
    at_it_in_centavos=([BY_CMED], [drug("3.34")], ["334"]),
    where_the_contract_truncates=([BY_CMED, TRUNCATED], [drug("3.34")], ["333 1705"]),
    a_listed_price_that_agrees=([BY_CMED], [drug("3.34", price="3.34")], ["334"]),
    a_listed_price_that_does_not=([BY_CMED], [drug("3.34", price="5.00")], ["pending"]),
    two_margins=([BY_CMED, BY_CMED | {"ajuste": 0}], [drug("3.34")], ["pending"]),
    a_pack_of_unknown_size=([BY_CMED], [drug("4.00", code="90000002")], ["pending"]),
    not_in_the_table=([BY_CMED], [drug("4.00", code="90000003")], ["pending"]),
    not_in_the_table_but_listed=([BY_CMED], [drug("4.00", code="90000003", price="4.00")], ["400"]),
    unconfirmed=([BY_CMED | {"confirmado": False}], [drug("4.00")], ["pending"]),
    porte_and_uco=([BY_CBHPM], [Item(price=None, unit="830.00")], ["670 1705"]),
    film_that_the_term_lacks=([BY_CBHPM], [Item(SECOND, None, unit="90.00")], ["pending"]),
    film=([BY_CBHPM | {"filme": 20, "ajuste_filme": 0}], [Item(SECOND, None, unit="95.00")], ["90 1705"]),
    an_anaesthetist=([BY_CBHPM], [Item(price=None, unit="830.00", team=(("06", "1"),))], ["pending"]),
)
def test_a_formula_prices_an_item(run, terms, items, expected):
    assert outcomes(run(*documents(terms, *items, cmed=CMED, cbhpm=CBHPM), contract_complete=True)) == expected


@pytest.mark.parametrize(
    ("rule", "code", "leaving"), [("R11", catalogue.IN_PACKAGE, 0), ("R14", catalogue.SAME_ACCESS, 5)]
)
def test_the_second_reckoning_holds_a_refusal_that_the_terms_do_not_give(run, monkeypatch, rule, code, leaving):
    def faulty(claim, left):
        return Refuse(code, catalogue.TITLES[rule](), Decimal(leaving))

    monkeypatch.setitem(RULES, rule, replace(RULES[rule], prepare=lambda _: faulty))
    [item] = run(*documents([PACKAGE], gauze()))["items"]
    assert item["pending"] == "10.00"
    assert "second reading" in item["reason"]


def test_the_command_takes_the_receipt_date_and_the_invoices(command, tmp_path):
    deadline = {"tipo": "prazo", "para": "faturamento", "dias": 10, "a_partir_de": "atendimento"}
    items = Item(day="2026-09-15"), drug("4.00"), screw()
    bill, contract, chart = documents([deadline, BY_CMED], *items, cmed=CMED)
    (tmp_path / "contract").mkdir()
    files = {"bill.xml": bill, "chart.csv": chart, "notas.csv": f"guia;codigo\n2;{SCREW}\n"}
    for name, text in (files | {f"contract/{name}": text for name, text in contract.items()}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    _, result = command(
        *("audit", tmp_path / "bill.xml", "--contract", tmp_path / "contract", "--chart", tmp_path / "chart.csv"),
        *("--invoices", tmp_path / "notas.csv", "--received", "26/09/2026", "--json"),
    )
    assert outcomes(result) == ["0 1701", "333.60 1705", "0 2203"]
    assert "R$ 3.336 = CMED PF 18% of R$ 111.20 ÷ 30 × 0.9 (clause 5.2)" in result["items"][1]["reason"]
    assert {"cmed.csv", "termos.json"} <= {each["source"] for each in result["items"][1]["citations"]}
