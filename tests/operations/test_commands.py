import json

import pytest

from lastro.cli.app import main
from tests.operations.site import JOAO, MAPPING, SOURCES, STATUS, Inquiry, event, research


@pytest.fixture
def run(db, tmp_path, capsys):
    def run(*arguments, exits=0):
        """A list among the arguments is given as a JSON file."""
        (file := tmp_path / "given.json").write_text(json.dumps(next((a for a in arguments if type(a) is list), [])))
        words = [str(file) if type(each) is list else each for each in arguments]
        assert main([*words, "--db", db, "--json"]) == exits
        return json.loads(capsys.readouterr().out)

    return run


def test_from_an_event_to_an_alert_a_rollback_and_an_erasure(run):
    run("sources", "add", SOURCES)
    run("events", "map", [MAPPING])
    assert run("knowledge", "bundle", "v1")["records"] == 0
    added = run("events", "add", [event("1"), event("1"), {"id": "2"}], exits=2)
    assert (added["counts"]["applied"], added["error"]["code"]) == (1, "events_refused")
    assert run("facts", "get", JOAO, STATUS)["freshness"] == "STALE"
    run("duties", "run")
    [alert] = run("alerts", "list")["alerts"]
    run("alerts", "acknowledge", alert["id"], "--by", "bia")
    assert run("alerts", "list")["alerts"] == []
    assert [each["type"] for each in run("events", "out")["events"]] == ["KnowledgeUpdated", "KNOWLEDGE_STALE"]
    assert run("knowledge", "health")["measures"]["stale_rate"]["value"] == 1
    assert run("knowledge", "rollback", "v1", "--reason", "bad feed")["same_checksum"]
    assert run("privacy", "erase", JOAO, "--reason", "request 17")["removed"]["events"] == 1
    assert run("privacy", "erase-tenant", "other", "--reason", "x", exits=2)["error"]["code"] == "erasure_tenant"
    assert len(run("privacy", "receipts")["receipts"]) == 1


@pytest.mark.parametrize("language", ["en", "pt"])
def test_what_only_reads_prints_for_people_and_keeps_their_text_as_text(lastro, db, add_document, capsys, language):
    add_document("rules.md", "Helmets are blue.")
    lastro.events.map([MAPPING])
    lastro.events.add(event("1", subject="[bold]104"))
    lastro.knowledge.versions.bundle("v1")
    case = lastro.run(research, Inquiry(question="helmets")).id
    lastro.duties.run()
    expected = {
        "events list": "[bold]104",
        "events rules": "Training*",
        "alerts list": "KNOWLEDGE_STALE",
        "duties list": "stale 1",
        "knowledge health --index": "stale_rate",
        "knowledge snapshots": "v1",
        "knowledge verify v1": "v1",
        "knowledge check-index": "READY",
        f"case reproduce {case}": "researcher",
        f"case evidence {case}": "wasDerivedFrom Document rules.md",
    }
    for command, words in expected.items():
        assert main([*command.split(), "--db", db, "--lang", language]) == 0
        assert words in capsys.readouterr().out
