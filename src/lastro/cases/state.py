"""A case's state: a fold of its events that needs no flow, clock or payload."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal

from lastro.cases import events as e
from lastro.cases.events import Held, Intent, Job, Ref, Status, Task

FINAL: frozenset[Status] = frozenset({"completed", "partial", "cancelled"})

Scope = tuple[str, Ref | None]
"""A nested flow and an item. The whole case is ("", None)."""


@dataclass(slots=True)
class Work:
    """Where one task stands."""

    attempt: int = 1
    delivery: e.Delivered | None = None
    ending: e.Declined | e.Decided | e.Skipped | None = None
    """Why there will be no delivery."""
    feedback: e.Refused | e.Returned | None = None
    returns: tuple[Ref | None, ...] = ()
    """The note of each time that the work came back."""
    refusals: list[int] = field(default_factory=list)
    failures: int = 0
    sends: int = 0
    retry_at: int = 0
    approved: bool = False
    review: str | None = None
    answered: tuple[e.Asked, e.Decided] | None = None
    """A decision that is still to be carried out."""
    read: Ref | None = None
    delegated: tuple[Task, ...] = ()
    suspended: bool = False
    """Its call is under way, and waits for its delegates."""


NOT_BEGUN = Work()
"""Stands for the work of a task that has no event yet. It is only read."""


@dataclass(frozen=True, slots=True)
class Origin:
    """The delivery behind a value, and its place in the case."""

    delivery: e.Delivered
    stage: int
    attempt: int


@dataclass(slots=True)
class Spent:
    calls: int = 0
    micros: int = 0
    tokens: int = 0
    cost: Decimal = Decimal()
    unpriced: int = 0
    """Requests whose cost is unknown, and so is not in `cost`."""


class State:
    def __init__(self, opened: e.Opened, later: Iterable[e.Event] = ()) -> None:
        self.opened = opened
        self.seq = 1
        self.status: Status = "queued"
        self.flow_version = opened.flow_version
        self.inputs = dict(opened.inputs)
        self.requests = [opened.note]
        """The notes of whoever opened the case or changed its inputs."""
        self.has_read = False
        self.wake_at: int | None = opened.at
        self.deadline: int | None = opened.at + opened.deadline_after
        self.rest: e.Rested | None = None
        self.cancellation: e.Cancelled | e.Decided | None = None
        self.superseded_by: str | None = None
        self.erased_by: str | None = None
        """The receipt of the erasure that took its content."""
        self.upsets = 0
        """Counts the events that can make a delivery missing again."""
        self.crashes = 0
        """Processes that died holding the case since its last recorded step."""
        self.work: dict[Task, Work] = {}
        self.jobs_done: set[Job] = set()
        self.origins: dict[tuple[str, Ref | None, Ref | None], Origin] = {}
        self.stages = 0
        self.rounds: dict[tuple[Job, str], list[int]] = {}
        """How many points each return had, by who returned and what."""
        self.reviews: dict[str, e.Asked] = {}
        self.decisions: list[Ref] = []
        self.effects: dict[Job, Task] = {}
        """The task with which each effect was, or may have been, done."""
        self.doubts: dict[Task, Intent] = {}
        self.spent: dict[Scope, Spent] = {("", None): Spent()}
        for event in later:
            self.apply(event)

    @property
    def stopped(self) -> bool:
        """No new work may start, though an effect in doubt is still settled."""
        return bool(self.cancellation or self.superseded_by)

    def origin(self, slot: str, item: Ref | None, value: Ref | None) -> Origin | None:
        return self.origins.get((slot, item, value)) or self.origins.get((slot, None, value))

    def authors(self, task: Task, slot: str, only: Ref | None = None) -> tuple[Task, ...]:
        """The tasks behind one of a task's inputs, where that is still what they deliver."""
        held: Held = dict(task.inputs).get(slot, ())
        items = [(task.item, held)] if isinstance(held, str) else [each for each in held if only in (None, each[0])]
        origins = (self.origin(slot, item, value) for item, value in items)
        deliveries = (origin.delivery for origin in origins if origin)
        return tuple(dict.fromkeys(each.task for each in deliveries if self.work[each.task].delivery is each))

    def apply(self, event: e.Event) -> None:
        self.seq += 1
        if isinstance(event, e.Stepped):
            self._step(event)
        elif isinstance(event, (e.Asked, e.Decided, e.Withdrawn)):
            self._review(event)
        else:
            self._lifecycle(event)

    def _lifecycle(self, event: e.Event) -> None:
        match event:
            case e.Started():
                self.crashes += self.status == "running"
                self.status = "running"
            case e.Rested():
                self.status, self.wake_at = event.status, event.wake_at
                self.rest = event if event.known is not None else self.rest
            case e.Supplied():
                self.inputs |= event.inputs
                self.requests.append(event.note)
                self.upsets += 1
                self._reopen(event.at)
            case e.Upgraded():
                self.flow_version = event.flow_version
            case e.Cancelled():
                self.cancellation = event
            case e.Superseded():
                self.superseded_by = event.by
                if self.status == "cancelled" and not self.stopped and not self.erased_by:
                    self._reopen(event.at)
            case e.Overdue():
                self.deadline = None
            case e.Erased():
                self.erased_by, self.opened = event.receipt, replace(self.opened, note=None)
                self.inputs, self.requests, self.rest = {}, [], None

    def _reopen(self, at: int) -> None:
        self.deadline = max(at, self.opened.at) + self.opened.deadline_after  # a fork inherits events older than itself
        self._wake(at)

    def _wake(self, at: int) -> None:
        if self.status != "running":
            self.status, self.wake_at = "queued", at

    def _review(self, event: e.Asked | e.Decided | e.Withdrawn) -> None:
        asked = event if isinstance(event, e.Asked) else self.reviews.pop(event.review)
        work = self.work.setdefault(asked.task, Work()) if asked.task else Work()
        work.review = work.answered = None
        if isinstance(event, e.Asked):
            self.reviews[event.review], work.review = event, event.review
        elif isinstance(event, e.Decided):
            if asked.cause != "demand":
                self.decisions.append(event.decision)
            self._wake(event.at)
            self._decision(asked, event, work)

    def _decision(self, asked: e.Asked, event: e.Decided, work: Work) -> None:
        match asked.actions[event.choice].does:
            case "approve":
                work.approved = True
            case "give_up":
                work.ending = event
                if asked.task:
                    self.doubts.pop(asked.task, None)
            case "cancel":
                self.cancellation = event
            case "retry":
                work.failures = work.sends = work.retry_at = self.crashes = 0
                self._reopen(event.at)
            case _:
                work.answered, work.sends = (asked, event), 0

    def _step(self, event: e.Stepped) -> None:
        task = event.task
        work = self.work.get(task) or self.work.setdefault(task, Work())
        work.answered = None
        self.crashes = 0
        self._charge(event)
        self._progress(event, work)
        if event.calls:
            work.attempt, work.read, work.suspended = work.attempt + 1, None, False
        if event.read:
            work.read, self.has_read = event.read, True

    def _progress(self, event: e.Stepped, work: Work) -> None:
        task = event.task
        match event:
            case e.Delivered():
                self._deliver(event, work)
            case e.Refused():
                work.feedback, work.failures = event, 0
                work.refusals.append(event.points)
                work.returns += (event.note,)
            case e.Returned():
                self._return(event)
            case e.Declined() | e.Skipped():
                work.ending = event
            case e.Delegated():
                work.delegated, work.suspended = work.delegated + event.tasks, True
            case e.Outdated():
                self.work[task] = Work(attempt=work.attempt)
                self.upsets += 1
            case e.Failed():
                work.failures, work.retry_at = work.failures + 1, event.retry_at
            case e.Intended():
                self.effects[task.job], self.doubts[task] = task, event.intent
                work.failures, work.sends = 0, work.sends + (not event.adopted)
            case e.Sought():
                work.retry_at = event.retry_at
                if event.absent:
                    del self.effects[task.job], self.doubts[task]

    def _deliver(self, event: e.Delivered, work: Work) -> None:
        task = event.task
        work.delivery, work.feedback, work.failures, work.refusals = event, None, 0, []
        self.doubts.pop(task, None)
        self.jobs_done.add(task.job)
        self.stages += 1
        origin = Origin(event, self.stages, work.attempt)
        for item, value in [(task.item, event.value)] if isinstance(event.value, str) else event.value:
            self.origins[event.slot, item, value] = origin

    def _return(self, event: e.Returned) -> None:
        history = self.rounds.setdefault((event.task.job, event.slot), [])
        if event.why == "decided":
            history.clear()  # a person's guidance starts the count afresh
        else:
            history.append(event.points)
        self.upsets += 1
        for author in event.authors:
            work = self.work[author]
            work.delivery, work.feedback, work.returns = None, event, (*work.returns, event.note)

    def _charge(self, event: e.Stepped) -> None:
        for scope in scopes(event.task):
            spent = self.spent.get(scope) or self.spent.setdefault(scope, Spent())
            spent.calls += event.calls
            spent.micros += event.micros
            for usage in event.used or ():
                spent.tokens += usage.tokens
                spent.cost += usage.cost or 0
                spent.unpriced += usage.cost is None


def scopes(task: Task) -> list[Scope]:
    """The budgets that a task draws on: the case's, and that of each nested flow around it."""
    found: list[Scope] = [("", None)]
    path = task.role
    while path := path.rpartition("/")[0]:
        found.append((path, task.item))
    return found
