"""What evidence is good enough, for a permit that names no activity."""

import pytest

from lastro import InputError
from lastro.flows import permit
from tests.permit.site import JOAO, PERMIT, UNTIL


def test_a_training_holds_through_its_last_day_in_the_sites_zone(site):
    [fact] = site.simple()
    assert site.decision(at="2026-09-15") == "releasable"
    [reason] = site.check(at="2026-09-16T00:00:00-03:00").reasons
    assert (reason.outcome, reason.citations[0].version, reason.rule.item) == ("failed", fact, "10.8.8.2")


@pytest.mark.parametrize("until", ["2026-09-15", "2026-08-15"])
@pytest.mark.parametrize(("source", "hours"), [("lms", 25), ("rumour", 0), ("ageless", 0), ("bot", 0)])
def test_evidence_that_cannot_be_relied_on_neither_releases_nor_blocks(desk, source, hours, until):
    desk.simple(until, source)
    desk.clock.advance(hours=hours)
    assert desk.decision() == "requires_review"


@pytest.mark.parametrize("until", [None, "soon", True, 20260, {"day": "2026-09-15"}, "2026-02-30"])
def test_a_missing_or_unreadable_date_calls_for_a_review_with_a_citation(desk, until):
    desk.simple(until)
    case = permit.check(desk.lastro, "WP-1")
    [reason] = case.result.assessment.reasons
    assert (case.status, case.result.assessment.decision) == ("partial", "requires_review")
    assert reason.citations


def test_a_revoked_fact_never_releases_even_as_it_was_known(site):
    [fact] = site.simple()
    site.clock.advance(minutes=1)
    before = site.lastro.now()
    site.clock.advance(minutes=1)
    site.lastro.facts.revoke(fact, reason="Forged.")
    assert site.decision() == site.decision(known_at=before) == "requires_review"


def test_a_conflict_is_always_shown_and_blocks_only_where_both_sides_fail(site):
    site.simple("2026-08-15")
    site.say(JOAO, {UNTIL: "2026-09-15"})
    found = [site.check(at=day) for day in ("2026-08-01", "2026-09-01", "2026-09-16")]
    assert [each.decision for each in found] == ["requires_review", "requires_review", "blocked"]
    assert all({"lms", "sst"} <= {c.source for c in each.reasons[0].citations} for each in found)
    [review] = [each for each in site.lastro.reviews.list() if not each.case]
    site.lastro.reviews.decide(review.id, "sst", by="Bia", reason="The certificate says September.")
    assert site.decision() == "releasable"
    assert site.released().result.signed_by == "Bia"


def test_expired_by_one_source_and_valid_by_another_is_a_dispute(desk):
    desk.simple(source="sst")
    desk.say(JOAO, {"training:NR10.status": "EXPIRED"}, "lms")
    assert [each.outcome for each in desk.check().reasons] == ["disputed"]


def test_a_definite_failure_stays_blocked_beside_a_conflict(desk):
    desk.simple("2026-08-15")
    desk.say(JOAO, {UNTIL: "2026-09-15"})
    desk.say(PERMIT, {"ASSIGNED_TO": ["employee:B"]})
    desk.say("employee:B", {UNTIL: "2026-08-31"})
    assert [each.outcome for each in desk.check().reasons] == ["failed", "disputed"]


@pytest.mark.parametrize("links", [{"ASSIGNED_TO": [JOAO]}, {"REQUIRES": ["training:NR10"]}, {"status": "SUBMITTED"}])
def test_nobody_assigned_or_nothing_required_calls_for_a_review(desk, links):
    desk.say(PERMIT, links)
    desk.say(JOAO, {UNTIL: "2027-01-01"})
    assert desk.decision() == "requires_review"


def test_the_list_of_people_must_be_trusted_too(desk):
    desk.say(PERMIT, {"ASSIGNED_TO": [JOAO], "REQUIRES": ["training:NR10"]}, "rumour")
    desk.say(JOAO, {UNTIL: "2027-01-01"})
    assert [each.outcome for each in desk.check().reasons] == ["untrusted"]


@pytest.mark.parametrize(
    ("subject", "facts", "decision"),
    [
        (PERMIT, {"ASSIGNED_TO": ["employee:B"]}, "requires_review"),
        (JOAO, {"leave:2026-08-30.medical": True}, "requires_review"),
        (JOAO, {"training:NR10.status": "REVOKED"}, "requires_review"),
        (JOAO, {UNTIL: "2026-09-15", "salary": 1}, "releasable"),
    ],
)
def test_what_the_reader_may_not_see_is_not_taken_for_absent(site, subject, facts, decision):
    site.simple()
    site.say(subject, facts, readers=["rh"])
    assert site.decision() == decision


def test_known_at_gives_the_decision_of_that_time(site):
    site.simple()
    site.clock.advance(hours=1)
    then = site.lastro.now()
    site.clock.advance(days=3)
    site.say(JOAO, {UNTIL: "2026-08-15"}, "lms")
    assert (site.decision(at=then, known_at=then), site.decision(at=then)) == ("releasable", "blocked")


def test_the_same_knowledge_is_the_same_case_until_the_clock_changes_the_answer(site):
    site.simple(source="sst")
    first = permit.check(site.lastro, "WP-1")
    site.clock.advance(days=2)
    assert permit.check(site.lastro, PERMIT).id == first.id
    site.clock.advance(days=14)
    later = permit.check(site.lastro, "wp-1")
    assert later.result.assessment.decision == "blocked"
    assert site.lastro.cases.get(first.id).superseded_by == later.id


def test_a_renewal_ends_an_expiry_and_leaves_the_past_as_it_was(desk):
    desk.simple(None)
    desk.say(JOAO, {"training:NR10.completedAt": "2024-08-01", UNTIL: "2026-07-31"}, validFrom="2024-08-01")
    desk.say(JOAO, {"training:NR10.status": "EXPIRED"}, validFrom="2026-08-01")
    desk.say(JOAO, {"training:NR10.completedAt": "2026-08-20"}, validFrom="2026-08-20")
    assert [desk.decision(at=day) for day in ("2026-07-31", "2026-08-10", None)] == [
        "releasable",
        "blocked",
        "releasable",
    ]


def test_an_unknown_permit_is_an_error(desk):
    desk.simple()
    with pytest.raises(InputError, match="permit_not_found"):
        desk.check("WP-10")


@pytest.mark.parametrize(
    ("subject", "status", "decision"),
    [
        *((PERMIT, each, "releasable") for each in ("SUBMITTED", "APPROVED", "aberta")),
        *((PERMIT, each, "blocked") for each in ("cancelado", "CANCELED")),
        *((PERMIT, each, "requires_review") for each in ("DRAFT", "concluída", "?")),
        (JOAO, "ativa", "releasable"),
        (JOAO, "desligada", "blocked"),
        (JOAO, "afastado", "requires_review"),
    ],
)
def test_only_a_status_known_to_allow_the_work_passes(desk, subject, status, decision):
    desk.simple()
    desk.say(subject, {"status": status})
    assert desk.decision() == decision


def test_a_release_with_no_activity_says_that_no_nr_was_applied(desk):
    desk.simple()
    assert any("no NR's rules" in str(each.reason) for each in desk.check().reasons)


@pytest.mark.parametrize(
    ("subject", "facts"),
    [
        (PERMIT, {"ASSIGNED_TO": ["employee:B"]}),
        (PERMIT, {"REQUIRES": ["training:NR35"]}),
        (PERMIT, {"status": "CANCELLED"}),
        (JOAO, {"leave:2026-08-30.medical": True}),
    ],
)
def test_what_a_revoked_source_said_is_reviewed_until_another_withdraws_it(site, subject, facts):
    site.simple(source="sst")
    [id] = site.say(subject, facts, "lms")
    site.lastro.sources.revoke("lms", reason="Breached.")
    [reason] = site.check().reasons
    assert (site.decision(), reason.citations[0].version) == ("requires_review", id)
    site.say(subject, facts, deleted=True)
    assert site.decision() == "releasable"


def test_a_link_revoked_by_itself_is_gone(desk):
    desk.simple()
    [link] = desk.say(PERMIT, {"ASSIGNED_TO": ["employee:B"]})
    desk.lastro.facts.revoke(link, reason="Typed on the wrong permit.")
    assert desk.decision() == "releasable"
