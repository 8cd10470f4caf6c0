"""The commands, on the example."""

import re
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "permits"


def test_the_example_says_what_its_readme_does(cli, monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    lines = re.findall(r"^lastro (.*?)(?: +# (.*))?$", Path("README.md").read_text("utf-8"), re.MULTILINE)
    assert len(lines) > 10
    for line, expected in lines:
        assert expected in cli(line), line


def test_a_check_prints_the_case_the_decision_and_cited_reasons(cli):
    cli(f"sources add {EXAMPLE.as_posix()}/sources.json")
    cli(f"facts add {EXAMPLE.as_posix()}/facts.jsonl")
    found = cli("permit check workPermit:WP-10231 --at 2026-09-16 --lang pt --json")
    assert (found["status"], found["open_points"], found["decision"]) == ("completed", [], "blocked")
    [reason] = found["reasons"]
    assert "15/09/2026" in reason["text"]
    assert {"source", "version", "locator", "quote"} <= reason["citations"][0].keys()
    assert cli(f"case verify {found['case']} --json")["case"] == found["case"]
    assert cli("permit check WP-10231 --detach --json")["status"] == "queued"
    assert cli("permit check WP-9 --json", 2)["error"]["code"] == "permit_not_found"
    assert cli("permit check WP-10231 --at someday --json", 2)["error"]["code"] == "time_invalid"
    assert "--within" in cli("permit expiring --within soon", 2)
    assert len(cli("permit templates --out blank --json")["files"]) == 8
    assert "35.4.2.2" in cli("permit rules")
    cli("permit rules --out rules")
    assert cli("permit rules --load rules --by Rui --json")["changed"] == []
