"""Single histories, each of which needs one thing to happen at one exact point."""

import threading

import pytest

from lastro import Effect, Flow, LastroError, SendBack, Step, role
from lastro.capabilities import NotSent
from lastro.cases import controls
from lastro.cases.shown import PinnedFiles
from lastro.testing import Crash
from tests.proof.world import Filing, Order, Payable, Quote, Receipt

SMALL, LARGE = Order(id="plain", amount=50), Order(id="plain", amount=200)


def on_cue(world, *script):
    """Each cue is a point and what happens the next time that it is reached: an exception, or a function."""
    script = list(script)

    def mishap(point):
        if script and script[0][0] == point:
            what = script.pop(0)[1]
            if isinstance(what, BaseException):
                raise what
            what()

    world.mishap = mishap


def damage(world, case):
    with world.database.transaction() as connection:
        connection.run("UPDATE events SET hash = 'x' WHERE case_id = :case AND seq = 2", {"case": case})


@pytest.mark.parametrize("point", ["in role", "before commit"])
@pytest.mark.parametrize("skipped", range(4))
def test_a_case_whose_inputs_changed_during_a_step_still_replays(world, point, skipped):
    cases = world.lastro.cases
    world.lastro.run("payment", Order(id="plain", amount=60))  # so that the next finds its effects done
    case = cases.submit("payment", SMALL)
    on_cue(world, *[(point, lambda: None)] * skipped, (point, lambda: cases.supply(case.id, LARGE)))
    world.work()
    world.finish()


def test_a_step_whose_input_was_returned_while_it_ran_still_replays(world):
    begun, returned = threading.Event(), threading.Event()

    @role(never="x")
    def quoter(order: Order, step: Step) -> Quote:
        if step.feedback:
            returned.set()
        return Quote(amount=step.attempt)

    @role(never="x")
    def objector(quote: Quote) -> Payable | SendBack:
        begun.wait(60)
        return SendBack(Quote, ["too low"]) if quote.amount == 1 else Payable(amount=quote.amount)

    @role(never="x")
    def bystander(quote: Quote) -> Receipt:
        return Receipt(key=str(quote.amount))

    @role(never="x")
    def latecomer(receipt: Receipt) -> Filing:
        begun.set()
        returned.wait(60)
        return Filing(key="")

    cases = world.lastro.cases
    case = cases.run(Flow("objecting", roles=[quoter, objector, bystander, latecomer], goal=Payable), SMALL)
    assert (case.status, cases.replay(case.id).departures) == ("completed", [])


def test_a_repeat_that_was_not_sent_does_not_prove_that_the_first_was_not(world):
    case = world.lastro.cases.submit("payment", LARGE)
    on_cue(world, ("after send", TimeoutError()), ("before send", NotSent()), ("after commit", Crash()))
    with pytest.raises(Crash):
        world.work()
    world.check_targets()
    assert world.lastro.cases.cancel(case.id).status != "cancelled"
    world.finish()


def test_a_fork_of_an_old_case_has_a_deadline_of_its_own(world):
    cases = world.lastro.cases
    case = cases.run("payment", LARGE)
    cases.resume(cases.supply(case.id, SMALL).id)
    world.clock.advance(days=30)
    assert cases.resume(cases.fork(case.id).id).reviews == ()


def test_of_two_cases_on_a_subject_the_earlier_is_superseded_though_it_commits_last(world):
    cases = world.lastro.cases
    on_cue(world, ("before commit", lambda: cases.submit("payment", Order(id="revised", amount=60))))
    cases.submit("payment", Order(id="revised", amount=50))
    later, earlier = cases.list()
    assert (earlier.superseded_by, later.superseded_by) == (later.id, None)


def test_a_case_that_ends_while_it_is_being_escalated_is_not_started_again(world):
    cases, engine = world.lastro.cases, world.lastro._engine
    case = cases.submit("payment", SMALL)
    stale = controls.load(engine.store, world.clock, case.id)
    cases.resume(case.id)
    world.clock.advance(days=8)
    engine.advance(stale, PinnedFiles(stale.payloads))
    assert [entry["kind"] for entry in cases.timeline(case.id)].count("started") == 1


def test_a_key_that_another_kind_of_effect_has_used_goes_to_a_person(world):
    @role(never="x", effect=Effect(key=lambda order: f"pay:{order.id}"))
    def clashing(order: Order) -> Filing:
        raise AssertionError

    world.lastro.run("payment", SMALL)
    case = world.lastro.run(Flow("clashing", roles=[clashing], goal=Filing), SMALL)
    assert "pay:plain" in str(case.open_points[0].reason)
    assert case.status == "partial"


def test_an_effect_in_doubt_whose_input_no_longer_fits_goes_to_a_person(world):
    def flow(kind):
        @role(never="x", effect=Effect())
        def payer(order: kind) -> Receipt:
            raise Crash

        return Flow("changing", roles=[payer], goal=Receipt)

    with pytest.raises(Crash):
        world.lastro.run(flow(Order), SMALL)
    stricter = type("Order", (Order,), {"__annotations__": {"account": str}, "__module__": __name__})
    world.lastro._catalog.add(flow(stricter))
    [review] = world.lastro.cases.resume(world.cases()[0]).reviews
    assert "Order.account" in str(review.question.text)


@pytest.mark.parametrize("why", ["overdue", "decided"])
def test_a_damaged_case_does_not_stop_the_others(world, why):
    broken = world.lastro.run("payment", LARGE)
    if why == "decided":
        on_cue(world, ("after commit", Crash()))
        with pytest.raises(Crash):
            world.decide(broken.reviews[0], "approve")
    else:
        world.clock.advance(days=8)
    damage(world, broken.id)
    other = world.lastro.run("payment", Order(id="other", amount=200))
    world.decide(other.reviews[0], "approve")
    assert world.lastro.cases.resume(other.id).status == "completed"
    with pytest.raises(LastroError, match="case_damaged"):
        world.lastro.cases.resume(broken.id)
