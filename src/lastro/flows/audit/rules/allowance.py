"""A quantity that several lines draw on: what was authorised, or the days of a stay."""

from collections import defaultdict
from collections.abc import Hashable
from decimal import Decimal


class Allowances:
    """A line draws only what the earlier rules left of it, so a unit that is refused uses none up."""

    def __init__(self) -> None:
        self._spent: defaultdict[Hashable, Decimal] = defaultdict(Decimal)
        self._drawn: dict[int, Decimal] = {}

    def draw(self, pool: Hashable, size: Decimal, *, line: int, wanted: Decimal) -> Decimal:
        """How much the line gets. Asking again for a line replaces its earlier draw."""
        others = self._spent[pool] - self._drawn.get(line, 0)
        self._drawn[line] = drawn = max(min(wanted, size - others), Decimal(0))
        self._spent[pool] = others + drawn
        return drawn
