"""A bill, the same whether it came as TISS XML or as a table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum

from lastro import Citation, Money, Reason, Value, Wording

ZERO = Decimal("0.00")
ONE = Decimal(1)
OLDEST_TISS, NEWEST_TISS = "3.02", "4.03"

UNBALANCED = Wording(
    "audit.unbalanced",
    en="The items of guide {guide} add up to {added:money}, and its total is {declared:money}.",
    pt="Os itens da guia {guide} somam {added:money}, e o total dela é {declared:money}.",
)


class Kind(StrEnum):
    """What sort of thing a line bills. Some glosa codes depend on it."""

    PROCEDURE = "procedure"
    DRUG = "drug"
    MATERIAL = "material"
    OPME = "opme"
    DAILY_RATE = "daily_rate"
    OTHER = "other"

    @staticmethod
    def of(*, table: str, expense: str = "") -> "Kind":
        """By the line's `codigoDespesa`, else by its TUSS table."""
        return _EXPENSES.get(expense.lstrip("0")) or _TABLES.get(table, Kind.OTHER)


_EXPENSES = {"1": Kind.OTHER, "2": Kind.DRUG, "3": Kind.MATERIAL, "5": Kind.DAILY_RATE, "7": Kind.OTHER, "8": Kind.OPME}
_TABLES = {"19": Kind.MATERIAL, "20": Kind.DRUG, "22": Kind.PROCEDURE}


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    id: int
    """Its index in `Bill.lines`. Sequence numbers can be missing or repeated, so they identify nothing."""
    guide: int
    """The index of its guide in `Bill.guides`, for the same reason."""
    sequence: int
    table: str
    """Empty when the bill names none."""
    code: str
    description: str
    kind: Kind
    day: date | None
    """None when the bill's date is unreadable."""
    quantity: Decimal | None
    """None when the bill's quantity is unreadable."""
    unit_price: Decimal | None
    factor: Decimal = ONE
    """`reducaoAcrescimo`, a multiplier."""
    total: Money
    team: str = ""
    """Who is paid, and in what role. A surgeon and an assistant each bill the one recorded surgery."""
    citation: Citation


@dataclass(frozen=True, slots=True)
class Stay:
    """What a guide proves about the stay. A partial bill's window proves neither end."""

    admission: date | None
    discharge: date | None
    citation: Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Guide:
    number: str
    """`numeroGuiaPrestador`; empty when a table names none."""
    layout: str
    """The TISS element, such as `guiaSP-SADT`, or `table`."""
    added: Money
    """The sum of its lines."""
    declared: Money | None
    """None where the layout has no total to check against."""
    citation: Citation | None = None
    """Where the total is declared."""
    stay: Stay | None = None

    @property
    def held(self) -> Reason | None:
        """Why none of its lines can be judged, if so."""
        if self.declared is None or self.declared == self.added:
            return None
        return UNBALANCED(guide=self.number, added=self.added, declared=self.declared)


class Bill(Value):
    tiss_version: str | None
    """None for a table."""
    provider: str = ""
    payer: str = ""
    lot: str = ""
    hash: str | None = None
    """The encoding under which the declared hash is right, `mismatch`, or None where there is no hash."""
    guides: tuple[Guide, ...]
    lines: tuple[Line, ...]
    notes: tuple[Reason, ...] = ()
    """What a reader should know about the file. None of it holds money."""


def add(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def supported_version(text: str) -> str | None:
    """A TISS version written in full ("4.1" is "4.01.00"), or None if it is not one that the audit knows."""
    if not (match := re.fullmatch(r"(\d)\.(\d\d?)(?:\.(\d\d?))?", text.strip(), re.ASCII)):
        return None
    version = "{}.{:0>2}.{:0>2}".format(*match.groups("0"))
    return version if OLDEST_TISS <= version[:4] <= NEWEST_TISS else None
