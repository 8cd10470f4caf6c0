import asyncio
import threading
import time
from typing import Annotated

import pytest

from lastro import Budget, CannotTell, Flow, Lastro, Profile, Retry, SendBack, Step, role
from lastro.reviews import Disagreement, Sample, Side
from lastro.testing import scripted
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, decide, kinds, quoter, texts

MANY = [dict[str, Order]]
ORDERS = {key: Order(id=key, amount=amount) for key, amount in {"a": 1, "b": 2, "c": 4}.items()}


@role(never="x")
def adder(quotes: dict[str, Quote]) -> Checked:
    return Checked(amount=sum(quote.amount for quote in quotes.values()))


def test_independent_roles_run_at_the_same_time(lastro):
    both = threading.Barrier(2, timeout=10)

    @role(never="x", retry=Retry(attempts=1))
    def left(order: Order) -> Quote:
        return Quote(amount=both.wait())

    @role(never="x", retry=Retry(attempts=1))
    async def right(order: Order) -> Receipt:
        return Receipt(number=str(both.wait()))

    assert lastro.run(Flow("shop", roles=[left, right], goal=Quote), Order()).status == "completed"


def test_a_caller_inside_an_event_loop_awaits_the_case(lastro):
    assert asyncio.run(lastro.arun(Flow("shop", roles=[quoter], goal=Quote), Order())).result.amount == 100


def test_only_the_branch_taken_runs(lastro):
    @role(never="x")
    def triage(order: Order) -> Quote | Receipt:
        return Quote(amount=order.amount) if order.amount else Receipt(number="free")

    flow = Flow("shop", roles=[triage, checker], goal=Checked | Receipt)
    assert lastro.run(flow, Order(amount=0)).known == ["Order", "Receipt"]
    assert lastro.run(flow, Order()).result == Checked(amount=100)
    dead_end = lastro.run(Flow("other", roles=[triage, checker], goal=Checked), Order(amount=0))
    assert (dead_end.status, dead_end.open_points[0].reason.code) == ("partial", "goal_not_reached")


def test_fan_out_retries_only_the_item_that_failed(lastro):
    calls = []

    @role(never="x")
    def flaky(order: Order, step: Step) -> Quote:
        calls.append(step.item)
        if step.item == "b" and step.attempt == 1:
            raise ConnectionError
        return Quote(amount=order.amount)

    case = lastro.run(Flow("shop", roles=[flaky, adder], inputs=MANY, goal=Checked), ORDERS)
    assert (case.result.amount, sorted(calls), list(case.get(Quote))) == (7, ["a", "b", "b", "c"], ["a", "b", "c"])


def test_no_items_is_an_empty_gathering(lastro):
    assert (
        lastro.run(Flow("shop", roles=[quoter, adder], inputs=MANY, goal=Checked), named={"Order": {}}).result.amount
        == 0
    )


def test_a_total_is_not_made_over_a_gap_unless_it_asks_for_gaps(lastro):
    @role(never="x")
    def picky(order: Order) -> Quote | CannotTell:
        return CannotTell("no price") if order.id == "b" else Quote(amount=order.amount)

    @role(never="x")
    def tolerant(quotes: dict[str, Quote | None]) -> Receipt:
        return Receipt(number=",".join(key for key, quote in quotes.items() if quote is None))

    case = lastro.run(Flow("shop", roles=[picky, adder, tolerant], inputs=MANY, goal=Checked), ORDERS)
    assert (case.result, case.get(Receipt).number, case.open_points[0].item) == (None, "b", "b")


def test_one_item_of_many_can_be_sent_back(lastro):
    calls = []

    @role(never="x")
    def pricer(order: Order, step: Step) -> Quote:
        calls.append(step.item)
        return Quote(amount=10 if step.feedback else order.amount)

    @role(never="x")
    def reviewer(quotes: dict[str, Quote]) -> Checked | SendBack:
        return SendBack(Quote, ["too low"], item="a") if quotes["a"].amount == 1 else adder(quotes)

    case = lastro.run(Flow("shop", roles=[pricer, reviewer], inputs=MANY, goal=Checked), ORDERS)
    assert (case.result.amount, sorted(calls)) == (16, ["a", "a", "b", "c"])


def test_a_late_input_reruns_only_what_it_reaches(lastro):
    calls = []

    @role(never="x")
    def pricer(order: Order) -> Quote:
        calls.append(order.id)
        return Quote(amount=order.amount)

    flow = Flow("shop", roles=[pricer, adder], inputs=MANY, goal=Checked)
    case = lastro.run(flow, ORDERS)
    calls.clear()
    assert lastro.cases.supply(case.id, {**ORDERS, "d": Order(id="d", amount=8)}).status == "queued"
    assert (lastro.cases.resume(case.id).result.amount, calls) == (15, ["d"])
    lastro.cases.supply(case.id, ORDERS)
    assert (lastro.cases.resume(case.id).result.amount, calls) == (7, ["d"])


def test_running_out_of_calls_is_a_declared_partial(lastro):
    flow = Flow("shop", roles=[quoter, adder], inputs=MANY, goal=Checked, budget=Budget(calls=2), owner="desk")
    case = lastro.run(flow, ORDERS)
    [point] = case.open_points
    assert (case.status, point.reason.code, point.item, point.to) == ("partial", "budget_exhausted", "c", "desk")
    assert case.get(Quote).keys() == {"a", "b"}


def test_running_out_of_time_is_a_declared_partial(lastro, clock):
    @role(never="x")
    def slow(order: Order) -> Quote:
        clock.advance(seconds=61)
        return Quote(amount=1)

    case = lastro.run(Flow("shop", roles=[slow, checker], goal=Checked, budget=Budget(seconds=60)), Order())
    assert (case.known, texts(case)) == (["Order", "Quote"], ["The budget ran out before checker could finish."])


def test_a_role_that_hangs_is_cut_off_by_the_time_budget(db):
    release = threading.Event()

    @role(never="x")
    def stuck(order: Order) -> Quote:
        release.wait(30)

    with Lastro(db) as lastro:
        case = lastro.run(Flow("shop", roles=[stuck], goal=Quote, budget=Budget(seconds=0.1)), Order())
    release.set()
    assert (case.status, case.open_points[0].reason.code) == ("partial", "budget_exhausted")


def test_failures_back_off_and_then_go_to_the_named_person(lastro, clock):
    flaky = role(never="x", retry=Retry(attempts=3, backoff=10, to="support"))(quoter.body.function)
    flaky = scripted(flaky, *[OSError("down")] * 3, Quote(amount=1))
    began = clock.now()
    case = lastro.run(Flow("shop", roles=[flaky], goal=Quote), Order())

    assert (case.status, case.reviews[0].to, (clock.now() - began).total_seconds()) == ("waiting", "support", 30)
    assert "OSError: down" in texts(case)[0]
    assert decide(lastro, case, "retry").status == "completed"


def test_the_late_result_of_a_timed_out_call_is_ignored(lastro):
    @role(never="x", retry=Retry(timeout=0.3))
    def slow_once(order: Order, step: Step) -> Quote:
        time.sleep(0.4 if step.attempt == 1 else 0.2)
        return Quote(amount=step.attempt)

    case = lastro.run(Flow("shop", roles=[slow_once], goal=Quote), Order())
    assert case.result.amount > 1
    assert kinds(lastro, case).count("delivered") == 1


def test_a_long_pause_is_left_in_the_queue(lastro, clock):
    flaky = scripted(role(never="x", retry=Retry(backoff=600))(quoter.body.function), OSError(), Quote(amount=1))
    case = lastro.run(Flow("shop", roles=[flaky], goal=Quote), Order())
    assert (case.status, lastro.cases.resume(case.id).status) == ("queued", "queued")
    clock.advance(minutes=10)
    assert lastro.cases.resume(case.id).status == "completed"


def test_simple_cases_are_reviewed_by_sample_and_critical_ones_always(lastro):
    @role(never="x")
    def closer(quote: Quote, checked: Checked | None) -> Receipt:
        return Receipt(number="reviewed" if checked else "short")

    sampled = role(never="x", sample=Sample(simple=0.3))(checker.body.function)
    flow = Flow("shop", roles=[quoter, sampled, closer], goal=Receipt)

    @flow.intake
    def classify(order: Order) -> Profile:
        return Profile(criticality="critical" if order.amount > 1000 else "simple")

    simple = [lastro.run(flow, Order(amount=amount)) for amount in range(60)]
    short = [case for case in simple if case.result.number == "short"]
    assert 25 < len(short) < 58
    assert (short[0].status, "skipped" in kinds(lastro, short[0])) == ("completed", True)
    assert {lastro.run(flow, Order(amount=2000 + extra)).result.number for extra in range(10)} == {"reviewed"}


def test_a_flow_is_a_role_of_another_within_both_budgets(lastro):
    @role(never="x")
    def closer(checked: dict[str, Checked]) -> Quote:  # the inner flow's own Quote is not visible here
        return Quote(amount=sum(each.amount for each in checked.values()))

    def outer(name, inner_calls, outer_calls):
        inner = Flow("pricing", roles=[quoter, checker], goal=Checked, budget=Budget(calls=inner_calls))
        return lastro.run(
            Flow(name, roles=[inner, closer], inputs=MANY, goal=Quote, budget=Budget(calls=outer_calls)), ORDERS
        )

    assert outer("enough", 2, 7).result.amount == 7
    assert [point.role for point in outer("inner", 1, 7).open_points] == ["pricing/checker"] * 3
    assert [point.role for point in outer("outer", 2, 6).open_points] == ["closer"]


def dispute(origin, criticality="normal", **options):
    @role(never="x")
    def gatherer(order: Order, step: Step) -> Quote:
        return Quote(amount=3 if step.feedback else 0)

    @role(never="x")
    def comparer(quote: Quote) -> Annotated[Checked, "agreed"] | Disagreement:
        sides = [
            Side("buyer", "pay 1", Checked(amount=1), goal="cost"),
            Side("auditor", "pay 2", Checked(amount=2), goal="compliance"),
        ]
        return Checked(amount=3) if quote.amount else Disagreement("How much?", sides, origin=origin, widen=Quote)

    @comparer.arbiter
    def third(disagreement: Disagreement):
        return disagreement.sides[0]

    flow = Flow("shop", roles=[gatherer, comparer], goal=Annotated[Checked, "agreed"], **options)
    flow.intake(lambda: Profile(criticality=criticality))
    return flow


@pytest.mark.parametrize(("origin", "amount"), [("evidence", 3), ("goals", 2), ("error", 1)])
def test_a_disagreement_is_recorded_and_treated_by_its_origin(lastro, origin, amount):
    case = lastro.run(dispute(origin, precedence=["compliance", "cost"]), Order())
    record = next(each for each in lastro.cases.timeline(case.id) if each["kind"] == "disagreed")
    assert (case.status, case.result.amount) == ("completed", amount)
    assert record["details"][:3] == ["How much?", "buyer holds: pay 1", "auditor holds: pay 2"]


@pytest.mark.parametrize(("origin", "criticality"), [("rule", "normal"), ("goals", "normal"), ("error", "critical")])
def test_a_person_gets_ambiguous_rules_unranked_goals_and_critical_cases(lastro, origin, criticality):
    case = lastro.run(dispute(origin, criticality), Order())
    assert case.reviews[0].choices == ["buyer", "auditor", "reject"]
    assert decide(lastro, case, "auditor").result.amount == 2
