"""Events, corrections and the clock open one case for each permit affected."""

from datetime import timedelta

from lastro.capabilities import capability
from lastro.flows.permit import runs, standing, watching
from lastro.flows.permit.watching import Concern
from tests.permit.site import JOAO, PERMIT, UNTIL

MAPPING = {
    "name": "expired", "type": "TrainingExpired", "source": "lms", "sourceId": "lms",
    "facts": [{"subjectId": "{subject}", "predicate": "training:{data.course}.status", "object": "EXPIRED"}],
}  # fmt: skip
EVENT = {"specversion": "1.0", "id": "1", "source": "lms", "type": "TrainingExpired", "subject": JOAO}


def concerns(site):
    site.lastro.duties.run("clock")
    return [case.get(Concern) for case in watching.notices(site.lastro)]


def test_an_event_opens_one_case_and_sends_one_notice_for_each_permit_affected(open_site, db):
    sent = []

    @capability("permit.notify", version="1", effect=True)
    def notify(key: str, permit: str, text: dict[str, str]) -> None:
        sent.append((permit, "EXPIRED" in text["pt"]))

    site = open_site(db, capabilities=[notify])
    for number in (1, 2, 3):
        site.simple(id=f"workPermit:WP-{number}")
    site.say("workPermit:WP-3", {"status": "CLOSED"})
    site.say("workPermit:WP-4", {"ASSIGNED_TO": [JOAO], "REQUIRES": ["training:NR35"]})
    site.lastro.events.map([MAPPING])
    assert watching.watch(site.lastro) == []
    for _ in range(2):
        site.lastro.events.add(EVENT | {"data": {"course": "NR10"}})
        site.lastro.work(until_idle=True)
        site.clock.advance(hours=2)
    assert sorted(sent) == [("WP-1", True), ("WP-2", True)]
    assert len(site.lastro.cases.list(flow="permit-watch")) == len(concerns(site)) == 2
    assert site.decision() == "blocked"


def test_the_clock_alone_finds_an_expiry(site):
    site.simple(source="sst")
    site.released()
    watching.watch(site.lastro)
    site.clock.advance(days=14)
    assert concerns(site) == []
    site.clock.advance(days=1)
    [concern] = concerns(site)
    assert (concern.assessment.decision, concern.release.signed_by, concern.late) == ("blocked", "Bia", False)


def test_a_late_correction_lists_the_release_and_leaves_it_unedited(site):
    site.job("NR35")
    released = site.released()
    watching.watch(site.lastro)
    site.clock.advance(days=10)
    site.say(PERMIT, {"status": "CLOSED"})
    site.say(JOAO, {"training:NR35.completedAt": "2026-09-08"}, validFrom="2026-09-08")
    assert concerns(site) == []
    site.say(JOAO, {"training:NR35.completedAt": "2024-01-10"}, validUntil="2026-09-07")
    [concern] = concerns(site)
    assert (concern.late, concern.release.to_json()) == (True, released.result.to_json())
    assert site.lastro.cases.get(released.id).status == "completed"


def test_a_release_on_a_fact_since_revoked_is_found_even_before_watching(desk):
    [fact] = desk.simple()
    desk.released()
    desk.lastro.facts.revoke(fact, reason="Forged.")
    assert [case.get(Concern).late for case in watching.watch(desk.lastro)] == [True]


def test_work_under_way_raises_no_notice_for_its_atmosphere_test(desk):
    desk.job("NR33")
    desk.released()
    watching.watch(desk.lastro)
    desk.clock.advance(hours=4)
    assert concerns(desk) == []


def test_expiring_looks_ahead_and_records_nothing(site):
    site.simple("2026-10-01")
    site.say(
        "employee:B", {"training:NR35.completedAt": "2024-09-10", UNTIL: "2026-10-02", "ppe:X.validUntil": "2026-08-31"}
    )
    changes = len(site.lastro.facts.changes(0))
    found = standing.expiring(site.lastro, timedelta(days=30))
    assert [(str(each.finding.until), each.permits) for each in found] == [("2026-09-09", []), ("2026-10-01", ["WP-1"])]
    assert found[0].to_json()["recommendation"]["type"] == "RECOMMENDATION"
    assert len(site.lastro.facts.changes(0)) == changes


def test_a_signature_does_not_cover_whoever_joins_after_it(site):
    site.simple()
    site.say("employee:B", {"name": "Caio", UNTIL: "2027-01-01"})
    first = site.released().result
    assert (watching.watch(site.lastro), runs.unsigned(site.lastro, first)) == ([], None)
    site.clock.advance(minutes=1)
    site.say(PERMIT, {"ASSIGNED_TO": ["employee:B"]})
    [concern] = concerns(site)
    assert "Caio (B)" in str(concern.text)
    assert runs.unsigned(site.lastro, first) in concern.assessment.findings
    assert runs.unsigned(site.lastro, site.released().result) is None
