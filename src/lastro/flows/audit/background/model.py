"""The part of each of those inputs that concerns the bill, with no opinion on it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from lastro import Citation
from lastro.flows.audit.bill import Guide, Line

Standing = Literal["granted", "denied", "open"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Authorisation:
    """The payer's answer about one item, about days in hospital, or about a guide as a whole."""

    guides: tuple[int, ...] = ()
    """The indexes of the bill's guides that it is for."""
    senha: str
    code: str = ""
    quantity: Decimal | None = None
    """None where it sets no limit."""
    days: Decimal | None = None
    issued: date | None
    expires: date | None
    standing: Standing
    citation: Citation


@dataclass(frozen=True, slots=True)
class EarlierGuide:
    """A guide of another lot, for the patient of one of this bill's."""

    of: int
    """The index of this bill's guide."""
    guide: Guide
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class TussTerm:
    code: str
    first_day: date | None
    last_day: date | None
    citation: Citation


@dataclass(frozen=True, slots=True)
class TussTable:
    number: str
    newest: TussTerm
    """The term that starts last. The table can know nothing of codes created after it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Guidance:
    """A sentence of a protocol that names a billed item."""

    code: str
    sentence: str
    first_day: date | None
    last_day: date | None
    citation: Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class Background:
    authorisations: tuple[Authorisation, ...] = ()
    earlier: tuple[EarlierGuide, ...] = ()
    other_lots: int = 0
    """How many lots of the history are not this one."""
    tuss_tables: tuple[TussTable, ...] = ()
    tuss_terms: tuple[TussTerm, ...] = ()
    guidance: tuple[Guidance, ...] = ()
    protocols: int = 0
    unread_protocols: tuple[str, ...] = ()
