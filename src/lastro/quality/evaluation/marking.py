"""Holding a case's record against its known answer, handoff by handoff."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lastro.cases import events as e
from lastro.cases.case import Case
from lastro.cases.closing import NO_BUDGET, why_undelivered
from lastro.cases.flow import Flow
from lastro.cases.log import Log
from lastro.cases.notes import Note
from lastro.cases.roles import Role
from lastro.cases.router import route
from lastro.cases.slots import Slot
from lastro.core.wording import Reason, Wording
from lastro.quality.evaluation.expectations import Expectation
from lastro.quality.evaluation.sandbox import WITHHELD
from lastro.quality.evaluation.sets import Expected, misfits
from lastro.quality.runs import has_value, value_of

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
_OTHER_BRANCH = Wording(
    "eval.other_branch",
    en="{role} delivered {found}, and not {expected}.",
    pt="{role} entregou {found}, e não {expected}.",
)
_RAISED_AT = Wording("eval.raised_at", en="At {file}, line {line}.", pt="Em {file}, linha {line}.")
_FRAME = re.compile(r'^ +File "(.+)", line (\d+)', re.MULTILINE)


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
            yield (wanted == "not_run" and self._let_in(role)) or self._stopped(role, wanted or "delivered")
        elif name in expected.delivers:
            yield from self._compare(role.delivers, Expectation(expected.delivers[name], name))

    def _of_case(self) -> Iterator[Fault]:
        expected, goal = self._expected, self._flow.goal
        if expected.result is not None:
            yield from self._compare(goal, Expectation(expected.result, "result"))
        if expected.status not in (None, self._case.status):
            last = self._flow.producers[self._reached(goal).name]
            cause = self._first_surprise(list(self._handoffs), but=("delivered",)) or last.name
            why = self._handoffs[cause].why
            yield Fault(cause, _OUTCOME(role="status", expected=expected.status, found=self._case.status, why=why))

    def _compare(self, branches: tuple[Slot, ...], expectation: Expectation) -> Iterator[Fault]:
        """The fields that the case names say which branch it expects."""
        slot = self._reached(tuple(each for each in branches if not misfits(self._flow, each, expectation)) or branches)
        author = self._flow.producers[slot.name]
        if slot.name not in self._known:
            yield self._other_branch(slot) or self._stopped(author, "delivered")
            return
        value = value_of(slot, self._known[slot.name], self._log.payloads)
        yield from (Fault(author.name, each) for each in expectation.differences(value, self._case.read))

    def _reached(self, branches: tuple[Slot, ...]) -> Slot:
        return next((slot for slot in branches if slot.name in self._known), branches[0])

    def _stopped(self, role: Role, wanted: str) -> Fault:
        """A role that never ran is not to blame: whoever took another branch, or stopped before it, is."""
        name = role.name
        if self._handoffs[name].outcome == "not_run":
            if turned := self._turned_from(role):
                return turned
            if cause := self._first_surprise(self._behind(name), _DELIVERED):
                name, wanted = cause, self._expected.outcomes.get(cause, "delivered")
        handoff = self._handoffs[name]
        return Fault(name, _OUTCOME(role=name, expected=wanted, found=handoff.outcome, why=handoff.why))

    def _turned_from(self, role: Role) -> Fault | None:
        for slot in self._required(role):
            if not has_value(self._known.get(slot.name)) and (
                fault := self._other_branch(slot) or self._turned_from(self._flow.producers[slot.name])
            ):
                return fault
        return None

    def _other_branch(self, wanted: Slot) -> Fault | None:
        author = self._flow.producers[wanted.name]
        taken = [slot.label for slot in author.delivers if has_value(self._known.get(slot.name))]
        return (
            Fault(author.name, _OTHER_BRANCH(role=author.name, found=taken, expected=wanted.label)) if taken else None
        )

    def _let_in(self, role: Role) -> Fault | None:
        """A role that should not have run is not to blame either, if it runs on one role's choice alone."""
        required = self._required(role)
        if len(required) != 1:
            return None
        author = self._flow.producers[required[0].name]
        others = [slot.label for slot in author.delivers if slot.name != required[0].name]
        if not others or self._expected.outcomes.get(author.name, "delivered") not in _DELIVERED:
            return None
        return Fault(author.name, _OTHER_BRANCH(role=author.name, found=required[0].label, expected=" | ".join(others)))

    def _required(self, role: Role) -> list[Slot]:
        return [slot for slot in role.needs if not slot.optional and slot.name in self._flow.producers]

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
        questions = {review.id: (review.question.text,) for review in self._case.reviews}
        ends = [self._end(task) for task in self._plan.current if task.role == role.name]
        ends += [
            Handoff("failed", self._raised(role) or questions.get(id, ()))
            if asked.cause in _BREAKDOWNS
            else Handoff("asks", questions.get(id, ()))
            for id, asked in self._log.state.reviews.items()
            if asked.task and asked.task.role.partition(e.UNDER)[0] == role.name
        ]
        ends += [
            Handoff("failed", (NO_BUDGET(role=role.name),)) for task in self._plan.unfunded if task.role == role.name
        ]
        end = min(ends, key=lambda end: _GRAVEST_FIRST.index(end.outcome), default=Handoff("not_run"))
        return replace(end, why=end.why or self._raised(role)) if end.outcome == "failed" else end

    def _raised(self, role: Role) -> tuple[Reason, ...]:
        """Its last exception, at the deepest line of its own module. The store that has the traceback will be gone."""
        for event in reversed(self._log.events):
            if isinstance(event, e.Failed) and event.task.role.partition(e.UNDER)[0] == role.name:
                note = Note.load(self._log.payloads, event.note)
                module = sys.modules.get(self._flow.roles.get(event.task.role, role).body.function.__module__)
                frames = _FRAME.findall(note.traceback or "")
                own = [frame for frame in frames if frame[0] == getattr(module, "__file__", None)]
                return (*note.reasons, *(_RAISED_AT(file=file, line=line) for file, line in (own or frames)[-1:]))
        return ()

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
