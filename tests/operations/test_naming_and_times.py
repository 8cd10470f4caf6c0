"""What all commands share: how a flow is named, the zone of their times, and a store that is its owner's."""

import builtins
import sys
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from lastro import InputError, Lastro
from lastro.cli import main

CODE = "tests.cases.test_typed_money:flow"


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "own.db")


@pytest.fixture
def case(cli):
    Path("in.json").write_text('{"amount": "3.00"}')
    return cli(f"run {CODE} --input in.json --json")


@pytest.mark.parametrize("name", ["sharing", CODE])
def test_a_flow_with_cases_goes_by_its_name_or_its_module(cli, case, name):
    assert len(cli(f"case list --flow {name} --json")["cases"]) == 1
    assert cli(f"run {name} --input in.json --json")["result"] == case["result"]
    kept = cli(f"privacy retention --flow {name} --keep 5y --json")
    assert ([rule["name"] for rule in kept["rules"]], kept["notes"]) == (["sharing"], [])
    assert cli(f"privacy retention --flow {name} --off --json")["rules"] == []


def test_a_flow_in_the_configuration_goes_by_its_name(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("lastro.toml").write_text(f'[flows.sharing]\ncode = "{CODE}"\n')
    assert cli("check sharing --json")["flow"] == "sharing"
    assert "that flow has no case" in cli("privacy retention --flow sharing --keep 5y")


@pytest.mark.parametrize("line", ["check other", "worker --until-idle"])
def test_the_configuration_gives_a_flow_no_second_name(cli, monkeypatch, line):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("lastro.toml").write_text(f'[flows.other]\ncode = "{CODE}"\n')
    error = cli(f"{line} --json", 2)["error"]
    assert (error["code"], error["hint"]) == ("config_invalid", "Call its table [flows.sharing].")


@pytest.mark.parametrize("line", ["case list --flow tirp", "privacy retention --flow tirp --keep 5y", "check tirp"])
def test_a_name_that_nothing_knows_is_refused(cli, line):
    assert cli(f"{line} --json", 2)["error"]["code"] == "flow_not_found"


def test_a_rule_that_could_hold_nothing_says_so(cli, db):
    assert "that collection has no document" in cli("privacy retention --collection polices --keep 5y")
    with Lastro(db) as lastro, pytest.raises(InputError, match="without a module"):
        lastro.privacy.retain_cases(CODE, "5y")


def test_times_are_in_the_tenants_zone(cli, case):
    cli("settings zone Asia/Tokyo")
    [listed] = cli("case list --json")["cases"]
    there = datetime.fromisoformat(listed["opened_at"]).astimezone(ZoneInfo("Asia/Tokyo"))
    assert f"{there:%Y-%m-%d %H:%M}" in cli("case list")


@pytest.mark.parametrize("language", ["en", "pt"])
def test_a_local_time_is_not_headed_as_utc(cli, language):
    cli("settings zone Asia/Tokyo")
    cli("duties run")
    assert "UTC" not in cli(f"duties list --lang {language}")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_new_store_is_for_its_owner_only(cli, case, db):
    cli("backup b.backup")
    cli("restore b.backup --db restored.db")
    with Lastro(db) as lastro:
        lastro.settings.set_zone("UTC")
        files = (db, f"{db}-wal", f"{db}-shm", "restored.db")
        assert {Path(each).stat().st_mode & 0o777 for each in files} == {0o600}


def test_ctrl_c_while_the_commands_load_prints_no_traceback(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(builtins, "__import__", interrupted)
        code = main(["--help"])
    assert code == 1
