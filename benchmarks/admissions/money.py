"""Exact amounts."""

from decimal import ROUND_HALF_UP, Decimal

ZERO, ONE, CENT = Decimal(0), Decimal(1), Decimal("0.01")


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def percent(points: int) -> Decimal:
    return Decimal(points) / 100


def brazilian(amount: Decimal) -> str:
    return f"{amount:f}".replace(".", ",")
