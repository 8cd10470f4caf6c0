"""A report's labels and figures, in the reader's language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import ClassVar

from lastro.core.wording import Language, Reason, Wording, format_value


def labels(flow: str, rows: Iterable[tuple[str, str, str]]) -> dict[str, Wording]:
    """From rows of a name, its English and its Portuguese."""
    return {name: Wording(f"{flow}.label.{name}", en, pt) for name, en, pt in rows}


@dataclass(frozen=True)
class Words:
    """Subclass it with your own `labels`."""

    labels: ClassVar[Mapping[str, Wording]] = {}
    language: Language

    def __getitem__(self, label: str) -> str:
        return self.labels[label].pt if self.language == "pt" else self.labels[label].en

    def say(self, reason: Reason) -> str:
        return reason.say(self.language)

    def money(self, amount: Decimal) -> str:
        return format_value(amount, "money", self.language)

    def amount(self, amount: Decimal) -> str:
        """Money in a column whose header says what it is."""
        return self.money(amount).removeprefix("R$ ")

    def number(self, number: Decimal | int | None) -> str:
        return "?" if number is None else format_value(number, "number", self.language)

    def day(self, day: date | None) -> str:
        return "?" if day is None else format_value(day, "date", self.language)
