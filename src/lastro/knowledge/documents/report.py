"""What one `docs add` did with each thing that it was given."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, get_args

from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Language, Reason

Outcome = Literal["added", "updated", "unchanged", "superseded", "removed"]
"""`updated` is a new version, validity or card. `superseded` is kept, but a later edition answers in its place."""

_OTHER_DATA = ("file_unsupported", "not_a_corpus")
_DATA_SUFFIXES = ("", ".json", ".yaml", ".yml", ".jsonl", ".ndjson")

_SOME_REFUSED = Problem(
    "documents_refused",
    en=("Refused: {count}. {first}", "{hint} Everything else went in."),
    pt=("Recusados: {count}. {first}", "{hint} Todo o resto entrou."),
)


class Entry(NamedTuple):
    id: str
    version: str
    outcome: Outcome
    passages: int = 0
    """How many were indexed now."""
    edition: str | None = None
    ocr_pages: tuple[int, ...] = ()
    """Recognised from images. A person should check a sample of them against the original."""
    notes: tuple[Reason, ...] = ()

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return self._asdict() | {"notes": [note.say(language) for note in self.notes]}


class LeftOut(NamedTuple):
    file: str
    error: LastroError

    def to_json(self, language: Language = "en") -> dict[str, str]:
        return {"file": self.file, **self.error.to_json(language)}


@dataclass
class Report:
    entries: list[Entry] = field(default_factory=list)
    refused: list[LeftOut] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)
    """What a folder holds besides documents, such as logos and settings."""
    notes: list[Reason] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        outcomes = Counter(entry.outcome for entry in self.entries)
        counts = {name: outcomes[name] for name in get_args(Outcome)}
        return counts | {"refused": len(self.refused), "skipped": len(self.skipped)}

    @property
    def error(self) -> LastroError | None:
        """Sums up what was refused."""
        for first in self.refused:
            return _SOME_REFUSED(count=len(self.refused), first=first.error.message, hint=first.error.hint)
        return None

    def leave_out(self, file: str, error: LastroError, *, found: bool) -> None:
        """Private. Refuse a file, unless it was only `found` in a folder and is some program's data."""
        is_data = found and error.code in _OTHER_DATA and PurePath(file).suffix.lower() in _DATA_SUFFIXES
        (self.skipped if is_data else self.refused).append(LeftOut(file, error))

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "counts": self.counts,
            "documents": [entry.to_json(language) for entry in self.entries],
            "refused": [each.to_json(language) for each in self.refused],
            "skipped": [each.to_json(language) for each in self.skipped],
            "notes": [note.say(language) for note in self.notes],
        } | ({"error": self.error.to_json(language)} if self.error else {})
