"""Counting one item's doses: each once, and on the day that the bill gives it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, product

from lastro.flows.audit.chart.entries import Act, Entry, Place
from lastro.flows.audit.evidence import Event, Status

_SAME_IN_A_SHEET, _SAME_ACROSS_SHEETS = timedelta(minutes=30), timedelta(hours=3)
_TABLE = Place(sheet="table")
_ACTS = {Status.DONE: Act.GIVEN, Status.NOT_DONE: Act.WITHHELD}


def entry_of(row: Event) -> Entry:
    """A table's row, to compare with what the text says."""
    clock = re.search(r"(?<![\d:])([01]\d|2[0-3]):([0-5]\d)", row.citation.quote)
    return Entry(
        code=row.code,
        act=_ACTS.get(row.status, Act.ORDERED),
        place=_TABLE,
        days=(row.day,),
        at=time(int(clock[1]), int(clock[2])) if clock else None,
        units=row.quantity,
        citations=(row.citation,),
    )


def is_the_same(one: Entry, other: Entry) -> bool:
    """Written in two places, for one minute of one day."""
    elsewhere = one.place.sheet != other.place.sheet
    return elsewhere and one.at is not None and (one.days[0], one.at) == (other.days[0], other.at)


def may_be_the_same(one: Entry, other: Entry) -> bool:
    if abs((one.days[0] - other.days[0]).days) > 1 or (one.citations == other.citations and one.at != other.at):
        return False
    if is_the_same(one, other):
        return True
    together = one.place.sheet == other.place.sheet
    times = [each.at or each.noted if together else _time_given(each) for each in (one, other)]
    if not (times[0] and times[1]):
        return not set(_possible_days(one)).isdisjoint(_possible_days(other))
    moments = [datetime.combine(each.days[0], at) for each, at in ((one, times[0]), (other, times[1]))]
    if not together and one.place.days[:1] == other.place.days[:1] and times[0] == times[1]:
        return True  # only one of the two sheets may show that midnight has passed
    return abs(moments[0] - moments[1]) <= (_SAME_IN_A_SHEET if together else _SAME_ACROSS_SHEETS)


def disagreements(entries: Sequence[Entry], rows: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Each dose given, with what gainsays it. Rows are not set against rows, which the tables' own rules judge."""
    pairs = chain(product(entries, (*entries, *rows)), product(rows, entries))
    return ((given, other) for given, other in pairs if given.act is Act.GIVEN and _disagree(given, other))


def _disagree(given: Entry, other: Entry) -> bool:
    if other.act is Act.GIVEN:
        return is_the_same(given, other) and None not in (given.units, other.units) and given.units != other.units
    if other.act is Act.SUSPENDED:
        return given.at is not None and (given.days[0], given.at) == (other.days[0], other.at)
    return other.act is Act.WITHHELD and may_be_the_same(given, other)


def dated(doses: Sequence[tuple[Entry, Decimal]], wanted: Mapping[date, Decimal]) -> tuple[list[date], set[date]]:
    """Each dose's day, and the days whose shortfall depends on how midnight is read.

    A bill dates doses by the calendar or by their sheet. Failing both, each goes to the first day that lacks it.
    """

    def lacking(days: Sequence[date]) -> dict[date, Decimal]:
        left = dict(wanted)
        for (_, units), day in zip(doses, days, strict=True):
            left[day] = left.get(day, Decimal(0)) - units
        return {day: units for day, units in left.items() if units > 0}

    calendar = [dose.days[0] for dose, _ in doses]
    by_sheet = [dose.place.days[0] if dose.place.days[0] in dose.days else dose.days[0] for dose, _ in doses]
    ways = [calendar, by_sheet, _as_needed(doses, wanted)]
    gaps = [lacking(way) for way in ways]
    least = min(sum(gap.values()) for gap in gaps)
    best = [index for index, gap in enumerate(gaps) if sum(gap.values()) == least]
    if best == [2]:
        return ways[2], set(gaps[0]) | set(gaps[1]) if least else set()
    differing = {day for day in wanted if gaps[0].get(day) != gaps[1].get(day)}
    return ways[best[0]], differing if best[:2] == [0, 1] else set()


def _as_needed(doses: Sequence[tuple[Entry, Decimal]], wanted: Mapping[date, Decimal]) -> list[date]:
    given: defaultdict[date, Decimal] = defaultdict(Decimal)
    days = {}
    for index, (dose, units) in sorted(enumerate(doses), key=lambda each: (len(each[1][0].days), min(each[1][0].days))):
        days[index] = day = next((day for day in sorted(dose.days) if given[day] < wanted.get(day, 0)), dose.days[0])
        given[day] += units
    return [days[index] for index in range(len(doses))]


def _time_given(entry: Entry) -> time | None:
    """The time of a note is not that of the dose that it recalls."""
    return None if (entry.place.medical or entry.recalled) and entry.at == entry.noted else entry.at


def _possible_days(entry: Entry) -> tuple[date, ...]:
    return entry.days[:1] if entry.at else entry.days
