"""One case's log as counts, which add up over any set of cases."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lastro.cases import events as e
from lastro.cases.notes import Note
from lastro.core.wording import Reason
from lastro.inbox.reviews import Question
from lastro.quality.runs import Run, answered
from lastro.store.payloads import Payloads

Counts = Counter[tuple[str, ...]]
"""Keyed ("flow", what), ("role", role, what), ("approval", role, what) or ("conflict", role, origin, matter).

A key holds names from the flow's code and salted hashes, and never a case's content.
"""

VERSION = 1
"""Raise it with any change in what is counted, so that the counts in stores are taken again."""
COST_UNITS = 10**12

_UNBACKED = ("citation_not_shown", "citation_misquoted")
_FREE_TEXT = ("text", "text_in_both")
_NO_NOTE = Note()


@dataclass(frozen=True)
class Conflict:
    role: str
    origin: str
    """That of a `Disagreement`, or `objection` where a role sent another's work back."""
    matter: str
    """The same for the conflicts that are about the same thing."""
    words: Reason


@dataclass(slots=True)
class _Piece:
    """A role's work on exact inputs."""

    rounds: int = 0
    came_back: bool = False
    is_accepted: bool = False


def count(run: Run, payloads: Payloads, into: Counts) -> None:
    into["flow", run.status] += 1
    for event in run.events:
        if isinstance(event, e.Stepped):
            _count_step(run, event, into)
    _count_handoffs(run, into)
    _count_people(run, into)
    for role, origin, matter in {(each.role, each.origin, each.matter) for each in conflicts_in(run, payloads)}:
        into["conflict", role, origin, matter] += 1


def conflicts_in(run: Run, payloads: Payloads) -> list[Conflict]:
    """What a precedent has settled is no longer one."""
    found = []
    for at, event in enumerate(run.events):
        if isinstance(event, e.Disagreed | e.Returned) and event.why != "decided":
            role, reasons = event.task.role, run.notes.get(event.note, _NO_NOTE).reasons
            if isinstance(event, e.Returned):
                # What is sent back for more evidence is already counted, as the disagreement just before it.
                if not isinstance(run.events[at - 1], e.Disagreed):
                    found += [Conflict(role, "objection", payloads.ref(_gist(each)), each) for each in reasons[:1]]
            elif reasons and event.treatment != "precedent":
                scope = _scope(run.events[at + 1 : at + 2], payloads)
                found.append(Conflict(role, event.origin, payloads.ref(scope or _gist(reasons[0])), reasons[0]))
    return found


def _gist(reason: Reason) -> str:
    return reason.say() if reason.code in _FREE_TEXT else reason.code


def _scope(following: Sequence[e.Event], payloads: Payloads) -> str | None:
    for asked in following:
        if isinstance(asked, e.Asked) and (question := payloads.find(asked.question)):
            return Question.model_validate_json(question).scope
    return None


def _count_step(run: Run, event: e.Stepped, into: Counts) -> None:
    role = event.task.role
    into["role", role, "calls"] += event.calls
    into["role", role, "micros"] += event.micros
    if isinstance(event, e.Failed | e.Declined):
        into["role", role, event.kind] += 1
    for usage in event.used or ():
        for whose in [("role", role), *[("flow",)] * run.has_ended]:
            into[*whose, "tokens"] += usage.tokens
            into[*whose, "cost"] += int((usage.cost or 0) * COST_UNITS)
            into[*whose, "unpriced"] += usage.cost is None


def _count_handoffs(run: Run, into: Counts) -> None:
    pieces: list[tuple[str, _Piece]] = []
    current: dict[e.Task, _Piece] = {}
    for event in run.events:
        if isinstance(event, e.Delivered | e.Refused) and event.why != "decided":  # that one is a person's work
            if not (piece := current.get(event.task)):
                pieces.append((event.task.role, piece := current.setdefault(event.task, _Piece())))
            piece.rounds += 1
            piece.is_accepted = isinstance(event, e.Delivered)
            piece.came_back |= not piece.is_accepted
            _count_citations(run, event, into)
        elif isinstance(event, e.Returned):
            for piece in filter(None, map(current.get, event.authors)):
                piece.came_back, piece.is_accepted = True, False
        elif isinstance(event, e.Outdated):  # the knowledge changed, through no fault of the role
            current.pop(event.task, None)
    for role, piece in pieces:
        into["role", role, "pieces"] += 1
        into["role", role, "first_time"] += not piece.came_back
        into["role", role, "accepted"] += piece.is_accepted
        into["role", role, "rounds"] += piece.rounds * piece.is_accepted


def _count_citations(run: Run, event: e.Delivered | e.Refused, into: Counts) -> None:
    role, note = event.task.role, run.notes.get(event.note) if event.note else _NO_NOTE
    if note is None:
        return
    unbacked = sum(reason.code in _UNBACKED for reason in note.reasons)
    into["role", role, "unbacked"] += unbacked
    into["role", role, "citations"] += unbacked + len(note.evidence)
    if isinstance(event, e.Delivered):
        into["role", role, "deliveries"] += 1
        into["role", role, "uncited"] += not note.evidence


def _count_people(run: Run, into: Counts) -> None:
    reported: tuple[int, int] | None = None
    took_a_person = False
    for event in run.events:
        if isinstance(event, e.Delivered):
            reported = run.notes.get(event.note, _NO_NOTE).rulings or reported
        elif isinstance(event, e.Supplied) or (isinstance(event, e.Asked) and event.cause != "demand"):
            took_a_person = True
    overruled: dict[e.Job, bool] = {}
    for question, decision in answered(run.events):
        if question.task and question.cause in ("approval", "role") and "approve" in question.actions:
            role, is_granted = question.task.role, decision.choice == "approve"
            overruled[question.task.job] = overruled.get(question.task.job, False) or not is_granted
            into["approval", role, "decided"] += 1
            into["approval", role, "granted"] += is_granted
            into["approval", role, "micros"] += decision.at - question.at
    into["flow", "alone"] += run.status == "completed" and not took_a_person
    into["flow", "with_a_person"] += run.status == "waiting" and took_a_person
    if run.has_ended:
        into["flow", "judged"] += any(reported) if reported else bool(overruled)
        into["flow", "overruled"] += reported[1] > 0 if reported else any(overruled.values())
