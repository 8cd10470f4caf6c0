"""A state machine in which anything may happen between two actions, and in the middle of one."""

import os
import sys
from contextlib import suppress

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from lastro import InputError, LastroError
from lastro.capabilities import NotSent
from lastro.store.database import STORE_FAILED
from lastro.testing import Crash
from tests.proof.world import LEASE, SEND_WITHIN, SETTLE, Order, store_failure

DEPTH = int(os.environ.get("LASTRO_TEST_DEPTH", "1"))
"""Multiplies the number of histories tried."""

index = st.integers(0, 5)
orders = st.builds(Order, id=st.sampled_from(["plain", "revised"]), amount=st.sampled_from([50, 60, 200, 900]))
actions = st.one_of(
    st.tuples(st.just("deliver"), index),
    st.tuples(st.just("take_over"), index, st.sampled_from([LEASE, SEND_WITHIN + SETTLE])),
    st.tuples(st.just("decide"), index, st.sampled_from([0, 0, 0, 1, 2, 3]), st.sampled_from([70, 300, -1, "lots"])),
    st.tuples(st.just("submit"), orders),
    st.tuples(st.just("supply"), index, orders),
    st.tuples(st.just("fork"), index, st.sampled_from([None, "checker", "payer", "filer"])),
    st.tuples(st.just("cancel"), index),
    st.tuples(st.just("wait"), st.sampled_from([1, LEASE, SEND_WITHIN + SETTLE, 8 * 86_400])),
)
points = st.sampled_from(["before commit", "after commit", "in role", "before send", "after send"])
blows = st.sampled_from(["crash", "error"]) | actions
mishaps = st.lists(st.tuples(points, st.integers(0, 3), blows), max_size=4)
"""Each is a kind of point, how many of that kind pass first, and what happens there."""


class Machine(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.world = world
        world.empty()
        self.seen = []

    @initialize(order=orders)
    def open_a_case(self, order):
        self.submit(order)

    @rule(action=actions, mishaps=mishaps)
    def act(self, action, mishaps):
        self._through(mishaps, action)

    @rule(mishaps=mishaps)
    def let_workers_run(self, mishaps):
        self._through(mishaps, ("work",))

    @rule(mishaps=mishaps)
    def approve_and_go_on(self, mishaps):
        self._do(("decide", 0, 0, 70))
        self._through(mishaps, ("work",))

    @rule(point=st.sampled_from(["after send", "before send"]), skipped=st.integers(0, 2), blow=blows, then=mishaps)
    def strike_at_a_send(self, point, skipped, blow, then):
        """Sends are few and matter most, so they are not left to chance."""
        self._do(("submit", Order(id=f"new {len(self.world.cases())}", amount=50)))
        self._through([(point, skipped, blow), *then], ("work",))

    @invariant()
    def no_effect_is_repeated_unapproved_or_forgotten(self):
        self.world.check_targets()

    def teardown(self):
        if not sys.exception():
            self.world.finish()

    def submit(self, order):
        self.world.lastro.cases.submit("payment", order)

    def work(self):
        self.world.work()

    def deliver(self, case):
        """Whether or not it is due, or someone is running it."""
        self.world.deliver(self._case(case))

    def take_over(self, case, seconds):
        self.wait(seconds)
        self.deliver(case)

    def decide(self, review, choice, amount):
        """The open reviews first, then those that were decided or withdrawn."""
        current = self.world.reviews()
        self.seen += [each for each in current if each not in self.seen]
        if reviews := current + self.seen:
            review = reviews[review % len(reviews)]
            self.world.decide(review, review.choices[choice % len(review.choices)], amount=amount)

    def supply(self, case, order):
        self.world.lastro.cases.supply(self._case(case), order)

    def fork(self, case, step):
        self.world.lastro.cases.fork(self._case(case), step=step)

    def cancel(self, case):
        self.world.lastro.cases.cancel(self._case(case))

    def wait(self, seconds):
        self.world.clock.advance(seconds=seconds)

    def _case(self, number):
        cases = self.world.cases()
        return cases[number % len(cases)]

    def _through(self, mishaps, action):
        due = [list(each) for each in mishaps]

        def mishap(point):
            if first := next((each for each in due if each[0] == point), None):
                first[1] -= 1
                if first[1] < 0:
                    due.remove(first)
                    self._strike(point, first[2])

        self.world.mishap, self.world.clock.readings = mishap, 0
        self._do(action)
        self.world.mishap = lambda point: None

    def _strike(self, point, what):
        if what == "crash":
            raise Crash
        if what == "error":
            raise store_failure() if "commit" in point else NotSent() if point == "before send" else TimeoutError()
        try:
            self._do(what)
        except Exception as error:
            raise Escaped from error

    def _do(self, action):
        name, *arguments = action
        try:
            with suppress(Crash, InputError):
                getattr(self, name)(*arguments)
        except LastroError as error:
            if not STORE_FAILED.describes(error):
                raise


class Escaped(BaseException):
    """Carries a bug out of a role, where an `Exception` would be recorded as that role's failure."""


def explore(world, histories, *, shrink=True):
    phases = [Phase.generate, *([Phase.shrink] if shrink else [])]
    options = settings(
        max_examples=histories * DEPTH, stateful_step_count=10, phases=phases, report_multiple_bugs=False
    )
    run_state_machine_as_test(lambda: Machine(world), settings=options)
