"""The example, from the documents as they arrive to the answer that the hospital receives."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from lxml import etree

from tests.audit import builders as b
from tests.conftest import ROOT
from tests.readers import making


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_lot_goes_from_xml_and_pdfs_through_a_person_to_a_valid_demonstrativo(cli, shared_data):
    shutil.copytree(ROOT / "examples" / "hospital", ".", dirs_exist_ok=True)
    cli("contract propose pdf/contrato.pdf")
    cli("contract confirm pdf/contrato.pdf --by Rui --reason 'Conferido com o original'")
    charts = "--chart pdf/prontuario.pdf --chart chart/centro-cirurgico.csv --chart chart/exames.csv"
    audited = cli(f"audit bill.xml --contract pdf/contrato.pdf {charts} --review-above 1000 --json")
    case, items = audited["case"], {item["sequence"]: item for item in audited["items"]}
    assert (audited["status"], audited["above_limit"], items[39]["refused"]) == ("waiting", ["5", "13"], "130.00")
    assert {"contrato.pdf", "prontuario.pdf"} <= {each["source"] for each in items[28]["citations"] if each.get("page")}

    answer = (
        f"tiss demonstrativo {case} --number 55 --payer-name 'Operadora Exemplo' --payer-cnpj 11222333000181"
        " --protocol-number 9001 --received 2026-09-25 --json"
    )
    assert cli(answer, code=2)["error"]["code"] == "audit_unsigned"
    assert cli(f"bill sign {case} --by Ana --json", code=2)["error"]["code"] == "audit_still_open"

    assert cli(f"bill supply {case} --chart late --json")["items"][9]["verdict"] == "devido"
    cli(f"bill decide {case} --item 22 --choice part --due 350,00 --glosa 1705 --by Ana --reason 'Preço negociado'")
    cli(f"bill decide {case} --cause no_record --choice refuse --by Ana --reason 'O hospital não enviou o registro'")
    for review in cli("review list --json")["reviews"]:
        cli(f"review decide {review['id']} --choice approve --by Ana --reason 'Conferido no prontuário'")
    assert cli(f"case resume {case} --json")["status"] == "completed"
    totals = cli(f"bill sign {case} --by Ana --json")["totals"]
    cli(answer)

    message = etree.parse(Path("demonstrativo.xml"))
    etree.XMLSchema(file=str(shared_data / "tiss-xsd" / "4.01.00" / "tissV4_01_00.xsd")).assertValid(message)
    refused = Decimal(audited["totals"]["refused"]) + Decimal("39.00") + Decimal("51.20")
    assert (totals["refused"], totals["pending"]) == (str(refused), "0.00")
    assert [message.findtext(f".//{{*}}valor{name}Geral") for name in ("Informado", "Liberado", "Glosa")] == [
        totals[name] for name in ("billed", "due", "refused")
    ]
    assert "3052" in {each.text for each in message.iterfind(".//{*}tipoGlosa")}


CONTRACT = """CONTRATO SINTÉTICO
CLÁUSULA PRIMEIRA - DOS PREÇOS
1.1 Os serviços serão remunerados conforme a tabela abaixo:
70000001 Trocarte descartável R$ 90,00
70000002 Luva de procedimento R$ 90,00
CLÁUSULA SEGUNDA - DOS ACRÉSCIMOS
2.1 Os trocartes terão acréscimo de 20%, salvo quando reprocessados."""


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_under_a_confirmed_pdf_an_unread_clause_stops_a_firm_glosa_and_a_late_price_is_taken(cli):
    names = {"70000001": "Trocarte descartável", "70000002": "Luva de procedimento", "70000003": "Clipe"}
    files = {
        "bill.xml": b.bill(*(b.expense(code=code, description=name) for code, name in names.items())),
        "chart.csv": b.events(*(b.event(code=code) for code in names)),
        "late.csv": b.prices(b.price(code="70000003")),
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    Path("contrato.pdf").write_bytes(making.pdf(making.lines(*CONTRACT.splitlines())))
    cli("contract propose contrato.pdf")
    cli("contract confirm contrato.pdf --by Rui --reason Conferido")
    case = cli("audit bill.xml --contract contrato.pdf --chart chart.csv --json")["case"]

    named, other, late = cli(f"bill supply {case} --contract late.csv --json")["items"]
    assert (named["causes"], named["proposed"][0]["amount"]) == (["unread_clause"], "10.00")
    assert (other["refused"], late["verdict"]) == ("10.00", "devido")
