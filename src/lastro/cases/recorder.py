"""Turning what a role or a person did into events, with the limits on retries and rounds."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from lastro.cases import demanding, grounds, ledger, library, questions
from lastro.cases import events as e
from lastro.cases.acceptance import Gate, Parcel, Refusal, Wire, wire_of
from lastro.cases.assignments import Suspended
from lastro.cases.attempts import Attempt, Result
from lastro.cases.delegation import Delegation
from lastro.cases.disagreements import Treatment
from lastro.cases.flow import Flow
from lastro.cases.log import Log, Write
from lastro.cases.notes import Note, OpenPoint, requesters
from lastro.cases.outcomes import CannotTell, SendBack
from lastro.cases.questions import Matter, Offer
from lastro.cases.router import seconds_left
from lastro.cases.shown import PinnedFiles, Shown
from lastro.cases.slots import Slot
from lastro.core.errors import InputError, LastroError, Mistake, NotSent, Withheld
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.inbox.reviews import Decision, Question
from lastro.knowledge.usage import record_use

_logger = logging.getLogger("lastro")
_MOST_REASONS = 10

_NEVER_ACCEPTED = Wording(
    "never_accepted",
    en="The work of {role} was still not acceptable after {rounds} rounds. {missing:sentences}",
    pt="O trabalho de {role} continuou inaceitável após {rounds} rodadas. {missing:sentences}",
)
_INPUT_UNFIT = Wording(
    "input_unfit",
    en="{role} cannot work with the case's {slot}. {missing:sentences}",
    pt="{role} não consegue trabalhar com o {slot} do caso. {missing:sentences}",
)
_DEADLOCK = Wording(
    "rounds_exhausted",
    en="{role} still objects to {slot}, and it will not go back again by itself. {missing:sentences} What now?",
    pt="{role} ainda contesta {slot}, que não voltará de novo por conta própria. {missing:sentences} O que fazer?",
)
_OVERRULES = Wording(
    "choice_overrules", en="The case goes on with {slot} as it is.", pt="O caso segue com {slot} como está."
)
_EXHAUSTED = Wording(
    "attempts_exhausted",
    en="{role} did not succeed in {attempts} attempts. {cause} Try again?",
    pt="{role} não teve sucesso em {attempts} tentativas. {cause} Tentar de novo?",
)
_ERROR = Wording("error", en="{message} {hint}", pt="{message} {hint}")
_EXCEPTION = Wording("exception", en="{kind}: {text:internal}.", pt="{kind}: {text:internal}.")
_AND_MORE = Wording("and_more", en="And {count} more.", pt="E mais {count}.")


class Recorder:
    """Records one turn of one role. The turn's cost goes on the first event that it adds."""

    def __init__(self, flow: Flow, log: Log, pinned: PinnedFiles, task: e.Task, why: e.Why) -> None:
        self.flow, self.log, self.pinned, self.task, self.why = flow, log, pinned, task, why
        self.role = flow.roles[task.role]
        self._cost: dict[str, Any] = {}

    @property
    def owner(self) -> str:
        return self.flow.around(self.task.role).owner

    def add(
        self, kind: type[e.Stepped], note: Note | e.Ref | None = None, write: Write | None = None, **fields: Any
    ) -> None:
        ref = note.stage(self.log.payloads) if isinstance(note, Note) else note
        now = self.log.clock.micros()
        self.log.add(kind(at=now, note=ref, task=self.task, why=self.why, **self._cost, **fields), write)
        self._cost = {}

    def result(self, attempt: Attempt, result: Result) -> None:
        shown, suspended = attempt.gate.shown, isinstance(result, Suspended)
        if attempt.delegation and attempt.delegation.new and not (suspended or attempt.delegation.waits):
            self._delegate(attempt.delegation)  # work that the case already had
        self._cost = {
            "calls": int(not (attempt.doubt or suspended)),
            "micros": self.log.clock.micros() - attempt.started,
        }
        rests_on = grounds.of_step(shown, _cited(result, shown)) if shown.kept else []
        if shown.readings:
            self._cost["read"] = library.stage(self.log.payloads, shown.readings, rests_on)
            self._cost["moments"] = tuple(shown.moments) or None
        if shown.caller and shown.caller.called:
            self._cost["called"] = tuple(shown.caller.called.items())
        if (meter := attempt.gate.step.meter) and meter.used:
            self._cost["used"] = tuple(meter.used)
        if suspended and attempt.delegation:
            self._delegate(attempt.delegation)
        else:
            self._outcome(attempt, result)
        if rests_on and not isinstance(result, Exception):
            used = [ground.citation for ground in rests_on]
            self.log.also(partial(record_use, citations=used, case=self.log.case, at=self.log.clock.micros()))

    def _outcome(self, attempt: Attempt, result: Result) -> None:
        match result:
            case Parcel():
                self.deliver(result, attempt)
            case None:
                self.not_found(absent=bool(attempt.doubt and attempt.started >= attempt.doubt.settled_at))
            case Refusal() if not self.role.effect:
                self._refuse(result)
            case InputError() | Mistake() if not self.role.effect:  # the same input and code would fail again
                self.decline(_explain(result))
            case Withheld() if attempt.intent and not attempt.repeats:
                self.add(e.Sought, write=partial(ledger.release, intent=attempt.intent), absent=True, retry_at=0)
                self.decline(result.reason)
            case Exception():
                is_first_send = bool(attempt.intent) and not attempt.repeats
                self.fail(result, unsent=isinstance(result, NotSent) and is_first_send)
            case CannotTell():
                self.decline(Reason.of(result.reason), result.to)
            case SendBack():
                self._send_back(result)
            case Matter():
                self.add(e.Referred)
                self.ask(result)
            case demanding.Referral():
                self.add(e.Referred)
                demanding.register(self.log, result, self.task, self.pinned)
            case Treatment():
                self._disagree(result, attempt)

    def deliver(self, parcel: Parcel, attempt: Attempt, by: str | None = None) -> None:
        step, shown, payloads = attempt.gate.step, attempt.gate.shown, self.log.payloads
        note = None
        has_remarks = step.left_open or step.rulings or step.confidence != 1
        if parcel.citations or shown.opened or shown.kept or by or has_remarks:
            note = Note(
                open_points=tuple(self._point(reason, to) for reason, to in step.left_open),
                reasons=shown.followed[1:] if shown.followed else (),
                by=by,
                confidence=step.confidence,
                rulings=step.rulings,
                evidence=tuple(dict.fromkeys((each.source, each.locator) for each in _cited(parcel, shown))),
                shown=(*shown.opened, *sorted(shown.kept.keys() - shown.opened.keys())),
            ).stage(payloads)
        value, files, write = (
            parcel.stage(payloads),
            self.pinned.pin(parcel.files) if parcel.contents.files else (),
            None,
        )
        files += tuple(dict.fromkeys(parcel.contents.chunks))
        if intent := self.log.state.doubts.get(self.task):
            outcome = ledger.Outcome(
                case=self.log.case, slot=parcel.slot.label, value=value, files=files, inputs=self.inputs_ref, note=note
            )
            write = partial(ledger.complete, intent=intent, outcome=outcome)
        self.add(e.Delivered, note, write, slot=parcel.slot.name, value=value, files=files)

    def decline(self, reason: Reason, to: str | None = None) -> None:
        self.add(e.Declined, Note(open_points=(self._point(reason, to),)))

    def fail(self, error: Exception, *, unsent: bool = False, unprepared: bool = False) -> None:
        """An effect in doubt is left to be settled, unless it is `unprepared`: then not even that can be begun."""
        # The message and the traceback may quote personal data, so they go to the case and not to the process's log.
        _logger.info("Case %s: %s raised %s", self.log.case, self.role.name, type(error).__name__)
        state, retry = self.log.state, self.role.retry
        failures = 1 + (work.failures if (work := state.work.get(self.task)) else 0)
        cause = _explain(error)
        note = Note(reasons=(cause,), traceback="".join(traceback.format_exception(error)))
        self.add(e.Failed, note, retry_at=self._after(retry.delay(failures)))
        left = seconds_left(self.flow, state, self.task)
        if unsent:
            self.not_found(absent=True, cause=cause)
        elif failures >= retry.attempts and (unprepared if self.task in state.doubts else left is None or left > 0):
            self._exhausted(failures, cause)

    def not_found(self, *, absent: bool, cause: Reason | None = None) -> None:
        """The effect is not at the target. If that is final, its key is free and it may be sent again."""
        intent, sends = self.log.state.doubts[self.task], self.log.state.work[self.task].sends
        if not absent:
            self.add(e.Sought, absent=False, retry_at=intent.settled_at)
            return
        retry_at = self._after(self.role.retry.delay(sends) if cause else 0)
        self.add(e.Sought, write=partial(ledger.release, intent=intent), absent=True, retry_at=retry_at)
        if sends >= self.role.retry.attempts:
            self._exhausted(sends, cause or Reason.of(""))

    def send_back(
        self, slot: Slot, missing: Sequence[Reason], item: e.Ref | None, otherwise: Matter | None = None
    ) -> None:
        """Return an input to its author or, when that is no longer allowed, put the matter to a person."""
        state, task = self.log.state, self.task
        if slot.name not in self.flow.producers:
            self.decline(_INPUT_UNFIT(role=task.role, slot=slot.label, missing=_first(missing)))
            return
        history = [*state.rounds.get((task.job, slot.name), ()), len(missing)]
        if self._can_redo(slot.name) and (self.why == "decided" or self.role.rounds.allows(history)):
            authors = state.authors(task, slot.name, item)
            self.add(e.Returned, Note(reasons=tuple(missing)), slot=slot.name, authors=authors, points=len(missing))
        else:
            self.add(e.Referred, Note(reasons=tuple(missing)))
            self.ask(otherwise or self._deadlock(slot, missing, item))

    def ask(self, matter: Matter) -> None:
        offers = [
            offer for offer in matter.offers if offer.action.does != "send_back" or self._can_redo(offer.action.slot)
        ]
        self.pinned.pin(file for offer in offers if offer.parcel for file in offer.parcel.files)
        asking = requesters(self.log.payloads, self.log.state.requests)
        questions.ask(self.log, replace(matter, offers=offers), self.task, owner=self.owner, requesters=asking)

    def carry_out(self, attempt: Attempt, asked: e.Asked, decided: e.Decided) -> None:
        """Do what a person chose. An answer of theirs passes the same gate as a role's, or they are asked again."""
        payloads, action = self.log.payloads, asked.actions[decided.choice]
        decision = Decision.model_validate_json(payloads[decided.decision])
        question = Question.model_validate_json(payloads[asked.question])
        slots = {slot.name: slot for slot in (*self.role.needs, *self.role.delivers)}
        if asked.cause == "demand":
            self._outcome(attempt, demanding.receive(attempt.gate, asked, decision))
        elif action.does == "resend":
            self.not_found(absent=True)
        elif action.does == "send_back":
            self.send_back(slots[action.slot or ""], [Reason.of(decision.reason)], action.item)
        else:
            offered = None if action.value is None else wire_of(action.value, payloads)
            taken = take_answer(attempt.gate, slots[action.slot or ""], question, decision.answer or "", offered)
            if isinstance(taken, Refusal):
                again = question.model_copy(update={"problems": tuple(taken.missing)})
                questions.put(self.log, again, cause=asked.cause, task=self.task, actions=asked.actions, to=asked.to)
            else:
                self.deliver(taken, attempt, by=decision.by)

    @cached_property
    def inputs_ref(self) -> e.Ref:
        """Of the role and what it was given, whichever flow it works in."""
        return self.log.payloads.ref(
            repr([self.role.name.rpartition("/")[2].rpartition(e.UNDER)[2], *(held for _, held in self.task.inputs)])
        )

    def _delegate(self, delegation: Delegation) -> None:
        files: list[e.Ref] = []
        for key, parcels in delegation.new.values():
            self.log.payloads.stage(key.encode())
            for parcel in parcels:
                parcel.stage(self.log.payloads)
                files += self.pinned.pin(parcel.files)
        self.add(e.Delegated, tasks=tuple(delegation.new), files=tuple(files))

    def _refuse(self, refusal: Refusal) -> None:
        draft = self.log.payloads.stage(refusal.draft) if isinstance(refusal.draft, bytes) else None
        self.add(e.Refused, Note(reasons=tuple(refusal.missing), draft=draft), points=len(refusal.missing))
        history = self.log.state.work[self.task].refusals
        if not self.role.rounds.allows(history):
            reason = _NEVER_ACCEPTED(role=self.role.name, rounds=len(history), missing=_first(refusal.missing))
            self.decline(reason, self.role.rounds.to)

    def _send_back(self, outcome: SendBack) -> None:
        slot = self.role.need(outcome.delivery)
        missing = [
            Reason.of(each)
            for each in ([outcome.missing] if isinstance(outcome.missing, Reason | str) else outcome.missing)
        ]
        item = None if outcome.item is None else self.log.payloads.ref(outcome.item)
        overruled = outcome.if_overruled if isinstance(outcome.if_overruled, Parcel) else None
        self.send_back(slot, missing, item, self._deadlock(slot, missing, item, overruled))

    def _deadlock(
        self, slot: Slot, missing: Sequence[Reason], item: e.Ref | None, overruled: Parcel | None = None
    ) -> Matter:
        offers = [Offer.deliver("approve", _OVERRULES(slot=slot.label), overruled)] if overruled else []
        if not self.role.effect:
            offers.append(Offer.edit(self.role.delivers[0]))
        text = _DEADLOCK(role=self.role.name, slot=slot.label, missing=_first(missing))
        return Matter("rounds", text, [*offers, Offer.send_back(slot, item), Offer.give_up()], self.role.rounds.to)

    def _disagree(self, treatment: Treatment, attempt: Attempt) -> None:
        self._cost["calls"] += treatment.calls
        self.add(e.Disagreed, Note(reasons=treatment.record), origin=treatment.origin, treatment=treatment.name)
        if treatment.winner:
            self.deliver(treatment.winner, attempt)
        elif treatment.widen and self._can_redo(treatment.widen.name):
            self.send_back(treatment.widen, [treatment.matter.text], None, treatment.matter)
        else:
            self.ask(treatment.matter)

    def _exhausted(self, attempts: int, cause: Reason) -> None:
        text = _EXHAUSTED(role=self.role.name, attempts=attempts, cause=cause)
        self.ask(Matter("attempts", text, [Offer.retry(), Offer.give_up()], self.role.retry.to))

    def _can_redo(self, slot: str | None) -> bool:
        return slot in self.flow.producers and not self.flow.producers[slot].effect

    def _point(self, reason: Reason, to: str | None) -> OpenPoint:
        item = self.task.item and self.log.payloads[self.task.item].decode()
        return OpenPoint(reason=reason, to=to or self.owner, role=self.role.name, item=item)

    def _after(self, seconds: float) -> int:
        return self.log.clock.micros() + int(seconds * 1e6)


def take_answer(
    gate: Gate, slot: Slot, question: Question, answer: str, offered: Wire | None = None
) -> Parcel | Refusal:
    """A person's own answer passes the role's gate. What was `offered` passed it when the question was asked."""
    gate.shown.citations += question.evidence
    try:
        return gate.check(Parcel.parse(slot, answer)) if offered is None else Parcel.unpack(slot, offered)
    except Exception as error:  # noqa: BLE001 - a criterion may choke on a person's answer
        return error if isinstance(error, Refusal) else Refusal([_explain(error)])


def _cited(result: Result, shown: Shown) -> list[Citation]:
    cited = list(shown.followed[:1]) if shown.followed else []
    match result:
        case Parcel():
            cited += result.citations
        case Matter():
            cited += result.cited
        case Treatment():
            cited += result.matter.cited
        case demanding.Referral():
            cited += result.demand.evidence
    return cited


def _explain(error: Exception) -> Reason:
    if isinstance(error, LastroError):
        return _ERROR(message=error.message, hint=error.hint)
    if isinstance(error, Refusal):
        return _ERROR(message=error.missing[0], hint="")
    return _EXCEPTION(kind=type(error).__name__, text=str(error).rstrip(".")[:2000])


def _first(reasons: Sequence[Reason]) -> list[Reason]:
    extra = len(reasons) - _MOST_REASONS
    return [*reasons[:_MOST_REASONS], *([_AND_MORE(count=extra)] if extra > 0 else [])]
