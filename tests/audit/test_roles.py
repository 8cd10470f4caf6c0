"""Each check between roles is proved by planting the bug that it should find."""

from dataclasses import replace
from decimal import Decimal

import pytest

from lastro import Flow, Lastro
from lastro.flows.audit import Report, audit, rules
from lastro.flows.audit.verdicts import Glosa
from lastro.testing import scripted
from tests.audit.builders import bill, event, events, expense, price, prices

HUNDRED, NOTHING = Decimal("100.00"), Decimal("0.00")


@pytest.fixture
def with_planted(tmp_path, request_of):
    """Run an audit in which one role delivers its sound work after `spoil`, `times` times, and then unspoiled."""
    lines = expense(4), expense(code="2"), expense(code="3")
    contract = prices(price("90,00"), price(code="2"), price(code="3"))
    request = request_of(bill(*lines), contract, events(event(2), event(1), event(code="2")))

    def planted(name, spoil, times=5):
        with Lastro(tmp_path / "lastro.db") as lastro:
            role = audit.roles[name]
            sound = lastro.run(audit, request).get(role.delivers[0].base)
            script = scripted(role, *[spoil(sound)] * times, sound)
            flow = Flow(
                "planted", roles=[script if each is role else each for each in audit.roles_behind(Report)], goal=Report
            )
            return lastro.run(flow, request), script

    return planted


def changing(index, change):
    def spoil(verdicts):
        lines = list(verdicts.lines)
        lines[index] = replace(lines[index], **change(verdicts.lines))
        return verdicts.model_copy(update={"lines": tuple(lines)})

    return spoil


def refusing(amount, *, of):
    return {"due": of - amount, "refused": amount, "pending": NOTHING, "glosas": (Glosa("R29", "2516", amount),)}


@pytest.mark.parametrize(
    ("spoil", "found"),
    [
        (changing(0, lambda _: refusing(HUNDRED, of=400)), "R$ 300.00 due, and what it cites gives R$ 270.00"),
        (changing(1, lambda _: refusing(HUNDRED, of=100)), "R$ 0.00 due, and what it cites gives R$ 100.00"),
        (changing(1, lambda _: refusing(Decimal("0.02"), of=100)), "R$ 99.98 due"),
        (changing(2, lambda _: {**refusing(HUNDRED, of=100), "doubts": ()}), "what it cites does not settle it"),
        (changing(0, lambda lines: {"chart": lines[0].chart[:1]}), "what it cites gives R$ 180.00"),
        (changing(1, lambda _: {"contract": ()}), "what it cites does not settle it"),
        (changing(1, lambda lines: {"chart": lines[0].chart}), "a row of another item"),
        (changing(0, lambda _: {"due": HUNDRED}), "do not add up"),
        (changing(0, lambda _: {"glosas": ()}), "a rule for what it refuses"),
        (changing(1, lambda lines: {"chart": (lines[1].chart[0].quoting("suspenso"),)}), "The quote is not in"),
        (lambda verdicts: verdicts.model_copy(update={"lines": verdicts.lines[:2]}), "one verdict for each line"),
    ],
)
def test_a_verdict_that_does_not_follow_from_its_citations_never_reaches_a_report(with_planted, spoil, found):
    case, _ = with_planted("analyst", spoil)

    assert (case.status, case.result) == ("partial", None)
    assert any(found in str(point.reason) for point in case.open_points)


def test_a_bug_in_a_rule_holds_the_lines_that_it_touches_and_the_others_go_on(run, monkeypatch):
    rule = rules.RULES["R29"]

    def off_by_one(given):
        return lambda claim, left: rule.prepare(given)(replace(claim, taken=claim.taken + 1), left)

    monkeypatch.setitem(rules.RULES, "R29", replace(rule, prepare=off_by_one))
    result = run(bill(expense(3), expense(day="2026-09-18")), chart=events(event(3), event(2, day="2026-09-18")))

    assert [item["verdict"] for item in result["items"]] == ["inconclusivo", "devido"]
    assert "R$ 200.00 due, and what it cites gives R$ 300.00" in result["items"][0]["reason"]
    assert result["open_points"] == ["Item 1 (R$ 300.00): the two readings differ. Check the cited rows."]


def test_a_verdict_that_was_sent_back_is_reported_once_mended(with_planted):
    case, analyst = with_planted("analyst", changing(0, lambda _: refusing(HUNDRED, of=400)), times=1)

    assert "Guide 0001, item 1" in str(analyst.calls[1]["step"].feedback[0])
    assert case.result.totals.refused == 130


@pytest.mark.parametrize(
    ("name", "change", "found"),
    [
        ("collector", lambda dossier: {"absent": ()}, "protocol is neither present nor declared absent"),
        ("extractor", lambda bill: {"lines": bill.lines[:2]}, "do not add up to its total, and it is not held"),
        ("researcher", lambda evidence: {"uses": evidence.uses[1:]}, "not looked up"),
        ("reviewer", lambda review: {"rechecked": 2}, "not rechecked"),
        ("writer", lambda report: {"totals": replace(report.totals, refused=HUNDRED)}, "not one of the reviewed"),
    ],
)
def test_each_role_is_held_to_its_criterion(with_planted, name, change, found):
    case, _ = with_planted(name, lambda sound: sound.model_copy(update=change(sound)))

    assert case.result is None
    assert any(found in str(point.reason) for point in case.open_points)
