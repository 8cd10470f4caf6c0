import shlex
import sys

import pytest

from lastro.cli import main


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.fixture(autouse=True)
def _forget_the_new_flow(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    for name in ("travel_refunds", "travel_refunds.flow"):
        sys.modules.pop(name, None)


def test_a_new_flow_runs_and_passes_its_three_cases_with_the_commands_as_printed(cli):
    run, evaluate, *_ = (line.removeprefix("lastro ") for line in cli("new travel-refunds --json")["next"])

    ran, evaluated = cli(f"{run} --json"), cli(f"{evaluate} --json")

    assert (ran["flow"], ran["status"]) == ("travel_refunds", "completed")
    assert sorted(case["kind"] for case in evaluated["cases"] if case["passed"]) == ["edge", "no_answer", "typical"]
    assert cli("eval travel_refunds.flow:flow --json")["passed"] == 3


def test_the_other_printed_commands_work(cli):
    for line in cli("new travel_refunds --json")["next"][2:]:
        assert main(shlex.split(line)[1:]) == 0, line


def test_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "flow.py").write_text("precious")

    assert "folder_exists" in cli("new mine", code=2)
    assert [(each.name, each.read_text()) for each in (tmp_path / "mine").iterdir()] == [("flow.py", "precious")]


@pytest.mark.parametrize("name", ["json", "audit", "pydantic", "class", "2fast", "../up", "a.b", "'a b'"])
def test_a_name_that_could_not_be_imported_is_refused(cli, tmp_path, name):
    assert cli(f"new {name} --json", code=2)["error"]["code"] in ("new_bad_name", "new_name_taken")
    assert list(tmp_path.iterdir()) == []
