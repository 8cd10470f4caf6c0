import json

import pytest

from lastro import InputError
from lastro.capabilities import Reply, capability
from lastro.flows.permit.runs import assessment_of
from tests.connectors.systems import JOAO, PERMIT, alerts, permit, person

LATER = "2025-12-20T10:00:00Z"


@pytest.fixture
def run(lastro, systems):
    systems.permits = [permit("WP-10231", team=["EMP-104", "EMP-221"]), permit("WP-2"), permit("WP-3")]
    lastro.connectors.add(systems.connectors("sst-permits"))
    return lambda **options: lastro.connectors.run("sst-permits", **options)[0]


def test_every_page_is_read_and_the_next_run_starts_at_the_cursor(lastro, systems, run):
    assert (run().counts["read"], len(lastro.facts.subjects("workPermit"))) == (3, 3)
    systems.seen.clear()
    assert run().counts["updated"] == 0
    assert systems.seen[0] == ("/permits", {"updated_since": "2025-12-01T10:00:00Z"})


def test_who_leaves_a_team_is_withdrawn_and_the_past_stays(lastro, systems, clock, run):
    run()
    clock.advance(hours=2)
    systems.permits[0] = permit("WP-10231", status="APPROVED", updated=LATER)
    run()
    before = "2026-01-01T13:00:00Z"
    assert lastro.facts.get(PERMIT, "ASSIGNED_TO").value == [JOAO]
    assert len(lastro.facts.get(PERMIT, "ASSIGNED_TO", at=before).value) == 2
    assert [lastro.facts.get(PERMIT, "status", at=at).value for at in (before, None)] == ["SUBMITTED", "APPROVED"]
    assert {name for name, count in run(full=True).counts.items() if count} == {"read", "confirmed"}


def test_a_failed_page_moves_no_cursor_and_is_an_alert_until_it_is_mended(lastro, systems, run):
    systems.override = lambda path, query: "cursor" in query and (503, {})
    assert run().status == "unavailable"
    [health] = lastro.connectors.health()
    assert (health.state.cursor, health.state.failures, alerts(lastro)) == (None, 1, ["SOURCE_UNAVAILABLE"])
    systems.override = lambda path, query: None
    assert (run().counts["read"], alerts(lastro)) == (3, [])


def test_a_reply_that_no_longer_fits_is_kept_aside_and_is_drift(lastro, systems, run):
    systems.permits[2]["equipe"] = systems.permits[2].pop("team")
    outcome = run()
    assert (outcome.status, lastro.facts.subjects("workPermit")) == ("degraded", [PERMIT, "workPermit:WP-2"])
    [notice], [aside] = lastro.knowledge.alerts.open(), lastro.connectors.aside()
    said = notice.alert.message.say()
    assert notice.alert.kind == "KNOWLEDGE_DRIFT"
    assert ('"team"' in said, '"equipe"' in said, aside.id in said, "EMP-104" in said) == (True, True, True, False)
    assert aside.body["data"] == systems.permits[2:]
    assert lastro.connectors.health()[0].state.cursor is None
    assert lastro.knowledge.health().measures["knowledge_drift"].value == 1
    systems.permits[2] = permit("WP-3")
    assert (run().status, alerts(lastro)) == ("ok", [])
    assert (lastro.connectors.discard(aside.id), lastro.connectors.aside()) == (1, [])


def test_an_item_goes_in_whole_or_not_at_all(lastro, systems, run):
    systems.permits[0]["team"] = ["EMP-104", "x" * 300]
    assert len(run().aside) == 1
    assert (lastro.facts.about(PERMIT), alerts(lastro)) == ({}, ["VALIDATION_FAILURE"])


def test_erasing_a_person_reaches_what_was_set_aside_and_remembered(lastro, systems, run):
    lastro.connectors.add(systems.connectors("sst-people"))
    systems.permits[2]["status"] = 7
    lastro.connectors.run()
    receipt = lastro.privacy.erase(JOAO, reason="request 1")
    assert (lastro.connectors.aside(), receipt.still_named_in) == ([], ())


def test_what_is_aside_is_shown_only_to_the_readers_of_its_source(lastro, systems, run):
    lastro.sources.add(
        [{"sourceId": "sst", "sourceType": "BUSINESS_API", "authorityLevel": "TRUSTED", "readers": "rh"}]
    )
    systems.permits[2]["status"] = 7
    run()
    assert [bool(lastro.connectors.aside(roles=roles)[0].body) for roles in ((), "rh")] == [False, True]


def test_a_stale_value_is_asked_for_again(lastro, systems, clock, run):
    run()
    clock.advance(days=2)
    systems.seen.clear()
    systems.permits[0]["status"] = "CANCELLED"
    answer = lastro.facts.get(PERMIT, "status")
    assert (answer.value, answer.freshness, systems.seen) == ("CANCELLED", "FRESH", [("/permits/WP-10231", {})])
    systems.override = lambda path, query: (500, {})
    assert (lastro.facts.get("workPermit:WP-2", "status").freshness, alerts(lastro)) == (
        "STALE",
        ["SOURCE_UNAVAILABLE"],
    )


def test_the_duty_runs_what_is_due_and_rereads_before_facts_go_stale(lastro, systems, clock, run):
    def duty(**time):
        clock.advance(**time)
        return lastro.duties.run("connectors")[0].counts

    assert [duty(minutes=0), duty(minutes=1), duty(minutes=5)] == [{"ok": 1}, {}, {"ok": 1}]
    assert lastro.connectors.health()[0].state.counts == {"read": 3}
    duty(hours=12)
    assert lastro.facts.get(PERMIT, "status").age.total_seconds() == 0
    clock.advance(hours=1)
    assert lastro.connectors.health()[0].is_overdue


def test_a_complete_list_withdraws_what_it_no_longer_has(lastro, systems, clock):
    systems.employees.append(person("EMP-2", "Bia", "b"))
    lastro.connectors.add(systems.connectors("sst-people", complete=True))
    lastro.connectors.run()
    systems.employees.pop()
    lastro.connectors.run()
    assert lastro.facts.subjects("employee") == [JOAO]


@pytest.mark.parametrize(
    ("paging", "start"),
    [
        ({"by": "page"}, lambda query: 2 * int(query["page"]) - 2),
        ({"by": "page", "first": 0, "param": "p", "totalPages": "pages"}, lambda query: 2 * int(query["p"])),
        ({"by": "offset"}, lambda query: int(query["offset"])),
        ({"by": "link"}, lambda query: int(query.get("at", 0))),
    ],
)
def test_each_kind_of_paging_reaches_the_end(lastro, systems, paging, start):
    permits = [permit(f"WP-{number}") for number in range(5)]

    def page(path, query):
        link = {"Link": f'</permits?at={at + 2}>; rel="next"'} if permits[(at := start(query)) + 2 :] else {}
        return 200, {"data": permits[at : at + 2], "pages": 3}, link

    systems.override = page
    lastro.connectors.add(systems.connectors("sst-permits", paging=paging))
    assert [(each.status, each.counts["read"]) for each in lastro.connectors.run()] == [("ok", 5)]


def test_calls_go_through_the_registry(db, lastro, systems, run):
    @capability("connector.sst-permits", version="1", effect=False, roles=["integration"])
    def guarded(path: str, params: dict) -> Reply:
        raise AssertionError

    with type(lastro)(db, capabilities=[guarded]) as other:
        assert (other.connectors.run()[0].error.code, systems.seen) == ("capability_denied", [])


def test_events_are_taken_once_from_the_last_one_seen(lastro, systems):
    event = {"specversion": "1.0", "source": "urn:example:lms", "type": "TrainingExpired", "subject": JOAO}
    lastro.connectors.add(systems.connectors("lms-events"))
    systems.events = [event | {"id": "b"}, event | {"id": "a"}]
    assert lastro.connectors.run()[0].counts == {"read": 2, "unmapped": 2}
    systems.events.append({"id": "c"})
    [outcome] = lastro.connectors.run()
    assert (systems.seen[-1][1], outcome.aside[0].body) == ({"after": "a"}, {"id": "c"})


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"headers": {"Authorization": "Bearer x"}}, "tokenEnv"),
        ({"every": "soon"}, "every"),
        ({"pagin": {}}, "pagin"),
        ({"sourceId": "erp"}, "erp"),
        ({"facts": [{"subjectId": "x"}]}, "predicate"),
        ({"schema": {"type": 5}}, "JSON Schema"),
        ({"schema": {"$ref": "other.json"}}, "within it"),
    ],
)
def test_a_bad_declaration_names_its_fault_and_none_goes_in(lastro, systems, tmp_path, change, said):
    file = tmp_path / "connectors.json"
    file.write_text(json.dumps(systems.connectors("lms") + systems.connectors("sst-permits", **change)))
    with pytest.raises(InputError, match=said):
        lastro.connectors.add(file)
    assert lastro.connectors.all() == []


@pytest.mark.parametrize(("change", "said"), [({"every": "soon"}, "escreva um prazo"), ({"attempts": 0}, "no mínimo")])
def test_a_bad_declaration_is_explained_in_portuguese(lastro, systems, change, said):
    with pytest.raises(InputError) as refusal:
        lastro.connectors.add(systems.connectors("lms", **change))
    assert said in refusal.value.message.say("pt")


def test_the_replies_seen_are_compared_with_the_contract(lastro, run, tmp_path):
    item = {"required": ["permitStatus"], "properties": {"id": {"type": "string"}, "permitStatus": {"type": "string"}}}
    reply = {"schema": {"properties": {"data": {"type": "array", "items": item}}}}
    contract = {"swagger": "2.0", "paths": {"/permits": {"get": {"responses": {"200": reply}}}}}
    (tmp_path / "api.json").write_text(json.dumps(contract))
    run()
    [finding] = lastro.drift(tmp_path / "api.json").findings
    assert (finding.old, finding.new, finding.citations[1].source) == (
        "permitStatus",
        "status",
        "connector sst-permits",
    )


@pytest.mark.parametrize("declared", [{}, {"schema": None}])
def test_a_permit_whose_latest_item_was_set_aside_waits_for_a_review(lastro, systems, clock, declared):
    def decision(**changes):
        systems.permits = [permit("WP-10231") | changes]
        lastro.connectors.run()
        clock.advance(minutes=1)
        return assessment_of(lastro, PERMIT).decision

    lastro.connectors.add(systems.connectors("sst-permits", **declared))
    training = {"type": "FACT", "subjectId": JOAO, "predicate": "training:NR10.validUntil", "object": "2030-01-01"}
    lastro.facts.add([training], source="lms")
    broken = {"status": "CANCELLED", "team": None, "updatedAt": LATER}
    assert [decision(), decision(**broken), decision(**broken), decision(updatedAt=LATER)] == [
        "releasable", "requires_review", "requires_review", "releasable",
    ]  # fmt: skip
