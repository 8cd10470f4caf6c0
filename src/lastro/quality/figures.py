"""Figures that keep their denominator. With nothing to count they are "no data", never 0% or 100%."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from lastro.core.wording import Reason, Wording

SECOND = 1_000_000

NO_DATA = Wording("figures.no_data", en="no data", pt="sem dados")
_RATE = Wording(
    "figures.rate",
    en="{percent:number}% ({count:number} of {of:number})",
    pt="{percent:number}% ({count:number} de {of:number})",
)
_MEASURE = Wording("figures.measure", en="{value:number}{unit}", pt="{value:number}{unit}")
_OVER = Wording("figures.over", en="{value} (n={of:number})", pt="{value} (n={of:number})")
_UNITS = (("d", 86_400 * SECOND, 2), ("h", 3600 * SECOND, 1), ("min", 60 * SECOND, 1), ("s", SECOND, 1))


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    of: int

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def words(self) -> Reason:
        return NO_DATA() if self.value is None else _RATE(percent=percent(self.value), count=self.count, of=self.of)

    def to_json(self) -> dict[str, Any]:
        return {"count": self.count, "of": self.of, "rate": self.value}


@dataclass(frozen=True, slots=True)
class Mean:
    total: float
    of: int

    @property
    def value(self) -> float | None:
        return self.total / self.of if self.of else None

    @property
    def words(self) -> Reason:
        return NO_DATA() if self.value is None else over(number(self.value), self.of)

    def to_json(self) -> dict[str, Any]:
        return {"mean": self.value, "of": self.of}


class MeanTime(Mean):
    """Of seconds."""

    @property
    def words(self) -> Reason:
        return NO_DATA() if self.value is None else over(duration(self.value * SECOND), self.of)


def percent(share: float) -> Decimal:
    """Only none is 0% and only all is 100%, however near the rest comes."""
    rounded = (Decimal(str(share)) * 100).quantize(Decimal("0.1"), ROUND_HALF_UP)
    return rounded if share in (0, 1) else min(max(rounded, Decimal("0.1")), Decimal("99.9"))


def number(value: float | Decimal, places: int = 2) -> Reason:
    return _MEASURE(value=round(Decimal(value), places), unit="")


def over(value: Reason, of: int) -> Reason:
    return _OVER(value=value, of=of)


def duration(micros: float | None) -> Reason:
    if micros is None:
        return NO_DATA()
    sizes = ((unit, size) for unit, size, least in _UNITS if micros >= size * least)
    unit, size = next(sizes, ("ms", 1000) if micros else ("s", SECOND))
    return _MEASURE(value=round(Decimal(micros) / size, 1), unit=f"\N{NO-BREAK SPACE}{unit}")
