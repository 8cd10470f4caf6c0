"""A bill, the same whether it came as TISS XML or as a table."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from operator import not_
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from lastro import Citation, Money, Reason, Value, Wording
from lastro.formats import fold

ZERO = Decimal("0.00")
ONE = Decimal(1)
OLDEST_TISS, NEWEST_TISS = "3.02", "4.03"

T = TypeVar("T")
Sparse = Annotated[T, Field(exclude_if=not_)]
"""A field that most lines leave empty, and that is then not stored. It comes back as its default, so its type
may have only one empty value: never a number, nor both None and ()."""

UNBALANCED = Wording(
    "audit.unbalanced",
    en="The items of guide {guide} add up to {added:money}, and its total is {declared:money}.",
    pt="Os itens da guia {guide} somam {added:money}, e o total dela é {declared:money}.",
)
UNBALANCED_BILL = Wording(
    "audit.unbalanced_bill",
    en="The items of the bill add up to {added:money}, and its total is {declared:money}.",
    pt="Os itens da conta somam {added:money}, e o total dela é {declared:money}.",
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
    def of(*, table: str, expense: str, code: str, description: str) -> "Kind":
        """By the line's `codigoDespesa`, else by its TUSS table, else by what a daily rate is called or numbered."""
        if kind := _EXPENSES.get(expense.lstrip("0")) or _TABLES.get(table):
            return kind
        numbered = len(code) == len(_LAST_DAILY_RATE) and _FIRST_DAILY_RATE <= code <= _LAST_DAILY_RATE
        return Kind.DAILY_RATE if numbered or re.search(r"\bdiarias?\b", fold(description)) else Kind.OTHER


_FIRST_DAILY_RATE, _LAST_DAILY_RATE = "60000000", "60001389"  # in TUSS table 18
_EXPENSES = {"1": Kind.OTHER, "2": Kind.DRUG, "3": Kind.MATERIAL, "5": Kind.DAILY_RATE, "7": Kind.OTHER, "8": Kind.OPME}
_NOT_THE_BED = re.compile(r"\b(taxa|aluguel|acompanhante|bercario|recem|rn|monitor|respirador|bomba|adicional)\b")
_TABLES = {"19": Kind.MATERIAL, "20": Kind.DRUG, "22": Kind.PROCEDURE}


Like = Literal["validity", "price", "factor", "total", "guide", "quantity", "unit"]


@dataclass(frozen=True, slots=True)
class Unread:
    """Something beside a row that the audit does not read, and what it looks like."""

    like: Like
    cause: Reason
    """What to say of a line that is held for it."""
    value: str = ""
    first_day: date | None = None
    last_day: date | None = None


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
    team: Sparse[str] = ""
    """Who is paid, and in what role. A surgeon and an assistant each bill the one recorded surgery."""
    team_roles: Sparse[tuple[str, ...]] = ()
    """Each member's `grauPart`."""
    professionals: Sparse[tuple[str, ...]] = ()
    """Each member's registration, or a table's name for them."""
    unit: Sparse[str] = ""
    """What the quantity counts, where a table says."""
    anvisa: Sparse[str] = ""
    """`registroANVISA`, by which an imported table may list it."""
    starts: Sparse[time | None] = None
    ends: Sparse[time | None] = None
    access: Sparse[str] = ""
    """`viaAcesso`: 1 single, 2 same, 3 different."""
    unread: Sparse[tuple[Unread, ...]] = ()
    citation: Citation

    @property
    def is_room(self) -> bool:
        """Whether it bills a day of the patient's own bed."""
        return self.kind is Kind.DAILY_RATE and not _NOT_THE_BED.search(fold(self.description))


@dataclass(frozen=True, slots=True)
class Stay:
    """What a guide proves about the stay. A partial bill's window proves neither end."""

    admission: date | None
    discharge: date | None
    citation: Citation


@dataclass(frozen=True, slots=True)
class Window:
    """The period that a guide bills, which may be only a part of the stay."""

    first_day: date
    last_day: date
    starts: time | None
    ends: time | None
    citation: Citation


@dataclass(frozen=True, slots=True)
class Senha:
    """The authorisation that a guide says it has."""

    number: str
    issued: date | None
    expires: date | None
    citation: Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Guide:
    number: str
    """`numeroGuiaPrestador`; empty when a table names none."""
    layout: str
    """The TISS element, such as `guiaSP-SADT`, or else `table` or `printed`."""
    added: Money
    """The sum of its lines."""
    declared: Money | None
    """None where the layout has no total to check against."""
    citation: Citation | None = None
    """Where the total is declared."""
    stay: Stay | None = None
    heading: Citation | None = None
    """Where its number is."""
    payer_number: str = ""
    """`numeroGuiaOperadora`."""
    admission: str = ""
    """The number of the guide that asked for the admission, or of the main guide. All the bills of a stay share it."""
    card: str = ""
    """The beneficiary's `numeroCarteira`. It identifies a patient."""
    patient: str = ""
    """The `name_digest` of `nomeBeneficiario`, which newer versions leave out."""
    newborn: bool = False
    """The care was for a newborn, under the mother's card."""
    cnes: str = ""
    urgent: bool | None = None
    """By `caraterAtendimento`; None where the bill does not say."""
    billing: str = ""
    """`tipoFaturamento`: 1 partial, 2 final, 3 complementary, 4 total."""
    closing: str = ""
    """`motivoEncerramento`."""
    window: Window | None = None
    senha: Senha | None = None

    @property
    def held(self) -> Reason | None:
        """Why none of its lines can be judged, if so."""
        if self.declared is None or self.declared == self.added:
            return None
        return (UNBALANCED if self.number else UNBALANCED_BILL)(
            guide=self.number, added=self.added, declared=self.declared
        )


class Bill(Value):
    tiss_version: str | None
    """None for a table."""
    provider: str = ""
    provider_kind: str = ""
    """The element that names the provider: `CNPJ`, `CPF` or `codigoPrestadorNaOperadora`."""
    provider_name: str = ""
    sent: date | None = None
    """`dataRegistroTransacao`."""
    payer: str = ""
    lot: str = ""
    hash: str | None = None
    """The encoding under which the declared hash is right, `mismatch`, or None where there is no hash."""
    guides: tuple[Guide, ...]
    lines: tuple[Line, ...]
    notes: tuple[Reason, ...] = ()
    """What a reader should know about the file. None of it holds money."""
    violations: tuple[Reason, ...] = ()
    """The first places where it departs from its XSD, if one was given."""
    unmatched_totals: tuple[Reason, ...] = ()
    """Totals that the lines do not add up to, and that belong to no one guide."""

    @property
    def first_day(self) -> date:
        return min((line.day for line in self.lines if line.day), default=date.min)

    def lines_by_guide(self) -> list[tuple[Line, ...]]:
        """In the order of `guides`."""
        grouped: list[list[Line]] = [[] for _ in self.guides]
        for line in self.lines:
            grouped[line.guide].append(line)
        return [*map(tuple, grouped)]


def name_digest(name: str) -> str:
    """Enough to tell whether two papers name the same patient."""
    letters = re.sub("[^a-z]", "", fold(name))
    return hashlib.sha256(letters.encode()).hexdigest()[:12] if letters else ""


def add(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, ZERO)


def within(day: date, first: date | None, last: date | None) -> bool:
    """Both ends count, and one that is missing is open."""
    return (first or day) <= day <= (last or day)


def supported_version(text: str) -> str | None:
    """A TISS version written in full ("4.1" is "4.01.00"), or None if it is not one that the audit knows."""
    if not (match := re.fullmatch(r"(\d)\.(\d\d?)(?:\.(\d\d?))?", text.strip(), re.ASCII)):
        return None
    version = "{}.{:0>2}.{:0>2}".format(*match.groups("0"))
    return version if OLDEST_TISS <= version[:4] <= NEWEST_TISS else None
