"""The loop that advances one case while it holds the lease: route, call, record, commit."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property

from lastro.cases import closing, safeguards
from lastro.cases import events as e
from lastro.cases.acceptance import Gate, Parcel, Refusal
from lastro.cases.attempts import Attempt, Result, Threads
from lastro.cases.delegation import Delegation
from lastro.cases.flow import Flow
from lastro.cases.library import Library
from lastro.cases.log import Log
from lastro.cases.messages import InvalidMessage, Mailroom
from lastro.cases.notes import Note
from lastro.cases.purse import Meter, Purse
from lastro.cases.recorder import Recorder, take_answer
from lastro.cases.router import Plan, Turn, redoable, route, seconds_left
from lastro.cases.shown import PinnedFiles, Shown
from lastro.cases.state import NOT_BEGUN
from lastro.cases.step import Progress, Step
from lastro.core.language_models import Model
from lastro.core.wording import Reason
from lastro.inbox.reviews import Decision, Question
from lastro.knowledge.service import Knowledge
from lastro.store import Duplicate
from lastro.store.database import STORE_FAILED

_LONGEST_WAIT = 1.0


class Runner:
    def __init__(
        self,
        flow: Flow,
        log: Log,
        pinned: PinnedFiles,
        knowledge: Knowledge,
        progress: Progress | None,
        stopping: Callable[[], bool],
        model: Model | None = None,
    ) -> None:
        self.flow, self.log, self.pinned = flow, log, pinned
        self._knowledge, self._progress, self._stopping = knowledge, progress, stopping
        self._mailroom = Mailroom(log.case, log.payloads)
        self._own_model = model
        self._purse = Purse(flow, log.state) if flow.backings else None
        self._threads = Threads()
        self._backlog: deque[Turn] = deque()
        self._plan = Plan()
        self._holds_lease = True
        self._unchecked = True
        """The knowledge that the case read earlier may have changed since."""

    def advance(self) -> None:
        """Go on until the case rests, or another process takes it over.

        Nothing is called before all that precedes it is committed, and a step that has no effect costs one commit.
        """
        while self._holds_lease and self.log.state.status == "running":
            finished = len(self.log.pending)
            attempts = self._next_attempts()
            if self._commit(finished):
                self._call(attempts)

    def hand_back(self) -> None:
        """Release the case as the store has it, for whoever comes next."""
        seen = len(self.log.events)
        self.log.load()
        if self.log.state.status == "running" and not _taken_over(self.log.events[seen:]):
            closing.pause(self.log, "queued")
            self._commit(0)

    def vet(self, asked: e.Asked, question: Question, answer: str) -> Sequence[Reason]:
        """Why a person's answer would not be accepted. Nothing is recorded."""
        if not (asked.task and (role := self.flow.roles.get(asked.task.role))):
            return ()
        wanted = {action.slot for action in asked.actions.values() if action.does == "deliver" and action.value is None}
        try:
            gate = self._attempt(Turn(asked.task, "decided"), None).gate
        except InvalidMessage:  # the flow has changed, and the case will ask afresh
            return ()
        outcomes = (take_answer(gate, slot, question, answer) for slot in role.delivers if slot.name in wanted)
        return next((each.missing for each in outcomes if isinstance(each, Refusal)), ())

    def _next_attempts(self) -> list[Attempt]:
        busy = self._threads.deadlines
        if self._stopping():
            if not busy:
                closing.pause(self.log, "queued")
            return []
        if self._unchecked:
            self._unchecked = False
            self._drop_outdated()
        if not self._backlog:  # a long fan-out is routed once, and not after each item
            plan = self._route()
            self._backlog.extend(plan.turns)
            if not plan.turns and not busy:
                closing.rest(self.flow, self.log, plan)
        attempts: list[Attempt] = []
        while self._backlog and len(busy) + len(attempts) < self.flow.parallel:
            if attempt := self._prepare(self._backlog.popleft()):
                attempts.append(attempt)
        return attempts

    def _route(self) -> Plan:
        running = {attempt.task for attempt in self._threads.deadlines}
        plan = route(self.flow, self.log.state, self.log.clock.micros(), running, self._plan)
        for review in plan.outdated_reviews:
            closing.withdraw(self.log, review)
        for task in plan.unsampled:
            self._recorder(task, "ready").add(e.Skipped)
        self._plan = plan
        return plan

    def _drop_outdated(self) -> bool:
        """Make missing again the work that rests on knowledge which has changed. True if there was any."""
        log, state = self.log, self.log.state
        if not state.has_read or state.stopped:
            return False
        running = {attempt.task for attempt in self._threads.deadlines}
        tasks = self._library.outdated(state, redoable(self.flow, state, running), log.payloads)
        for task in tasks:
            if review := state.work[task].review:
                closing.withdraw(log, review)
            self._recorder(task, "changed").add(e.Outdated)
            self._backlog.clear()
        return bool(tasks)

    def _prepare(self, turn: Turn) -> Attempt | None:
        """Make a turn ready to be called, or record what takes the place of the call."""
        recorder, state = self._recorder(*turn), self.log.state
        left = None if turn.why in ("in_doubt", "decided", "resumed") else seconds_left(self.flow, state, turn.task)
        if left is not None and left <= 0:
            return None
        if recorder.role.effect and turn.task not in state.doubts and self._drop_outdated():
            return None
        try:
            attempt = self._attempt(turn, left)
        except InvalidMessage as invalid:
            self._backlog.clear()
            if turn.task in state.doubts:  # new inputs would not settle what was sent with these
                recorder.fail(Refusal(invalid.problems), unprepared=True)
            else:
                recorder.send_back(invalid.slot, invalid.problems, invalid.item)
            return None
        if answered := state.work.get(turn.task, NOT_BEGUN).answered:
            self._backlog.clear()  # the decision may return what other turns were going to use
            recorder.carry_out(attempt, *answered)
            return None
        if not (recorder.role.effect or recorder.role.approval):
            return attempt
        try:
            return attempt if safeguards.clear(recorder, attempt, self._library) else None
        except Exception as error:
            if STORE_FAILED.describes(error):
                raise
            recorder.fail(error, unprepared=True)  # one of the role's own hooks
            return None

    def _attempt(self, turn: Turn, seconds: float | None) -> Attempt:
        task, log, state = turn.task, self.log, self.log.state
        role, work = self.flow.roles[task.role], state.work.get(task, NOT_BEGUN)
        received = self._mailroom.receive(state, task, role.needs)
        shown = Shown(role.name, role.reads, self.pinned)
        shown.receive(received.contents)
        step = Step(
            case=log.case,
            goal=self._opening.purpose,
            criticality=state.opened.criticality,
            decisions=tuple(Decision.model_validate_json(log.payloads[ref]) for ref in state.decisions),
            item=task.item and log.payloads[task.item].decode(),
            attempt=work.attempt,
            feedback=Note.load(log.payloads, work.feedback.note).reasons if work.feedback else (),
            returns=tuple(Note.load(log.payloads, ref).reasons for ref in work.returns),
            model=self._model,
            meter=Meter(self._purse, task) if self._purse else None,
            messages=tuple(received.messages),
            _shown=shown,
            _library=lambda: self._library,
            _clock=log.clock,
            _calls=role.capabilities,
            _progress=self._progress,
        )
        # Cutting an effect short for the budget's sake would only put it in doubt.
        limits = [limit for limit in (role.retry.timeout, None if role.effect else seconds) if limit is not None]
        gate, precedence = Gate(role, step, shown, received.values), self.flow.around(role.name).precedence
        attempt = Attempt(task, turn.why, gate, log.clock, precedence, log.clock.micros(), min(limits, default=None))
        if role.delegates:
            attempt.delegation = Delegation(self.flow, log, task, gate, self._plan.unfunded)
            step._assign = attempt.delegation.assign
        return attempt

    def _call(self, attempts: list[Attempt]) -> None:
        threads = self._threads
        for attempt in attempts:
            attempt.started = self.log.clock.micros()
            attempt.gate.step.progress(0, 0)
        if len(attempts) == 1 and attempts[0].timeout is None and not threads.deadlines:
            self._record(attempts[0], attempts[0].call())
            return
        for attempt in attempts:
            threads.start(attempt)
        if threads.deadlines:
            wake_at = self._plan.wake_at
            until_retry = _LONGEST_WAIT if wake_at is None else (wake_at - self.log.clock.micros()) / 1e6
            for attempt, result in threads.finished(min(max(until_retry, 0.01), _LONGEST_WAIT)):
                self._record(attempt, result)

    def _record(self, attempt: Attempt, result: Result) -> None:
        self._recorder(attempt.task, attempt.why).result(attempt, result)
        attempt.gate.step._assign = None  # a cycle, which would keep every value of the case until a collection
        event = self.log.pending[-1][0]
        if isinstance(event, e.Returned):
            self._backlog.clear()
        elif isinstance(event, e.Delivered) and isinstance(event.value, str) and isinstance(result, Parcel):
            self._mailroom.keep(result.slot, event.value, result.value, result.contents)
            if result.slot in self.flow.goal and result.slot.shareable:
                self.log.results[event.value] = result.slot.annotation, result.value

    def _commit(self, finished: int) -> bool:
        """False if someone else wrote first. The first `finished` events are then kept, and the rest planned again."""
        log = self.log
        try:
            log.commit()
        except Duplicate:
            pending, seen = log.pending, len(log.events)
            log.load()
            self._backlog.clear()
            self._unchecked = True
            self._holds_lease = not _taken_over(log.events[seen:])
            for event, write in pending[:finished] if self._holds_lease else ():
                log.add(event, write)
            return False
        return True

    def _recorder(self, task: e.Task, why: e.Why) -> Recorder:
        return Recorder(self.flow, self.log, self.pinned, task, why)

    @cached_property
    def _opening(self) -> Note:
        return self.log.opening

    @cached_property
    def _model(self) -> Model | None:
        """The one that the case was opened with, whatever this process has."""
        opened_with, own = self._opening.model, self._own_model
        if opened_with is None:
            return None
        return own if own and own.to_json() == opened_with else Model.from_json(opened_with)

    @cached_property
    def _library(self) -> Library:
        return Library.of_case(self._knowledge, self.log.case, self._opening)


def _taken_over(missed: list[e.Event]) -> bool:
    return any(isinstance(event, e.Started | e.Rested) for event in missed)
