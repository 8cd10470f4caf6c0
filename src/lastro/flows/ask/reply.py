"""What a question gets back."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from lastro import Citation, Reason
from lastro.facts import Entity
from lastro.formats import Language


class Origin(NamedTuple):
    """A source behind a statement, with the age of the oldest thing that it contributed."""

    source: str
    age: timedelta
    freshness: str


class Statement(NamedTuple):
    text: Reason
    citations: tuple[Citation, ...] = ()
    origins: tuple[Origin, ...] = ()

    def to_json(self, language: Language) -> dict[str, Any]:
        return {
            "text": self.text.say(language),
            "citations": [each.to_json() for each in self.citations],
            "sources": [
                {"sourceId": source, "ageSeconds": int(age.total_seconds()), "freshness": freshness}
                for source, age, freshness in self.origins
            ],
        }


@dataclass(frozen=True)
class Reply:
    outcome: Literal["answered", "clarify", "no_evidence"]
    statements: tuple[Statement, ...]
    how: Literal["facts", "passages", "model"] = "facts"
    intent: str | None = None
    at: datetime | None = None
    """The valid time that it speaks of."""
    choices: tuple[Entity, ...] = ()
    """Who may have been meant."""
    notes: tuple[Reason, ...] = ()
    case: str | None = None
    """The record of a model's work."""
    subjects: tuple[str, ...] = ()
    """The people and permits that the question named, or may have."""
    consulted: tuple[Citation, ...] = ()
    """What a search gave, cited or not."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        statements = [each.to_json(language) for each in self.statements]
        return {
            "outcome": self.outcome,
            "answer": " ".join(each["text"] for each in statements),
            "statements": statements,
            "how": self.how,
            "intent": self.intent,
            "at": self.at and self.at.isoformat(),
            "choices": [{"id": each.id, "name": each.name} for each in self.choices],
            "notes": [each.say(language) for each in self.notes],
            "written_in_case": self.case,
        }
