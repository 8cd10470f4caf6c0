import pytest

from lastro import InputError
from lastro.knowledge import alerts
from tests.facts.site import GUESS, JOAO, NR10, PERMIT, fact, relation


def disagree(site):
    return site.put(fact("2026-08-15", "lms")), site.put(fact("2026-09-15", "sst", observedAt="2025-12-31"))


def test_sources_that_disagree_give_both_sides_one_review_and_one_alert(site):
    ids = disagree(site)
    site.put(fact("2026-08-15", "lms", observedAt=site.clock.now()))
    answer, [review] = site.get(), site.lastro.reviews.list()
    assert (answer.status, answer.value, {each.id for each in answer.records}) == ("conflict", None, set(ids))
    assert (review.case, review.choices, len(review.question.evidence)) == (None, ["lms", "sst"], 2)
    store = site.lastro.knowledge.desk.own.store
    assert [alert.kind for alert in alerts.open_alerts(store)] == ["KNOWLEDGE_CONFLICT"]
    site.put(fact("2026-09-15", "lms"))
    assert (site.get().value, site.lastro.reviews.list(), alerts.open_alerts(store)) == ("2026-09-15", [], [])


def test_equal_values_and_separate_periods_are_no_conflict_and_one_day_is(site):
    site.put(fact(8, "lms", validUntil="2026-01-31"), fact(8.0, "sheet", validUntil="2026-01-31"))
    site.put(fact(16, "sst", validFrom="2026-02-01"))
    assert (site.get().value, site.get(at="2026-02-01").value, site.facts.conflicts()) == (8, 16, [])
    site.put(fact(16, "sst", validFrom="2026-01-31"))
    [conflict] = [each.to_json() for each in site.facts.conflicts()]
    assert (conflict["validFrom"], conflict["validUntil"]) == ("2026-01-31", "2026-01-31")


def test_a_persons_decision_says_so_and_runs_out(site):
    lms, sst = disagree(site)
    [review] = site.lastro.reviews.list()
    decided = site.lastro.reviews.decide(review.id, "sst", by="Bia", reason="saw the certificate")
    site.facts.on_decision(decided.decision)
    answer = site.get()
    assert (answer.value, answer.settlement[:2], answer.settlement.decision.by) == (
        "2026-09-15",
        ("person", sst),
        "Bia",
    )
    assert (site.verdict(sst), site.verdict(lms), site.lastro.reviews.list()) == ("passed", "overruled", [])
    site.clock.advance(days=91)
    assert (site.get().status, site.get(known_at="2026-02-01").status) == ("conflict", "known")
    site.facts.sweep()
    assert [each.version for each in site.lastro.reviews.list()] == [2]


def test_a_decision_does_not_cover_what_the_person_never_saw(site):
    _, sst = disagree(site)
    site.facts.settle(sst, by="Bia", reason="checked", until="2026-03-01")
    assert site.lastro.reviews.list() == []
    site.put(fact("2026-01-01", "lms"))
    [review] = site.lastro.reviews.list()
    site.put(fact("2026-01-02", "lms"))
    with pytest.raises(InputError, match="review_outdated"):
        site.lastro.reviews.decide(review.id, "lms", by="Bia", reason="late")
    assert site.get().status == "conflict"


@pytest.mark.parametrize(
    ("policy", "how", "value"),
    [
        ({"conflicts": "authority"}, "authority", "2026-09-15"),
        ({"conflicts": "freshness"}, "freshness", "2026-08-15"),
        ({"conflicts": "lowest"}, "lowest", "2026-08-15"),
        ({"prefer": ["lms"], "conflicts": "authority"}, "prefer", "2026-08-15"),
    ],
)
def test_a_declared_policy_settles_and_is_named(site, policy, how, value):
    disagree(site)
    site.policy(**policy)
    assert (site.get().value, site.get().settlement.how, site.lastro.reviews.list()) == (value, how, [])
    assert (len(site.facts.conflicts(settled=True)), site.facts.conflicts()) == (1, [])
    site.policy()
    assert (site.get().status, len(site.lastro.reviews.list())) == ("conflict", 1)


def test_a_policy_that_cannot_tell_leaves_the_conflict(site):
    site.policy(conflicts=["highest"])
    site.put(fact("apto", "lms"), fact(3, "sst"))
    assert site.get().status == "conflict"


def test_a_hidden_side_still_disputes_and_is_never_shown(site):
    site.put(fact("apto", "sst"), fact("secret", "lms", readers="medical"))
    shown = [site.get().to_json(), site.facts.conflicts()[0].to_json(), site.lastro.reviews.list()[0].to_json()]
    assert shown[0]["status"] == "conflict"
    assert "secret" not in str(shown)


def test_a_correction_counts_only_once_someone_else_approves_it(site):
    site.put(fact("wrong"))
    feedback = site.facts.correct(JOAO, NR10, "right", by="João", reason="I renewed it")
    assert (site.get().value, site.verdict(feedback)) == ("wrong", "not_a_fact")
    for by, code in ((None, "fact_person_needed"), ("joao", "fact_own_correction")):
        with pytest.raises(InputError, match=code):
            site.facts.validate(feedback, by=by, reason="fine")
    site.lastro.reviews.decide(site.lastro.reviews.list()[0].id, "approve", by="Bia", reason="saw it")
    answer = site.get()
    assert (answer.value, answer.settlement.decision.by, site.verdict(answer.evidence[0].id)) == (
        "right",
        "Bia",
        "passed",
    )
    assert (site.facts.show(feedback).record.status, site.lastro.reviews.list()) == ("VALIDATED", [])


def test_a_correction_is_as_restricted_as_what_it_corrects(site):
    site.put(fact("apto", readers="medical"))
    feedback = site.facts.correct(JOAO, NR10, "secret", by="João", reason="new exam")
    assert "secret" not in str(site.lastro.reviews.list()[0].to_json())
    site.facts.validate(feedback, by="Bia", reason="seen", roles=["medical"])
    assert (site.get().value, site.get(roles=["medical"]).value) == (None, "secret")


def test_a_correction_that_was_corrected_can_be_made_again(site):
    for value in "aba":
        site.clock.advance(minutes=1)
        site.facts.validate(site.facts.correct(JOAO, NR10, value, reason="mended"), by="Bia", reason="seen")
        assert site.get().value == value


def test_a_rejected_correction_changes_nothing_and_an_approved_denial_revokes(site):
    site.put(relation(PERMIT, "ASSIGNED_TO", JOAO))
    for choice, value in (("reject", [JOAO]), ("approve", None)):
        site.clock.advance(minutes=1)
        site.facts.correct(PERMIT, "ASSIGNED_TO", JOAO, deny=True, reason="not on this crew")
        site.lastro.reviews.decide(site.lastro.reviews.list()[0].id, choice, by="Bia", reason="asked")
        assert site.facts.get(PERMIT, "ASSIGNED_TO").value == value


def test_trusted_evidence_validates_what_is_not_critical(site):
    site.policy("shift", critical=False)
    good, weak = (site.put(fact("night", source, predicate="roster")) for source in ("sst", "sheet"))
    feedback = site.facts.correct(JOAO, "shift", "night", reason="moved")
    with pytest.raises(InputError, match="fact_person_needed"):
        site.facts.validate(feedback, reason="roster", evidence=[site.facts.show(weak).record.cite()])
    site.facts.validate(feedback, reason="roster", evidence=[site.facts.show(good).record.cite()])
    assert site.facts.get(JOAO, "shift").value == "night"


def test_a_document_validates_only_what_it_really_says(site, tmp_path):
    site.policy("shift", critical=False)
    (tmp_path / "roster.md").write_text("The shift is night.")
    site.lastro.documents.add("roster.md", owner="sst", authority="AUTHORITATIVE", embed=False)
    citation = site.lastro.search("shift", mode="lexical").hits[0].citation
    invented = site.facts.correct(JOAO, "shift", "day", reason="moved")
    with pytest.raises(InputError, match="fact_person_needed"):
        site.facts.validate(invented, reason="roster", evidence=[citation.quoting("The shift is day.")])
    site.facts.validate(
        site.facts.correct(JOAO, "shift", "night", reason="moved"), reason="roster", evidence=[citation]
    )
    assert site.facts.get(JOAO, "shift").value == "night"


@pytest.mark.parametrize(("said", "corrected"), [("R$ 1.500,00", 500), ("overnight", "night")])
def test_part_of_a_number_or_of_a_word_validates_nothing(site, said, corrected):
    site.policy("pay", critical=False)
    evidence = site.facts.show(site.put(fact(said, "sst", predicate="roster"))).record.cite()
    feedback = site.facts.correct(JOAO, "pay", corrected, reason="changed")
    with pytest.raises(InputError, match="fact_person_needed"):
        site.facts.validate(feedback, reason="roster", evidence=[evidence])


def test_no_call_promotes_an_inference_or_an_agents_word(site):
    site.put(fact("real", "sst"))
    for record in (fact("a", **GUESS), fact("b", "bot"), fact("c", "bot", type="USER_FEEDBACK")):
        id = site.put(record, verified_by="Bia")
        for promote in (site.facts.certify, site.facts.validate, site.facts.settle):
            with pytest.raises(InputError, match="fact_not_"):
                promote(id, by="Bia", reason="looks right")
        assert (site.get().value, site.verdict(id), site.lastro.reviews.list()) == ("real", "not_a_fact", [])
