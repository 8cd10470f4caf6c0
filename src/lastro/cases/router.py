"""The router: from a flow and a case's state to what happens next, and why. It is pure."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from lastro.cases import events as e
from lastro.cases.events import Held, Ref, Task, Why
from lastro.cases.flow import Flow
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.cases.state import NOT_BEGUN, Scope, Spent, State, Work, scopes


class Gap(IntEnum):
    """Why a slot has no value. Where gaps meet, the greatest stands for them all."""

    ABSENT = 1
    """Its branch was not taken."""
    LOST = 2
    """Its role could not tell, or ran out of budget."""
    PENDING = 3


ABSENT, LOST, PENDING = Gap  # as globals, which the router's inner loop reads faster

Cell = Ref | Gap
Column = dict[Ref, Cell]

_UNSPENT = Spent()


class Turn(NamedTuple):
    task: Task
    why: Why


@dataclass(slots=True)
class Plan:
    turns: list[Turn] = field(default_factory=list)
    unsampled: list[Task] = field(default_factory=list)
    unfunded: list[Task] = field(default_factory=list)
    current: list[Task] = field(default_factory=list)
    """Every task that the case's present values call for, in the flow's order."""
    outdated_effects: list[Task] = field(default_factory=list)
    """Effects that were done on inputs which have changed since."""
    outdated_reviews: list[str] = field(default_factory=list)
    wake_at: int | None = None
    values: dict[str, Cell | Column] = field(default_factory=dict)
    settled: int = 0
    """How many of the flow's first roles have simply delivered. The next plan need not look at them again."""
    basis: tuple[State, int] | None = None

    def known(self) -> dict[str, Held]:
        """What the case has established."""
        return {
            name: value if isinstance(value, str) else _items(value)
            for name, value in self.values.items()
            if not isinstance(value, Gap)
        }


def route(flow: Flow, state: State, now: int, running: Collection[Task] = (), earlier: Plan | None = None) -> Plan:
    """Call each role whose needs are met and whose delivery is missing. An `earlier` plan only saves time."""
    plan = Plan(basis=(state, state.upsets))
    if earlier and earlier.basis == plan.basis:
        plan.values, plan.settled, plan.current = (
            dict(earlier.values),
            earlier.settled,
            earlier.current[: earlier.settled],
        )
    else:
        plan.values = {name: _cell(held) for name, held in state.inputs.items()}
    return _Router(flow, state, now, running, plan).plan()


def redoable(flow: Flow, state: State, running: Collection[Task] = ()) -> list[Task]:
    """The tasks that the case's present values rest on, and that could be done again."""
    busy = tuple(task.role + e.UNDER for task in running)
    tasks = (task for task in route(flow, state, 0).current if task not in running and not task.role.startswith(busy))
    return [task for task in dict.fromkeys(tasks) if not flow.roles[task.role].effect]


def seconds_left(flow: Flow, state: State, task: Task) -> float | None:
    """What remains of the tightest time budget around a task."""
    if state.opened.seconds is None and not flow.nested:
        return None
    left = [
        seconds - state.spent.get(scope, _UNSPENT).micros / 1e6
        for scope in scopes(task)
        if (seconds := flow.nested[scope[0]].budget.seconds if scope[0] else state.opened.seconds) is not None
    ]
    return min(left, default=None)


class _Router:
    def __init__(self, flow: Flow, state: State, now: int, running: Collection[Task], plan: Plan) -> None:
        self.flow, self.state, self.now, self.running = flow, state, now, running
        self.result, self.values = plan, plan.values
        self.still_wanted: set[Task] = set()
        self.awaiting_items: set[str] = set()
        """Roles whose items are being made again. Their reviews stand until it is known which items changed."""
        self.promised: dict[Scope, int] = {}
        """Calls that are under way or planned, and not yet charged."""
        for task in running:
            self._promise(scopes(task))

    def plan(self) -> Plan:
        state, plan = self.state, self.result
        for index, role in islice(enumerate(self.flow.order), plan.settled, None):
            if role.name in self.flow.fan_outs:
                self._fan_out(role)
                continue
            chosen, outcome = self._visit(role, None)
            for slot in role.delivers:
                self.values[slot.name] = outcome if chosen is None or chosen == slot.name else ABSENT
            if chosen and index == plan.settled and not (role.effect or role.delegates):
                plan.settled += 1
        for task in state.doubts:
            self._schedule(task, state.work[task], "in_doubt")
        if state.effects or state.reviews:
            self._find_outdated(set(plan.current))
        return plan

    def _find_outdated(self, current: set[Task]) -> None:
        state, plan = self.state, self.result
        plan.outdated_effects = [task for task in state.effects.values() if task not in self.still_wanted]
        plan.outdated_reviews = [
            review
            for review, asked in state.reviews.items()
            if asked.task
            and asked.task not in state.doubts
            and (state.stopped or not (asked.task in current or asked.task.role in self.awaiting_items))
        ]

    def _fan_out(self, role: Role) -> None:
        sources = [self.values.get(name, ABSENT) for name in self.flow.fan_outs[role.name]]
        if gaps := [source for source in sources if isinstance(source, Gap)]:
            self.values.update((slot.name, max(gaps)) for slot in role.delivers)
            if PENDING in gaps and not (role.effect or role.approval):
                self.awaiting_items.add(role.name)
            return
        columns: dict[str, Column] = {slot.name: {} for slot in role.delivers}
        for item in dict.fromkeys(item for source in sources if isinstance(source, dict) for item in source):
            chosen, outcome = self._visit(role, item)
            assert not isinstance(outcome, dict), "a flow refuses fan-out inside fan-out"
            for name, column in columns.items():
                column[item] = outcome if chosen in (None, name) else ABSENT
        self.values.update(columns)

    def _visit(self, role: Role, item: Ref | None) -> tuple[str | None, Cell | Column]:
        """The slot that the role filled and its value, or None and the gap that it leaves in all of them."""
        inputs, gap = [], None
        for need in role.needs:
            value = self._input(need, item)
            if not isinstance(value, Gap):
                inputs.append((need.name, value))
            elif value is PENDING:
                return None, value
            elif not need.optional:
                gap = max(gap or value, value)
        if gap:
            return None, gap
        return self._follow(role, Task(role.name, item, tuple(inputs)))

    def _follow(self, role: Role, task: Task, *, wanted: bool = True) -> tuple[str | None, Cell | Column]:
        if role.effect:
            task = self._effect(task)
        self.result.current.append(task)
        work = self.state.work.get(task, NOT_BEGUN)
        waits = work.delegated and self._follow_delegates(work)
        if work.delivery:
            return work.delivery.slot, _cell(work.delivery.value)
        if work.ending:
            return None, ABSENT if isinstance(work.ending, e.Skipped) else LOST
        if not wanted:  # the role that asked for it has since finished without it
            self.result.unfunded.append(task)
            return None, LOST
        return None, PENDING if waits else self._start(role, task, work)

    def _follow_delegates(self, work: Work) -> bool:
        """Whether any is still at work."""
        roles, wanted = self.flow.roles, not (work.delivery or work.ending)
        cells = [
            self._follow(roles[task.role], task, wanted=wanted)[1] for task in work.delegated if task.role in roles
        ]
        return PENDING in cells

    def _input(self, need: Slot, item: Ref | None) -> Held | Gap:
        value = self.values.get(need.name, ABSENT)
        if not isinstance(value, dict):
            return value
        if not need.many:
            return value.get(item or "", ABSENT)
        worst = max((cell for cell in value.values() if isinstance(cell, Gap)), default=ABSENT)
        return worst if worst is PENDING or (worst is LOST and not need.with_gaps) else _items(value)

    def _effect(self, task: Task) -> Task:
        """An effect never runs again, so the task that did it, or is doing it, stands for any later one."""
        earlier = self.state.effects.get(task.job, task)
        if earlier == task:
            self.still_wanted.add(task)
        return earlier

    def _start(self, role: Role, task: Task, work: Work) -> Gap:
        state = self.state
        if state.stopped or task in state.doubts or task in self.running or work.review:
            return PENDING
        if role.sample and _lot(state.opened.root, task) >= role.sample.share(state.opened.criticality):
            self.result.unsampled.append(task)
            return ABSENT
        if not (work.answered or work.suspended or self._fund(task)):
            self.result.unfunded.append(task)
            return LOST
        self._schedule(task, work, self._why(task, work))
        return PENDING

    def _why(self, task: Task, work: Work) -> Why:
        if work.suspended:
            return "resumed"
        if work.failures or work.sends:
            return "retry"
        if work.feedback:
            return "returned"
        if work.approved:
            return "approved"
        return "changed" if task.job in self.state.jobs_done else "ready"

    def _fund(self, task: Task) -> bool:
        around = scopes(task)
        for scope in around:
            calls = self.flow.nested[scope[0]].budget.calls if scope[0] else self.state.opened.calls
            if self.state.spent.get(scope, _UNSPENT).calls + self.promised.get(scope, 0) >= calls:
                return False
        if (left := seconds_left(self.flow, self.state, task)) is not None and left <= 0:
            return False
        self._promise(around)
        return True

    def _promise(self, around: list[Scope]) -> None:
        for scope in around:
            self.promised[scope] = self.promised.get(scope, 0) + 1

    def _schedule(self, task: Task, work: Work, why: Why) -> None:
        if work.review or task in self.running:
            return
        if work.answered:
            self.result.turns.append(Turn(task, "decided"))
        elif work.retry_at <= self.now:
            self.result.turns.append(Turn(task, why))
        else:
            self.result.wake_at = min(work.retry_at, self.result.wake_at or work.retry_at)


def _cell(held: Held) -> Cell | Column:
    return held if isinstance(held, str) else {item: value or LOST for item, value in held}


def _items(column: Column) -> e.Items:
    return tuple((item, None if isinstance(cell, Gap) else cell) for item, cell in column.items() if cell is not ABSENT)


def _lot(case: str, task: Task) -> float:
    """A draw in [0, 1) that is the same whenever the case is resumed, replayed or forked."""
    return crc32(f"{case}/{task.role}/{task.item}".encode()) / 2**32
