import threading
from datetime import timedelta

import pytest

from lastro import InputError
from lastro.knowledge import alerts
from lastro.knowledge.facts import uploads
from lastro.knowledge.facts.ledger import Cause
from lastro.knowledge.facts.service import Facts
from tests.facts.site import GUESS, JOAO, NR10, PERMIT, SOURCES, fact, relation


def test_what_was_known_on_20_august_about_15_august_and_from_whom(site):
    site.put(fact("2026-09-15", validFrom="2026-01-01"))
    site.clock.advance(days=232)  # 21 August
    site.put(fact("2026-08-14", validFrom="2026-08-01"))
    then, now = site.get(at="2026-08-15", known_at="2026-08-20"), site.get(at="2026-08-15")
    assert (then.value, then.records[0].source.id, now.value) == ("2026-09-15", "lms", "2026-08-14")
    assert site.get(at="2026-07-31").value == "2026-09-15"
    assert site.get(known_at="2025-12-31").status == "unknown"


def test_a_value_ages_expires_after_its_last_day_and_keeps_its_digest_meanwhile(site):
    site.put(fact("x", validUntil="2026-01-03"))
    fresh = site.get()
    site.clock.advance(hours=24)
    assert (site.get().freshness, site.get().digest) == ("FRESH", fresh.digest)
    site.clock.advance(seconds=1)
    stale = site.get()
    assert (stale.value, stale.freshness, stale.age) == ("x", "STALE", timedelta(hours=24, seconds=1))
    assert stale.digest != fresh.digest
    assert site.get(known_at="2026-01-01").freshness == "FRESH"
    assert site.get(at="2026-01-03T23:59:59").value == "x"
    over = site.get(at="2026-01-04T00:00:00")
    assert (over.status, over.value, over.freshness) == ("unknown", None, "EXPIRED")


def test_age_runs_from_observation_then_retrieval_and_never_from_the_future(site):
    trace = {"sourceId": "lms", "retrievedAt": "2026-01-01T10:00:01Z"}
    site.put(fact(1, predicate="a", provenance=trace, observedAt="2026-01-01T09:00:01Z"))
    assert site.facts.get(JOAO, "a").age == timedelta(hours=3)
    site.put(fact(1, predicate="b", provenance=trace), fact(1, predicate="c", observedAt="2062-01-01T00:00:00Z"))
    assert site.facts.get(JOAO, "b").age == timedelta(hours=2, seconds=1)
    site.clock.advance(days=2)
    assert site.facts.get(JOAO, "c").freshness == "STALE"


def test_a_confirmation_renews_the_age_and_keeps_the_id(site):
    first = site.put(fact("x", observedAt="2025-12-01T00:00:00Z"))
    assert site.put(fact("x", observedAt="2026-01-01T00:00:00Z")) == first
    assert (site.report.counts["confirmed"], site.get().freshness) == (1, "FRESH")
    site.put(fact("y", observedAt="2025-12-15T00:00:00Z"))
    assert (site.report.counts["late"], site.get().value) == (1, "x")


def test_a_source_may_return_to_an_earlier_value(site):
    for value in ("open", "closed", "open"):
        site.put(fact(value))
    assert [(each.record.version, each.record.status) for each in site.facts.history(JOAO)] == [
        (1, "SUPERSEDED"),
        (2, "SUPERSEDED"),
        (3, "ACTIVE"),
    ]


def test_an_upload_of_several_batches_is_idempotent(site, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH", 2)
    records = [fact(value) for value in "abacb"]
    site.put(*records)
    site.put(*records)
    assert (site.report.counts["unchanged"], site.get().value) == (5, "b")


def test_a_revoked_record_stays_out_and_shows_marked_at_an_earlier_time(site):
    site.put(fact("old"))
    wrong = site.put(fact("wrong"))
    site.clock.advance(days=1)
    site.facts.revoke(wrong, reason="typo")
    site.put(fact("wrong", observedAt=site.clock.now()))
    assert (site.get().status, site.report.counts["revoked"]) == ("unknown", 1)
    before = site.get(known_at="2026-01-01")
    assert (before.value, before.records[0].status) == ("wrong", "REVOKED")
    assert site.put(fact("wrong"), reinstate=True) != wrong
    assert site.get().value == "wrong"


def test_another_tenants_id_and_a_mistyped_one_name_nothing(site):
    id, other = site.put(fact("x"), fact("y", predicate="p")), site.of("other")
    other.put(fact("x"), fact("y", predicate="p"))
    for facts, wrong in ((other.facts, id), (site.facts, id.replace("k-2", "k-1"))):
        with pytest.raises(InputError, match="fact_not_found"):
            facts.revoke(wrong, reason="no")


def test_bad_records_are_refused_with_their_cause_and_raise_one_alert(site):
    for record, cause in [
        (fact("x", provenance=None), '"provenance.sourceId" is missing'),
        (fact("x", "nobody"), "no source nobody"),
        (fact(None), '"object" is missing'),
        (fact(float("nan")), "finite numbers"),
        (fact("x", type="GOSSIP"), "must be one of"),
        (fact("x", type=["FACT"]), '"type" is'),
        (fact("x", validTo="2026-01-01"), 'Is it "validUntil"'),
        (fact("x", validUntil="2026-02-30"), '"validUntil" is "2026-02-30"'),
        (fact("x", validFrom=[2026]), '"validFrom" is'),
        (fact("x", validFrom="2026-02-02", validUntil="2026-02-01"), "before it starts"),
        (fact("x", observedAt=17), '"observedAt" is 17'),
        (fact("x", confidence=80), "from 0 to 1"),
        (fact("x", subject="employee:\0"), "one line"),
        (fact("x", subject="Fulano"), "not a semantic id"),
        (fact("x", type="INFERENCE"), '"model" is missing'),
        (fact("x", model="gpt"), "must be INFERENCE"),
        (fact("x", "corrections"), "only USER_FEEDBACK"),
        ("text", "not a JSON object"),
    ]:
        assert cause in site.refusal(record)
    assert site.facts.history(JOAO) == []
    store = site.lastro.knowledge.desk.own.store
    raised = alerts.open_alerts(store)
    site.refusal("text")
    assert {alert.kind for alert in raised} == {"VALIDATION_FAILURE"}
    assert alerts.open_alerts(store) == raised


def test_odd_but_valid_values_come_back_as_they_went_in(site):
    for value in (False, 0, "", [], {"a": [1.5, None]}, "a\0b", "\ud800", "'; DROP TABLE x; -- %s :tenant"):
        site.put(fact(value))
        assert (site.get().status, site.get().value) == ("known", value)


def test_only_facts_supply_a_value_and_an_inference_runs_out(site):
    site.put(fact("real"))
    site.put(fact("a", **GUESS), fact("b", type="RECOMMENDATION"), fact("c", type="USER_FEEDBACK"), fact("d", "bot"))
    assert (site.get().value, len(site.get().advisory)) == ("real", 4)
    site.clock.advance(hours=1)
    assert "INFERENCE" not in [record.type for record in site.get().advisory]
    with pytest.raises(InputError, match="cease to be an AGENT"):
        site.lastro.sources.add([SOURCES[3] | {"sourceType": "DATABASE"}])


def test_a_decision_by_a_user_is_kept_with_its_owner_and_lasts_until_its_expiry(site):
    site.lastro.sources.add([{"sourceId": "people", "sourceType": "USER", "authorityLevel": "VERIFIED"}])
    id = site.put(fact("pay", "people", type="DECISION", owner="Bia", reason="clause 7", validUntil="2026-01-31"))
    assert (site.get().records[0].details, site.verdict(id)) == ({"owner": "Bia", "reason": "clause 7"}, "passed")


def test_a_complete_listing_deletes_what_it_no_longer_has(site):
    crew = [relation(PERMIT, "ASSIGNED_TO", each) for each in (JOAO, "employee:2")]
    site.put(*crew, relation("workPermit:2", "ASSIGNED_TO", JOAO))
    site.clock.advance(days=1)
    assert site.facts.add([crew[0], "broken"], complete="source").counts["deleted"] == 0
    site.put(crew[0], complete="subjects")
    assert site.facts.get(PERMIT, "ASSIGNED_TO").value == [JOAO]
    assert len(site.facts.get(PERMIT, "ASSIGNED_TO", at="2026-01-01").value) == 2
    assert site.facts.get("workPermit:2", "ASSIGNED_TO").status == "known"
    site.put(crew[0], complete="source")
    assert site.facts.get("workPermit:2", "ASSIGNED_TO").status == "unknown"


def test_each_kind_of_change_is_told_once_with_its_cause(site):
    cause = Cause("event-1", "chain-1", 2)
    Facts(site.lastro.knowledge.desk, cause).add([fact("a")])
    site.put(fact("b", validUntil="2026-01-02"))
    site.put(fact(None, validUntil="2025-06-01", deleted=True))
    site.facts.revoke(site.put(fact("c", predicate="p")), reason="typo")
    site.clock.advance(days=2)
    assert (site.facts.sweep().expired, site.facts.sweep().expired) == (1, 0)
    changes = site.facts.changes(0)
    assert [(change.kind, change.record.value) for change in changes] == [
        ("CREATED", "a"), ("UPDATED", "b"), ("SUPERSEDED", "a"), ("DELETED", None), ("SUPERSEDED", "b"),
        ("CREATED", "c"), ("REVOKED", "c"), ("EXPIRED", "b"),
    ]  # fmt: skip
    assert [change.cause for change in changes[:2]] == [cause, Cause()]


def test_a_record_is_archived_when_its_retention_has_run_since_it_stopped_holding(site):
    site.policy(retention="5y")
    old, new = site.put(fact("a")), site.put(fact("b"))
    assert site.facts.show(old).is_retained
    site.clock.advance(days=5 * 365)
    assert [site.facts.show(id).record.status for id in (old, new)] == ["ARCHIVED", "ACTIVE"]
    assert not site.facts.show(old).is_retained


@pytest.mark.parametrize("way", ["record", "source", "predicate"])
def test_a_restriction_applies_to_every_version_as_of_now(site, way):
    old = site.put(fact("a"))
    site.clock.advance(days=1)
    if way == "record":
        site.put(fact("b", readers=["Medical"], classification="confidential"))
        site.put(fact("c"))
    elif way == "source":
        site.lastro.sources.add([SOURCES[0] | {"readers": ["Medical"]}])
    else:
        site.policy("TRAINING:", readers=["Medical"])
    facts = site.facts
    assert site.get(known_at="2026-01-01").records == ()
    assert (facts.about(JOAO), facts.history(JOAO), facts.subjects("employee"), facts.changes(0)) == ({}, [], [], [])
    with pytest.raises(InputError, match="fact_not_found"):
        facts.show(old)
    assert site.get(known_at="2026-01-01", roles="medical").value == "a"


def test_writers_at_once_get_one_version_each_and_one_review(site):
    def add(number):
        site.facts.add([fact(number, "lms" if number % 2 else "sst")])

    threads = [threading.Thread(target=add, args=[number]) for number in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert sorted(each.record.version for each in site.facts.history(JOAO, NR10)) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert len(site.lastro.reviews.list()) == 1
