"""A flow with every kind of step, the targets that it acts on, a store that fails on cue, and what must always hold."""

from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial

from lastro import Effect, Flow, InputError, Lastro, Profile, Retry, Step, Value, role
from lastro.cases import controls
from lastro.cases import events as e
from lastro.cases.shown import PinnedFiles
from lastro.cases.state import FINAL
from lastro.reviews import Approval, Ask, Choice
from lastro.store import Store
from lastro.store.database import STORE_FAILED
from lastro.store.payloads import Payloads
from lastro.testing import FakeClock

LEASE, SEND_WITHIN, SETTLE = 600, 900, 1800
"""Long, so that no lease is renewed in real time, and ordered so that one can run out while its effect is unsettled."""
LIMIT, DOUBTFUL = 100, 500
"""A payment above the first needs approval, and a quote above the second is checked by a person."""


class Order(Value):
    id: str
    amount: int


class Quote(Value):
    amount: int


class Payable(Value):
    amount: int


class Receipt(Value):
    key: str


class Notice(Value):
    key: str


class Filing(Value):
    key: str


class Livelock(BaseException):
    """Not an `Exception`, so that the engine cannot take it for a role's failure."""


class Watch(FakeClock):
    """Every loop of the engine reads the clock, so one that never ends is caught here."""

    readings = 0

    def micros(self):
        self.readings += 1
        if self.readings > 5_000:
            raise Livelock
        return super().micros()


class World:
    """`mishap` is called with the name of each point at which something can go wrong, and may raise or act."""

    def __init__(self, db, *, parallel=1):
        self.db, self.clock = db, Watch()
        self.flow = self._flow(parallel)
        self._open()
        self.empty()

    def empty(self):
        """Start afresh, which costs far less than a new store."""
        self.mishap = lambda point: None
        self.arrivals, self.approved, self.unapproved = [], set(), []
        self.clock.readings = 0
        tables = {"cases", "events", "effects", "reviews", "outbox", "payloads", "procrastinate_jobs"}
        tables &= self.database.tables()
        with self.database.transaction() as connection:
            for table in tables:
                connection.run(f"DELETE FROM {table}", {})

    def reopen(self):
        self.lastro.close()
        self._open()

    def close(self):
        self.lastro.close()

    def deliver(self, case):
        """What a worker does with a job."""
        engine = self.lastro._engine
        log = controls.load(engine.store, self.clock, case)
        engine.advance(log, PinnedFiles(log.payloads))

    def work(self):
        """Deliver each case that the store says is due, as workers would, until none has a time to wake."""
        while True:
            self.lastro.reviews.list()
            rows = self.database.query("SELECT id, wake_at FROM cases WHERE wake_at IS NOT NULL", {})
            if not rows:
                return
            order = self.cases()
            case, wake_at = min(rows, key=lambda row: (row[1], order.index(row[0])))
            self.clock.advance(microseconds=max(wake_at - self.clock.micros(), 0))
            self.deliver(case)

    def decide(self, review, choice, *, amount=LIMIT):
        """Decide as an honest person, who looks at the target before saying whether an effect is there."""
        answer = {"amount": amount} if choice == "edit" else None
        if choice in ("done", "not_done"):
            key = review.question.text.values["key"]
            choice, answer = ("done", {"key": key}) if key in dict(self.arrivals) else ("not_done", None)
        try:
            self.lastro.reviews.decide(review.id, choice, by="manager", reason="looked", answer=answer)
        finally:  # the decision may be stored though the call failed
            decision = self.lastro.reviews.get(review.id).decision
            if decision and decision.choice == "approve" and review.question.not_by:
                proposal = review.question.proposal
                self.approved.add((proposal["Order"]["id"], proposal["Payable"]["amount"]))

    def finish(self):
        """With nothing more going wrong and people who say yes, every case ends."""
        self.mishap = lambda point: None
        for _ in range(30):
            self.clock.readings = 0
            self.work()
            self.check_at_rest()
            if not (reviews := self.reviews()):
                return
            for review in reviews:
                with suppress(InputError):  # withdrawn by the decision before it
                    self.decide(review, review.choices[0])
        raise AssertionError("people are asked again and again")

    def cases(self):
        """Oldest first. Ids are salted, so nothing that must be repeatable may be ordered by them."""
        return [case for (case,) in self.database.query("SELECT id FROM cases ORDER BY opened_at", {})]

    def reviews(self):
        found = [review for case in self.cases() for review in self.lastro.reviews.of_case(case)]
        return sorted(found, key=lambda review: (review.opened_at, review.question.text.code))

    def check_targets(self):
        times = Counter(key for key, _ in self.arrivals)
        assert max(times.values(), default=0) <= 1, "an effect was repeated"
        assert not self.unapproved, "a payment went out without its approval"
        claimed = {key for (key,) in self.database.query("SELECT key FROM effects", {})}
        assert {self._ref(key) for key in times} <= claimed, "an effect happened and the ledger forgot it"

    def check_at_rest(self):
        self.check_targets()
        cases, waited_for = self.lastro.cases, []
        for name in self.cases():
            case, log = cases.get(name), controls.load(self.lastro._store, self.clock, name)
            assert case.status in FINAL or case.reviews, f"a case is {case.status}, and nothing will wake it"
            assert case.status != "partial" or case.open_points, "a partial case does not say why"
            assert not (case.status in FINAL and log.state.doubts), "a case ended with an effect in doubt"
            for done in filter(None, map(case.get, (Receipt, Notice, Filing))):
                assert done.key in dict(self.arrivals), "a case reports an effect that never happened"
            if case.status == "completed":
                assert all(map(case.get, (Receipt, Notice, Filing))), "a case completed without its effects"
            cancelled = False
            for event in log.events:
                cancelled |= isinstance(event, e.Cancelled)
                assert not (cancelled and isinstance(event, e.Intended) and not event.adopted), "sent once cancelled"
            cases.verify(name)
            assert not cases.replay(name).departures, "the log does not replay"
            waited_for += log.state.reviews
        assert {review.id for review in self.reviews()} == set(waited_for), "the inbox and the cases disagree"

    def _open(self):
        self.lastro = Lastro(self.db, principal="requester", flows=[self.flow], clock=self.clock, lease=LEASE)
        self.database = self.lastro._database
        store = self.lastro._store

        def write(work, **options):
            with self._commit():
                return Store.write(store, work, **options)

        @contextmanager
        def transaction():
            with self._commit(), Store.transaction(store) as opened:
                yield opened

        store.write, store.transaction = write, transaction

    @contextmanager
    def _commit(self):
        self.clock.advance(microseconds=1)
        self.mishap("before commit")
        yield
        self.mishap("after commit")

    def _ref(self, key):
        return Payloads(self.lastro._store).ref(f"effect/{key}")

    def _send(self, step, *, lag=0, idempotent=False):
        self.mishap("before send")
        step.check_deadline()
        if not (idempotent and step.key in dict(self.arrivals)):
            self.arrivals.append((step.key, self.clock.micros() + lag * 10**6))
        self.mishap("after send")
        return step.key

    def _flow(self, parallel):
        effect = partial(Effect, send_within=SEND_WITHIN, settle=SETTLE)

        @role(never="pay", retry=Retry(attempts=2))
        def quoter(order: Order) -> Quote:
            self.mishap("in role")
            return Quote(amount=order.amount)

        @role(never="pay")
        def checker(quote: Quote) -> Payable | Ask:
            self.mishap("in role")
            payable = Payable(amount=quote.amount)
            if quote.amount <= DOUBTFUL:
                return payable
            return Ask("Is this right?", approve=Choice("It is payable.", payable), edit=Payable, send_back=Quote)

        @checker.accept
        def is_positive(payable: Payable):
            if payable.amount <= 0:
                yield "Nothing to pay."

        approval = Approval(
            question=lambda: "Pay?", amount=lambda payable: payable.amount, above=LIMIT, send_back=Payable
        )

        @role(never="quote", effect=effect(key=lambda order: f"pay:{order.id}"), approval=approval)
        def payer(order: Order, payable: Payable, step: Step) -> Receipt:
            if payable.amount > LIMIT and (order.id, payable.amount) not in self.approved:
                self.unapproved.append(step.key)
            return Receipt(key=self._send(step, lag=SETTLE))

        @payer.reconcile
        def find_payment(step: Step):
            shown = any(key == step.key and at <= self.clock.micros() for key, at in self.arrivals)
            self.mishap("in role")
            return Receipt(key=step.key) if shown else None

        @role(never="pay", effect=effect(key=lambda order: f"tell:{order.id}", idempotent=True))
        def notifier(order: Order, quote: Quote, step: Step) -> Notice:
            return Notice(key=self._send(step, idempotent=True))

        @role(never="pay", effect=effect())
        def filer(receipt: Receipt, notice: Notice, step: Step) -> Filing:
            return Filing(key=self._send(step))

        flow = Flow("payment", roles=[quoter, checker, payer, notifier, filer], goal=Filing, parallel=parallel)

        @flow.intake
        def subject(order: Order):
            return Profile(key=order.id if order.id == "revised" else None)

        return flow


def store_failure():
    return STORE_FAILED(store="the test store", cause="it was told to")
