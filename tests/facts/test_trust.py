from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from lastro import Citation, InputError
from lastro.knowledge.usage import record_use
from tests.facts.site import JOAO, SOURCES, fact


def test_a_fresh_verified_fact_passes_with_a_score_and_its_parts(site):
    site.put(fact("x", confidence=0.9))
    site.clock.advance(hours=12)
    [check] = site.lastro.trust.check(site.get().cite() * 2)
    assert (check.passed, check.parts, check.score) == (True, (0.75, 0.75, 0.72, 1.0), 0.798)
    assert check.reason.say("pt") != check.reason.say("en")
    site.policy(minScore=0.8)
    assert site.verdict(check.citation.version) == "low_score"
    site.policy(minAuthority="trusted")
    assert site.verdict(check.citation.version) == "unverified"


def test_each_way_to_fail_is_named(site):
    records = {
        "stale": fact(1, predicate="a", observedAt="2025-12-30"),
        "unverified": fact(1, "sheet", predicate="b"),
        "expired": fact(1, predicate="c", validUntil="2025-12-31"),
        "not_yet": fact(1, predicate="d", validFrom="2026-01-02"),
        "superseded": fact(1, predicate="e"),
        "disputed": fact(1, predicate="f"),
        "revoked": fact(1, predicate="g"),
    }
    ids = {code: site.put(record) for code, record in records.items()}
    site.put(fact(2, predicate="e"), fact(2, "sheet", predicate="f", readers="medical"))
    site.facts.revoke(ids["revoked"], reason="typo")
    assert [site.verdict(id) for id in ids.values()] == list(ids)
    assert site.verdict(ids["not_yet"], at="2026-01-02") == "passed"


def test_a_citation_that_was_altered_fails_and_one_of_something_else_is_ignored(site):
    site.put(fact("x"))
    [cited] = site.get().cite()
    altered = [cited.quoting('"object": "y"'), replace(cited, source="sst"), replace(cited, version="k-9-1-000000")]
    judgement = site.lastro.trust.check([*altered, Citation("bill.xml", "abc", "line 1", "text")])
    assert [check.reason.code for check in judgement] == ["trust.missing"] * 3
    assert not site.of("other").lastro.trust.check([cited])
    assert site.lastro.trust.check([])


def test_unknown_freshness_holds_unless_a_policy_says_otherwise(site):
    site.lastro.sources.add([SOURCES[2] | {"authorityLevel": "TRUSTED"}])
    id = site.put(fact("x", "sheet"))
    assert (site.get().freshness, site.verdict(id)) == ("UNKNOWN", "unknown_freshness")
    for policy in ({"unknownFreshness": "pass"}, {"freshness": "PT1H"}):
        site.policy(**policy)
        assert site.verdict(id) == "passed"


def test_a_person_verifies_an_upload_until_it_must_be_certified_again(site):
    id = site.put(fact("x", "sheet"), verified_by="Bia", until="2026-01-31")
    assert (site.verdict(id), site.get().records[0].certification.by) == ("passed", "Bia")
    assert (site.facts.due(), [each.id for each in site.facts.due(timedelta(31))]) == ([], [id])
    site.clock.advance(days=31)
    assert (site.verdict(id), site.facts.sweep().uncertified) == ("unverified", 1)
    assert site.facts.certify(upload=site.report.upload, by="Bia", reason="checked again") == [id]
    assert (site.verdict(id), site.facts.due()) == ("passed", [])
    assert site.verdict(site.put(fact("y", "sheet"))) == "unverified"


def test_certifying_does_not_make_a_stale_fact_fresh(site):
    assert site.verdict(site.put(fact("x", observedAt="2025-01-01"), verified_by="Bia")) == "stale"


def test_revoking_a_fact_or_a_source_lists_the_decisions_that_rested_on_it(site):
    first, second = site.put(fact("x")), site.put(fact("y", predicate="p"))
    with site.lastro.knowledge.desk.own.store.transaction() as transaction:
        for case, id in (("c-1", first), ("c-2", second)):
            record_use(transaction, [site.facts.show(id).record.cite()], case=case, at=0)
    assert [use.case for use in site.facts.revoke(first, reason="typo").decisions] == ["c-1"]
    assert [use.case for use in site.lastro.sources.revoke("lms", reason="breached").decisions] == ["c-1", "c-2"]
    assert (site.verdict(second), site.facts.about(JOAO)) == ("revoked", {})
    assert "is revoked" in site.refusal(fact("z"))
    with pytest.raises(InputError, match="--reinstate"):
        site.lastro.sources.add(SOURCES)
    site.lastro.sources.add(SOURCES, reinstate=True)
    assert (site.verdict(second), site.verdict(site.put(fact("z")))) == ("revoked", "passed")


def test_stored_documents_are_judged_too(site):
    def add(text, **options):
        Path("rule.txt").write_text(text, "utf-8")
        [entry] = site.lastro.documents.add("rule.txt", owner="SESMT", embed=False, **options).entries
        return Citation(entry.id, entry.version, "start", text)

    def verdict(citation):
        return site.lastro.trust.check([citation]).checks[0].reason.code

    first = add("A permit lasts one shift.")
    assert verdict(first) == "trust.unverified"
    second = add("A permit lasts one day.", authority="verified", review_every="30d")
    assert (verdict(first), verdict(second)) == ("trust.superseded", "trust.passed")
    site.clock.advance(days=31)
    assert verdict(second) == "trust.overdue"
    site.lastro.documents.revoke("rule.txt", reason="withdrawn")
    assert verdict(second) == "trust.revoked"
