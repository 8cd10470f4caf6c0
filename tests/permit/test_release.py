"""A person signs, and everything is asked again at that moment."""

import pytest

from lastro import InputError
from lastro.flows import permit
from lastro.flows.permit.runs import last_release
from tests.permit.site import JOAO, PERMIT, UNTIL


def sign(site, by="Bia"):
    return permit.sign(site.lastro, "WP-1", by=by, reason="Site inspected.")


def test_someone_else_signs_and_it_is_released_once(site):
    site.job("NR33")
    assert permit.release(site.lastro, "WP-1").status == "waiting"
    assert last_release(site.lastro, PERMIT) is None
    with pytest.raises(InputError, match="review_own_request"):
        sign(site, "Ana")
    case = sign(site)
    assert (case.status, case.result.signed_by) == ("completed", "Bia")
    assert permit.release(site.lastro, "WP-1").result == last_release(site.lastro, PERMIT) == case.result


@pytest.mark.parametrize("until", ["2026-08-15", None])
def test_nobody_is_asked_to_sign_what_does_not_pass(desk, until):
    desk.simple(until)
    case = permit.release(desk.lastro, "WP-1")
    assert (case.status, case.reviews) == ("partial", ())
    with pytest.raises(InputError, match="permit_not_awaiting"):
        sign(desk)


MEANWHILE = {
    "revoked": lambda site, fact: site.lastro.facts.revoke(fact, reason="Forged."),
    "disputed": lambda site, _: site.say(JOAO, {UNTIL: "2026-08-15"}),
    "stale": lambda site, _: site.clock.advance(hours=25),
    "expired by the clock alone": lambda site, _: site.clock.advance(hours=18),
    "someone added": lambda site, _: site.say(PERMIT, {"ASSIGNED_TO": ["employee:B"]}),
    "cancelled": lambda site, _: site.say(PERMIT, {"status": "CANCELLED"}),
    "a stricter gate": lambda site, _: site.lastro.sources.set_policies(
        [{"predicate": "training:", "minAuthority": "TRUSTED"}]
    ),
}


@pytest.mark.parametrize("change", MEANWHILE)
def test_what_happens_before_the_signature_stops_the_release(site, change):
    [fact] = site.simple("2026-09-01")
    permit.release(site.lastro, "WP-1")
    MEANWHILE[change](site, fact)
    case = sign(site)
    assert case.result is None
    assert "not_done" not in [choice for review in case.reviews for choice in review.choices]
    assert last_release(site.lastro, PERMIT) is None


def test_a_signature_does_not_carry_over_to_another_crew(desk):
    desk.simple()
    permit.release(desk.lastro, "WP-1")
    desk.say("employee:B", {UNTIL: "2027-01-01"})
    desk.say(PERMIT, {"ASSIGNED_TO": ["employee:B"]})
    assert sign(desk).status == "waiting"
    assert sign(desk).result


def test_an_atmosphere_test_that_aged_while_waiting_is_done_again(desk):
    desk.job("NR33")
    permit.release(desk.lastro, "WP-1")
    desk.clock.advance(hours=2)
    assert sign(desk).result is None
    desk.say(PERMIT, {"atmosphere.testedAt": "2026-09-01T08:55"})
    assert desk.released().result


def test_a_rejected_release_can_be_asked_for_again(site):
    site.simple()
    [review] = permit.release(site.lastro, "WP-1").reviews
    site.lastro.reviews.decide(review.id, "reject", by="Bia", reason="Rain.")
    assert site.released().result.signed_by == "Bia"
