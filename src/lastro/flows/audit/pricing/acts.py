"""Each line as an act: when, by what access and by whom. The chart's word counts over the bill's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from lastro import Citation
from lastro.flows.audit.bill import Bill, Guide, Line, add
from lastro.flows.audit.evidence import Evidence, Use
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.flows.audit.pricing.evidence import SURGEON, Member, Operation

T = TypeVar("T")


@dataclass(frozen=True)
class Act:
    line: Line
    day: date
    guide: Guide
    use: Use
    operations: tuple[Operation, ...]

    @cached_property
    def done(self) -> Decimal:
        return add(event.done for event in self.use.events)

    @cached_property
    def price(self) -> Decimal | None:
        rows = (row for row in self.use.prices if row.in_force(self.day) and same_or_blank(row.table, self.line.table))
        values = {row.value for row in rows}
        return values.pop() if len(values) == 1 else None

    @property
    def machine_read(self) -> list[str]:
        """The files, where only OCR or a model says that it was done."""
        done = [event for event in self.use.events if event.done]
        by_machine = all(event.machine_read for event in done)
        return sorted({event.citation.source for event in done}) if by_machine else []

    @cached_property
    def access(self) -> str:
        return _settled((each.access for each in self.operations), self.line.access.lstrip("0")) or ""

    @property
    def urgent(self) -> bool | None:
        said = {each.urgent for each in self.operations} - {None}
        return any(said) if said else self.guide.urgent

    @cached_property
    def span(self) -> tuple[datetime | None, datetime | None]:
        recorded = (_hours(each.starts, each.ends) for each in self.operations)
        starts, ends = _settled(recorded, _hours(self.line.starts, self.line.ends)) or (None, None)
        if starts is None or self.day == date.max:
            return None, None
        end = None if ends is None else datetime.combine(self.day + timedelta(ends < starts), ends)
        return datetime.combine(self.day, starts), end

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(role.zfill(2) for role in self.line.team_roles)

    @cached_property
    def team(self) -> tuple[Member, ...]:
        return tuple(member for each in self.operations for member in each.team)

    @property
    def places(self) -> tuple[Citation, ...]:
        return tuple(each.citation for each in self.operations)

    def apart_from(self, other: "Act") -> bool:
        """Whether the hours show that one ended before the other began."""
        (start, end), (other_start, other_end) = self.span, other.span
        return bool((end and other_start and end < other_start) or (other_end and start and other_end < start))

    def meets(self, other: "Act") -> bool:
        """Whether the hours show that they were done together, or one straight after the other."""
        (start, end), (other_start, other_end) = self.span, other.span
        return bool(start and other_start and max(start, other_start) <= min(end or start, other_end or other_start))

    def by_another_team(self, other: "Act") -> bool:
        """By the surgeons that the chart names, or by who leads each line of the bill."""
        return _differ(self._surgeons(), other._surgeons()) or _differ(self._leader(), other._leader())

    def _surgeons(self) -> list[str]:
        return [member.who for member in self.team if member.role == SURGEON and member.who]

    def _leader(self) -> tuple[str, ...]:
        return self.line.professionals[:1]  # they come in the order of their roles


class Acts:
    def __init__(self, bill: Bill, evidence: Evidence) -> None:
        self._bill = bill
        self._uses = {index: use for use in evidence.uses for index in use.lines}
        self._operations = defaultdict(list)
        for each in evidence.contract.operations:
            self._operations[key(each.code), each.day, key(each.guide)].append(each)
        self._lines = defaultdict(list)
        for line in bill.lines:
            if line.day and line.total > 0 and line.quantity and line.quantity > 0:
                self._lines[line.guide].append(line)
        self._acts: dict[int, Act] = {}

    def lines_of(self, guide: int) -> list[Line]:
        """Those that bill something on a known day."""
        return self._lines[guide]

    def of(self, line: Line) -> Act:
        if not (act := self._acts.get(line.id)):
            guide, day = self._bill.guides[line.guide], line.day or date.min
            rows = [
                row for number in self.numbers(guide) for row in self._operations.get((key(line.code), day, number), ())
            ]
            act = self._acts[line.id] = Act(line, day, guide, self._uses[line.id], tuple(rows))
        return act

    def numbers(self, guide: Guide) -> list[str]:
        """What a chart row of the guide has under `guia`. With several guides, a row that names none is nobody's."""
        return sorted({key(guide.number), ""}) if len(self._bill.guides) == 1 else [key(guide.number)]


def same_person(one: str, other: str) -> bool:
    """By the registration's digits where both have them, as in "CRM 12.345/SP" and "012345"."""
    numbers = [key(re.sub(r"\D", "", each)) for each in (one, other)]
    return numbers[0] == numbers[1] if all(numbers) else key(one) == key(other)


def _differ(some: Iterable[str], others: Iterable[str]) -> bool:
    pairs = [(one, other) for one in some for other in others]
    return bool(pairs) and not any(same_person(*pair) for pair in pairs)


def _hours(starts: time | None, ends: time | None) -> tuple[time, time | None] | None:
    """Systems that do not keep the hours write midnight for both."""
    return None if starts is None or (starts == time.min and ends in (None, time.min)) else (starts, ends)


def _settled(recorded: Iterable[T | None], billed: T | None) -> T | None:
    """Where the chart has several rows that differ, the bill says which is the line's."""
    values = {value for value in recorded if value}
    if len(values) == 1:
        return values.pop()
    return billed if not values or billed in values else None
