"""Each shipped rule at its edge, and a site's own rules."""

# ruff: noqa: E501 - one edge a line

from pathlib import Path

import pytest

from lastro import InputError
from lastro.flows import permit
from lastro.flows.permit.rulebook import adopt_rules, rules_of
from lastro.flows.permit.runs import assessment_of
from tests.permit.site import JOAO, PERMIT, course

OK, BLOCKED, REVIEW = "releasable", "blocked", "requires_review"


def leave(first, last, medical=False):
    return {f"leave:{first}.until": last, f"leave:{first}.medical": medical}


EDGES = [
    *((activity, {}, OK, None) for activity in ("NR10", "NR10SEP", "NR33", "NR35", "altura")),
    ("NR35", {"training:NR35.completedAt": "2024-09-02"}, OK, None),
    ("NR35", {"training:NR35.completedAt": "2024-09-01"}, BLOCKED, "35.4.2.2"),
    ("NR35", {"training:NR35.completedAt": "2024-09-01", "training:NR35.validUntil": "2030-01-01"}, BLOCKED, "35.4.2.2"),
    ("NR35", {"training:NR35.completedAt": "2024-09-02", "startsAt": "2026-09-01T22:00", "endsAt": "2026-09-02T06:00"}, BLOCKED, "35.4.2.2"),
    ("NR35", {"training:NR35.completedAt": "2026-09-02"}, REVIEW, "35.4.2.2"),
    ("NR35", {"training:NR35.oldestReusedAt": "2024-06-01"}, BLOCKED, "35.4.2.2"),
    ("NR35", {"training:NR35.hours": 7.5}, BLOCKED, "35.4.2.1"),
    ("NR35", {"training:NR35.hours": None}, REVIEW, "35.4.2.1"),
    ("NR35", {"authorization:NR35.status": "REVOKED"}, BLOCKED, "35.4.1"),
    ("NR35", {"authorization:NR35.grantedAt": None}, REVIEW, "35.4.1"),
    ("NR35", {"aso:NR35.result": "inapto"}, BLOCKED, "35.4.4.1"),
    ("NR35", {"aso:NR35.result": "apto com restrição"}, REVIEW, "35.4.4.1"),
    ("NR35", {"aso.examinedAt": "2025-09-01"}, BLOCKED, "7.5.8"),
    ("NR35", {"ppe:CINTO.inspectedAt": "2025-08-01"}, BLOCKED, "35.6.6.3"),
    ("NR35", {"ppe:CINTO.validUntil": "2026-08-31"}, BLOCKED, "6.9.2.1.1"),
    ("NR35", {"REQUIRES": []}, REVIEW, "6.5.1"),
    ("NR35", {"riskAnalysis.approvedAt": None}, REVIEW, "35.5.5"),
    ("NR35", {"risk": "CRITICAL"}, REVIEW, "risk"),
    ("NR35", {"endsAt": "2026-09-01T20:00"}, REVIEW, "35.5.8.2"),
    ("NR35", {"endsAt": None}, REVIEW, "35.5.8.2"),
    ("NR35", {"startsAt": "2026-08-31T08:00", "endsAt": "2026-08-31T17:00"}, BLOCKED, None),
    ("NR35", {"endsAt": "2026-09-01T07:15"}, REVIEW, None),
    ("NR35", {"status": "desligado"}, BLOCKED, None),
    ("NR35", leave("2026-08-30", None), BLOCKED, None),
    ("NR35", leave("2026-06-01", "2026-06-29", True), OK, None),
    ("NR35", leave("2026-06-01", "2026-06-30", True), BLOCKED, "7.5.9"),
    ("NR35", leave("2026-06-01", "2026-06-15", True) | leave("2026-06-16", "2026-06-30", True), BLOCKED, "7.5.9"),
    ("NR35", leave("2026-06-01", "2026-06-30", True) | {"aso.examinedAt": "2026-07-01"}, OK, None),
    ("NR35", leave("2026-02-01", "2026-07-30"), OK, None),
    ("NR35", leave("2026-02-01", "2026-07-31"), BLOCKED, "1.7.1.2.3"),
    ("NR10", leave("2026-02-01", "2026-04-30"), OK, None),
    ("NR10", leave("2026-02-01", "2026-05-01"), BLOCKED, "10.8.8.2"),
    ("NR10", {"job.changedAt": "2026-03-01"}, BLOCKED, "10.8.8.2"),
    ("NR10", {"training:NR10.hours": 16}, REVIEW, "10.8.8"),
    ("NR10", {"training:NR10.hours": 16, "training:NR10.kind": "INITIAL"}, BLOCKED, "10.8.8"),
    ("NR10", {"training:NR10.hours": 16, "training:NR10.kind": "PERIODIC"}, OK, None),
    ("NR10SEP", {"ASSIGNED_TO": [JOAO]}, REVIEW, "10.7.3"),
    ("NR10SEP", {"serviceOrder": None}, REVIEW, "10.7.4"),
    ("NR33", {"training:NR33.completedAt": "2025-09-01"}, BLOCKED, "33.6.2"),
    ("NR33", {"training:NR33.practicalHours": 7}, BLOCKED, "33.6.2"),
    ("NR33", {"training:NR33SUP.hours": 16, "training:NR33SUP.kind": "INITIAL"}, OK, None),
    ("NR33", {"training:NR33SUP.hours": 16, "training:NR33SUP.kind": "INITIAL", "SUPERVISED_BY": [JOAO]}, BLOCKED, "33.6.2"),
    ("NR33", {"ATTENDED_BY": [JOAO]}, REVIEW, "33.7.1"),
    ("NR33", {"atmosphere.oxygen": 19.4}, BLOCKED, "33.5.15.2"),
    ("NR33", {"atmosphere.oxygen": 19.5}, REVIEW, "33.5.15.2"),
    ("NR33", {"atmosphere.oxygen": 19.5, "atmosphere.causeControlled": True}, OK, None),
    ("NR33", {"atmosphere.testedAt": "2026-09-01T06:00"}, REVIEW, "atmosphere"),
    ("NR33", {"endsAt": "2026-09-02T07:31"}, BLOCKED, "33.5.12.1.1"),
    ("NR10SEP", {"authorization:NR10SEP.status": "REVOKED"}, BLOCKED, "10.8.4"),
    ("NR35", {"atmosphere.result": "UNSAFE"}, BLOCKED, "unsafe atmosphere"),
    ("NR35", {"atmosphere.result": None, "atmosphere.oxygen": None}, OK, None),
    ("NR35", {"riskAnalysis.approvedAt": "2025-09-01"}, OK, None),
    ("NR35", {"riskAnalysis.approvedAt": "2025-08-31"}, REVIEW, "analysis"),
    ("NR35", leave("2026-08-30", "2026-01-30"), REVIEW, None),
    ("hot-work", {}, REVIEW, None),
]  # fmt: skip


@pytest.mark.parametrize(("activity", "changes", "decision", "item"), EDGES, ids=str)
def test_a_rule_at_its_edge(desk, activity, changes, decision, item):
    desk.job(activity, changes)
    found = assessment_of(desk.lastro, "WP-1")
    assert found.decision == decision, [str(each.reason) for each in found.obstacles]
    assert not item or item in [each.rule.item for each in found.obstacles if each.rule]
    assert all(each.citations for each in found.findings)


def test_what_changes_during_the_work_counts(desk):
    desk.job("NR35")
    desk.say(JOAO, {"authorization:NR35.status": "REVOKED"}, validFrom="2026-09-01T12:00")
    assert desk.decision() == BLOCKED


def test_a_renewal_does_not_inherit_the_hours_of_the_course_before(desk):
    desk.job("NR35", {"training:NR35.completedAt": None, "training:NR35.hours": None})
    desk.say(JOAO, {"training:NR35.completedAt": "2024-01-10", "training:NR35.hours": 8}, validFrom="2024-01-10")
    desk.say(JOAO, {"training:NR35.completedAt": "2026-01-09"}, validFrom="2026-01-09")
    assert [(each.outcome, each.rule.item) for each in desk.check().reasons] == [("missing", "35.4.2.1")]


@pytest.mark.parametrize(("hours", "decision"), [(8, REVIEW), (40, OK)])
def test_a_recycling_does_not_make_up_for_a_short_initial_course(desk, hours, decision):
    desk.job("NR10", dict.fromkeys(course("NR10", 0)))
    for day, length, kind in (("2024-03-01", hours, "INITIAL"), ("2026-02-01", 1, "PERIODIC")):
        desk.say(JOAO, course("NR10", length, completedAt=day, kind=kind), validFrom=day)
    assert desk.decision() == decision
    assert (permit.release(desk.lastro, "WP-1").status == "waiting") == (decision == OK)


def test_a_rule_that_ends_with_no_successor_calls_for_a_review_unless_it_is_waived(desk):
    desk.job("NR35")
    edited(desk, "NR-35.yaml", "months: 24", "months: 24\n    until: 2026-09-01")
    desk.say(PERMIT, {"startsAt": "2026-09-02T08:00", "endsAt": "2026-09-02T17:00"})
    [reason] = desk.check().reasons
    assert (reason.outcome, "35.4.2.2" in str(reason.reason)) == ("missing", True)
    edited(desk, "NR-35.yaml", "rules:", "waives: [35.4.2.2]\nrules:")
    assert desk.decision() == OK


def test_the_edition_follows_the_day(desk):
    desk.simple()
    desk.say(PERMIT, {"REQUIRES": ["training:NR35"]})
    editions = [desk.check(at=day).reasons[0].rule.edition for day in ("2026-01-01", "2026-01-02")]
    assert editions == ["Portaria MTE 3.903/2023", "Portaria MTE 1.860/2025"]


def edited(desk, name, old, new):
    rules_of(desk.lastro)[0].save("rules")
    path = Path("rules", name)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    return adopt_rules(desk.lastro, "rules", by="Eng. Rui")


def test_a_site_changes_a_rule_without_python_and_the_past_keeps_the_old_one(site):
    site.job("NR35")
    site.clock.advance(minutes=1)
    before = site.lastro.now()
    site.clock.advance(minutes=1)
    assert edited(site, "NR-35.yaml", "months: 24", "months: 6") == ["NR-35"]
    assert (site.decision(), site.decision(known_at=before)) == (BLOCKED, OK)
    assert edited(site, "NR-35.yaml", "months: 6", "months: 24") == ["NR-35"]
    assert site.released().result


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("months: 24", "monts: 24", "NR-35.yaml, at rules > 3"),
        ("for: [NR35]", "for: [NR53]", "NR53"),
        ("rules:", "rules: [", "line"),
        ("months: 24", "months: 12\n    from: 2027-01-01", "no rule in force today for 35.4.2.2"),
    ],
)
def test_a_mistake_in_the_rules_is_refused_whole(desk, old, new, said):
    with pytest.raises(InputError, match=said):
        edited(desk, "NR-35.yaml", old, new)
    assert not desk.lastro.facts.about("permitRules:site")


def test_every_shipped_item_is_quoted_from_its_own_edition(desk, shared_data):
    names = ("01_2025", "06_2025", "07_2022", "10_2019", "33_2022", "35_2025", "35_2023")
    for name in names:
        desk.lastro.documents.add(shared_data / "nr" / f"NR-{name}.pdf", owner="SESMT", embed=False)
    desk.job("NR33", leave("2026-06-01", "2026-06-02"))
    desk.say(PERMIT, {"INVOLVES": ["activity:NR35", "activity:NR10SEP"]})
    quotes = permit.check(desk.lastro, "WP-1").result.quotes
    book, day = rules_of(desk.lastro)
    shipped = {(ref.norm, ref.item) for _, _, ref in book.on(day) if ref.norm != "site"}
    assert {(each.rule.norm, each.citation.clause) for each in quotes} == shipped
    assert not any("2023" in each.citation.source for each in quotes)
