"""What the researcher hands to the analyst: the rows that concern each billed item, and no opinion on them."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from lastro import Citation, Value
from lastro.formats import fold


class Status(StrEnum):
    DONE = "done"
    NOT_DONE = "not_done"
    PRESCRIBED = "prescribed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True, kw_only=True)
class Price:
    """A row of a price table."""

    table: str
    code: str
    value: Decimal
    first_day: date | None
    last_day: date | None
    clause: str
    citation: Citation

    def in_force(self, day: date) -> bool:
        return (self.first_day or day) <= day <= (self.last_day or day)


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A row of the chart."""

    guide: str
    """Empty when the row names none, and then it may belong to any guide."""
    code: str
    day: date
    quantity: Decimal | None
    status: Status
    written: str
    """The status in the chart's own words."""
    citation: Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Use:
    """One item on one day: the lines that bill it, and the rows found for it."""

    lines: tuple[int, ...]
    """Line ids, in the order in which they draw on the record."""
    prices: tuple[Price, ...]
    """The rows in force that day or, when there are none, some that are not."""
    events: tuple[Event, ...]
    later_events: tuple[Event, ...] = ()
    """For several daily rates billed on one line, the rows of the following days."""


@dataclass(frozen=True, slots=True)
class Clause:
    name: str
    """As the price table writes it."""
    text: tuple[Citation, ...]


class Evidence(Value):
    uses: tuple[Use, ...]
    clauses: tuple[Clause, ...]
    """Those that the prices name, where a contract document has them."""


def key(identifier: str) -> str:
    """A code, table or guide number as it survives a spreadsheet: without leading zeros, punctuation or case."""
    if not (identifier.isascii() and identifier.isdigit()):
        identifier = "".join(filter(str.isalnum, fold(identifier)))
    return identifier.lstrip("0") or identifier[:1]


def same_table(one: str, other: str) -> bool:
    """A line or a price that names no table matches any."""
    return one == other or not one or not other or key(one) == key(other)
