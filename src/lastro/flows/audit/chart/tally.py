"""The entries of every file, as the events of each billed item on each day."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal

from lastro import Citation, Reason
from lastro.flows.audit import doubts as general
from lastro.flows.audit.bill import Bill, Kind, Line, add
from lastro.flows.audit.chart import doses, doubts
from lastro.flows.audit.chart.entries import Act, Entry, Reading
from lastro.flows.audit.chart.items import is_drug
from lastro.flows.audit.chart.owners import ANY, Owners
from lastro.flows.audit.chart.remarks import kinds_of
from lastro.flows.audit.evidence import Event, Status
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.model import BillingUnit, Term, Terms, VialWaste

_DAY = timedelta(1)
_PLACES = Decimal("0.0001")  # those of a quantity in TISS
_HINTS_CITED = 3
_STATUSES = {
    Act.UNCLEAR: (Status.UNKNOWN, ""),
    Act.HINT: (Status.UNKNOWN, ""),
    Act.GIVEN: (Status.DONE, "administrado"),
    Act.WITHHELD: (Status.NOT_DONE, "não administrado"),
    Act.SUSPENDED: (Status.NOT_DONE, "suspenso"),
    Act.UNCHECKED: (Status.PRESCRIBED, "prescrito"),
    Act.ORDERED: (Status.PRESCRIBED, "prescrito"),
}
"""In the order in which one prevails, where a line of the chart has several."""

Rows = Callable[[date, str, Collection[str]], Iterable[Event]]
"""The tables' rows of a day, a code and some guides."""


@dataclass(frozen=True, slots=True)
class Written:
    """What the text has on an item and a day, beyond the tables' rows."""

    code: str
    day: date
    guide: str
    events: tuple[Event, ...]
    doubt: Reason | None
    terms: tuple[Citation, ...]
    """Those by which doses became billed units."""


@dataclass(slots=True)
class _Day:
    billed: Decimal = Decimal(0)
    rows: list[Event] = field(default_factory=list)
    entries: list[tuple[Entry, Decimal]] = field(default_factory=list)
    """Each with the units that it adds to the day."""
    doubt: Reason | None = None
    unless_covered: Reason | None = None
    """A doubt only if the bill has more than the record."""
    terms: list[Term] = field(default_factory=list)

    @property
    def done(self) -> Decimal:
        return add(row.done for row in self.rows) + add(units for _, units in self.entries)

    def those(self, *acts: Act) -> list[Entry]:
        return [entry for entry, _ in self.entries if entry.act in acts]


class Tally:
    def __init__(self, bill: Bill, readings: Sequence[Reading], rows: Rows, terms: Terms, *, complete: bool) -> None:
        self._bill, self._readings, self._rows, self._terms, self._complete = bill, readings, rows, terms, complete
        self._owners = Owners(bill, readings)
        self._units_of = {key(term.codigo): [term] for term in terms.of(BillingUnit) if term.confirmado}
        self._entries: defaultdict[str, list[Entry]] = defaultdict(list)
        self._covered: set[tuple[str | None, date]] = set()
        self._checked_sheets: set[str] = set()
        for entry in (entry for reading in readings for entry in reading.entries):
            self._entries[entry.code].append(entry)
            if entry.act is Act.GIVEN:
                if not entry.place.medical:
                    self._covered.add((self._owners.of(entry.place), entry.days[0]))
                self._checked_sheets.add(entry.place.sheet)

    def written(self) -> Iterator[Written]:
        shared = {code for code, entries in self._entries.items() if any(self._is_shared(each) for each in entries)}
        pools = defaultdict(list)
        for line in self._bill.lines:
            if line.day:
                pools[line.code, ANY if line.code in shared else self._guide_of(line)].append(line)
        for (code, guide), lines in pools.items():
            for day, found in self._days(lines, guide).items():
                terms = tuple(dict.fromkeys(each.citacao for each in found.terms if each.citacao))
                yield Written(code, day, guide, tuple(_events(found, code, day, guide)), found.doubt, terms)

    def _days(self, lines: Sequence[Line], guide: str) -> dict[date, _Day]:
        code, guides = lines[0].code, {self._guide_of(line) for line in lines}
        entries = self._of(code, guide)
        ours = [each for each in entries if each.act is not Act.HINT and self._owners.of(each.place) is not None]
        days: defaultdict[date, _Day] = defaultdict(_Day)
        for day, billed in _billed(lines).items():
            days[day].billed = billed
        for day in {*days, *(day for each in ours for day in each.days)}:
            days[day].rows = list(self._rows(day, code, guides))
        if understood := [each for each in ours if each.act is not Act.UNCLEAR]:
            self._count(understood, days, lines[0])
        for entry in (each for each in ours if each.act is Act.UNCLEAR):
            for day in entry.days or list(days):
                if not entry.gainsays and 0 < days[day].billed <= add(row.done for row in days[day].rows):
                    continue  # the tables back all that is billed, whatever more the passage tells
                days[day].entries.append((entry, Decimal(0)))
                days[day].doubt = doubts.NOT_UNDERSTOOD()
        for day, found in days.items():
            if not found.doubt and found.done < found.billed:
                found.doubt = found.unless_covered or self._against_refusing(day, days, entries, lines[0], guide)
        return days

    def _count(self, entries: Sequence[Entry], days: defaultdict[date, _Day], line: Line) -> None:
        rows = [doses.entry_of(row) for found in days.values() for row in found.rows]
        counted = [each for each in rows if each.act is Act.GIVEN]
        sure: list[tuple[Entry, Decimal]] = []
        repeats = []
        for entry in sorted(entries, key=lambda each: (each.read_by != "text", each.place.medical, each.at is None)):
            if entry.act is Act.GIVEN and not any(doses.may_be_the_same(entry, each) for each in counted):
                counted.append(entry)
                sure.append((entry, self._units(entry, line, days)))
                continue
            days[entry.days[0]].entries.append((entry, Decimal(0)))
            if entry.act is Act.GIVEN and not any(doses.is_the_same(entry, each) for each in counted):
                repeats.append(entry)
        wanted = {day: found.billed - add(row.done for row in found.rows) for day, found in days.items()}
        placed, unsure = doses.dated(sure, wanted)
        for (entry, units), day in zip(sure, placed, strict=True):
            days[day].entries.append((entry, units))
            if day != entry.days[0] and not days[entry.days[0]].those(Act.GIVEN):
                days[entry.days[0]].unless_covered = doubts.MIDNIGHT()
        for day in unsure:
            days[day].doubt = doubts.MIDNIGHT()
        for day in (day for entry in repeats for day in entry.days):
            days[day].unless_covered = doubts.REPEATED(least=days[day].done)
        for entry in (each for each in entries if each.act in (Act.WITHHELD, Act.SUSPENDED) and len(each.days) > 1):
            by_the_sheet = days[entry.days[1]]
            if not by_the_sheet.entries and not by_the_sheet.rows and not days[entry.days[0]].billed:
                by_the_sheet.entries.append((entry, Decimal(0)))
                by_the_sheet.unless_covered = doubts.MIDNIGHT()
        moved = {entry: day for (entry, _), day in zip(sure, placed, strict=True)}
        for given, other in doses.disagreements(entries, rows):
            found = days[moved.get(given, given.days[0])]
            found.entries.append((other, Decimal(0)))
            found.doubt = doubts.CONTRADICTORY()

    def _units(self, entry: Entry, line: Line, days: defaultdict[date, _Day]) -> Decimal:
        """The fewest that the dose can be billed as."""
        units, doubt = entry.units or Decimal(1), None if entry.units else general.UNCOUNTED()
        applied: list[Term] = [*self._units_of.get(key(line.code), ())] if entry.units else []
        if units % 1:
            terms = [each for each in self._terms.of(VialWaste, entry.days[0]) if each.itens.has(line)]
            paid = {each.paga for each in terms if each.confirmado}
            units = Decimal(math.ceil(units)) if paid == {True} else units.quantize(_PLACES)
            doubt = None if len(paid) == 1 else doubts.WASTE()
            applied += [each for each in terms if each.confirmado]
        for day in entry.days:
            days[day].terms += applied
            days[day].unless_covered = doubt or days[day].unless_covered
        return units

    def _against_refusing(
        self, day: date, days: dict[date, _Day], entries: Sequence[Entry], line: Line, guide: str
    ) -> Reason | None:
        """Why the day's shortfall may be the reading's, and not the chart's."""
        found, drug = days[day], is_drug(line)
        kinds = kinds_of(line.description, drug=drug)
        nameless = [] if found.rows else [each for each in self._of("", guide) if not kinds.isdisjoint(each.kinds)]
        near = [each for each in (*entries, *nameless) if not each.days or {day, day - _DAY} & set(each.days)]
        near = [each for each in near if not (each.loose and (found.rows or day not in (each.days or [day])))]
        near += [each for each in entries if each.act is Act.UNCLEAR and day + _DAY in each.days]
        if line.kind is Kind.DAILY_RATE:  # a word on the room is no dose that midnight could move
            near = [each for each in near if each.code and (each.act is not Act.HINT or day in each.days)]
        foreign = [each for each in near if each.code and self._owners.of(each.place) is None]
        if hints := foreign or [each for each in near if each.act in (Act.HINT, Act.UNCLEAR)]:
            # Another patient's page is never quoted.
            ours = [each for each in hints if self._owners.of(each.place) is not None]
            found.entries += [(replace(each, act=Act.HINT), Decimal(0)) for each in ours[:_HINTS_CITED]]
            return doubts.MAY_BE_MORE() if ours else doubts.UNKNOWN_PATIENT()
        around = [days[other] for other in (day - _DAY, day + _DAY) if other in days]
        if any(each.those(Act.GIVEN) and each.done > each.billed for each in around):
            return doubts.MIDNIGHT()
        if found.rows:
            return None
        if orders := found.those(Act.ORDERED):
            unseen = any(each.at and each.place.sheet not in self._checked_sheets for each in orders)
            missed = add(each.units or Decimal(1) for each in found.those(Act.WITHHELD, Act.SUSPENDED, Act.UNCHECKED))
            if (unseen or not self._complete) and found.done + missed < found.billed:
                return doubts.ONLY_ORDERED()
        covered = bool({(ANY, day), (guide, day)} & self._covered)
        if doubt := _without_a_dose(found, line, recorded=covered or self._complete):
            return doubt
        scanned = any(each.scanned for each in self._readings)
        if unread := [each.file for each in self._readings if each.gaps]:
            return general.UNREAD_RECORD(files=unread)
        if found.entries:
            return doubts.SILENT() if scanned and all(each.read_by == "text" for each, _ in found.entries) else None
        named = bool(line.description) and (drug or not any(each.prose for each in self._readings))
        return doubts.SILENT() if self._complete and (scanned or not named or not covered) else None

    def _of(self, code: str, guide: str) -> list[Entry]:
        entries = self._entries.get(code, ())
        return [each for each in entries if guide == ANY or self._owners.of(each.place) in (guide, ANY, None)]

    def _is_shared(self, entry: Entry) -> bool:
        return len(self._bill.guides) > 1 and entry.act is not Act.HINT and self._owners.of(entry.place) == ANY

    def _guide_of(self, line: Line) -> str:
        return key(self._bill.guides[line.guide].number)


def _without_a_dose(found: _Day, line: Line, *, recorded: bool) -> Reason | None:
    """Why a day with no dose given is not refused. `recorded` is whether the chart has where its doses would be."""
    if found.those(Act.GIVEN) or not found.entries:
        return None
    withheld, suspended = found.those(Act.WITHHELD), found.those(Act.SUSPENDED)
    if suspended and not withheld and line.kind is Kind.OTHER and not is_drug(line):
        return doubts.EARLIER_DOSES()  # oxygen or a pump that is stopped was running
    if recorded or any(x.all_day or not (x.at or x.noted or x.place.medical) for x in (*withheld, *suspended)):
        return None
    if add(Decimal(math.ceil(each.units or 1)) for each in withheld) >= found.billed:
        return None
    return doubts.EARLIER_DOSES() if withheld or suspended else doubts.ONLY_ORDERED()


def _billed(lines: Sequence[Line]) -> dict[date, Decimal]:
    """Each member of a team draws on the record apart, so a day needs as much as the one who bills most."""
    teams: defaultdict[tuple[date, str], Decimal] = defaultdict(Decimal)
    for line in lines:
        if line.day:
            teams[line.day, line.team] += line.quantity or 0
    return {day: units for (day, _), units in sorted(teams.items(), key=lambda each: each[1])}


def _events(found: _Day, code: str, day: date, guide: str) -> Iterator[Event]:
    """One for each line of the chart. A sentence's units go with its first line."""
    lines: defaultdict[Citation, list[tuple[Entry, Decimal]]] = defaultdict(list)
    for entry, units in found.entries:
        for position, citation in enumerate(entry.citations):
            lines[citation].append((entry, Decimal(0) if position else units))
    for citation, entries in lines.items():
        if citation not in (row.citation for row in found.rows):
            first = min((entry for entry, _ in entries), key=lambda entry: list(_STATUSES).index(entry.act))
            status, written = _STATUSES[first.act]
            yield Event(
                guide=guide,
                code=code,
                day=day,
                quantity=sum((units for _, units in entries), Decimal(0)),
                status=status,
                written=first.said or written,
                read_by=first.read_by,
                citation=citation,
            )
