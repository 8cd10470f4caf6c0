"""What the researcher gathers for the contract's rules."""

from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal

from lastro import Citation, Value
from lastro.flows.audit.terms.model import Listed, Terms

SURGEON = "00"


@dataclass(frozen=True, slots=True)
class Member:
    role: str
    """`grauPart`. Empty where the chart's word for it is not known."""
    who: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation:
    """What a chart row says of how an item was done, as a surgical report does."""

    guide: str
    code: str
    day: date
    access: str
    """As `viaAcesso`, or empty."""
    starts: time | None
    ends: time | None
    urgent: bool | None
    team: tuple[Member, ...]
    citation: Citation


@dataclass(frozen=True, slots=True)
class Room:
    """The room type that a guide's plan covers."""

    guide: str
    written: str
    citation: Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Invoice:
    """A row of a supplier's invoice."""

    guide: str
    """Empty where it names none, and then it serves any guide."""
    code: str
    quantity: Decimal | None
    unit_cost: Decimal | None
    citation: Citation


@dataclass(frozen=True, slots=True)
class UnreadClause:
    """It looks like a term, and was not understood."""

    name: str
    text: str
    citation: Citation | None
    """None where its document was not given."""


class Agreement(Value):
    terms: Terms = Terms()
    unread_clauses: tuple[UnreadClause, ...] = ()
    listed: tuple[Listed, ...] = ()
    """The rows of imported tables from which prices were worked out."""
    operations: tuple[Operation, ...] = ()
    rooms: tuple[Room, ...] = ()
    invoices: tuple[Invoice, ...] = ()
    unread_invoices: tuple[str, ...] = ()
