from dataclasses import replace

import pytest

from lastro import InputError, Reason
from lastro.flows.audit import catalogue, rules
from lastro.flows.audit.rules.frame import Refuse
from tests.audit.backgrounds import PRICES, SURGERY, admission, files, numbered, outcomes, sources
from tests.audit.builders import event, events, expense, lot, procedure

THIS = lot(admission(expense()))
OTHER_STAY = ("2026-08-01", "2026-08-05")


def partial(first, last, *days, number="0001", billing="1"):
    items = (expense(day=f"2026-09-{day}") for day in days)
    return admission(*items, stay=(f"2026-09-{first}", f"2026-09-{last}"), billing=billing, number=number)


def recorded(*days, **of_each):
    return events(*(event(day=f"2026-09-{day}", **of_each) for day in days))


def test_a_guide_of_an_earlier_lot_is_refused_whole_even_with_no_chart(run):
    result = run(
        THIS, chart=events(event(day="2026-09-01")), history=files("lot.xml", numbered(6, admission(expense())))
    )

    assert outcomes(result) == ["indevido R03 1308 100.00"]
    assert "1-lot.xml" in sources(result["items"][0])


@pytest.mark.parametrize(
    "earlier",
    [
        pytest.param(THIS, id="the lot itself"),
        pytest.param(lot(admission(expense(2))), id="the sending that it corrects"),
        pytest.param(numbered(6, admission(expense(), card="777")), id="the number reused for another patient"),
        pytest.param(numbered(6, admission(expense(day="2026-08-02"), stay=OTHER_STAY)), id="another stay"),
    ],
)
def test_what_only_looks_like_an_earlier_guide_is_due(run, earlier):
    assert outcomes(run(THIS, history=files("lot.xml", earlier))) == ["devido"]


def test_another_providers_guide_is_no_duplicate(run):
    history = files("lot.xml", numbered(6, admission(expense()), provider="2"))

    assert outcomes(run(lot(admission(expense()), provider="1"), history=history)) == ["devido"]


def test_a_guide_presented_again_with_other_items_goes_to_a_person(run):
    [item] = run(THIS, history=files("lot.xml", numbered(6, admission(expense(day="2026-09-16")))))["items"]

    assert item["verdict"] == "inconclusivo"
    assert "may be a correction" in item["reason"]


def test_only_the_days_that_an_earlier_partial_bill_covers_are_refused(run):
    history = files("lot.xml", numbered(6, partial(10, 16, 12, number="0000")))

    result = run(lot(partial(15, 20, 15, 17), version="4.03.00"), chart=recorded(15, 17), history=history)

    assert outcomes(result) == ["indevido R04 3232 100.00", "devido"]


@pytest.mark.parametrize("this", [partial(16, 20, 16), partial(10, 16, 16, billing="3")], ids=["next", "complement"])
def test_the_next_partial_bill_and_a_complementary_one_do_not_overlap(run, this):
    history = files("lot.xml", numbered(6, partial(10, 16, 12, number="0000")))

    assert outcomes(run(lot(this), chart=recorded(16), history=history)) == ["devido"]


@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        (recorded(16, guide=""), "indevido R10 1702 100.00"),
        (recorded(16, 16, guide=""), "devido"),
        (recorded(16), "inconclusivo"),
    ],
)
def test_an_event_that_an_earlier_guide_billed_is_refused_where_the_record_has_no_second(run, chart, expected):
    history = files("lot.xml", numbered(6, partial(10, 16, 16, number="0000")))

    assert outcomes(run(lot(partial(10, 16, 16, billing="3")), chart=chart, history=history)) == [expected]


@pytest.mark.parametrize(("member", "expected"), [(("00", "11"), "indevido R10 2607 100.00"), (("01", "22"), "devido")])
def test_a_fee_is_billed_twice_only_by_the_same_member_of_the_team(run, member, expected):
    history = files("lot.xml", numbered(6, admission(procedure(code=SURGERY, member=("00", "11")), number="0000")))
    this = lot(admission(procedure(code=SURGERY, member=member), billing="3"))

    assert outcomes(run(this, PRICES, events(event(code=SURGERY)), history=history)) == [expected]


def test_a_history_that_is_no_bill_is_refused_by_name(run):
    with pytest.raises(InputError, match=r"1-notes\.txt is neither TISS XML nor a table"):
        run(history=files("notes.txt", "Nada a declarar."))


@pytest.mark.parametrize("rule", ["R03", "R04", "R09", "R10", "R20", "R21", "R22", "R23", "R24", "R25", "R27"])
def test_the_second_reckoning_holds_a_refusal_that_its_evidence_does_not_back(run, monkeypatch, rule):
    def baseless(claim, left):
        return Refuse(catalogue.REPEATED_GUIDE, Reason.of("Baseless."))

    monkeypatch.setitem(rules.RULES, rule, replace(rules.RULES[rule], prepare=lambda _: baseless))
    [item] = run(THIS)["items"]

    assert item["verdict"] == "inconclusivo"
    assert "second reading did not confirm" in item["reason"]
