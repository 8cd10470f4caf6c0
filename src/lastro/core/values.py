"""The base of everything that crosses a handoff, and money."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

CENT = Decimal("0.01")


class Value(BaseModel):
    """A frozen Pydantic model that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class OperatorOnly:
    """In `Annotated[str, OperatorOnly]`, marks an input that names a place or code, which no request may then give."""


def to_cents(amount: Decimal) -> Decimal:
    """Round to the centavo, halves away from zero."""
    return amount.quantize(CENT, ROUND_HALF_UP) + 0  # adding zero turns -0.00 into 0.00


Money = Annotated[Decimal, Field(decimal_places=2, max_digits=20), AfterValidator(to_cents)]
"""Reais to the centavo, a string with two decimals in JSON. A fraction of a centavo is refused, never rounded."""
