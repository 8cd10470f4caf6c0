"""Find the rows of the contract and the chart that concern each line."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache

from lastro import Citation, Reason
from lastro.flows.audit.bill import Bill, Kind, Line, add
from lastro.flows.audit.chart.entries import Reading
from lastro.flows.audit.chart.tally import Tally
from lastro.flows.audit.clauses import ContractText
from lastro.flows.audit.documents import Paper, distinct, is_chart_table, is_table, read_events, read_prices
from lastro.flows.audit.evidence import Clause, Event, Price, Status, Use
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.file import is_data, prices_in, read_terms
from lastro.flows.audit.unread import Leftovers
from lastro.formats import fold
from lastro.readers import Row

_LAPSED_PRICES_SHOWN = 3
_LONGEST_STAY_DAYS = 366

_DONE = "(administrad|realizad|utilizad)[oa]s?"
_STATUSES = {
    Status.DONE: re.compile(_DONE),
    Status.NOT_DONE: re.compile(f"nao {_DONE}|(suspens|recusad)[oa]s?"),
    Status.PRESCRIBED: re.compile("prescrit[oa]s?"),
}


class Finder:
    """The rows of the billed codes, by code. The rest of a price table is never looked at again."""

    def __init__(self, bill: Bill, *, contract: Sequence[Paper], chart: Sequence[Paper]) -> None:
        self._bill = bill
        self._codes = {line.code for line in bill.lines}
        wanted = set(map(key, self._codes))
        self._prices: defaultdict[str, list[Price]] = defaultdict(list)
        self._events: defaultdict[tuple[str, date], defaultdict[str, list[Event]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._doubts: dict[tuple[str, date | None, str], Reason] = {}
        self._applied: defaultdict[tuple[str, date | None], dict[Citation, None]] = defaultdict(dict)
        self._terms = read_terms(contract)
        for price in prices_in(self._terms):
            self._prices[key(price.code)].append(price)
        contract = [paper for paper in contract if not is_data(paper.source)]
        self._text = ContractText(distinct(contract), wanted)
        for paper in _tables(contract):
            table = paper.source.parsed(read_prices)
            leftovers = Leftovers(paper.source.name, table)
            for row in table:
                if (code := key(row["codigo"])) in wanted:
                    self._prices[code].append(_price(row, paper, leftovers))
        for paper in (paper for paper in distinct(chart) if is_chart_table(paper.source)):
            table = paper.source.parsed(read_events)
            leftovers = Leftovers(paper.source.name, table)
            for row in table:
                if (code := key(row["codigo"])) in wanted:
                    self._events[code, row["data"]][key(row["guia"] or "")].append(_event(row, leftovers))

    def take_in(self, readings: Sequence[Reading], *, complete: bool) -> None:
        """Add what the chart's documents have beyond its tables."""
        for each in list(Tally(self._bill, readings, self._events_on, self._terms, complete=complete).written()):
            if each.events:
                self._events[key(each.code), each.day][each.guide] += each.events
            if each.terms:
                self._applied[each.code, each.day] |= dict.fromkeys(each.terms)
            if each.doubt:
                self._doubts[each.code, each.day, each.guide] = each.doubt

    def uses(self) -> Iterator[Use]:
        groups = defaultdict(list)
        for line in sorted(self._bill.lines, key=lambda line: (line.guide, line.sequence)):
            # A row that names no guide could be any guide's, so those that bill its item are judged together.
            shared = line.day and "" in self._events.get((key(line.code), line.day), ())
            groups[line.code, line.day, None if shared else self._guide_of(line)].append(line)
        for (code, day, _), lines in groups.items():
            guides = dict.fromkeys(map(self._guide_of, lines))
            events = tuple(self._events_on(day, code, guides)) if day else ()
            short = _quantity(lines) - add(event.done for event in events)
            prices = self._prices_on(day, code)
            yield Use(
                lines=tuple(line.id for line in lines),
                prices=prices,
                events=events,
                doubt=self._doubt(day, code, guides) if self._doubts else None,
                terms=tuple(self._applied.get((code, day), ())),
                nearby=tuple(self._nearby(day, code, guides, short)) if day and short > 0 else (),
                ordered_on_the_eve=self._eve(day, code, guides) if day and lines[0].kind is Kind.DRUG else (),
                mentions=self._mentions(day, code, prices) if day else (),
            )

    def clauses(self, uses: Sequence[Use]) -> tuple[Clause, ...]:
        """The text of those that the prices name, as it stood on each day billed."""
        named = {
            (price.clause, day): None
            for use in uses
            if (day := self._bill.lines[use.lines[0]].day)
            for price in use.prices
            if price.clause
        }
        return tuple(filter(None, (self._text.clause(name, day) for name, day in named)))

    def _eve(self, day: date, code: str, guides: Collection[str]) -> tuple[Citation, ...]:
        rows = self._events_on(day - timedelta(1), code, guides) if day > date.min else ()
        return tuple(row.citation for row in rows if row.status is Status.PRESCRIBED)

    def _doubt(self, day: date | None, code: str, guides: Collection[str]) -> Reason | None:
        return next(filter(None, (self._doubts.get((code, day, guide)) for guide in ("", *guides))), None)

    def _mentions(self, day: date, code: str, prices: Sequence[Price]) -> tuple[Citation, ...]:
        priced = bool(prices) and prices[0].in_force(day)
        return self._text.beyond_the_table(key(code), day, self._prices[key(code)] if priced else ())

    def _nearby(self, day: date, code: str, guides: Collection[str], short: Decimal) -> Iterator[Event]:
        """What was done and not billed on the days that follow without a gap, then on those before, up to `short`."""
        for step, room in ((1, date.max - day), (-1, day - date.min)):
            for distance in range(1, min(_LONGEST_STAY_DAYS, room.days)):
                other = day + timedelta(step * distance)
                rows = [event for event in self._events_on(other, code, guides) if event.done]
                shared = "" in guides or any(not event.guide for event in rows)
                lines = self._lines.get((code, other), ()) if rows else ()
                billed = _quantity([line for line in lines if shared or self._guide_of(line) in guides])
                spare = list(_beyond(billed, rows))
                if short <= 0 or not spare:
                    break
                yield from spare
                short -= add(event.done for event in spare)

    @cached_property
    def _lines(self) -> dict[tuple[str, date | None], list[Line]]:
        lines = defaultdict(list)
        for line in self._bill.lines:
            lines[line.code, line.day].append(line)
        return lines

    def _guide_of(self, line: Line) -> str:
        return key(self._bill.guides[line.guide].number)

    def _is_spelling_of(self, written: str, code: str) -> bool:
        """71630 may be 0000071630 after a spreadsheet, unless the bill has both."""
        return written == code or written not in self._codes

    def _prices_on(self, day: date | None, code: str) -> tuple[Price, ...]:
        rows = [price for price in self._prices.get(key(code), ()) if self._is_spelling_of(price.code, code)]
        return tuple([price for price in rows if day and price.in_force(day)] or rows[-_LAPSED_PRICES_SHOWN:])

    def _events_on(self, day: date, code: str, guides: Collection[str]) -> Iterator[Event]:
        by_guide = self._events.get((key(code), day))
        if by_guide:
            for guide in sorted(by_guide) if "" in guides else ("", *guides):
                yield from (event for event in by_guide.get(guide, ()) if self._is_spelling_of(event.code, code))


def _tables(papers: Sequence[Paper]) -> list[Paper]:
    return [paper for paper in distinct(papers) if is_table(paper.source)]


def _quantity(lines: Sequence[Line]) -> Decimal:
    return add(line.quantity or Decimal(0) for line in lines)


def _beyond(billed: Decimal, rows: Sequence[Event]) -> Iterator[Event]:
    """What is left of each row once the quantity billed has drawn on them in order."""
    for row in rows:
        if row.done > billed:
            yield replace(row, quantity=row.done - max(billed, Decimal(0)))
        billed -= row.done


def _price(row: Row, paper: Paper, leftovers: Leftovers) -> Price:
    """A row holds where both it and its edition do."""
    return Price(
        table=row["tabela"] or "",
        code=row["codigo"],
        value=row["valor"],
        first_day=max(filter(None, (row["vigencia_inicio"], paper.first_day)), default=None),
        last_day=min(filter(None, (row["vigencia_fim"], paper.last_day)), default=None),
        clause=row["clausula"] or "",
        unread=tuple(leftovers.of_price(row)),
        citation=row.cite(),
    )


def _event(row: Row, leftovers: Leftovers) -> Event:
    written, quantity = row["situacao"] or "", row["quantidade"]
    returned = quantity is not None and quantity < 0
    return Event(
        guide=row["guia"] or "",
        code=row["codigo"],
        day=row["data"],
        quantity=quantity,
        status=Status.UNKNOWN if returned else _status(written),
        written=f"{written} {quantity}" if returned else written,
        unread=tuple(leftovers.of_event(row)),
        citation=row.cite(),
    )


@lru_cache(maxsize=256)
def _status(written: str) -> Status:
    words = " ".join(re.split(r"[-_ ]+", fold(written))).rstrip(".")
    return next((status for status, pattern in _STATUSES.items() if pattern.fullmatch(words)), Status.UNKNOWN)
