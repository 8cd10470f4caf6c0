"""TUSS codes, prescriptions, protocols and missing documents."""

import pytest

from lastro import InputError, Lastro
from lastro.flows.audit import audit
from tests.audit.backgrounds import DRUG, PRICES, SURGERY, drug, files, outcomes, sources
from tests.audit.builders import bill, event, events, expense, procedure

ANS_HEADER = (
    "Tabela 22 - Terminologia de procedimentos e eventos em saúde;;;;\n"
    "Código do Termo;Termo;Data de início de vigência;Data de fim de vigência;Data de fim de implantação\n"
)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (f"{SURGERY};Cirurgia;13/02/2009;;15/10/2010", "devido"),
        (f"{SURGERY};Cirurgia;13/02/2009;16/09/2026;16/09/2026", "indevido R09 1801 100.00"),
        (f"{SURGERY};Cirurgia;13/02/2009;16/09/2026;31/12/2026", "devido"),
        (f"{SURGERY};Cirurgia;01/10/2026;;", "indevido R09 1801 100.00"),
        ("10101012;Consulta;01/10/2026;;", "indevido R09 1801 100.00"),
        ("10101012;Consulta;01/02/2025;;", "inconclusivo"),
        ("90000544;Medicamento;01/10/2026;;", "devido"),
    ],
)
def test_a_code_must_be_in_tuss_on_the_day_and_an_old_table_proves_no_absence(run, rows, expected):
    tuss = files("tuss.csv", ANS_HEADER + rows)

    assert outcomes(run(bill(procedure(code=SURGERY)), PRICES, events(event(code=SURGERY)), tuss=tuss)) == [expected]


def test_a_proposal_for_the_whole_line_does_not_hide_its_other_faults(run):
    tuss = files("tuss.csv", ANS_HEADER + "10101012;Consulta;01/02/2025;;")

    [item] = run(bill(procedure(2, code=SURGERY)), PRICES, events(event(code=SURGERY)), tuss=tuss)["items"]

    assert "has no code" in item["reason"]
    assert "The chart records 1" in item["reason"]


def test_a_payers_own_code_is_not_looked_up_in_tuss(run):
    tuss = files("tuss.csv", ANS_HEADER + "70000001;Material;13/02/2009;01/01/2020;")

    assert outcomes(run(bill(expense(table="00")), tuss=tuss)) == ["devido"]


def test_a_table_of_other_codes_is_not_taken_for_tuss(run):
    with pytest.raises(InputError, match="has no code of the TUSS tables"):
        run(tuss=files("38.csv", "codigo;termo\n1001;Carteira inválida\n"))


def given(quantity=1, day=17, status="administrado"):
    return event(quantity, status, code=DRUG, day=f"2026-09-{day}")


def test_a_drug_needs_a_prescription_of_that_day_or_of_the_eve(run):
    documents = bill(drug(day=16), drug(day=17), drug(day=18)), PRICES
    chart = events(given(day=16, status="prescrito"), given(day=16), given(day=17), given(day=18))

    assert outcomes(run(*documents, chart, prescriptions_complete=True)) == [
        "devido",
        "devido",
        "indevido R27 1709 100.00",
    ]
    assert outcomes(run(*documents, chart)) == ["devido"] * 3


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Administrar cefazolina 2 g antes da incisão.", "devido devido"),
        ("Não usar vancomicina. A cefazolina é a primeira escolha.", "devido devido"),
        ("A cefazolina é contraindicada em alérgicos.", "devido devido"),
        ("Repetir a cefazolina se a cirurgia durar mais de 4 horas.", "devido devido"),
        ("Não atrasar a cefazolina.", "devido devido"),
        ("Administrar cefazolina até uma hora antes da incisão.", "devido devido"),
        ("Cefazolina: dose máxima de 6 g por dia.", "devido devido"),
        ("Manter a cefazolina por no máximo 48 horas.", "devido devido"),
        ("Cefazolina: não ultrapassar 2 g por dia.", "devido inconclusivo"),
        ("Cefazolina, no máximo 2 frascos por dia.", "devido inconclusivo"),
        ("Cefazolina 2 g em dose única.", "devido inconclusivo"),
        ("Suspender a cefazolina em 24 horas.", "devido inconclusivo"),
        ("A cefazolina não está indicada em cirurgia limpa.", "inconclusivo inconclusivo"),
        ("Usar cefazolina somente em pacientes de alto risco.", "inconclusivo inconclusivo"),
    ],
)
def test_a_protocol_holds_only_what_it_names_and_puts_in_question(run, sentence, expected):
    protocol = files("protocolo.md", f"# Profilaxia\n\n1.1 {sentence}\n")

    result = run(bill(drug(2), drug(3, 19)), PRICES, events(given(2), given(3, 19)), protocol=protocol)

    assert outcomes(result) == expected.split()
    assert all("1-protocolo.md" in sources(item) for item in result["items"] if item["verdict"] == "inconclusivo")


def proposed(tmp_path, request):
    with Lastro(tmp_path / "lastro.db") as lastro:
        proposal = lastro.run(audit, request).result.items[0].verdict.proposal
    return [
        [(each.rule, each.code, each.amount) for each in glosas] for glosas in (proposal.glosas, proposal.otherwise)
    ]


def test_a_protocols_question_carries_its_refusal_and_keeps_the_firm_one_either_way(tmp_path, request_of):
    protocol = files("protocolo.md", "Cefazolina, no máximo 2 frascos por dia.")
    request = request_of(bill(drug(4)), PRICES, events(given(3)), protocol=protocol)

    assert proposed(tmp_path, request) == [[("R29", "2516", 100), ("R33", "3040", 100)], [("R29", "2516", 100)]]


def test_a_line_with_no_record_carries_the_refusal_for_a_missing_document(tmp_path, request_of):
    request = request_of(bill(expense(), version="4.03.00"), chart=events(event(day="2026-09-01")))

    assert proposed(tmp_path, request) == [[("R34", "3230", 100)], []]
