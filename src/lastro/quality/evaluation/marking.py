"""Holding a case's record against its known answer, handoff by handoff."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lastro.cases import events as e
from lastro.cases.acceptance import Parcel, wire_of
from lastro.cases.case import Case
from lastro.cases.closing import NO_BUDGET, why_undelivered
from lastro.cases.flow import Flow
from lastro.cases.log import Log
from lastro.cases.notes import Note
from lastro.cases.roles import Role
from lastro.cases.router import route
from lastro.core.wording import Reason, Wording
from lastro.quality.evaluation.expectations import Expectation
from lastro.quality.evaluation.sandbox import WITHHELD
from lastro.quality.evaluation.sets import Expected

_GRAVEST_FIRST = ("failed", "asks", "cannot_tell", "withheld", "left_open", "delivered", "not_run")
_DELIVERED = ("delivered", "left_open")
_BREAKDOWNS = ("attempts", "in_doubt")
_NOT_AN_ANSWER = ("never_accepted", "input_unfit", "no_model", NO_BUDGET.code)
"""The engine ends a role for these as if it could not tell, and a case with no answer must not pass on them."""

_OUTCOME = Wording(
    "eval.outcome",
    en="{role}: expected {expected}, found {found}. {why:sentences}",
    pt="{role}: esperado {expected}, veio {found}. {why:sentences}",
)


@dataclass(frozen=True)
class Handoff:
    """How a role ended. Of a role that runs once an item, how its gravest item did."""

    outcome: str
    why: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Fault:
    role: str
    reason: Reason


class Marking:
    def __init__(self, flow: Flow, case: Case, log: Log, expected: Expected) -> None:
        self._flow, self._case, self._log, self._expected = flow, case, log, expected
        self._plan = route(flow, log.state, log.clock.micros())
        self._known = self._plan.known()
        self._handoffs = {role.name: self._handoff(role) for role in flow.order}

    def faults(self) -> list[Fault]:
        """In the flow's order, so that the first is the first handoff that went wrong."""
        found = [fault for role in self._flow.order for fault in self._of_role(role)]
        found += self._of_case()
        place = list(self._handoffs).index
        return sorted(found, key=lambda fault: place(fault.role))

    def unchecked_before(self, role: str) -> list[str]:
        """Those that fed a role with nothing expected of them. The fault may have begun there."""
        checked = {*self._expected.delivers, *self._expected.outcomes}
        return [name for name in self._behind(role) if name not in checked]

    def _of_role(self, role: Role) -> Iterator[Fault]:
        name, expected = role.name, self._expected
        found, wanted = self._handoffs[name].outcome, expected.outcomes.get(name)
        if found == "failed" or wanted not in (None, found):
            yield self._stopped(name, wanted or "delivered")
        elif name in expected.delivers:
            yield from self._compare(role, Expectation(expected.delivers[name], name))

    def _of_case(self) -> Iterator[Fault]:
        expected, goal = self._expected, self._flow.goal
        reached = next((slot for slot in goal if slot.name in self._known), goal[0])
        last = self._flow.producers[reached.name]
        if expected.result is not None:
            yield from self._compare(last, Expectation(expected.result, "result"), reached.name)
        if expected.status not in (None, self._case.status):
            cause = self._first_surprise(list(self._handoffs), but=("delivered",)) or last.name
            why = self._handoffs[cause].why
            yield Fault(cause, _OUTCOME(role="status", expected=expected.status, found=self._case.status, why=why))

    def _compare(self, role: Role, expectation: Expectation, only: str | None = None) -> Iterator[Fault]:
        slots = [slot for slot in role.delivers if slot.name in self._known and only in (None, slot.name)]
        if not slots:
            yield self._stopped(role.name, only or "delivered")
        for slot in slots[:1]:
            value: Any = Parcel.unpack(slot, wire_of(self._known[slot.name], self._log.payloads)).value
            yield from (Fault(role.name, each) for each in expectation.differences(value, self._case.read))

    def _stopped(self, role: str, wanted: str) -> Fault:
        """A role that never ran is not to blame: whoever stopped before it is."""
        if self._handoffs[role].outcome == "not_run" and (
            cause := self._first_surprise(self._behind(role), _DELIVERED)
        ):
            role, wanted = cause, self._expected.outcomes.get(cause, "delivered")
        handoff = self._handoffs[role]
        return Fault(role, _OUTCOME(role=role, expected=wanted, found=handoff.outcome, why=handoff.why))

    def _first_surprise(self, roles: list[str], but: tuple[str, ...]) -> str | None:
        foreseen = self._expected.outcomes
        return next(
            (name for name in roles if self._handoffs[name].outcome not in (*but, "not_run", foreseen.get(name))), None
        )

    def _behind(self, role: str) -> list[str]:
        wanted, found = {slot.name for slot in self._flow.roles[role].needs}, []
        for each in reversed(self._flow.order):
            if any(slot.name in wanted for slot in each.delivers):
                wanted.update(slot.name for slot in each.needs)
                found.append(each.name)
        return found[::-1]

    def _handoff(self, role: Role) -> Handoff:
        questions = {review.id: review.question.text for review in self._case.reviews}
        ends = [self._end(task) for task in self._plan.current if task.role == role.name]
        ends += [
            Handoff("failed" if asked.cause in _BREAKDOWNS else "asks", (questions[id],) if id in questions else ())
            for id, asked in self._log.state.reviews.items()
            if asked.task and asked.task.role.partition(e.UNDER)[0] == role.name
        ]
        ends += [
            Handoff("failed", (NO_BUDGET(role=role.name),)) for task in self._plan.unfunded if task.role == role.name
        ]
        return min(ends, key=lambda end: _GRAVEST_FIRST.index(end.outcome), default=Handoff("not_run"))

    def _end(self, task: e.Task) -> Handoff:
        work, payloads = self._log.state.work.get(task), self._log.payloads
        if work and work.delivery:
            left = tuple(point.reason for point in Note.load(payloads, work.delivery.note).open_points)
            return Handoff("left_open" if left else "delivered", left[:1])
        if not (work and work.ending):
            return Handoff("failed" if work and work.failures else "not_run")
        why = why_undelivered(work.ending, payloads)
        if why.code in _NOT_AN_ANSWER:
            return Handoff("failed", (why,))
        return Handoff("withheld" if why.code == WITHHELD.code else "cannot_tell", (why,))
