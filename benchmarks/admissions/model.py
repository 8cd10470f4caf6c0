"""An admission: its bill, the evidence about it, and what each line should come to."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from .items import Item
from .money import ONE

DONE, NOT_DONE, PRESCRIBED = "done", "not done", "prescribed"
DAY = timedelta(1)


@dataclass
class Line:
    item: Item
    day: date
    quantity: int
    unit: Decimal
    total: Decimal
    factor: Decimal = ONE
    hours: tuple[time, time] | None = None
    access: int | None = None
    member: tuple[str, str] | None = None
    """The `grauPart` and the registration."""
    anvisa: str = ""

    resembles: set[str] = field(default_factory=set)
    """The rules that could take it for a fault, and should not."""
    cuts: list[str] = field(default_factory=list)
    """Faults that each take their part, and together leave `worth`."""
    worth: Decimal | None = None
    voids: list[str] = field(default_factory=list)
    """Faults that each take the whole line, so that any one of them is the right ground."""
    question: str = ""
    """The rule under which only a person can decide."""

    def cut(self, worth: Decimal, *faults: str) -> None:
        self.cuts += faults
        self.worth = worth


@dataclass
class Entry:
    """One thing that the chart records."""

    item: Item
    at: datetime
    quantity: int
    status: str
    report: dict[str, str] = field(default_factory=dict)
    """The surgical report's columns."""


@dataclass
class Guide:
    lot: int
    number: str
    card: str
    senha: str
    request: str
    start: datetime
    end: datetime
    urgent: bool
    billing: int
    """`tipoFaturamento`: 1 partial, 3 complementary, 4 total."""
    lines: list[Line] = field(default_factory=list)

    @property
    def in_sequence(self) -> list[Line]:
        """As TISS orders them: procedures, then expenses."""
        return sorted(self.lines, key=lambda line: line.item.kind not in ("procedure", "surgery", "visit", "package"))


@dataclass
class Admission:
    name: str
    version: str
    guide: Guide
    patient: str
    private_room: bool
    complete: set[str]
    """Which of `chart`, `contract` and `prescriptions` are declared complete."""
    received: date
    file_faults: set[str] = field(default_factory=set)
    hash_encoding: str = "iso-8859-1"
    chart: list[Entry] = field(default_factory=list)
    terms: list[dict[str, Any]] = field(default_factory=list)
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """Rows, by the path of their file."""
    history: list[Guide] = field(default_factory=list)
    protocol: list[str] = field(default_factory=list)
    others: list["Admission"] = field(default_factory=list)
    """Other patients in the same lot, each with a guide and a chart."""

    @property
    def in_the_lot(self) -> list["Admission"]:
        return [self, *self.others]
