"""What the researcher hands to the analyst: the rows that concern each billed item, and no opinion on them."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from lastro import Citation, Reason, Value
from lastro.flows.audit.background.model import Background
from lastro.flows.audit.bill import Sparse, Unread, within
from lastro.flows.audit.pricing.evidence import Agreement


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
    unread: Sparse[tuple[Unread, ...]] = ()
    citation: Citation
    working: Sparse[Reason | None] = None
    """How a formula gave it, from the row that is cited."""
    term: Sparse[tuple[Citation, ...]] = ()
    """Where the contract states that formula."""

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
    unread: Sparse[tuple[Unread, ...]] = ()
    citation: Citation

    @property
    def machine_read(self) -> bool:
        """A refusal that rests on it is only proposed."""
        return self.read_by in ("ocr", "model")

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
    doubt: Sparse[Reason | None] = None
    """Why the chart's text settles nothing of that day."""
    terms: Sparse[tuple[Citation, ...]] = ()
    """The contract's terms by which the text's doses became billed units."""
    nearby: Sparse[tuple[Event, ...]] = ()
    """Where the day's rows fall short of what is billed, those of the days around it that no line bills."""
    ordered_on_the_eve: Sparse[tuple[Citation, ...]] = ()
    """A drug's prescriptions of the day before, which run past midnight."""
    mentions: Sparse[tuple[Citation, ...]] = ()
    """Passages of the contract that speak of the code, and say something that its price rows do not."""
    unpriced: Sparse[Reason | None] = None
    """What the contract's formula for it lacks."""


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
    contract: Agreement = Agreement()
    background: Background = Background()
    has_prices: bool = True
    """False where no price table was found for the bill."""
    unread_chart: tuple[str, ...] = ()
    unread_contract: tuple[str, ...] = ()
    """The files that were given and not read. Absence from the others proves nothing."""
