"""The words that go with an event. They are stored as a payload, apart from the log."""

from collections.abc import Iterable
from typing import Any

from lastro.cases.events import Ref
from lastro.core.values import Value
from lastro.core.wording import Language, Reason
from lastro.store.payloads import Payloads


class OpenPoint(Value):
    """Something that the case could not settle, and who gets it."""

    reason: Reason
    to: str
    role: str | None = None
    item: str | None = None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        words = {"text": self.reason.say(language), "code": self.reason.code}
        return words | self.model_dump(exclude={"reason"}, exclude_none=True)


class Note(Value):
    reasons: tuple[Reason, ...] = ()
    open_points: tuple[OpenPoint, ...] = ()
    by: str | None = None
    roles: tuple[str, ...] = ()
    """The access roles with which a case reads the knowledge base and calls capabilities."""
    on_behalf_of: tuple[str, ...] = ()
    """For a fork, whoever asked for the case that it came from."""
    label: str = ""
    purpose: str = ""
    model: str | None = None
    """The description, as JSON, of the language model that the case was opened with."""
    confidence: float = 1.0
    evidence: tuple[tuple[str, str], ...] = ()
    """The (source, locator) of each citation in a delivery."""
    shown: tuple[tuple[str, str], ...] = ()
    """The (source, version) of everything that the step opened."""
    rulings: tuple[int, int] | None = None
    """How many of the flow's conclusions people upheld, and how many they overruled, as a role reported it."""
    draft: Ref | None = None
    """Work that was refused. It is kept for the record, and reaches no other role."""
    traceback: str | None = None

    def stage(self, payloads: Payloads) -> Ref | None:
        content = self.model_dump_json(exclude_defaults=True).encode()
        return None if content == b"{}" else payloads.stage(content)

    @staticmethod
    def load(payloads: Payloads, ref: Ref | None) -> "Note":
        return Note.model_validate_json(payloads[ref]) if ref else _EMPTY


def requesters(payloads: Payloads, notes: Iterable[Ref | None]) -> tuple[str, ...]:
    loaded = [Note.load(payloads, ref) for ref in notes]
    return tuple(dict.fromkeys(name for note in loaded for name in (*note.on_behalf_of, note.by) if name))


_EMPTY = Note()
