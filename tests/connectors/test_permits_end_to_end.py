"""The three flows of work permits, through the commands, with every fact coming from a loopback LMS and API."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from lastro.cli.app import main
from tests.connectors.systems import EXAMPLE, JOAO, permit, person, statement, voiding

PEREIRA = "employee:EMP-221"
WHY = "Por que a WP-10231 ainda não pode ser liberada?"


def day(offset):
    return (datetime.now(UTC).date() + timedelta(days=offset)).isoformat()


@pytest.fixture
def cli(db, systems, tmp_path, capsys):
    def cli(*arguments):
        assert main([*map(str, arguments), "--db", db, "--json"]) == 0, capsys.readouterr()
        return json.loads(capsys.readouterr().out)

    systems.employees = [
        person("EMP-104", "João da Silva", "worker-99281", NR10=day(200)),
        person("EMP-221", "João Pereira", "worker-7"),
    ]
    systems.permits = [permit("WP-10231"), permit("WP-10232", team=["EMP-221"]), permit("WP-10233", team=["EMP-221"])]
    systems.statements = [statement("s1", day(-400)), statement("s2", day(-100), account="worker-7")]
    declared = systems.connectors("sst-people", "sst-permits", "lms", "lms-events")
    (tmp_path / "connectors.json").write_text(json.dumps(declared))
    cli("sources", "add", EXAMPLE / "sources.json")
    cli("events", "map", EXAMPLE.parent / "permits" / "lms-mapping.json")
    cli("connectors", "add", tmp_path / "connectors.json")
    cli("worker", "--until-idle")
    assert [each["status"] for each in cli("connectors", "health")["connectors"]] == ["ok"] * 4
    return cli


def expire(systems, subject):
    event = {"specversion": "1.0", "id": subject, "source": "urn:example:lms", "type": "TrainingExpired"}
    systems.events.append(event | {"subject": subject, "data": {"course": "NR10"}})


def cited(reasons):
    return {citation["source"] for reason in reasons for citation in reason["citations"]}


def test_a_question_about_training_is_answered_from_the_lms_with_its_age(cli):
    unclear = cli("ask", "Qual o status do treinamento de João?")
    assert (unclear["outcome"], [each["id"] for each in unclear["choices"]]) == ("clarify", [JOAO, PEREIRA])

    reply = cli("ask", "Qual o status do treinamento de João Pereira?")
    [source] = [each for said in reply["statements"] for each in said["sources"]]
    assert (reply["outcome"], source["sourceId"], source["freshness"]) == ("answered", "lms", "FRESH")
    assert source["ageSeconds"] < 600
    assert day(-100) in reply["answer"]


def test_a_permit_waits_for_a_review_while_the_lms_and_the_safety_system_disagree(cli, systems):
    assert cli("permit", "check", "WP-10231")["decision"] == "releasable"

    expire(systems, JOAO)
    cli("connectors", "run")
    checked, reply = cli("permit", "check", "WP-10231"), cli("ask", WHY)
    assert (checked["decision"], cited(checked["reasons"])) == ("requires_review", {"lms", "sst"})
    assert [each["rule"]["item"] for each in checked["reasons"]] == ["10.8.8.2"]
    assert ("requires a review" in reply["answer"], cited(reply["statements"])) == (True, {"lms", "sst"})

    systems.employees[0] = person("EMP-104", "João da Silva", "worker-99281", NR10=day(-2))
    cli("connectors", "run")
    assert cli("permit", "check", "WP-10231")["decision"] == "blocked"


def test_an_expiry_in_the_lms_opens_one_case_for_each_permit_affected(cli, systems):
    cli("permit", "release", "WP-10232", "--by", "Ana")
    assert cli("permit", "sign", "WP-10232", "--by", "Bia", "--reason", "Site inspected.")["status"] == "completed"
    assert cli("permit", "watch")["notices"] == []

    expire(systems, PEREIRA)
    for _ in range(2):
        cli("connectors", "run", "--full")
        cli("worker", "--until-idle")
    notices = sorted(
        (each["label"], each["decision"], bool(each["release"])) for each in cli("permit", "notices")["notices"]
    )
    assert notices == [("WP-10232", "blocked", True), ("WP-10233", "blocked", False)]


def test_a_voided_statement_lists_the_permit_that_was_released_on_it(cli, systems):
    cli("permit", "release", "WP-10232", "--by", "Ana")
    cli("permit", "sign", "WP-10232", "--by", "Bia", "--reason", "Site inspected.")
    cli("permit", "watch")

    systems.statements.append(voiding("v", "s2", day(-2)))
    cli("connectors", "run")
    assert [each["label"] for each in cli("permit", "notices")["notices"] if each["late"]] == ["WP-10232"]
    assert cli("permit", "check", "WP-10233")["decision"] == "requires_review"
