"""A quantity that several lines draw on: what was authorised, or the days of a stay."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

from lastro.flows.audit.bill import ZERO
from lastro.flows.audit.rules.frame import Audit, Propose, Refuse

Excess = Callable[[Decimal], Refuse | Propose]
"""What a rule answers when it can let through only so many units."""


@dataclass(frozen=True, slots=True)
class Draw:
    pool: int
    free: Decimal
    """What the other lines had left."""
    drawn: Decimal
    wanted: Decimal
    excess: Excess


class Allowances:
    """A line draws only what the earlier rules left of it, so a unit that is refused uses none up."""

    def __init__(self) -> None:
        self._pools: dict[Hashable, int] = {}
        self._spent: defaultdict[int, Decimal] = defaultdict(Decimal)
        self._draws: defaultdict[int, dict[str, Draw]] = defaultdict(dict)
        self._lifted = False

    def draw(
        self, rule: str, pool: Hashable, size: Decimal, *, line: int, wanted: Decimal, excess: Excess
    ) -> Refuse | Propose | None:
        """The excess, if the line cannot get all that it wants. Asking again for a line replaces its earlier draw."""
        self.give_back(rule, line)
        number = self._pools.setdefault((rule, pool), len(self._pools))
        free = max(size - self._spent[number], Decimal(0))
        self._draws[line][rule] = draw = Draw(number, free, ZERO if self._lifted else min(wanted, free), wanted, excess)
        self._spent[number] += draw.drawn
        return excess(free) if free < wanted and not self._lifted else None

    def drawn_by(self, line: int) -> dict[str, Draw] | None:
        return self._draws.get(line)

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Meanwhile a line gets all that it wants and uses nothing up."""
        before = self._draws, self._lifted
        self._draws, self._lifted = defaultdict(dict), True
        try:
            yield
        finally:
            self._draws, self._lifted = before

    def give_back(self, rule: str, line: int) -> Draw | None:
        if draw := self._draws.get(line, {}).pop(rule, None):
            self._spent[draw.pool] -= draw.drawn
        return draw


def allowances_of(_: Audit) -> Allowances:
    return Allowances()
