"""The base of everything that crosses a handoff, and money."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from lastro.core.wording import Wording

CENT = Decimal("0.01")
_THOUSANDTH = Decimal("0.001")

_AMBIGUOUS = Wording(
    "money.ambiguous",
    en="is ambiguous, as 1.200 may be over a thousand or just over one. Write it as 1200 or as 1.20",
    pt="é ambíguo, pois 1.200 pode ser mais de mil ou pouco mais de um. Escreva como 1200 ou como 1.20",
)


class Value(BaseModel):
    """A frozen Pydantic model that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class OperatorOnly:
    """In `Annotated[str, OperatorOnly]`, marks an input that names a place or code, which no request may then give."""


def to_cents(amount: Decimal) -> Decimal:
    """Round to the centavo, halves away from zero."""
    return amount.quantize(CENT, ROUND_HALF_UP) + 0  # adding zero turns -0.00 into 0.00


class AmbiguousAmount(ValueError):
    """Its argument is the `Reason`."""


class AmbiguousNumber(float):
    """A JSON number written like 1.200. A `Decimal` field reads it from its text, so `Money` sees the three places."""

    def __str__(self) -> str:
        return f"{self:.3f}"


def is_ambiguous(amount: Decimal) -> bool:
    """Whether it is written like 1.200, whose point may as well set off thousands."""
    return amount.same_quantum(_THOUSANDTH) and 0 <= amount.adjusted() < 3


def _as_money(amount: Decimal, info: ValidationInfo) -> Decimal:
    # Only the context says that a person wrote it: a product such as 0.4 * 3.00 has the same digits.
    if getattr(info.context, "typed", False) and is_ambiguous(amount):
        raise AmbiguousAmount(_AMBIGUOUS())
    return amount.quantize(CENT, ROUND_HALF_UP) + 0  # `to_cents`, without a second call for each of a bill's amounts


Money = Annotated[Decimal, Field(decimal_places=2, max_digits=20), AfterValidator(_as_money)]
"""Reais to the centavo, a string with two decimals in JSON. A fraction of a centavo is refused, never rounded."""
