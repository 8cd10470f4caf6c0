import json
import sys
from pathlib import Path

import pytest

from lastro import InputError

DECLARED = {"name": "share", "kind": "documents", "owner": "sst", "collection": "rules", "every": "1h"}


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "share").mkdir()
    (made / "helmets.md").write_text("Helmets are blue.")
    (made / "ladders.md").write_text("Ladders are tied.")
    return made


@pytest.fixture
def run(lastro, folder):
    def declare_and_run(**more):
        lastro.connectors.add([DECLARED | {"path": str(folder)} | more])
        return lastro.connectors.run()[0]

    return declare_and_run


def texts(lastro, **options):
    return {each.id: each.passages()[0].text for each in lastro.documents.in_force(at=lastro.now(), **options)}


def alerts(lastro):
    return [each.alert.kind for each in lastro.knowledge.alerts.open()]


def test_the_duty_follows_the_folder_when_it_is_due(lastro, clock, folder, run):
    assert run().counts["added"] == 2
    (folder / "helmets.md").write_text("Helmets are white.")
    (folder / "ladders.md").unlink()
    (folder / "ropes.md").write_text("Ropes are checked.")
    clock.advance(minutes=59)
    lastro.duties.run("connectors")
    assert texts(lastro)["helmets.md"] == "Helmets are blue."
    clock.advance(minutes=1)
    lastro.duties.run("connectors")
    assert texts(lastro, collections="rules") == {"helmets.md": "Helmets are white.", "ropes.md": "Ropes are checked."}
    assert +run().counts == {"read": 2, "unchanged": 2}


@pytest.mark.parametrize("left", [None, [], [".mounted"], ["logo.png", "settings.json"], "a file"])
def test_a_folder_that_is_gone_or_empty_removes_nothing_and_raises_an_alert(lastro, folder, run, left):
    run()
    away = folder.rename(folder.with_name("away"))
    if left == "a file":
        folder.write_text("Not a folder.")
    elif left is not None:
        folder.mkdir()
        for name in left:
            (folder / name).write_text('{"a": 1}')
    outcome = run()
    assert (outcome.status, outcome.error.code) == ("unavailable", "folder_unavailable")
    assert (len(texts(lastro)), alerts(lastro)) == (2, ["SOURCE_UNAVAILABLE"])

    if left is not None:
        folder.rename(folder.with_name("wrong"))
    away.rename(folder)
    assert (run().counts["unchanged"], alerts(lastro)) == (2, [])


def test_a_damaged_file_is_set_aside_and_its_last_version_stands(lastro, folder, run):
    run(readers="sst")
    (folder / "helmets.md").write_bytes(b"\0\1\2" * 50)
    outcome = run(readers="sst")
    assert (outcome.status, alerts(lastro)) == ("degraded", ["VALIDATION_FAILURE"])
    assert (texts(lastro), texts(lastro, roles="sst")["helmets.md"]) == ({}, "Helmets are blue.")
    assert "helmets.md" in lastro.connectors.aside(roles="sst")[0].cause.say()
    assert lastro.connectors.aside()[0].body is None


def test_a_revoked_document_stays_out(lastro, run):
    run()
    lastro.documents.revoke("helmets.md", reason="Wrong colour.")
    assert (run().counts["refused"], list(texts(lastro))) == (1, ["ladders.md"])


def test_a_file_does_not_replace_a_document_from_elsewhere_until_a_person_adds_it(lastro, folder, run, tmp_path):
    (other := tmp_path / "helmets.md").write_text("Helmets are red.")
    lastro.documents.add(other, owner="legal")
    assert "came from somewhere else" in run().aside[0].cause.say()
    assert texts(lastro)["helmets.md"] == "Helmets are red."
    lastro.documents.add(folder / "helmets.md")
    assert (run().status, texts(lastro)["helmets.md"]) == ("ok", "Helmets are blue.")


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_a_link_out_of_the_folder_is_not_followed(lastro, folder, run, tmp_path):
    (tmp_path / "private.md").write_text("Not for the tenant.")
    (folder / "link.md").symlink_to(tmp_path / "private.md")
    assert (run().status, sorted(texts(lastro))) == ("degraded", ["helmets.md", "ladders.md"])


def test_an_inventory_in_the_folder_describes_each_file(lastro, folder, run):
    (folder / "list.csv").write_text("file,readers\nhelmets.md,sst\n")
    assert (run(inventory="list.csv").status, list(texts(lastro))) == ("ok", ["ladders.md"])


@pytest.mark.parametrize("wrong", [{"authority": "high"}, {"path": ""}, {"reader": "sst"}, {"readers": []}])
def test_a_bad_option_is_refused_when_it_is_declared(lastro, run, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        run(**wrong)
    assert lastro.connectors.all() == []


def test_a_worker_takes_in_the_folder_that_the_operator_declared(cli, folder):
    Path("connectors.json").write_text(json.dumps([DECLARED | {"path": "share"}]))
    assert "documents" in cli("connectors add connectors.json")
    cli("worker --until-idle")
    assert cli("search helmets --mode lexical --json")["hits"][0]["citation"]["source"] == "helmets.md"
    folder.rename("away")
    assert "Nada foi removido" in cli("connectors run --lang pt", 1)
    assert cli("connectors health --json")["connectors"][0]["status"] == "unavailable"
    assert "could not read its folder" in cli("alerts list")
