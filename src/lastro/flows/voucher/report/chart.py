"""Where the marks of the page's chart go: a bar for what was found on each day, and a dash for what was expected."""

from datetime import date, timedelta
from decimal import Decimal
from math import ceil, floor

from lastro.flows.voucher.query import first_day, next_month
from lastro.flows.voucher.reconciliation import DayCheck, Reconciliation

_GRID_LINES = 5


class Chart:
    width, height = 1000, 260
    left, top, bottom = 70, 14, 236

    def __init__(self, month: str, reconciliation: Reconciliation) -> None:
        first, checks = first_day(month), {day.data: day for day in reconciliation.por_dia}
        days = [first + timedelta(index) for index in range((first_day(next_month(month)) - first).days)]
        self.slot = (self.width - self.left) / len(days)
        self.days: list[tuple[float, date, DayCheck | None]] = [
            (round(self.left + self.slot * (index + 0.5), 1), day, checks.get(day)) for index, day in enumerate(days)
        ]
        amounts = [each or Decimal(0) for day in checks.values() for each in (day.total_transacoes, day.total_esperado)]
        low, high = min([Decimal(0), *amounts]), max([Decimal(1), *amounts])
        steps = (unit * 10**power for power in range(20) for unit in (1, 2, 5))
        step = next(each for each in steps if each * _GRID_LINES >= high - low)
        self.ticks = range(floor(low / step) * step, ceil(high / step) * step + 1, step)

    def y(self, amount: Decimal | int) -> float:
        share = float(amount - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.bottom - share * (self.bottom - self.top), 1)
