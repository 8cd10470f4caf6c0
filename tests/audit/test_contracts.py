"""From a contract's PDF or DOCX, through a person, to the audit."""

import json
import shutil
from pathlib import Path

import pytest

from lastro import CannotTell, File, Lastro
from lastro.checking import Opinion
from lastro.flows.audit.contracts import Contracts
from lastro.flows.audit.terms.proposal.assistance import Understood
from lastro.flows.audit.terms.proposal.reading import propose
from lastro.readers import Source
from lastro.testing import ScriptedModel
from tests.audit import builders
from tests.audit import contract_papers as papers

AUDIT = "audit bill.xml --chart chart.csv --json"
CONFIRM = "contract confirm contrato.pdf --by Ana --reason Conferido --json"


def read(*documents):
    proposal = propose([Source(f"doc{index}", data) for index, data in enumerate(documents)])
    terms = {(each["clausula"], each.get("codigo", each["tipo"])): each for each in proposal.terms}
    return terms, {each["clausula"]: each["motivo"] for each in proposal.unread}


def one(sentence):
    terms, unread = read(f"1. PREÇOS\n1.1 {sentence}\n".encode())
    return list(terms.values()), unread


@pytest.fixture
def desk(cli):
    """A bill of R$ 100,00 for an item that the contract prices at R$ 90,00, and its addendum at R$ 95,00."""
    Path("contrato.pdf").write_bytes(papers.pdf(papers.NUMBERED))
    Path("aditivo.docx").write_bytes(papers.docx(papers.ADDENDUM))
    Path("bill.xml").write_text(builders.bill(builders.expense()), "utf-8")
    Path("chart.csv").write_text(builders.events(builders.event()), "utf-8")
    return cli


def test_a_numbered_pdf_gives_its_terms_and_its_ruled_table():
    terms, unread = read(papers.pdf(papers.NUMBERED))
    assert terms["2.1", "via_de_acesso"].items() >= {"mesma_via": "50", "via_diferente": "70"}.items()
    assert terms["2.2", "equipe"]["percentuais"] == {"01": "30", "02": "20"}
    assert terms["2.3", "urgencia"].items() >= {"das": "19:00", "ate": "07:00", "em_feriados": True}.items()
    assert [terms[clause, "tabela"]["ajuste"] for clause in ("3.3", "3.4")] == ["15", "-10"]
    assert terms["Anexo I", "60023139"].items() >= {"valor": "1040,00", "vigencia_fim": "2026-12-31"}.items()
    assert (len(terms), unread) == (14, {"3.6": "wording", "4.2": "wording"})


def test_a_docx_in_paragraphs_gives_terms_that_span_clauses():
    terms, unread = read(papers.docx(papers.IN_PARAGRAPHS))
    cbhpm = terms["2 § 1º", "cbhpm"]
    assert (cbhpm["ajuste_porte"], cbhpm["uco"], cbhpm["portes"]["7C"]) == ("-20", "11,50", "1433,00")
    assert "vigencia_fim" not in cbhpm  # it renews itself
    assert terms["2 § 4º", "equipe"]["percentuais"] == {"01": "30", "02": "20", "03": "20", "04": "20"}
    assert terms["3 § 1º", "tabela"]["coluna"] == "PF 18%"
    assert unread == {"2 § 5º": "exception", "4 § 2º": "wording"}


@pytest.mark.parametrize("make", [papers.pdf, papers.scan])
def test_a_table_without_rules_is_read_by_its_lines(make):
    if make is papers.scan and not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    terms, unread = read(make(papers.UNRULED))
    assert terms["2.1", "via_de_acesso"]["via_diferente"] == "70"
    assert (terms["3", "60001038"]["valor"], "lido_por" in terms["3", "60001038"]) == ("1250,00", make is papers.scan)
    assert (len(terms), unread) == (4, {"3": "price", "4.1": "price"})


def test_an_addendum_replaces_raises_and_revokes_from_its_own_date():
    terms, _ = read(papers.docx(papers.ADDENDUM), papers.pdf(papers.NUMBERED))
    assert terms["Aditivo 1, 2", "tabela"].items() >= {"substitui": "3.3", "vigencia_inicio": "2026-09-01"}.items()
    assert terms["Aditivo 1, 4", "60000554"]["valor"] == "643,50"
    assert ("Aditivo 1, 4", "70000001") not in terms
    assert terms["Aditivo 1, 5", "revogacao"]["substitui"] == "2.4"


def test_what_an_addendum_changes_in_words_not_understood_stops_applying():
    addendum = papers.ADDENDUM.replace("em 10%", "pelo IPCA").replace("com desconto de 5%", "exceto os genéricos")
    terms, unread = read(papers.pdf(papers.NUMBERED), papers.docx(addendum))
    assert terms["Anexo I", "60000554"]["vigencia_fim"] == "2026-08-31"
    assert terms["Aditivo 1, 2", "revogacao"]["substitui"] == "3.3"
    assert (unread["Aditivo 1, 4"], unread["Aditivo 1, 2"]) == ("rise", "exception")


def test_an_addendum_that_only_extends_the_contract_extends_its_terms():
    addendum = "SEGUNDO TERMO ADITIVO\n1. A vigência do contrato fica prorrogada até 31/12/2027."
    terms, _ = read(papers.pdf(papers.NUMBERED), papers.docx(addendum))
    assert {each["vigencia_fim"] for each in terms.values()} == {"2027-12-31"}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A urgência terá acréscimo de trinta por cento (30%).", {"acrescimo": "30"}),
        ("Conta-se na diária o dia da entrada e não o da saída.", {"paga": False}),
        ("Nas cirurgias simultâneas paga-se 100% da principal e 70% das demais.", {"percentuais": ["100", "70"]}),
        ("Vale o seguinte: a) medicamentos: Brasíndice PF + 20%; b) gases: a combinar.", {"ajuste": "20"}),
        ("A taxa de sala 60023139 compreende o campo (70000410).", {"inclui": {"codigos": ["70000410"]}}),
        ("As OPME dependem de autorização prévia.", {"tipo": "autorizacao"}),
    ],
)
def test_other_wordings(sentence, expected):
    [term], _ = one(sentence)
    assert term.items() >= expected.items()


def test_an_addendum_with_no_date_changes_nothing():
    terms, unread = read(papers.docx(papers.ADDENDUM.replace("em 1º de setembro de 2026", "na data da assinatura")))
    assert (terms, unread["Aditivo 1, 3"]) == ({}, "undated")


@pytest.mark.parametrize(
    "sentence",
    [
        "Não haverá acréscimo de 30% nos atendimentos de urgência.",
        "A urgência terá acréscimo de 30% à noite e de 50% aos domingos.",
        "O primeiro auxiliar receberá 30% e o segundo vinte e dois por cento.",
        "Os medicamentos oncológicos serão pagos pelo PF do Brasíndice acrescido de 5%.",
        "Os materiais serão pagos pela SIMPRO com deflator de 10%.",
        "A operadora responderá ao recurso de glosa em 60 dias.",
        "O item 70000001 passa de R$ 90,00 para R$ 95,00.",
        "Os procedimentos pela mesma via serão pagos a 50%.",
        "A operadora informará as glosas, passíveis de recurso, em 45 dias.",
        "A coparticipação no exame 40304361 será de R$ 10,00.",
        "As consultas de urgência terão acréscimo de 30%.",
        "A urgência terá acréscimo de 30% aos sábados das 12h às 24h.",
        "Os medicamentos serão pagos pelo PF do Brasíndice mais taxa de logística.",
        "Os medicamentos serão pagos pelo PF do Brasíndice, edição de janeiro de 2020.",
        "A diária inclui o item 70000301 até o limite de duas unidades.",
    ],
)
def test_what_could_be_misread_is_listed_and_not_proposed(sentence):
    terms, unread = one(sentence)
    assert (terms, list(unread)) == ([], ["1.1"])


def test_a_proposal_backs_no_refusal_until_a_review_approves_it(desk):
    before = desk(f"{AUDIT} --contract contrato.pdf")
    assert "lastro contract propose contrato.pdf" in json.dumps(before)
    proposed = desk("contract propose contrato.pdf --out termos.yaml --json")
    assert desk("contract propose contrato.pdf --json")["reviews"] == proposed["reviews"]
    assert desk(f"{AUDIT} --contract contrato.pdf --contract termos.yaml")["totals"]["refused"] == "0.00"

    desk(f"review decide {proposed['reviews'][0]} --choice approve --reason Conferido --by Ana")
    shutil.copy("contrato.pdf", "renomeado.pdf")
    [item] = desk(f"{AUDIT} --contract renomeado.pdf")["items"]
    assert (item["refused"], item["glosa_codes"]) == ("10.00", ["1705"])
    assert {"source": "renomeado.pdf", "page": 1}.items() <= next(c for c in item["citations"] if "page" in c).items()
    assert desk("contract propose contrato.pdf --json")["standing"] == "confirmed"


def test_a_hospitals_check_applies_the_terms_that_a_review_has_just_approved(desk):
    [review] = desk("contract propose contrato.pdf --json")["reviews"]
    desk(f"review decide {review} --choice approve --reason Conferido --by Ana")
    checked = desk(f"{AUDIT.replace('audit', 'tiss check', 1)} --contract contrato.pdf")
    assert checked["totals"]["would_be_refused"] == "10.00"


def test_an_addendum_suspends_the_terms_until_it_too_is_confirmed_and_corrections_survive(desk):
    desk("contract propose contrato.pdf")
    assert len(desk(f"{CONFIRM} --drop 2")["terms"]) == 13
    desk("docs add contrato.pdf aditivo.docx --owner Contratos --collection contract --no-embed")
    assert desk(AUDIT)["totals"]["pending"] == "100.00"

    desk("contract propose contrato.pdf aditivo.docx")
    assert "equipe" not in [each["term"]["tipo"] for each in desk(CONFIRM)["terms"]]
    assert desk(AUDIT)["totals"]["refused"] == "5.00"
    august = desk("contract show contrato.pdf --at 31/08/2026 --json")["terms"]
    assert [each["term"]["valor"] for each in august if each["term"].get("codigo") == builders.CODE] == ["90.00"]


def test_a_corrected_file_is_checked_and_then_confirmed(desk):
    desk("contract propose contrato.pdf --out termos.yaml")
    text = Path("termos.yaml").read_text("utf-8")
    Path("termos.yaml").write_text(text.replace('valor: "90,00"', "valor: noventa"), "utf-8")
    assert desk(f"{CONFIRM} --terms termos.yaml", 2)["error"]["code"] == "terms_invalid"
    assert desk(f"{CONFIRM} --drop 99", 2)["error"]["code"] == "contract_no_such_term"
    Path("termos.yaml").write_text(text.replace('valor: "90,00"', "valor: 80,00"), "utf-8")
    desk(f"{CONFIRM} --terms termos.yaml")
    audited = desk(f"{AUDIT} --contract contrato.pdf --contract termos.yaml")
    assert (audited["totals"]["refused"], "only proposed" in json.dumps(audited)) == ("20.00", False)
    assert desk(CONFIRM, 2)["error"]["code"] == "contract_no_proposal"


def test_rejected_or_revoked_terms_apply_to_nothing_and_can_be_proposed_anew(desk):
    [review] = desk("contract propose contrato.pdf --json")["reviews"]
    desk(f"review decide {review} --choice reject --reason Minuta --by Ana")
    assert desk("contract show contrato.pdf --json", 2)["error"]["code"] == "contract_not_found"
    desk("contract propose contrato.pdf")
    version = desk(CONFIRM)["documents"][0]["version"]
    desk(f"docs revoke termos-{version}.yaml --reason Rescindido")
    assert desk(f"{AUDIT} --contract contrato.pdf")["totals"]["refused"] == "0.00"
    desk("contract propose contrato.pdf")
    desk(CONFIRM)
    assert desk(f"{AUDIT} --contract contrato.pdf")["totals"]["refused"] == "10.00"


@pytest.mark.parametrize(
    ("days", "verdict", "proposed"), [("45", "supported", 1), ("30", "supported", 0), ("45", "contradicted", 0)]
)
def test_a_models_reading_is_proposed_only_if_the_clause_backs_it(tmp_path, days, verdict, proposed):
    clause = "O prestador tem 45 dias para se opor à glosa."
    model = ScriptedModel(
        Understood(term=json.dumps({"tipo": "prazo", "para": "recurso", "dias": days})),
        Opinion(quote=clause, reason="Ver a cláusula.", verdict=verdict),
        CannotTell("no more"),
    )
    with Lastro(tmp_path / "lastro.db", model=model) as lastro:
        listing = Contracts(lastro).propose([File.of("c.docx", papers.docx(f"1. PRAZOS\n1.1 {clause}"))])
    assert [entry["lido_por"] for entry in listing.entries] == ["modelo"] * proposed
    assert len(listing.unread) == 1 - proposed


@pytest.mark.parametrize(
    ("subject", "items"),
    [
        ("Os procedimentos cirúrgicos", [{"codigos": ["3*"], "tabela": "22"}]),
        ("As cirurgias", [{"codigos": ["3*"], "tabela": "22"}]),
        ("Os procedimentos clínicos e cirúrgicos", [{"tipos": ["procedimento"]}]),
        ("As cirurgias e as taxas", []),
    ],
)
def test_an_urgency_clause_is_no_wider_than_written_and_is_either_a_term_or_unread(subject, items):
    terms, unread = one(f"{subject} de urgência, entre 19h e 7h e nos feriados, terão acréscimo de 30%.")
    assert ([term["itens"] for term in terms], bool(unread)) == (items, not items)
