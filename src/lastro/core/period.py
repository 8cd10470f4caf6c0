"""Periods that include their start and exclude their end, and the days and instants that people type."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from lastro.core.clock import from_micros, to_micros
from lastro.core.errors import Problem

When = datetime | date | str
"""An instant, a whole day, or the text of either. An instant without an offset is in the tenant's zone."""

_DAWN, _DUSK = -(2**62), 2**62
_DAY_FIRST = re.compile(r"(\d{1,2})/(\d{1,2})/(\d{4})")

_BAD_TIME = Problem(
    "time_invalid",
    en=('"{value}" is not a date or an instant.', "Write 2026-09-15, 15/09/2026 or 2026-09-15T18:00:00-03:00."),
    pt=('"{value}" não é uma data nem um instante.', "Escreva 2026-09-15, 15/09/2026 ou 2026-09-15T18:00:00-03:00."),
)


@dataclass(frozen=True, slots=True, order=True)
class Period:
    """From `start` up to but excluding `end`, in microseconds since 1970. An end that is left out is open."""

    start: int = _DAWN
    end: int = _DUSK

    @classmethod
    def between(cls, first: When | None, last: When | None, zone: tzinfo) -> "Period":
        """A day counts whole at either end, so "until 15/09" includes the 15th. The years 1 and 9999 mean no end."""
        start, end = (None if each is None else parse_when(each) for each in (first, last))
        if end is not None and not isinstance(end, datetime) and end.year < date.max.year:
            end += timedelta(days=1)
        return cls(
            _DAWN if start is None or start.year == date.min.year else _first_instant(start, zone),
            _DUSK if end is None or end.year == date.max.year else _first_instant(end, zone),
        )

    @property
    def has_start(self) -> bool:
        return self.start != _DAWN

    @property
    def has_end(self) -> bool:
        return self.end != _DUSK

    def __contains__(self, instant: int) -> bool:
        return self.start <= instant < self.end

    def overlaps(self, other: "Period") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)

    def without(self, others: Iterable["Period"]) -> list["Period"]:
        """The parts that none of the others covers, in order."""
        parts, start = [], self.start
        for other in sorted(others):
            if start < min(other.start, self.end):
                parts.append(Period(start, min(other.start, self.end)))
            start = max(start, other.end)
        return [*parts, Period(start, self.end)] if start < self.end else parts

    def ends(self, zone: tzinfo) -> tuple[date | None, date | None]:
        """What `between` would take: the first and last days, or an instant where an end is not a midnight."""
        return (
            _day_or_instant(self.start, zone, timedelta()) if self.has_start else None,
            _day_or_instant(self.end, zone, timedelta(days=1)) if self.has_end else None,
        )

    def to_json(self, zone: tzinfo) -> dict[str, str | None]:
        first, last = (None if end is None else end.isoformat() for end in self.ends(zone))
        return {"valid_from": first, "valid_until": last}


def parse_when(value: When) -> date:
    """A `date`, or a `datetime` where there is a time."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    try:
        if found := _DAY_FIRST.fullmatch(text):
            return date(*map(int, reversed(found.groups())))
        return date.fromisoformat(text) if len(text) <= len("2026-09-15") else datetime.fromisoformat(text)
    except ValueError:
        raise _BAD_TIME(value=value) from None


def last_instant(value: When, zone: tzinfo) -> int:
    """An instant as it is, and a day as its last microsecond."""
    when = parse_when(value)
    return _first_instant(when, zone) if isinstance(when, datetime) else Period.between(None, when, zone).end - 1


def _first_instant(when: date, zone: tzinfo) -> int:
    instant = when if isinstance(when, datetime) else datetime.combine(when, time())
    return to_micros(instant if instant.tzinfo else instant.replace(tzinfo=zone))


def _day_or_instant(micros: int, zone: tzinfo, back: timedelta) -> date:
    local = from_micros(micros).astimezone(zone)
    return local.date() - back if _first_instant(local.date(), zone) == micros else local
