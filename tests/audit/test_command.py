import re
from pathlib import Path

import openpyxl
import pytest
from lxml import html

from lastro.flows.audit import audit as flow
from tests.audit.builders import bill, event, events, expense, price, prices
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples/hospital"
DEMO = ("audit", EXAMPLE / "bill.xml", *(f"--{part}={EXAMPLE / part}" for part in ("contract", "chart", "protocol")))
GLOSAS = {4: ["1605"], 13: ["1705"], 25: ["2516"], 27: ["2114"], 29: ["1805"], 39: ["2516", "1705"], 40: ["2207"]}


@pytest.fixture
def files(tmp_path):
    """Write a bill, a price table and a chart, and give the command that audits them."""

    def write(lot=None, contract=None, chart=None):
        contents = lot or bill(expense(4)), contract or prices(price("90,00")), chart or events(event(3))
        paths = [tmp_path / name for name in ("Paciente Fictício.xml", "prices.csv", "chart.csv")]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        return "audit", paths[0], "--contract", paths[1], "--chart", paths[2]

    return write


def test_the_example_gives_the_verdicts_that_its_readme_lists(command, db):
    code, result = command(*DEMO, "--json", db=db)

    assert (code, result["status"], len(result["items"])) == (0, "waiting", 40)
    assert result["totals"] == {"billed": "7378.30", "due": "6388.45", "refused": "511.25", "pending": "478.60"}
    assert {item["sequence"]: item["glosa_codes"] for item in result["items"] if item["glosa_codes"]} == GLOSAS
    assert [item["sequence"] for item in result["items"] if item["verdict"] == "inconclusivo"] == [10, 22, 30, 37]
    assert [point["to"] for point in result["requests"]] == ["contracts", "medical_records", "medical_records"]


def test_every_decided_line_of_the_example_quotes_its_bill_price_clause_and_chart(command):
    texts = {
        path.name: (path.parent.name, path.read_text(encoding="latin-1" if path.suffix == ".xml" else "utf-8"))
        for path in EXAMPLE.rglob("*.*")
        if path.suffix != ".pdf"
    }
    for item in command(*DEMO, "--json")[1]["items"]:
        assert all(citation["quote"] in texts[citation["source"]][1] for citation in item["citations"])
        if item["verdict"] != "inconclusivo":
            cited = {(texts[each["source"]][0], "clause" in each) for each in item["citations"]}
            assert cited == {("hospital", False), ("contract", False), ("contract", True), ("chart", False)}


def test_the_summary_names_the_rows_behind_each_verdict(command):
    _, printed = command(*DEMO, "--lang", "pt")
    assert re.search(r"39 +Clipe.* 400,00 +270,00 +indevido +precos\.csv:34 §7\.2 +centro-cirurgico\.csv:12", printed)
    assert "Glosado R$ 511,25" in printed
    assert "- Arquivo médico: Itens 10, 37" in printed
    assert not re.search("medical_records|Apurado", printed)


def test_the_summary_of_a_long_lot_is_short_and_shows_the_largest_glosas(command, files):
    _, printed = command(*files(bill(*[expense()] * 300, expense(50))))
    assert len(printed.splitlines()) < 50
    assert re.search(r"301 +R\$ 5,000\.00 \[2516\]", printed)


def test_the_same_files_are_the_same_case_and_a_change_supersedes_it(command, files):
    first, again = (command(*files(), "--json")[1] for _ in range(2))
    changed = command(*files(chart=events(event(4))), "--json")[1]

    assert (again["case"], again["items"]) == (first["case"], first["items"])
    assert command("case", "show", first["case"], "--json")[1]["superseded_by"] == changed["case"]


def test_a_detached_audit_is_only_queued(command, files, tmp_path):
    _, queued = command(*files(), "--detach", "--out", tmp_path / "out", "--json")
    assert (queued["status"], (tmp_path / "out").exists()) == ("queued", False)
    assert command("case", "resume", queued["case"], "--json")[1]["status"] == "completed"


def test_bad_input_exits_with_2_and_opens_no_case(command, files):
    code, result = command(*files(contract=prices(price(first="30/09/2026", last="01/09/2026"))), "--json")

    assert code == 2
    assert "prices.csv, row 2, column vigencia_fim" in result["error"]["message"]
    assert command("case", "list", "--json")[1]["cases"] == []


def test_no_patient_identifier_is_in_the_label_or_the_open_points(command, files):
    _, result = command(*files(bill(expense(), total="1.00")), "--json")
    assert result["open_points"]
    assert not re.search("Paciente|555000111", f"{result['label']} {result['open_points']}")


@pytest.mark.parametrize(
    ("language", "title", "sheet"), [("en", "Hospital bill", "Items"), ("pt", "Auditoria", "Itens")]
)
def test_the_reports_have_every_item_and_every_link_leads_to_a_quote(command, tmp_path, language, title, sheet):
    command(*DEMO, "--out", tmp_path / "out", "--lang", language)

    page = html.fromstring((tmp_path / "out/report.html").read_bytes())
    assert title in page.findtext(".//h1")
    assert len(page.xpath("//table[@class='items']/tbody")) == 40
    assert {link[1:] for link in page.xpath("//@href")} == set(page.xpath("//@id"))
    assert not page.xpath("//script | //link | //@src")
    rows = list(openpyxl.load_workbook(tmp_path / "out/report.xlsx")[sheet].values)[1:]
    assert (len(rows), rows[14][2:4]) == (40, ("00", "0000071630"))
    assert rows[38][10:16] == (400, 270, 130, 0, "indevido", "2516, 1705")


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", '=HYPERLINK("x")', "{=1+1}", "<r>&</r>", "[red]{{ 7*7 }}"]
)
def test_text_from_the_inputs_stays_text(command, files, tmp_path, text):
    lot = bill(expense(description=text))
    _, printed = command(*files(lot, chart=events(event(1, "<b>talvez"))), "--out", tmp_path)

    page = html.fromstring((tmp_path / "report.html").read_bytes())
    cell = openpyxl.load_workbook(tmp_path / "report.xlsx").active["E2"]
    assert text in printed
    assert (text in page.text_content(), page.text_content().count("<b>talvez")) == (True, 2)
    assert (cell.value, cell.data_type) == (text, "s")


def test_characters_that_reorder_or_hide_text_do_not_reach_the_reports(command, files, tmp_path):
    command(*files(chart=events(event(1, "a\u202eb\x1bc"))), "--out", tmp_path)

    assert not re.search("[\u202e\x1b]", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "a\ufffdb\ufffdc" in openpyxl.load_workbook(tmp_path / "report.xlsx").active["Q2"].value


def test_files_of_one_name_are_cited_with_their_folders(command, files, tmp_path):
    for folder, quantity in (("day", 1), ("night", 2)):
        (tmp_path / "ward" / folder).mkdir(parents=True)
        (tmp_path / "ward" / folder / "enf.csv").write_text(events(event(quantity)), encoding="utf-8")
    _, result = command(*files()[:-1], tmp_path / "ward", "--json")
    assert [each["source"] for each in result["items"][0]["citations"][2:]] == ["day/enf.csv", "night/enf.csv"]


def test_the_page_has_its_date_the_team_and_the_pending_items(command, tmp_path):
    command(*DEMO, "--out", tmp_path, "--lang", "pt")

    text = html.fromstring((tmp_path / "report.html").read_bytes()).text_content()
    assert re.search(r"Emissão\d\d/\d\d/\d{4}.*Itens 10, 37 .*\(cirurgião\).*\(primeiro auxiliar\)", text, re.DOTALL)


def test_options_are_for_the_terminal_and_not_for_the_other_party(command, files, tmp_path):
    (flat := tmp_path / "bill.csv").write_text("codigo;data;quantidade;valor_total\n1;17/09/2026;1;5,00\n")
    _, printed = command("audit", flat, "--out", tmp_path)

    text = html.fromstring((tmp_path / "report.html").read_bytes()).find("body").text_content()
    assert "--tiss-version" in printed
    assert not re.search(r"--\w|TISS version4", text)


def test_a_spreadsheet_open_in_excel_is_a_clear_error_and_leaves_both_reports_as_they_were(
    command, files, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    command(*files(), "--out", out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    replace = Path.replace

    def as_on_windows(path, target):
        if target.suffix == ".xlsx":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    code, result = command(*files(chart=events(event(4))), "--out", out, "--json")

    assert (code, result["error"]["code"]) == (2, "report_locked")
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_large_deliveries_are_immutable_so_that_each_is_decoded_once():
    shared = {slot.name for role in flow.order for slot in role.delivers if slot.shareable}
    assert {"Bill", "Verdicts", "Report"} <= shared
