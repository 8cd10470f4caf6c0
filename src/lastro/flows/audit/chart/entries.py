"""What reading a chart's document gives: what it says of the billed items, and no opinion on the bill."""

from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from typing import Literal

from lastro import Citation, Reason, Value


class Act(StrEnum):
    GIVEN = "given"
    WITHHELD = "withheld"
    """Refused, or said not to have been given or used."""
    SUSPENDED = "suspended"
    UNCHECKED = "unchecked"
    """A scheduled time without the check that others have, or a line whose only status is `prescrito`."""
    ORDERED = "ordered"
    """An order or a plan, whose doses may be recorded elsewhere."""
    UNCLEAR = "unclear"
    """It names the item, and was not fully understood."""
    HINT = "hint"
    """It may be about the item. It backs nothing, and stands in the way of a refusal."""


class Item(Value):
    """A billed item, as far as a reader needs it."""

    code: str
    description: str
    drug: bool
    holds: tuple[Decimal, str] | None = None
    """What the contract says that one unit holds."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """Whose record a line is in, and of when."""

    days: tuple[date, ...] = ()
    """The day of the sheet, or those that it may be. Empty when nothing dates it."""
    dated: bool = False
    """The first of `days` is certain."""
    sheet: str = ""
    medical: bool = False
    """A doctor's note or a handover, which orders doses and recalls them, and is not where they are checked."""
    guide: str = ""
    card: str = ""
    patient: str = ""
    """A digest of the name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    code: str
    """Empty for a hint, or a dose, that names no billed item."""
    act: Act
    place: Place
    days: tuple[date, ...]
    """By the calendar, and then as the sheet dates it, if midnight lies between. Empty for any day."""
    at: time | None = None
    noted: time | None = None
    """When its note was written, which tells it from other notes of the sheet."""
    units: Decimal | None = None
    """The dose in billed units, which is a fraction for part of a vial."""
    said: str = ""
    """The chart's word for a dose that was not given, where it has one of its own."""
    all_day: bool = False
    """It was not given that day at all, and not only at its time."""
    gainsays: bool = False
    """Though not understood, it may deny a dose."""
    kinds: tuple[str, ...] = ()
    """The kinds of item that a hint with no code may be about."""
    loose: bool = False
    """A hint only for not being known to be harmless. It reaches neither a table's rows nor the next day."""
    recalled: bool = False
    """A dose told afterwards, so that its time may be only the note's."""
    readable: bool = False
    """Only its wording stands in the way, so a model may be asked."""
    read_by: Literal["text", "ocr", "model"] = "text"
    citations: tuple[Citation, ...]


class Reading(Value):
    """One file's."""

    file: str
    entries: tuple[Entry, ...] = ()
    patients: tuple[str, ...] = ()
    prose: bool = False
    """It has more than headings and entries, so it need not name every material, fee and procedure."""
    scanned: bool = False
    gaps: tuple[Reason, ...] = ()
    """Why some of it, or all, could not be read."""


class Readings(Value):
    files: tuple[Reading, ...] = ()
    notes: tuple[Reason, ...] = ()
