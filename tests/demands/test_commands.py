import json

import pytest

from lastro.cli import main
from lastro.store.database import STORE_FAILED


@pytest.fixture
def run(db, capsys):
    def command(*arguments):
        code = main(["demand", *map(str, arguments), "--db", db, "--json"])
        return code, json.loads(capsys.readouterr().out)

    return command


def test_a_demand_goes_there_and_back(run, tmp_path):
    (note := tmp_path / "nota.txt").write_text("Discutiremos o lançamento.", "utf-8")
    _, added = run("add", "--to", "planning", "--request", "Plan it", "--expects", "A slot", "--source", note)
    assert (added["status"], added["result"]) == ("new", None)
    assert [each["id"] for each in run("list", "--to", "planning")[1]["demands"]] == [added["id"]]
    assert run("list", "--to", "finance")[1]["demands"] == []
    assert [run("take", added["id"], "--as-role", role)[0] for role in ("finance", "planning", "planning")] == [2, 0, 2]
    assert run("answer", added["id"], "--as-role", "planning", "--dependency", "Budget")[1]["status"] == "taken"
    run("answer", added["id"], "--as-role", "planning", "--result", "Item 2", "--artefact", note)

    _, shown = run("show", added["id"], "--out", tmp_path / "out")
    assert (shown["status"], shown["result"]) == ("answered", "Item 2")
    assert (tmp_path / "out/artefacts/nota.txt").read_bytes() == note.read_bytes()


def test_a_missing_source_registers_nothing(run):
    code, printed = run("add", "--to", "planning", "--request", "a", "--expects", "b", "--source", "absent.txt")
    assert (code, printed["error"]["code"], run("list")[1]["demands"]) == (2, "file_missing", [])


def test_an_update_that_found_no_store_is_applied_later(run, tmp_path, monkeypatch):
    def unreachable(address):
        raise STORE_FAILED(store="the store", cause="no answer")

    with monkeypatch.context() as patch:
        patch.setattr("lastro.workspace.open_database", unreachable)
        code, failed = run("add", "--to", "planning", "--request", "a", "--expects", "b")
    assert (code, failed["error"]["code"]) == (1, "demand_not_saved")

    (saved := tmp_path / "update.json").write_text(json.dumps(failed))
    assert [run("apply", saved)[1]["id"] for _ in range(2)] == [failed["error"]["update"]["demand"]] * 2
    assert len(run("list")[1]["demands"]) == 1
