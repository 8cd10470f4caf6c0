"""A demand is the list of its updates. This is what they add up to, and which may come next."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from lastro.core.clock import to_micros
from lastro.core.evidence import Citation
from lastro.core.text import fold
from lastro.core.values import Value
from lastro.core.wording import Language, Reason, Wording
from lastro.inbox import demand_refusals as refusals
from lastro.store.paging import Key

CLOSED_AS = ("answered", "withdrawn")

DemandStatus = Literal["new", "taken", "answered", "needs_clarification", "withdrawn"]
Action = Literal["add", "take", "release", "ask", "clarify", "depend", "answer", "withdraw"]

_NO_REQUEST = Wording("demand.no_request", en="What is being asked?", pt="O que está sendo pedido?")
_NO_EXPECTS = Wording("demand.no_expects", en="What output is expected?", pt="Qual é a saída esperada?")

_AFTER: dict[Action, DemandStatus] = {
    "add": "new",
    "take": "taken",
    "release": "new",
    "ask": "needs_clarification",
    "clarify": "new",
    "depend": "taken",
    "answer": "answered",
    "withdraw": "withdrawn",
}
_BY_THE_SENDER = ("clarify", "withdraw")


class Continuity(Value):
    """Where the sender stopped, for whoever goes on."""

    result: str
    """What is already valid."""
    gap: str
    next_move: str


class Attachment(Value):
    name: str
    sha256: str
    path: str | None = None
    """Where it was read from. Only an update that is still to be written has it."""


class Update(Value):
    """One write to a demand. Writing it twice is the same as once."""

    id: str
    demand: str
    action: Action
    by: str
    at: datetime
    role: str = ""
    """The recipient."""
    text: str = ""
    """The request, the clarification, the result, or why it was withdrawn."""
    expects: str = ""
    context: str = ""
    points: tuple[Reason, ...] = ()
    """The question, the dependency, what a result leaves open, or what an earlier answer lacked."""
    files: tuple[Attachment, ...] = ()
    evidence: tuple[Citation, ...] = ()
    continuity: Continuity | None = None
    flow: str | None = None
    """The flow that takes it."""
    case: str | None = None
    """The case that wrote it."""


@dataclass(frozen=True)
class DemandRecord:
    history: Sequence[Update]

    @property
    def id(self) -> str:
        return self.history[0].demand

    @property
    def key(self) -> Key:
        return Key(to_micros(self.history[0].at), self.id, self.status in CLOSED_AS)

    @property
    def to(self) -> str:
        return self.history[0].role

    @property
    def case(self) -> str | None:
        """The case that waits for it."""
        return self.history[0].case

    @property
    def continuity(self) -> Continuity | None:
        return self.history[0].continuity

    @property
    def status(self) -> DemandStatus:
        status = _AFTER[self.history[-1].action]
        return "needs_clarification" if status == "new" and self._blanks else status

    @property
    def request(self) -> str:
        """With each clarification after it."""
        return "\n".join(each.text for each in self._given if each.text)

    @property
    def expects(self) -> str:
        return next((each.expects for each in reversed(self._given) if each.expects), "")

    @property
    def sources(self) -> tuple[Attachment, ...]:
        """A later file replaces an earlier one of the same name."""
        return tuple({file.name: file for each in self._given for file in each.files}.values())

    @property
    def taking(self) -> Update | None:
        """The update by which it is held, or was when it was answered."""
        takes = (each for each in reversed(self.history) if each.action == "take")
        return next(takes) if self.status in ("taken", "answered") else None

    @property
    def questions(self) -> tuple[Reason, ...]:
        """What the sender has to clarify."""
        return (*self._points("ask"), *self._blanks) if self.status == "needs_clarification" else ()

    @property
    def dependency(self) -> tuple[Reason, ...]:
        """What the recipient is waiting for."""
        return self._points("depend")

    @property
    def result(self) -> str | None:
        return self.history[-1].text if self.status == "answered" else None

    @property
    def open_points(self) -> tuple[Reason, ...]:
        """What the result leaves unsettled."""
        return self._points("answer")

    @property
    def artefacts(self) -> tuple[Attachment, ...]:
        """Those returned since it was last taken."""
        since = self.history[self.history.index(self.taking) :] if self.taking else ()
        return tuple({file.name: file for each in since for file in each.files}.values())

    def admit(self, update: Update) -> None:
        """Raise `InputError` unless this update may come next."""
        taking, action = self.taking, update.action
        if action == "add":
            raise refusals.KEY_IN_USE(demand=self.id)
        if action not in _BY_THE_SENDER and fold(update.role) != fold(self.to):
            raise refusals.NOT_YOURS(demand=self.id, to=self.to, role=update.role)
        if self.status in CLOSED_AS:
            refusal = refusals.ANSWERED if self.status == "answered" else refusals.WITHDRAWN
            raise refusal(demand=self.id, by=self.history[-1].by)
        if action == "withdraw":
            return
        if taking:
            if action in ("take", "clarify") or (action != "release" and fold(update.by) != fold(taking.by)):
                raise refusals.TAKEN(demand=self.id, by=taking.by, to=self.to)
        elif action != "clarify" and self.questions:
            raise refusals.UNCLEAR(demand=self.id, questions=self.questions)
        elif action in ("release", "depend", "answer"):
            raise refusals.NOT_TAKEN(demand=self.id, to=self.to)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        def said(reasons: Sequence[Reason]) -> str | None:
            return " ".join(each.say(language) for each in reasons) or None

        def listed(files: Sequence[Attachment]) -> list[dict[str, Any]]:
            return [file.model_dump(exclude_none=True) for file in files]

        first = self.history[0]
        return {
            "id": self.id,
            "status": self.status,
            "result": self.result,
            "to": self.to,
            "by": first.by,
            "case": self.case,
            "request": self.request,
            "expects": self.expects,
            "context": first.context,
            "feedback": said(first.points),
            "sources": listed(self.sources),
            "evidence": [citation.to_json() for citation in first.evidence],
            "continuity": self.continuity and self.continuity.model_dump(),
            "taken_by": self.taking and self.taking.by,
            "question": said(self.questions),
            "dependency": said(self.dependency),
            "open_points": [point.say(language) for point in self.open_points],
            "artefacts": listed(self.artefacts),
            "history": [
                {
                    "action": each.action,
                    "by": each.by,
                    "at": each.at.isoformat(),
                    "text": each.text or said(each.points),
                    "files": listed(each.files),
                    "case": each.case,
                }
                for each in self.history
            ],
        }

    @property
    def _given(self) -> list[Update]:
        return [each for each in self.history if each.action in ("add", "clarify")]

    @property
    def _blanks(self) -> tuple[Reason, ...]:
        return tuple(ask() for ask, given in ((_NO_REQUEST, self.request), (_NO_EXPECTS, self.expects)) if not given)

    def _points(self, action: Action) -> tuple[Reason, ...]:
        return self.history[-1].points if self.history[-1].action == action else ()
