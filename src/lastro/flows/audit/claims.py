"""A line set beside its evidence, in the form that doubts and rules read."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from lastro import Citation, Reason
from lastro.flows.audit.bill import Bill, Guide, Line, Unread, add
from lastro.flows.audit.evidence import Event, Price, Status, Use
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.formats import CENT

_SURGERY = re.compile("3[0-9]{7}")  # the chapter of TUSS table 22 for surgical and invasive procedures


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """What the chart says of one item on one day, summed once for all the lines that bill it."""

    events: tuple[Event, ...]
    done: Decimal
    statuses: frozenset[Status]
    unclear: tuple[str, ...]
    """The statuses, as written, that are neither done nor not done."""
    doubt: Reason | None
    """What the chart's text leaves open."""
    respelled: bool
    """Some row's code matches the bill's only once zeros and punctuation are set aside."""
    uncounted: bool
    """Some row says that it was done and not how many. It counts as one."""
    unread: tuple[Unread, ...]
    guides: frozenset[str]
    """The guides that the rows name, as `key` gives them."""
    nearby: tuple[Event, ...]
    """Rows of the days around it that no line bills."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    line: Line
    guide: Guide
    record: Record
    prices: tuple[Price, ...]
    """The rows in force for the line's table and code. More than one value among them is a conflict."""
    other_prices: tuple[Price, ...]
    """Rows of the same code for other days or tables."""
    mentions: tuple[Citation, ...]
    """What the contract's documents say of the code, beyond the price rows."""
    terms: tuple[Citation, ...]
    """The contract's terms by which the record was counted."""
    unpriced: Reason | None
    billed_that_day: Decimal
    """What all the lines that draw on the record bill."""
    taken: Decimal
    """What earlier lines billed of the same record."""
    contested: bool
    """Several guides bill against the record, and it does not cover them all."""
    unnamed_team: bool
    """A surgery is billed at different prices with no team named, as a surgeon and an assistant would bill it."""
    reversed: bool
    """The item has a negative line that day."""

    @property
    def quantity(self) -> Decimal:
        return _billed(self.line)

    @property
    def supported(self) -> Decimal:
        return max(min(self.quantity, self.record.done - self.taken), Decimal(0))


def claims_of(use: Use, bill: Bill) -> Iterator[Claim]:
    lines = [bill.lines[index] for index in use.lines]
    record = _record(use, lines[0].code)
    reversal = any(line.total < 0 or (line.quantity or 0) < 0 for line in lines)
    teams = defaultdict(list)
    for line in lines:
        teams[line.team].append(line)
    for team in teams.values():
        contested = len(team) > 1 and _contested(team, use.events, bill)
        unnamed_team = len(team) > 1 and _looks_like_a_team(team)
        taken, billed = Decimal(0), add(map(_billed, team))
        for line in team:
            prices = _prices_for(line, use.prices)
            yield Claim(
                line=line,
                guide=bill.guides[line.guide],
                record=record,
                prices=prices,
                other_prices=() if prices else use.prices,
                mentions=use.mentions,
                terms=use.terms,
                unpriced=use.unpriced,
                billed_that_day=billed,
                taken=taken,
                contested=contested,
                unnamed_team=unnamed_team,
                reversed=reversal,
            )
            taken += _billed(line)


def tolerance(quantity: Decimal) -> Decimal:
    """TISS carries a unit price with two decimals, and billing systems total a longer one."""
    return CENT * quantity + CENT


def _billed(line: Line) -> Decimal:
    return max(line.quantity or Decimal(0), Decimal(0))


def _record(use: Use, code: str) -> Record:
    events = use.events
    return Record(
        events=events,
        done=add(event.done for event in events),
        statuses=frozenset(event.status for event in events),
        unclear=tuple(dict.fromkeys(event.written for event in events if event.status is Status.UNKNOWN)),
        doubt=use.doubt,
        respelled=any(event.code != code for event in events),
        uncounted=any(event.quantity is None and event.status is Status.DONE for event in events),
        unread=tuple(each for event in events for each in event.unread),
        guides=frozenset(key(event.guide) for event in events if event.guide),
        nearby=use.nearby,
    )


def _prices_for(line: Line, rows: Sequence[Price]) -> tuple[Price, ...]:
    valid = [row for row in rows if line.day and row.in_force(line.day) and same_or_blank(row.table, line.table)]
    return tuple([row for row in valid if row.code == line.code] or valid)


def _looks_like_a_team(lines: Sequence[Line]) -> bool:
    if lines[0].team or not _SURGERY.fullmatch(lines[0].code):
        return False
    return len({line.total / line.quantity for line in lines if line.quantity}) > 1


def _contested(lines: Sequence[Line], events: Sequence[Event], bill: Bill) -> bool:
    """Whether refusing would mean choosing, with no evidence, whose the rows are."""
    if not events or len({(line.guide, line.table) for line in lines}) == 1:
        return False
    lacking: defaultdict[str, Decimal] = defaultdict(Decimal)
    for line in lines:
        lacking[key(bill.guides[line.guide].number)] += _billed(line)
    shared = Decimal(0)
    for event in events:
        if event.guide:
            lacking[key(event.guide)] -= event.done
        else:
            shared += event.done
    return add(quantity for quantity in lacking.values() if quantity > 0) > shared
