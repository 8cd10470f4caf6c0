"""Every version of a fact, with the periods in which each one still answers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from lastro.core.clock import from_micros, to_micros
from lastro.core.period import Period
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record


@dataclass(frozen=True)
class Version:
    record: Record
    """As its source last stated it, with its status in the whole history."""
    statements: tuple[Record, ...]
    """Each time that the source stated it."""
    periods: tuple[Period, ...]
    """What later statements have left of its validity."""
    retained_until: datetime | None
    """Its retention, counted from when it stopped holding. None while it holds, or without a retention."""
    _zone: ZoneInfo

    @property
    def is_retained(self) -> bool:
        """Whether a retention rule still holds it."""
        return _retention(self.record) is not None and self.record.status != "ARCHIVED"

    def to_json(self) -> dict[str, Any]:
        return self.record.to_json() | {
            "holds": [dict(zip(("from", "until"), p.to_json(self._zone).values(), strict=True)) for p in self.periods],
            "firstRecordedAt": min(each.recorded_at for each in self.statements).isoformat(),
            "confirmations": len(self.statements) - 1,
            "retainedUntil": self.retained_until and self.retained_until.isoformat(),
        }


def versions(lens: Lens, statements: Sequence[Record]) -> list[Version]:
    """From what `Lens.every` gave for whole lines, in the order in which they were first recorded."""
    found = [each for _, line in groupby(statements, lambda r: r.row.line) for each in _versions(lens, list(line))]
    return sorted(found, key=lambda version: version.statements[0].row.number)


def _versions(lens: Lens, line: Sequence[Record]) -> Iterator[Version]:
    stated: dict[int, list[Record]] = {}
    periods: dict[int, list[Period]] = {}
    replaced_at: dict[int, int] = {}
    free = [Period()]
    for statement in reversed(line):
        stated.setdefault(statement.version, []).insert(0, statement)
        periods.setdefault(statement.version, []).extend(take(free, statement.period))
    for earlier, later in zip(line, [*line[1:], line[-1]], strict=True):
        replaced_at[earlier.version] = max(earlier.row.recorded_at, later.row.recorded_at)
    for version, statements in stated.items():
        record, held = statements[-1], tuple(sorted(periods[version]))
        ended = held[-1].end if held else replaced_at[version]
        if record.revocation:
            ended = to_micros(record.revocation.at)
        elif record.status in ("ACTIVE", "EXPIRED") and not (held and (ended > lens.at or ended == record.period.end)):
            record.status = "SUPERSEDED"
        retention = _retention(record)
        kept = max(ended, record.row.recorded_at) + retention if retention and ended <= lens.now else None
        if kept and kept <= lens.now:
            record.status = "ARCHIVED"
        yield Version(record, tuple(statements), held, from_micros(kept) if kept else None, lens.zone)


def take(free: list[Period], wanted: Period) -> list[Period]:
    """Cut a period out of the free ones, which are in order, and give the parts that were still free."""
    first = last = bisect_right(free, wanted.start, key=lambda period: period.end)
    while last < len(free) and free[last].start < wanted.end:
        last += 1
    touched = free[first:last]
    free[first:last] = [part for period in touched for part in period.without([wanted])]
    return [Period(max(period.start, wanted.start), min(period.end, wanted.end)) for period in touched]


def _retention(record: Record) -> int | None:
    return max(filter(None, (record.source.retention, record.policy.retention)), default=None)
