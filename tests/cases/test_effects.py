import threading

import pytest

from lastro import Effect, Flow, Retry, SendBack, Step, role
from lastro.capabilities import NotSent, Withheld
from lastro.testing import Crash
from tests.cases.shop import Checked, Order, Receipt, decide, kinds, texts


class Bank:
    """A target that follows a script of mishaps, and shows a payment only `lag` seconds after taking it."""

    def __init__(self, clock, *mishaps, lag=0):
        self.clock, self.mishaps, self.lag, self.payments = clock, list(mishaps), lag, []

    def pay(self, key):
        arrives, error = self.mishaps.pop(0) if self.mishaps else (True, None)
        if arrives:
            self.payments.append((key, self.clock.micros() + self.lag * 1e6))
        if error:
            raise error
        return Receipt(number=key)

    def find(self, key):
        shown = any(each == key and at <= self.clock.micros() for each, at in self.payments)
        return Receipt(number=key) if shown else None


def paying(bank, *more, reconcile=True, name="paying", inputs=(), **effect):
    @role(never="x", effect=Effect(**{"key": lambda order: f"pay:{order.id}", **effect}), retry=Retry(to="treasury"))
    def payer(order: Order, step: Step) -> Receipt:
        return bank.pay(step.key)

    if reconcile:
        payer.reconcile(lambda step: bank.find(step.key))
    return Flow(name, roles=[payer, *more], inputs=inputs, goal=Receipt)


def run_through_crashes(lastro, flow, order=Order()):  # noqa: B008
    while True:
        try:
            return lastro.run(flow, order)
        except Crash:
            continue


@pytest.mark.parametrize("lag", [0, 30])
@pytest.mark.parametrize("arrives", [True, False])
@pytest.mark.parametrize("error", [Crash(), TimeoutError()])
def test_an_effect_in_doubt_is_settled_against_the_target_and_done_once(lastro, clock, error, arrives, lag):
    bank = Bank(clock, (arrives, error), lag=lag)
    case = run_through_crashes(lastro, paying(bank))
    assert (case.status, case.result.number, len(bank.payments)) == ("completed", "pay:A-1", 1)


def test_what_was_surely_not_sent_is_retried_without_waiting_to_settle(lastro, clock):
    bank, began = Bank(clock, (False, NotSent())), clock.now()
    assert lastro.run(paying(bank, reconcile=False), Order()).status == "completed"
    assert (clock.now() - began).total_seconds() < 1


def test_sends_are_bounded(lastro, clock):
    bank = Bank(clock, *[(False, TimeoutError())] * 3)
    case = lastro.run(paying(bank), Order())
    assert (case.status, case.reviews[0].to, bank.payments) == ("waiting", "treasury", [])
    assert (decide(lastro, case, "retry").status, len(bank.payments)) == ("completed", 1)


@pytest.mark.parametrize(("arrives", "choice", "answer"), [(True, "done", {"number": "7"}), (False, "not_done", None)])
def test_without_reconcile_a_person_settles_the_doubt(lastro, clock, arrives, choice, answer):
    bank = Bank(clock, (arrives, Crash()))
    case = run_through_crashes(lastro, paying(bank, reconcile=False))
    assert "pay:A-1" in texts(case)[0]
    assert (decide(lastro, case, choice, answer=answer).status, len(bank.payments)) == ("completed", 1)


def test_a_target_that_cannot_be_asked_leaves_it_to_a_person(lastro, clock):
    bank = Bank(clock, (True, TimeoutError()))
    bank.find = lambda key: 1 / 0
    case = lastro.run(paying(bank), Order())
    assert (case.reviews[0].choices, len(bank.payments)) == (["done", "not_done", "reject"], 1)


def test_an_idempotent_target_gets_the_same_key_again(lastro, clock):
    bank = Bank(clock, (True, Crash()))
    case = run_through_crashes(lastro, paying(bank, reconcile=False, idempotent=True, key=None))
    assert (case.status, len(bank.payments), len({key for key, _ in bank.payments})) == ("completed", 2, 1)


def test_a_key_is_done_once_across_cases_and_other_inputs_are_flagged(lastro, clock):
    bank = Bank(clock)
    first = lastro.run(paying(bank), Order())
    same = lastro.run(paying(bank, name="again"), Order())
    changed = lastro.run(paying(bank), Order(amount=5))
    assert (same.status, same.result, changed.status, len(bank.payments)) == ("completed", first.result, "partial", 1)
    assert f"Case {first.id} already did" in texts(changed)[0]


def test_keys_belong_to_their_tenant(lastro, clock):
    bank = Bank(clock)
    lastro.run(paying(bank), Order())
    lastro.acting_as("someone", tenant="other").run(paying(bank), Order())
    assert len(bank.payments) == 2


@pytest.mark.parametrize("arrives", [True, False])
def test_a_case_settles_the_doubt_that_another_left_on_its_key(lastro, clock, arrives):
    bank = Bank(clock, (arrives, Crash()))
    with pytest.raises(Crash):
        lastro.run(paying(bank), Order())
    assert lastro.run(paying(bank, name="again"), Order()).status == "completed"
    assert (lastro.run(paying(bank), Order()).status, len(bank.payments)) == ("completed", 1)


def test_a_fork_does_not_repeat_an_effect(lastro, clock):
    bank = Bank(clock)
    case = lastro.run(paying(bank, key=None), Order())
    forked = lastro.cases.resume(lastro.cases.fork(case.id, step="payer").id)
    assert (forked.id != case.id, forked.result, len(bank.payments)) == (True, case.result, 1)


def test_changed_inputs_do_not_repeat_an_effect_and_leave_an_open_point(lastro, clock):
    bank = Bank(clock)
    case = lastro.run(paying(bank), Order())
    lastro.cases.supply(case.id, Order(id="B-2"))
    case = lastro.cases.resume(case.id)
    assert (case.open_points[0].reason.code, len(bank.payments)) == ("effect_outdated", 1)


def test_an_effect_cannot_be_sent_back(lastro, clock):
    @role(never="x")
    def objector(receipt: Receipt) -> Checked | SendBack:
        return SendBack(Receipt, ["wrong account"])

    bank = Bank(clock)
    case = lastro.run(paying(bank, objector), Order())
    assert (case.reviews[0].choices, len(bank.payments)) == (["edit", "reject"], 1)


@pytest.mark.parametrize("arrives", [True, False])
def test_a_cancelled_case_still_settles_its_doubt_and_sends_nothing(lastro, clock, arrives):
    bank = Bank(clock, (arrives, TimeoutError()), lag=10)
    case = lastro.run(paying(bank), Order(), wait=0)
    assert lastro.cases.cancel(case.id).status == "queued"
    case = lastro.cases.resume(case.id)
    assert (case.status, "delivered" in kinds(lastro, case), len(bank.payments)) == ("cancelled", arrives, arrives)


def test_absence_does_not_count_while_the_timed_out_call_still_runs(lastro):
    release, sent = threading.Event(), []

    @role(never="x", effect=Effect(), retry=Retry(timeout=0.2))
    def payer(order: Order) -> Receipt:
        release.wait(30)
        sent.append(order)

    payer.reconcile(lambda: None)
    case = lastro.run(Flow("paying", roles=[payer], goal=Receipt), Order())
    release.set()
    assert (case.status, kinds(lastro, case).count("intended")) == ("waiting", 1)


def test_a_role_that_prepared_too_long_does_not_send(lastro, clock):
    bank = Bank(clock)

    @role(never="x", effect=Effect(send_within=5))
    def payer(order: Order, step: Step) -> Receipt:
        clock.advance(seconds=6 if step.attempt == 1 else 0)
        step.check_deadline()
        return bank.pay(step.key)

    payer.reconcile(lambda step: bank.find(step.key))
    case = lastro.run(Flow("paying", roles=[payer], goal=Receipt), Order())
    assert (kinds(lastro, case).count("intended"), len(bank.payments)) == (2, 1)


def test_two_items_with_one_key_do_it_once(lastro, clock):
    bank = Bank(clock)
    case = lastro.run(paying(bank, inputs=[dict[str, Order]]), {"first": Order(), "copy": Order()})
    assert (case.status, len(case.result), len(bank.payments)) == ("completed", 2, 1)


def test_a_key_that_another_role_used_is_never_taken_for_done_in_silence(lastro, clock):
    @role(never="x", effect=Effect(key=lambda order: f"pay:{order.id}"))
    def refunder(order: Order) -> Receipt:
        raise AssertionError

    @role(never="x", effect=Effect(key=lambda order: f"pay:{order.id}"))
    def notifier(order: Order) -> Checked:
        raise AssertionError

    lastro.run(paying(Bank(clock)), Order())
    assert "by another role" in texts(lastro.run(Flow("refund", roles=[refunder], goal=Receipt), Order()))[0]
    assert "another kind of effect" in texts(lastro.run(Flow("notify", roles=[notifier], goal=Checked), Order()))[0]


def test_an_effect_that_withholds_itself_is_an_open_point_and_frees_its_key(lastro, clock):
    bank = Bank(clock, (False, Withheld("The account is closed.")))
    case = lastro.run(paying(bank), Order())
    assert (case.status, texts(case), bank.payments) == ("partial", ["The account is closed."], [])
    assert lastro.run(paying(bank), Order(amount=1)).status == "completed"
