"""Find the rows of the contract and the chart that concern each line."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from lastro import InputError
from lastro.flows.audit.bill import Bill, Kind, Line
from lastro.flows.audit.documents import distinct, is_table, read_events, read_prices
from lastro.flows.audit.evidence import Clause, Event, Price, Status, Use, key
from lastro.formats import fold
from lastro.readers import Row, Source

_LAPSED_PRICES_SHOWN = 3
_PASSAGES_OF_A_CLAUSE = 3
_LONGEST_STAY_DAYS = 366

_DONE = "(administrad|realizad|utilizad)[oa]s?"
_STATUSES = {
    Status.DONE: re.compile(_DONE),
    Status.NOT_DONE: re.compile(f"nao {_DONE}|(suspens|recusad)[oa]s?"),
    Status.PRESCRIBED: re.compile("prescrit[oa]s?"),
}
_CLAUSE_LABEL = re.compile(r"^(clausula|clause|cl\.?|item|§)\s*|[.ºªoa]$")


class Finder:
    """The rows of the billed codes, by code. The rest of a price table is never looked at again."""

    def __init__(self, bill: Bill, *, contract: Sequence[Source], chart: Sequence[Source]) -> None:
        self._bill = bill
        self._codes = {line.code for line in bill.lines}
        wanted = set(map(key, self._codes))
        self._prices: defaultdict[str, list[Price]] = defaultdict(list)
        self._events: defaultdict[tuple[str, date], defaultdict[str, list[Event]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for source in filter(is_table, distinct(contract)):
            for row in source.parsed(read_prices):
                if (code := key(row["codigo"])) in wanted:
                    self._prices[code].append(_price(row))
        for source in filter(is_table, distinct(chart)):
            for row in source.parsed(read_events):
                if (code := key(row["codigo"])) in wanted:
                    self._events[code, row["data"]][key(row["guia"] or "")].append(_event(row))

    def uses(self) -> Iterator[Use]:
        groups = defaultdict(list)
        for line in sorted(self._bill.lines, key=lambda line: (line.guide, line.sequence)):
            # A row that names no guide could be any guide's, so those that bill its item are judged together.
            shared = line.day and "" in self._events.get((key(line.code), line.day), ())
            groups[line.code, line.day, None if shared else self._guide_of(line)].append(line)
        for (code, day, _), lines in groups.items():
            guides = dict.fromkeys(map(self._guide_of, lines))
            later = (row for after in _following_days(day, lines) for row in self._events_on(after, code, guides))
            yield Use(
                lines=tuple(line.id for line in lines),
                prices=self._prices_on(day, code),
                events=tuple(self._events_on(day, code, guides)) if day else (),
                later_events=tuple(later),
            )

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


def find_clauses(contract: Sequence[Source], names: Collection[str]) -> tuple[Clause, ...]:
    """The text of the named clauses, in every document of the contract that has them."""
    found = defaultdict(list)
    for source in distinct(contract) if names else ():
        with suppress(InputError):  # the dossier says which documents could not be read
            for passage in () if is_table(source) else source.passages():
                if passage.clause:
                    found[_clause_number(passage.clause)].append(source.cite(passage))
    texts = {name: found.get(_clause_number(name)) for name in names}
    return tuple(Clause(name, tuple(text[:_PASSAGES_OF_A_CLAUSE])) for name, text in texts.items() if text)


def _clause_number(name: str) -> str:
    return _CLAUSE_LABEL.sub("", fold(name))


def _following_days(day: date | None, lines: Sequence[Line]) -> list[date]:
    """The days after the first that a line of several daily rates may stand for."""
    nights = max((line.quantity or 0 for line in lines if line.kind is Kind.DAILY_RATE), default=0)
    if not day or nights <= 1:
        return []
    return [day + timedelta(later) for later in range(1, min(int(nights), _LONGEST_STAY_DAYS, (date.max - day).days))]


def _price(row: Row) -> Price:
    return Price(
        table=row["tabela"] or "",
        code=row["codigo"],
        value=row["valor"],
        first_day=row["vigencia_inicio"],
        last_day=row["vigencia_fim"],
        clause=row["clausula"] or "",
        citation=row.cite(),
    )


def _event(row: Row) -> Event:
    written, quantity = row["situacao"] or "", row["quantidade"]
    returned = quantity is not None and quantity < 0
    return Event(
        guide=row["guia"] or "",
        code=row["codigo"],
        day=row["data"],
        quantity=quantity,
        status=Status.UNKNOWN if returned else _status(written),
        written=f"{written} {quantity}" if returned else written,
        citation=row.cite(),
    )


@lru_cache(maxsize=256)
def _status(written: str) -> Status:
    words = " ".join(re.split(r"[-_ ]+", fold(written))).rstrip(".")
    return next((status for status, pattern in _STATUSES.items() if pattern.fullmatch(words)), Status.UNKNOWN)
