"""A case's timeline as a person would tell it: what was done, without the engine's bookkeeping."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Entry = Mapping[str, Any]

_UNFINISHED = ("intended", "delegated")
_TONES = {
    "good": ("delivered", "decided"),
    "warn": ("asked", "returned", "declined", "disagreed", "outdated", "sought", "absent", "overdue", "refused"),
    "bad": ("failed", "cancelled", "erased"),
    "info": ("intended",),
}


@dataclass
class Beat:
    """One entry, or a run of them in which the same step was done for one item after another."""

    entries: list[Entry]
    is_repeated: bool
    """The step has run before, so a reader wants to know why it ran again."""

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def tone(self) -> str:
        return next((tone for tone, kinds in _TONES.items() if self.first["kind"] in kinds), "plain")

    @property
    def seconds(self) -> float:
        return float(sum(entry.get("seconds", 0) for entry in self.entries))

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(each["source"] for entry in self.entries for each in entry.get("opened", ())))

    def takes(self, entry: Entry) -> bool:
        is_alike = all(entry.get(key) == self.first.get(key) for key in ("kind", "role", "why", "details"))
        return is_alike and entry["kind"] == "delivered"


def beats_of(timeline: Iterable[Entry]) -> list[Beat]:
    beats: list[Beat] = []
    done: set[tuple[str | None, ...]] = set()
    for entry in _worth_telling(timeline):
        job = tuple(map(entry.get, ("role", "item", "key")))
        if beats and beats[-1].takes(entry):
            beats[-1].entries.append(entry)
        else:
            beats.append(Beat([entry], is_repeated=job in done))
        if entry["kind"] not in _UNFINISHED:
            done.add(job)
    return beats


def _worth_telling(timeline: Iterable[Entry]) -> Iterator[Entry]:
    """A start is news only when it follows another, whose process must have died."""
    is_running = False
    for entry in timeline:
        kind = entry["kind"]
        if entry["details"] or not (kind == "referred" or (kind == "started" and not is_running)):
            yield entry
        is_running = kind == "started" or (is_running and kind != "rested")
