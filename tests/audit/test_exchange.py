"""The TISS messages: validation, the payer's demonstrativo, the check before sending and the appeal."""

import hashlib
import re
from decimal import Decimal
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import pytest
from lxml import etree

from lastro import Lastro
from lastro.flows.audit import Audits, Selection
from lastro.flows.audit.exchange.causes import codes_in
from lastro.reports import workbook, write_table
from tests.audit.builders import CODE, DAY, GUIDE, NAMESPACE, event, events, expense, lot, price, prices, tags

EXAMPLE = Path(__file__).parents[2] / "examples" / "hospital" / "bill.xml"
VERSIONS = ["3.05.00", "4.01.00", "4.03.00"]
ISSUE = {"--number": "55", "--payer-name": "Saúde “Fictícia” — Ltda", "--payer-cnpj": "00.000.000/0001-91"}
ISSUE |= {"--protocol-number": "9001", "--received": "25/09/2026"}
PATIENT = tags(numeroCarteira="555000111", nomeBeneficiario="Paciente Fictício")
HOSPITAL = tags(codigoPrestadorNaOperadora="900001", nomeContratado="Hospital Fictício")
HEADING = tags(registroANS="999999", numeroGuiaPrestador=GUIDE)
WHAT = tags(codigoTabela="22", codigoProcedimento=CODE, descricaoProcedimento="Sessão ≥ 1 h & <cia> " + "ã" * 140)
ACT = tags(dataExecucao=DAY, procedimento=WHAT, quantidadeExecutada=4, valorUnitario="100.00", valorTotal="400.00")


def with_expenses(*items, layout="guiaResumoInternacao", number=GUIDE):
    window = tags(tipoFaturamento=4, dataInicioFaturamento="2026-09-15", dataFinalFaturamento="2026-09-20")
    total = sum(map(Decimal, re.findall(r"<valorTotal>([\d.]+)<", "".join(items))))
    content = tags(
        cabecalhoGuia=HEADING.replace(GUIDE, number),
        dadosBeneficiario=PATIENT,
        dadosExecutante=tags(contratadoExecutante=HOSPITAL, CNES="9999999"),
        dadosInternacao=window if layout == "guiaResumoInternacao" else None,
        valorTotal=tags(valorTotalGeral=total),
        outrasDespesas="".join(items),
    )
    return tags(**{layout: content})


GUIDES = {
    "internação": with_expenses(expense(4)),
    "SADT": with_expenses(expense(4), layout="guiaSP-SADT"),
    "honorários": tags(
        guiaHonorarios=tags(
            cabecalhoGuia=HEADING,
            beneficiario=PATIENT,
            dadosContratadoExecutante=tags(nomeContratadoExecutante="Clínica", cnesContratadoExecutante="9999999"),
            dadosInternacao=tags(dataInicioFaturamento="2026-09-15", dataFimFaturamento="2026-09-20"),
            procedimentosRealizados=tags(procedimentoRealizado=ACT.replace("& <cia>", "&amp; &lt;cia&gt;")),
            valorTotalHonorarios="400.00",
        )
    ),
    "consulta": tags(
        guiaConsulta=tags(
            cabecalhoConsulta=HEADING,
            dadosBeneficiario=PATIENT,
            contratadoExecutante=HOSPITAL + tags(CNES="9999999"),
            dadosAtendimento=tags(
                dataAtendimento=DAY,
                procedimento=tags(codigoTabela="22", codigoProcedimento=CODE, valorProcedimento="100.00"),
            ),
        )
    ),
}


def glosa_of(informed, *glosas, sequence=1, code=CODE):
    released = Decimal(informed) - sum(Decimal(amount) for _, amount in glosas)
    what = tags(codigoTabela="19", codigoProcedimento=code, descricaoProcedimento="Material")
    content = tags(sequencialItem=sequence, dataRealizacao=DAY, procedimento=what)
    content += tags(valorInformado=informed, valorLiberado=released)
    listed = (tags(relacaoGlosa=tags(valorGlosa=amount, tipoGlosa=cause)) for cause, amount in glosas)
    return tags(detalhesGuia=content + "".join(listed))


def statement(*items, of_guide=None, of_protocol=None, number="7", version="4.01.00"):
    """A demonstrativo written apart from the product's. A guide's or a protocol's glosa refuses all R$ 400,00."""
    informed, released = (
        sum(map(Decimal, re.findall(f"<{name}>(.*?)<", "".join(items)))) for name in ("valorInformado", "valorLiberado")
    )
    informed = informed or "400.00"
    guide = tags(numeroGuiaPrestador=GUIDE, motivoGlosaGuia=of_guide and tags(codigoGlosa=of_guide)) + "".join(items)
    protocol = tags(
        numeroLotePrestador=number,
        numeroProtocolo="9001",
        GlosaProtocolo=of_protocol and tags(codigoGlosa=of_protocol),
        relacaoGuias=guide + tags(valorInformadoGuia=informed, valorLiberadoGuia=released),
        valorInformadoProtocolo=informed,
        valorLiberadoProtocolo=released,
    )
    body = tags(
        cabecalhoDemonstrativo=tags(registroANS="999999", nomeOperadora="Operadora", dataEmissao="2026-10-01"),
        dadosPrestador=tags(dadosContratado=HOSPITAL),
        dadosConta=tags(dadosProtocolo=protocol),
    )
    body = tags(operadoraParaPrestador=tags(demonstrativosRetorno=tags(demonstrativoAnaliseConta=body)))
    return f'<mensagemTISS xmlns="{NAMESPACE}">{tags(cabecalho=tags(Padrao=version))}{body}</mensagemTISS>'


def values(data, name):
    return [unescape(each) for each in re.findall(f"<ans:{name}>([^<]*)<", data.decode("latin-1"))]


@pytest.fixture(scope="session")
def xsd(shared_data):
    return shared_data / "tiss-xsd"


@pytest.fixture(scope="session")
def sound(xsd):
    """Asserts the encoding, the hash and the schema, with none of the product's code."""
    parser = etree.XMLParser(no_network=True, resolve_entities=False)
    schemas = {v: etree.XMLSchema(etree.parse(next((xsd / v).glob("tissV*.xsd")), parser)) for v in VERSIONS}

    def assert_sound(data, version):
        assert data.startswith(b'<?xml version="1.0" encoding="ISO-8859-1"?>')
        assert b"&#" not in data
        leaves = re.findall(r"<ans:(\w+)>([^<]*)</ans:\1>", data.decode("latin-1"))
        joined = "".join(unescape(text) for name, text in leaves if name != "hash")
        assert values(data, "hash") == [hashlib.md5(joined.encode("latin-1")).hexdigest()]
        assert values(data, "Padrao") == [version]
        schemas[version].assertValid(etree.fromstring(data))

    return assert_sound


@pytest.fixture
def desk(command, tmp_path):
    """The commands, on four units billed at R$ 100,00 that by default are all recorded and priced."""
    out = tmp_path / "out"

    def put(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    def given(guide=GUIDES["internação"], contract=None, chart=None, version="4.01.00"):
        content = lot(guide, version=version, provider="900001")
        content = content.replace("<Padrao>", tags(destino=tags(registroANS="999999")) + "<Padrao>")
        contract, chart = put("prices.csv", contract or prices(price())), put("chart.csv", chart or events(event(4)))
        return put("bill.xml", content), "--contract", contract, "--chart", chart

    def answer(documents, *options, issue=ISSUE, sign=True):
        case = command("audit", *documents, "--json")[1]["case"]
        if sign:
            with Lastro(tmp_path / "lastro.db") as lastro:
                Audits(lastro).sign(case, by="Ana")
        named = (word for pair in issue.items() for word in pair)
        return command("tiss", "demonstrativo", case, *named, "--out", out, *options, "--json")[1]

    def appeal(received, documents, *options):
        path = put("received.xml", received) if isinstance(received, str) else received
        arguments = ("--bill", *documents, "--number", "12", "--out", out, *options, "--json")
        return command("tiss", "recurso", path, *arguments)[1]

    def check(documents, *options):
        return command("tiss", "check", *documents, *options, "--json")[1]

    return SimpleNamespace(put=put, given=given, answer=answer, appeal=appeal, check=check, out=out)


def test_validation_names_the_line_and_the_element(command, desk, xsd):
    valid = EXAMPLE.read_text(encoding="latin-1")
    assert command("tiss", "validate", EXAMPLE, "--xsd", xsd / "4.01.00", "--json")[1]["valid"]
    edited = desk.put("lot.xml", valid.replace(">2026-09-21<", ">21/09/2026<", 1))
    found = command("tiss", "validate", edited, "--xsd", xsd, "--json")[1]
    assert (found["valid"], found["hash"]) == (False, "mismatch")
    assert [(each["line"], each["element"]) for each in found["errors"]] == [(7, "dataRegistroTransacao")]
    code, found = command("tiss", "validate", EXAMPLE, "--xsd", xsd / "3.05.00", "--json")
    assert (code, found["error"]["code"]) == (2, "tiss_no_schema")


def test_a_schema_includes_nothing_from_outside_its_folder(command, desk, tmp_path):
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema">{}</schema>'
    outside = desk.put("outside.xsd", schema.format(""))
    (tmp_path / "xsd").mkdir()
    desk.put("xsd/tissV4_01_00.xsd", schema.format(f'<include schemaLocation="{outside.as_uri()}"/>'))
    error = command("tiss", "validate", EXAMPLE, "--xsd", tmp_path / "xsd", "--json")[1]["error"]
    assert "it needs outside.xsd" in error["message"]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("layout", GUIDES)
def test_a_signed_audit_is_answered_and_the_answer_appealed(desk, sound, layout, version):
    billed, due, above = ("100.00", "90.00", []) if layout == "consulta" else ("400.00", "270.00", ["2516"])
    desk.answer(desk.given(GUIDES[layout], prices(price("90,00")), events(event(3)), version))
    answer = (desk.out / "demonstrativo.xml").read_bytes()
    sound(answer, version)
    refused = f"{Decimal(billed) - Decimal(due)}"
    for level in ("Guia", "Protocolo", "Geral"):
        totals = [values(answer, f"valor{part}{level}") for part in ("Informado", "Liberado", "Glosa")]
        assert totals == [[billed], [due], [refused]]
    assert values(answer, "tipoGlosa") == [*above, "1705"]
    assert values(answer, "nomeOperadora") == ['Saúde "Fictícia" - Ltda']

    # The hospital has the missing record and the agreed price, the latter under a name too long for TISS 3.
    bill, *_, chart = desk.given(GUIDES[layout], version=version)
    contract = desk.put(f"preços {'x' * 100}.csv", prices(price()))
    result = desk.appeal(desk.out / "demonstrativo.xml", (bill, "--contract", contract, "--chart", chart))
    assert result["totals"] == {"refused": refused, "appealed": refused, "accepted": "0.00", "for_a_person": "0.00"}
    appeal = (desk.out / "recurso.xml").read_bytes()
    sound(appeal, version)
    assert values(appeal, "codGlosaItem") == [*above, "1705"]
    assert all(" unidade(s) de " in each for each in values(appeal, "justificativaItem")[: len(above)])
    assert values(appeal, "valorTotalRecursado") == [refused]
    assert values(appeal, "justificativaItem")[-1].endswith("..." if version < "4" else "linha 2.")


def test_no_demonstrativo_is_written_unsigned_or_with_a_value_missing(desk):
    assert "error" in desk.answer(desk.given(), sign=False)
    error = desk.answer(desk.given(), issue={"--number": "1"})["error"]
    assert error["hint"] == "Give --payer-name, --payer-cnpj, --received, --protocol-number."
    assert not desk.out.exists()


@pytest.mark.parametrize(
    ("code", "with_xsd", "error"),
    [("1707", True, None), ("1707", False, "tiss_unknown_glosa_code"), ("3209", True, "tiss_invalid_message")],
)
def test_a_persons_code_needs_the_schema_to_vouch_for_it(desk, command, tmp_path, xsd, code, with_xsd, error):
    documents = desk.given(chart=events(event(4, "?")))
    case = command("audit", *documents, "--json")[1]["case"]
    with Lastro(tmp_path / "lastro.db") as lastro:
        Audits(lastro).decide(case, "refuse", Selection(all_open=True), by="Ana", reason="Rasura", glosa=code)
    result = desk.answer(documents, *(("--xsd", xsd) if with_xsd else ()))
    assert result.get("error", {}).get("code") == error


def test_a_table_is_answered_with_options_for_what_it_lacks(desk, sound):
    bill = desk.put("bill.csv", f"guia;tabela;codigo;data;quantidade;valor_total\n{GUIDE};19;{CODE};{DAY};4;400,00\n")
    gaps = ("--payer", "999999", "--provider", "900001", "--cnes", "9999999", "--lot", "7", "--card", f"{GUIDE}=555")
    desk.answer((bill, *desk.given()[1:]), *gaps)
    sound((desk.out / "demonstrativo.xml").read_bytes(), "4.03.00")


@pytest.mark.parametrize(
    ("glosa", "chart", "outcome", "appealed"),
    [
        (("2516", "100.00"), event(4), "appealed", "100.00"),
        (("2516", "100.00"), event(3), "accepted", "0.00"),
        (("2516", "200.00"), event(3), "appealed", "100.00"),
        (("1705", "40.00"), event(3), "accepted", "0.00"),  # the price is right, and more was paid than is due
        (("2516", "100.00"), event(4, day="2026-09-19"), "for_a_person", "0.00"),
        (("1818", "400.00"), event(4), "for_a_person", "0.00"),  # a record does not prove an authorisation
        (("3040", "400.00"), event(4), "for_a_person", "0.00"),
        (("3108", "400.00"), event(4), "for_a_person", "0.00"),
        (("", "400.00"), event(4), "for_a_person", "0.00"),
    ],
)
def test_only_what_answers_the_glosas_own_cause_is_appealed(desk, glosa, chart, outcome, appealed):
    result = desk.appeal(statement(glosa_of("400.00", glosa)), desk.given(chart=events(chart)))
    assert [(each["outcome"], each["appealed"]) for each in result["glosas"]] == [(outcome, appealed)]
    assert (desk.out / "recurso.xml").exists() == (outcome == "appealed")


def test_an_item_or_a_lot_that_is_not_the_bills_is_never_appealed(desk):
    result = desk.appeal(statement(glosa_of("500.00", ("2516", "100.00"))), desk.given())
    assert result["totals"]["for_a_person"] == "100.00"
    assert desk.appeal(statement(number="8"), desk.given())["error"]["code"] == "tiss_other_lot"
    assert desk.appeal(EXAMPLE, desk.given())["error"]["code"] == "tiss_not_a_demonstrativo"


@pytest.mark.parametrize("version", VERSIONS)
def test_a_guide_and_a_protocol_are_appealed_whole(desk, sound, version):
    desk.appeal(statement(of_guide="1607", version=version), desk.given())
    sound(appeal := (desk.out / "recurso.xml").read_bytes(), version)
    assert (values(appeal, "codGlosaGuia"), values(appeal, "valorTotalRecursado")) == (["1607"], ["400.00"])

    words = "protocolo-9001/5014=Reenviado\n— sem <alteração> 😀"
    desk.appeal(statement(of_protocol="5014", version=version), desk.given(), "--appeal", words)
    sound(appeal := (desk.out / "recurso.xml").read_bytes(), version)
    assert values(appeal, "justificativaProtocolo") == ["Reenviado - sem <alteração> ?"]


def test_a_person_changes_the_appeal_in_its_spreadsheet(desk, tmp_path):
    received = statement(glosa_of("400.00", ("2516", "100.00"), ("3040", "50.00")), version="3.05.00")

    def handed_back(*rows):
        with (tmp_path / "filled.xlsx").open("wb") as file, workbook(file) as book:
            write_table(book, "Recurso", ["glosa", "recursar", "justificativa"], rows, "pt")
        return desk.appeal(received, desk.given(), "--appeals", tmp_path / "filled.xlsx")

    untouched = desk.appeal(received, desk.given())["totals"]
    assert desk.appeal(received, desk.given(), "--appeals", desk.out / "recurso.xlsx")["totals"] == untouched
    result = handed_back([f"{GUIDE}/1/2516", 0, ""], [f"{GUIDE}/1/3040", Decimal(30), "Indicado pelo infectologista."])
    assert result["totals"] == {"refused": "150.00", "appealed": "30.00", "accepted": "120.00", "for_a_person": "0.00"}
    for amount, words in ((Decimal(51), "Mais."), (Decimal(30), ""), (Decimal(30), "x" * 151)):
        assert handed_back([f"{GUIDE}/1/3040", amount, words])["error"]["code"] == "tiss_bad_appeal"


def test_an_appeal_with_an_open_point_names_no_python_type(command, desk):
    received = desk.put("received.xml", statement(glosa_of("400.00", ("3040", "50.00"))))
    _, printed = command("tiss", "recurso", received, "--bill", *desk.given())
    assert "neither appealed nor accepted" in printed
    assert "Readings" not in printed


def test_the_deadline_comes_from_the_contract_or_an_option_and_has_no_default(desk):
    received = statement(glosa_of("400.00", ("2516", "100.00")))
    terms = desk.put("termos.yaml", "termos:\n  - {tipo: prazo, para: recurso, dias: 30, clausula: '8.2'}\n")

    def deadline(*options):
        return desk.appeal(received, desk.given(), *options)["deadline"]

    assert deadline()["date"] is None
    by_contract = deadline("--contract", terms)
    assert by_contract["date"] == "2026-10-31"
    assert by_contract["reason"].endswith("Clause 8.2: 30 calendar days from 2026-10-01.")
    assert by_contract["citations"][0]["source"] == "termos.yaml"
    late = deadline("--days", "10", "--notified", "2020-01-01")
    assert (late["date"], late["passed"]) == ("2020-01-11", True)
    assert deadline("--deadline", "2999-01-01")["passed"] is False


def test_the_check_finds_what_is_refused_unbilled_and_underbilled(desk, command):
    guide = with_expenses(expense(4), expense(2, "8.00", code="2"), expense(1, "5.00", code="3"), expense(code="5"))
    contract = prices(price(), price("10,00", code="2"), price("5,00", code="3"), price("7,50", code="4"))
    chart = events(event(3), event(2, code="2"), event(3, code="3"), event(2, code="4"), event(code="6"))
    result = desk.check(desk.given(guide, contract, chart), "--out", desk.out)
    assert result["totals"] == {
        "billed": "521.00",
        "would_be_refused": "100.00",
        "unproven": "100.00",
        "unbilled": "25.00",
        "underbilled": "4.00",
    }
    assert result["would_be_refused"][0]["fix"].startswith("Bill a quantity of 3,")
    first = result["unbilled"][0]
    assert (first["code"], first["citations"][0]["source"], first["citations"][0]["row"]) == ("4", "chart.csv", 5)
    assert [each["code"] for each in result["perhaps_unbilled"]] == ["6"]
    assert "Used and not billed" in (desk.out / "check.html").read_text(encoding="utf-8")
    assert command("review", "list", "--json")[1]["reviews"] == []


def test_look_alikes_are_not_called_unbilled(desk):
    rows = (
        event(3),
        event(1, day="2026-09-18"),  # billed, on the day before
        event(code="2", guide="0002"),
        event(code="2", day="2026-09-25"),
        event(1, "suspenso", code="2"),
    )
    result = desk.check(desk.given(contract=prices(price(), price(code="2")), chart=events(*rows)))
    assert result["unbilled"] == result["perhaps_unbilled"] == []


def test_a_dose_is_not_valued_as_so_many_units(desk):
    chart = f"guia;codigo;data;quantidade;unidade;situacao\n{GUIDE};{CODE};{DAY};500;mg;administrado\n"
    assert desk.check(desk.given(chart=chart))["totals"]["unbilled"] == "0.00"


def test_what_a_package_includes_was_rightly_not_billed(desk):
    documents = desk.given(contract=prices(price(), price(code="2")), chart=events(event(4), event(code="2")))
    package = f"termos:\n  - {{tipo: pacote, clausula: '4', codigo: '{CODE}', inclui: {{codigos: ['2']}}}}\n"
    assert desk.check(documents)["totals"]["unbilled"] == "100.00"
    assert desk.check(documents, "--contract", desk.put("termos.yaml", package))["unbilled"] == []


def test_an_authorisation_answers_a_glosa_for_lack_of_one(desk):
    authorised = desk.put("senhas.csv", f"guia;codigo;quantidade\n{GUIDE};{CODE};4\n")
    received = statement(glosa_of("400.00", ("1820", "100.00")))
    [glosa] = desk.appeal(received, desk.given(), "--authorisations", authorised)["glosas"]
    assert glosa["outcome"] == "appealed"
    assert "senhas.csv" in glosa["justification"]


@pytest.mark.parametrize("version", VERSIONS)
def test_every_code_that_a_rule_gives_is_in_its_versions_schema(xsd, version):
    types = etree.parse(next((xsd / version).glob("tissSimpleTypes*.xsd")))
    assert codes_in(version) <= set(types.xpath("//*[@name='dm_tipoGlosa']//@value"))


def test_a_message_appeals_at_most_a_hundred_guides(desk, sound):
    numbers = [str(number) for number in range(101)]
    guides = "".join(with_expenses(expense(), number=number) for number in numbers)
    chart = events(*(event(guide=number) for number in numbers))
    desk.answer(desk.given(guides, prices(price("90,00")), chart))
    desk.appeal(desk.out / "demonstrativo.xml", desk.given(guides, chart=chart))
    for file, number, total in (("recurso.xml", "12", "1000.00"), ("recurso-2.xml", "12-2", "10.00")):
        sound(appeal := (desk.out / file).read_bytes(), "4.01.00")
        assert values(appeal, "numeroGuiaRecGlosaPrestador") + values(appeal, "valorTotalRecursado") == [number, total]


def test_the_check_finds_in_a_document_what_the_bill_never_mentions(desk):
    contract = f"codigo;descricao;valor\n{CODE};Trocarte;100,00\n90000005;Tramadol 100 mg ampola;9,00\n"
    chart = f"Enfermagem - {DAY}\n10:00 Administrado tramadol 100 mg EV.\n18:00 Recusou tramadol 100 mg EV.\n"
    documents = desk.given(contract=contract)
    (notes := desk.out.parent / "notes.txt").write_text(chart, encoding="utf-8")
    [found] = desk.check(documents, "--chart", notes)["unbilled"]
    assert (found["code"], found["amount"], found["citations"][0]["source"]) == ("90000005", "9.00", "notes.txt")
