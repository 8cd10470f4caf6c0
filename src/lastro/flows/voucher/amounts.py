"""Money as whole centavos: reading it, splitting it and adding it up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

BRL = "BRL"
POSTED, PENDING, HELD, DUPLICATE, IGNORED, RECEIVED = (
    "lancado",
    "pendente",
    "retido",
    "duplicado",
    "ignorado",
    "recebido",
)
FATES = (POSTED, PENDING, HELD, DUPLICATE, IGNORED)

_MOST_DIGITS = 13
_NOISE = re.compile(r"R\$|\s")
_WRITTEN = {
    mark: re.compile(rf"[-+]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}})+)(?:[{mark}][0-9]+)?")
    for mark, other in (",.", ".,")
}


def read_cents(value: object, mark: str | None = None, scale: int = 100) -> int | None:
    """None unless it is surely a whole number of centavos. `1.000` needs its decimal `mark` declared."""
    number = value if type(value) is Decimal else _as_decimal(value, mark)
    if number is None or not number.is_finite() or abs(number.adjusted()) >= _MOST_DIGITS:
        return None
    numerator, denominator = number.as_integer_ratio()
    return None if scale % denominator else numerator * (scale // denominator)


def _as_decimal(value: object, mark: str | None) -> Decimal | None:
    if not isinstance(value, str):
        return Decimal(repr(value)) if type(value) in (int, float) else None
    text = _NOISE.sub("", value.replace("\u2212", "-"))
    readings = {
        each: Decimal(text.replace("." if each == "," else ",", "").replace(",", "."))
        for each, grammar in _WRITTEN.items()
        if grammar.fullmatch(text)
    }
    distinct = set(readings.values())
    return distinct.pop() if len(distinct) == 1 else readings.get(mark or "")


def reais(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def cents_of(amount: Decimal) -> int:
    return int(amount * 100)


def split(cents: int, weights: Sequence[int]) -> list[int]:
    """By largest remainder, the earlier share winning a tie. The parts add up to the whole."""
    total = sum(weights)
    parts = [cents * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
    for index in by_remainder[: cents - sum(parts)]:
        parts[index] += 1
    return parts


class Sum(NamedTuple):
    destino: str
    """One of the fates, or a batch's id while its fate is the batch's."""
    moeda: str
    quantidade: int
    centavos: int


class Tally:
    """Counts and gross values, by destination and currency. Currencies are never added together."""

    def __init__(self, sums: Iterable[Sum] = ()) -> None:
        self._cells: defaultdict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0])
        for each in sums:
            self.add(each.destino, each.moeda, each.centavos, each.quantidade)

    def add(self, destination: str, currency: str, cents: int, count: int = 1) -> None:
        cell = self._cells[destination, currency]
        cell[0] += count
        cell[1] += cents

    def sums(self) -> tuple[Sum, ...]:
        return tuple(Sum(*key, *cell) for key, cell in sorted(self._cells.items()))
