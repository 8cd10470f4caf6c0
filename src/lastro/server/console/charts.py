"""The geometry of a small chart of one figure over time. Positions are percentages, so that its text never scales."""

from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from lastro.core.wording import Reason
from lastro.quality.figures import SECOND, MeanTime, Rate, duration, number
from lastro.quality.metrics.results import Every, Figure

_DAYS: dict[Every, int] = {"day": 1, "week": 7, "month": 31}
_FEW = 10


class Point(NamedTuple):
    x: float
    y: float
    day: date
    words: Reason
    is_thin: bool
    """It rests on few observations."""


class Chart(NamedTuple):
    points: list[Point]
    lines: list[tuple[Point, Point]]
    """They join neighbouring periods only. One with no data is a gap, not a zero."""
    top: Reason
    first: date
    last: date


def chart(series: Mapping[date, Figure], every: Every) -> Chart | None:
    values = {day: float(figure.value) for day, figure in series.items() if figure.value is not None}
    if not values:
        return None
    first, last = min(series), max(series)
    kind, top = series[first], max(values.values()) or 1
    if isinstance(kind, Rate):
        top, label = 1, Reason.of("100%")
    else:
        label = duration(top * SECOND) if isinstance(kind, MeanTime) else number(top, 2 if top >= 1 else 6)
    points = [
        Point(
            x=round((day - first) / (last - first) * 100, 2) if last > first else 50,
            y=round(100 - value / top * 100, 2),
            day=day,
            words=series[day].words,
            is_thin=series[day].of < _FEW,
        )
        for day, value in values.items()
    ]
    lines = [(left, right) for left, right in pairwise(points) if (right.day - left.day).days <= _DAYS[every]]
    return Chart(points, lines, label, first, last)
