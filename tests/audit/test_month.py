"""A folder or a zip of lots as one command."""

import logging
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from lastro.cli import main
from tests.audit import builders as b

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def lot(provider, number, guide, day=b.DAY):
    made = b.lot(b.guide(b.expense(day=day), number=guide, stay=(day, day)), provider=provider)
    return made.replace("<numeroLote>7<", f"<numeroLote>{number}<")


# Both providers have a guide 0001, with other prices and other records.
MONTH = {
    "a1.xml": lot("1111", 1, "0001"),
    "a2.xml": lot("1111", 2, "0002", day="2026-09-28"),
    "b1.xml": lot("2222", 1, "0001"),
    "broken.xml": "<mensagemTISS>",
    "contratos/1111/precos.csv": b.prices(b.price("90,00")),
    "contratos/2222/precos.csv": b.prices(b.price()),
    "prontuarios/1111/guia 0001.csv": b.events(b.event(guide="")),
    "prontuarios/b1/enfermagem.csv": b.events(b.event(status="suspenso")),
    "prontuarios/todos.csv": b.events(b.event(guide="0002", day="2026-09-28")),
}


def write(files, folder="month"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def pack(files):
    with zipfile.ZipFile("month.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def outcomes(result):
    return {each["file"]: (each["status"], each["totals"] and each["totals"]["due"]) for each in result["lots"]}


def test_each_lot_gets_its_own_documents_and_a_bad_one_stops_no_other(cli):
    write(MONTH)
    result = cli("audit month --out month/out --json")

    assert outcomes(result) == {
        "a1.xml": ("completed", "90.00"),
        "a2.xml": ("completed", "90.00"),
        "b1.xml": ("completed", "0.00"),
        "broken.xml": ("failed", None),
    }
    assert "broken.xml" in result["lots"][-1]["error"]["message"]
    assert result["totals"] == {"billed": "300.00", "due": "180.00", "refused": "120.00", "pending": "0.00"}
    assert [(each["rule"], each["refused"]) for each in result["by_rule"]] == [("R30", "100.00"), ("R07", "20.00")]
    assert [(each["provider"], each["due"]) for each in result["by_provider"]] == [("2222", "0.00"), ("1111", "180.00")]
    assert [(each["code"], each["lines"]) for each in result["by_item"]] == [(b.CODE, 3)]
    assert openpyxl.load_workbook("month/out/month.xlsx")["By rule"]["C2"].value == 100
    link = f"{result['lots'][0]['case']}/report.html"
    assert link in Path("month/out/month.html").read_text(encoding="utf-8")
    assert Path("month/out", link).is_file()

    pack(MONTH)
    assert cli("audit month.zip --json")["lots"] == result["lots"] == cli("audit month --out month/out --json")["lots"]
    assert len(cli("case list --json")["cases"]) == 3
    assert "R30 Recorded as not done" in cli("audit month.zip")


def test_a_document_that_could_be_anyones_goes_to_no_lot_and_absence_then_proves_nothing(cli):
    write({name: MONTH[name] for name in ("a1.xml", "b1.xml")})
    write({"prices.csv": b.prices(b.price("1,00")), "chart.csv": b.events(b.event(status="suspenso"))}, ".")

    result = cli("audit month --contract prices.csv --chart chart.csv --chart-complete --json")

    assert (result["totals"]["pending"], len(result["unused"])) == ("200.00", 2)
    assert "--chart-complete was not applied" in result["lots"][0]["notes"][0]


def test_an_earlier_lot_is_history_and_a_lot_sent_twice_counts_once(cli):
    write({"1.xml": lot("1111", 1, "0001"), "1b.xml": lot("1111", 1, "0001"), "2.xml": lot("1111", 2, "0001")})
    write({"prices.csv": b.prices(b.price()), "chart.csv": b.events(b.event())}, "month")

    result = cli("audit month --json")

    assert outcomes(result) == {
        "1.xml": ("replaced", None),
        "1b.xml": ("completed", "100.00"),
        "2.xml": ("completed", "0.00"),
    }
    assert [each["rule"] for each in result["by_rule"]] == ["R03"]


def test_a_zip_writes_nothing_and_is_refused_when_damaged_or_too_large(cli, monkeypatch, tmp_path):
    pack({"../../a1.xml": MONTH["a1.xml"], "__MACOSX/._a1.xml": "litter"})
    assert outcomes(cli("audit month.zip --json")) == {"a1.xml": ("waiting", "0.00")}
    assert not (tmp_path.parent.parent / "a1.xml").exists()

    monkeypatch.setattr("lastro.readers.archives.MAX_ZIP_MB", 1)
    pack({"a1.xml": " " * (2 << 20)})
    assert cli("audit month.zip --json", code=2)["error"]["code"] == "file_expands_too_far"
    Path("month.zip").write_bytes(Path("month.zip").read_bytes()[:100])
    assert cli("audit month.zip --json", code=2)["error"]["code"] == "file_damaged"


def test_no_patient_identifier_reaches_logs_traces_progress_or_the_rows_of_a_case(cli, db, caplog, capsys, monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    caplog.set_level(logging.DEBUG)
    identifiers = ("Paciente Fict", "555000111", "Zulmira")
    write(
        {
            "Zulmira.xml": MONTH["a1.xml"],
            "Zulmira 2.xml": "<mensagemTISS>555000111",
            "chart/Zulmira/Zulmira.csv": b.events(b.event(status="Zulmira saiu")),
        }
    )

    assert main(["audit", "month", "--json"]) == 0
    printed = capsys.readouterr()
    [case] = cli("case list --json")["cases"]
    cli(f"bill decide {case['case']} --all --choice pay --by Ana --reason 'Zulmira confirmou'")

    assert "Zulmira" in printed.out, "the result itself names the files"
    spans = [span.to_json() for span in exporter.get_finished_spans()]
    with closing(sqlite3.connect(db)) as store:
        rows = [store.execute(f"SELECT * FROM {table}").fetchall() for table in ("events", "cases", "reviews")]
    assert spans
    assert all(rows)
    seen = repr([spans, rows, caplog.text, printed.err, case])
    assert [each for each in identifiers if each in seen] == []


def test_a_lot_that_replaces_a_signed_audit_says_so(cli):
    write({"a.xml": MONTH["a1.xml"], "precos.csv": b.prices(b.price()), "chart.csv": b.events(b.event())})
    [first] = cli("audit month --json")["lots"]
    cli(f"bill sign {first['case']} --by Rui")
    write({"precos.csv": b.prices(b.price("90,00"))})
    [second] = cli("audit month --json")["lots"]
    assert first["notes"] == []
    assert f"REPLACES an earlier one of the same bill. Case {first['case']} was signed by Rui" in second["notes"][0]
