import json
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter

from lastro import InputError
from tests.facts.site import JOAO, NR10, PERMIT, SOURCES, fact, relation

MAPPING = {
    "subjectId": "employee:{matricula}",
    "records": [
        {"predicate": "training:{curso}.validUntil", "object": "{validade:date}"},
        {"predicate": "training:{curso}.hours", "object": "{horas:number}"},
    ],
}


def test_a_sheets_good_rows_go_in_and_are_cited_by_their_own_cells(site):
    rows = ["Treinamentos", "Matrícula;Curso;Validade;Horas;Diagnóstico", "EMP-104;NR10;15/09/2026;40,5;asma"]
    rows += ["EMP-2;NR10;31/02/2026;8;", ";NR10;01/01/2027;8;", "007;NR35;01/01/2027;;"]
    Path("t.csv").write_bytes("\r\n".join(rows).encode("cp1252"))
    report = site.facts.add("t.csv", mapping=MAPPING, source="sheet")
    assert (report.counts["added"], [each.place for each in report.refused]) == (3, [4, 5])
    assert "t.csv, row 4: Column validade" in str(report.refused[0].error)
    assert "Blank cells gave no record: 1, from rows 6." in map(str, report.notes)
    [citation] = site.get().cite()
    assert (site.get().value, citation.row, citation.quote) == ("2026-09-15", 3, "EMP-104 | NR10 | 15/09/2026")
    assert site.facts.get(JOAO, "training:NR10.hours").value == 40.5
    assert site.facts.subjects("employee") == ["employee:007", JOAO]


def test_a_workbook_with_a_records_own_columns_needs_no_mapping(site):
    with xlsxwriter.Workbook("t.xlsx", {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        rows = [["subjectId", "predicate", "object", "validUntil"], [JOAO, NR10, date(2026, 9, 15), "02/01/2026"]]
        rows += [[JOAO, "hours", 8, datetime.fromisoformat("2026-01-02T17:30")], [JOAO, "aso", "01/02/2026", None]]
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert not site.facts.add("t.xlsx", source="sheet").refused
    values = {name: answer.value for name, answer in site.facts.about(JOAO, at="2026-01-02T17:30").items()}
    assert values == {NR10: "2026-09-15", "aso": "2026-02-01", "hours": None}
    assert site.facts.get(JOAO, "hours", at="2026-01-02T17:29").value == 8


def test_a_bad_declaration_names_its_place_and_nothing_of_its_list_goes_in(site):
    new = SOURCES[0] | {"sourceId": "new"}
    for bad, cause in [({"freshness": "soon"}, "a time such as"), ({"freshnes": "1h"}, "Is it"), ({}, "twice")]:
        with pytest.raises(InputError, match=f"entry 2: .*{cause}"):
            site.lastro.sources.add([new, new | bad])
    assert "new" not in [source.id for source in site.lastro.sources.all()]
    with pytest.raises(InputError, match='no field "who"'):
        site.policy(who="rh")


def test_the_commands_tell_one_story(cli):
    Path("s.json").write_text(json.dumps(SOURCES))
    records = [fact("[bold]a"), fact("b", "sst", observedAt="2020-01-01"), relation(PERMIT, "ASSIGNED_TO", JOAO)]
    Path("f.jsonl").write_text("\n".join([*map(json.dumps, records), "", "{oops"]), "utf-8-sig")
    assert "lms: added" in cli("sources add s.json")
    report = cli("facts add f.jsonl --json", 2)
    assert (report["counts"]["added"], report["refused"][0]["line"], report["error"]["code"]) == (3, 5, "facts_refused")
    lms, sst, _ = (each["knowledgeId"] for each in report["records"])
    assert "inalterado: 3, recusado: 1" in cli("facts add f.jsonl --lang pt", 2)
    answer = cli(f"facts get {JOAO} {NR10} --json")
    assert (answer["status"], answer["value"], len(answer["records"])) == ("conflict", None, 2)
    assert "[bold]a" in cli("facts conflicts")
    cli(f"facts settle {sst} --by Bia --reason checked")
    assert "Stale: this is the last known value" in cli(f"facts get {JOAO}")
    assert cli(f"facts show {lms} --json")["trust"]["code"] == "trust.overruled"
    assert cli(f"facts revoke {sst} --reason typo --json")["decisions"] == []
    assert [each["status"] for each in cli(f"facts history {JOAO} --json")["records"]] == ["ACTIVE", "REVOKED"]
    assert (PERMIT in cli(f"facts related {JOAO}"), JOAO in cli("facts find emp 104")) == (True, True)
    assert "Records certified: 2" in cli(f"facts certify --upload {report['upload']} --by Bia --reason seen")
    assert lms in cli("facts due --within 1y")
    feedback = cli(f"facts correct {JOAO} {NR10} 8 --by Caio --reason renewed --json")["knowledgeId"]
    assert "VALIDATED" in cli(f"facts validate {feedback} --by Bia --reason seen")
    assert "EMP-104" in cli("search EMP-104 --mode lexical")
    assert "No decision rested on it" in cli("sources revoke lms --reason breached")
    assert "REVOKED" in cli("sources list")
    assert cli("facts revoke nothing --reason x --json", 2)["error"]["code"] == "fact_not_found"
    assert cli(f"facts get {JOAO} {NR10} --at ontem --json", 2)["error"]["code"] == "time_invalid"
