"""What the researcher hands to the analyst: the rows that concern each billed item, and no opinion on them."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from lastro import Citation, Value
from lastro.flows.audit.bill import Unread, within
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
    unread: tuple[Unread, ...] = ()
    citation: Citation

    def in_force(self, day: date) -> bool:
        return within(day, self.first_day, self.last_day)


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
    read_by: Literal["table", "text", "ocr", "model"] = "table"
    """A refusal that rests on the last two is only proposed."""
    unread: tuple[Unread, ...] = ()
    citation: Citation

    @property
    def done(self) -> Decimal:
        """A row that does not say how many counts as one."""
        if self.status is not Status.DONE:
            return Decimal(0)
        return Decimal(1) if self.quantity is None else self.quantity


@dataclass(frozen=True, slots=True, kw_only=True)
class Use:
    """One item on one day: the lines that bill it, and the rows found for it."""

    lines: tuple[int, ...]
    """Line ids, in the order in which they draw on the record."""
    prices: tuple[Price, ...]
    """The rows in force that day or, when there are none, some that are not."""
    events: tuple[Event, ...]
    nearby: tuple[Event, ...] = ()
    """Where the day's rows fall short of what is billed, those of the days around it that no line bills."""
    mentions: tuple[Citation, ...] = ()
    """Passages of the contract that speak of the code, and say something that its price rows do not."""


@dataclass(frozen=True, slots=True)
class Clause:
    name: str
    """As the price table writes it."""
    day: date
    text: tuple[Citation, ...]


class Evidence(Value):
    uses: tuple[Use, ...]
    clauses: tuple[Clause, ...]
    """Those that the prices name, where a contract document has them."""
    unread_chart: tuple[str, ...] = ()
    unread_contract: tuple[str, ...] = ()
    """The files that were given and not read. Absence from the others proves nothing."""


def key(identifier: str) -> str:
    """A code, table or guide number as it survives a spreadsheet: without leading zeros, punctuation or case."""
    if not (identifier.isascii() and identifier.isdigit()):
        identifier = "".join(filter(str.isalnum, fold(identifier)))
    return identifier.lstrip("0") or identifier[:1]


def same_table(one: str, other: str) -> bool:
    """A line or a price that names no table matches any."""
    return one == other or not one or not other or key(one) == key(other)
