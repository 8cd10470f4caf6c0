import random
from datetime import datetime
from pathlib import Path

import pytest
import xlsxwriter

from tests.conftest import ROOT

HOUR = 3600
LOG = [
    "A,Receive,2026-03-02 08:00,2026-03-02 09:00",
    "A,Audit,2026-03-02 12:00,2026-03-02 14:00",
    "A,Mend,2026-03-02 15:00,2026-03-02 16:00",
    "A,audit,2026-03-02 18:00,2026-03-02 19:00",
    "B,Receive,2026-03-03 08:00,2026-03-03 08:30",
    "B,Audit,2026-03-03 18:30,2026-03-03 19:30",
]


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.fixture
def study(cli):
    def run(rows, options="", header="case,step,start,end", code=0):
        Path("log.csv").write_text("\n".join([header, *rows]), "utf-8")
        found = cli(f"bottlenecks log.csv {options} --json", code)
        return found["error"] if code else found | {"steps": {each["step"].title(): each for each in found["steps"]}}

    return run


def test_steps_are_ranked_by_waiting_and_work_done_again(study):
    steps = study(LOG)["steps"]
    audit = steps["Audit"]
    assert list(steps) == ["Audit", "Mend", "Receive"]
    assert audit["wait"] == {"of": 3, "total_seconds": 15 * HOUR, "median_seconds": 3 * HOUR, "p90_seconds": 10 * HOUR}
    assert audit["rework"] == {"count": 1, "of": 2, "rate": 0.5, "seconds": HOUR}
    assert audit["volume"] == {"cases": 2, "visits": 3, "cases_a_day": 1}
    assert (audit["lost_seconds"], audit["share_of_lost"]) == (16 * HOUR, 16 / 17)
    assert steps["Receive"]["wait"] == {"of": 0, "total_seconds": None, "median_seconds": None, "p90_seconds": None}


def test_order_repeated_rows_and_the_language_of_headers_change_nothing(study):
    rows = [row.replace("audit", "Audit") for row in LOG]
    shuffled = study(random.Random(1).sample([*rows, rows[1]], 7), header="Nº do caso,Atividade,Início,Término")
    assert shuffled["steps"] == study(rows)["steps"]
    assert "counted once" in shuffled["notes"][0]


def test_time_under_another_step_is_no_wait_and_a_shared_turn_is_no_rework(study):
    steps = study(
        [
            "A,Long,2026-03-02 08:00,2026-03-02 16:00",
            "A,Long,2026-03-02 09:00,2026-03-02 10:00",
            "A,Short,2026-03-02 11:00,2026-03-02 12:00",
            "A,Last,2026-03-02 17:00,2026-03-02 18:00",
        ]
    )["steps"]
    assert {name: each["lost_seconds"] for name, each in steps.items()} == {"Last": HOUR, "Long": 0, "Short": 0}
    assert (steps["Short"]["overlapping"], steps["Long"]["rework"]["count"]) == (1, 0)


def test_an_unfinished_step_counts_in_the_volume_and_leaves_the_next_wait_unknown(study):
    steps = study([LOG[0], "A,Audit,2026-03-02 12:00,", LOG[2], "A,Pay,,"])["steps"]
    assert [(steps[name]["wait"]["of"], steps[name]["unfinished"]) for name in ("Audit", "Mend", "Pay")] == [
        (1, 1),
        (0, 0),
        (0, 1),
    ]


def test_an_end_before_its_start_is_refused_or_takes_its_case_out(study):
    rows = [*LOG, "B,Pay,2026-03-04 10:00,2026-03-04 09:00"]
    assert "log.csv, row 8" in study(rows, code=2)["message"]
    kept = study(rows, "--skip-invalid")
    assert (kept["cases"], kept["steps"]["Audit"]["wait"]["total_seconds"]) == (1, 5 * HOUR)


@pytest.mark.parametrize(
    ("start", "zone", "hours"),
    [
        ("2026-03-08T15:00:00Z", "America/Sao_Paulo", 11),
        ("2026-03-08T15:00:00.000-04:00", "America/Manaus", 14),
        ("08/03/2026 às 15h30", "America/Sao_Paulo", 14.5),
        ("08/03/2026 3:00 PM", "America/New_York", 13),  # the clocks went forward that night
        ("09/03/2026", "UTC", 23),
    ],
)
def test_waits_are_elapsed_time_whatever_the_zones(study, start, zone, hours):
    steps = study(["A,First,2026-03-08 00:30,2026-03-08 01:00", f"A,Second,{start},"], f"--zone {zone}")["steps"]
    assert steps["Second"]["wait"]["total_seconds"] == hours * HOUR


@pytest.mark.parametrize(
    ("header", "row", "code"),
    [
        ("case,step,start", "A,One,2026-03-02 08:00", "bottlenecks_missing_column"),
        ("case,step,start,end", "A,One,2026-03-02 25:00,", "table_bad_cell"),
        ("case,step,start,end", "A,One,2026-03-02 08:00,09:00", "table_bad_cell"),
        ("case,step,start,end", "A,One,,", "bottlenecks_no_rows"),
        ("caso,etapa,data inicio,hora inicio,data fim", "A,One,02/03/2026,08:00,03/03/2026", "bottlenecks_split_time"),
    ],
)
def test_what_cannot_be_measured_is_refused(study, header, row, code):
    assert study([row], header=header, code=2)["code"] == code


def test_a_missing_column_is_told_with_the_headers_that_were_found(study):
    assert "comeso" in study(["A,One,2026-03-02 08:00,"], header="case,step,comeso,end", code=2)["message"]


def test_a_workbook_gives_the_same_figures(study, cli):
    with xlsxwriter.Workbook("log.xlsx", {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["caso", "etapa", "início", "fim"])
        for number, (case, step, *times) in enumerate((row.split(",") for row in LOG), 1):
            sheet.write_row(number, 0, [case, step, *map(datetime.fromisoformat, times)])
    assert cli("bottlenecks log.xlsx --json")["steps"] == list(study(LOG)["steps"].values())


def test_the_page_keeps_names_as_text_and_never_replaces_the_log(study):
    study([*LOG, "B,<script>x</script>,2026-03-04 10:00,"], "--out out/page.html")
    page = Path("out/page.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert study(LOG, "--out log.csv", code=2)["code"] == "usage"


def test_the_example_is_drawn_in_the_terminal(cli):
    shown = cli(f"bottlenecks {(ROOT / 'examples/process/eventos.csv').as_posix()} --lang pt")
    assert "“Auditoria de enfermagem” é onde mais se perde tempo" in shown
    assert "█" * 20 in shown


@pytest.mark.parametrize(("second", "is_noted"), [("09/02/2026", True), ("13/01/2026", False)])
def test_dates_that_read_either_way_are_noted(study, second, is_noted):
    notes = study(["A,In,09/01/2026 08:00,09/01/2026 09:00", f"A,Out,{second} 08:00,{second} 09:00"])["notes"]
    assert any("month first" in each for each in notes) == is_noted
    assert study(LOG)["notes"] == []


def described(study, *rows, code=0):
    header = "Etapa;Responsável;Sistema;Natureza;Dado consultável;Resultado conferível"
    Path("steps.csv").write_text("\n".join([header, *rows]), "utf-8")
    return study(LOG, "--steps steps.csv --out page.html", code=code)


def test_nothing_is_said_of_a_step_that_nobody_described(study):
    audit = study(LOG)["steps"]["Audit"]
    assert [audit[name] for name in ("owners", "systems", "nature", "verdict")] == [[], [], None, "unknown"]
    assert audit["evidence"] == {"queryable": None, "checkable": None}


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("Julgamento;sim;sim", "candidate"),
        ("consulta a várias fontes;yes;TRUE", "candidate"),
        ("regra;;", "needs_no_agent"),
        ("regra;não;sim", "lacks_evidence"),
        ("julgamento;sim;não", "lacks_evidence"),
        ("julgamento;sim;", "unknown"),
        (";sim;sim", "unknown"),
    ],
)
def test_a_step_is_a_candidate_only_by_its_stated_nature_and_evidence(study, said, verdict):
    found = described(study, f"AUDIT;<b>Ana;Tasy;{said}", "Pay;Rui;ERP;regra;sim;sim")
    audit = found["steps"]["Audit"]
    assert (audit["owners"], audit["systems"], audit["verdict"]) == (["<b>Ana"], ["Tasy"], verdict)
    assert found["notes"] == ["steps.csv describes steps that the log does not have: Pay."]
    assert "<td>&lt;b&gt;Ana</td>" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("row", "place"),
    [
        ("Mend;Ana;Tasy;manual;sim;sim", "row 3, column Natureza"),
        ("Mend;Ana;Tasy;regra;talvez;sim", "row 3, column Dado consultável"),
        ("audit;Ana;Tasy;regra;sim;sim", "row 3, column Etapa"),
    ],
)
def test_a_bad_description_is_refused_by_its_cell(study, row, place):
    assert place in described(study, "Audit;Ana;Tasy;regra;sim;sim", row, code=2)["message"]


def test_the_log_may_describe_its_steps_and_the_table_prevails(study):
    said = ["Rui,regra", "Ana,regra", "Rui,despesa", "Bia,julgamento", "rui,", "bia,regra"]
    rows, header = list(map(",".join, zip(LOG, said, strict=True))), "case,step,start,end,responsável,natureza"
    found = study(rows, header=header)
    assert {name: (each["owners"], each["nature"]) for name, each in found["steps"].items()} == {
        "Audit": (["Bia", "Ana"], None), "Mend": (["Rui"], None), "Receive": (["Rui"], "rule"),
    }  # fmt: skip
    assert "nature for these steps, so it was not used: Audit, Mend" in found["notes"][0]

    Path("steps.csv").write_text("step,nature\nReceive,lookup\n")
    receive = study(rows, "--steps steps.csv", header)["steps"]["Receive"]
    assert (receive["owners"], receive["nature"]) == (["Rui"], "lookup")
