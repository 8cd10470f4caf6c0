"""95% intervals that hold however few the cases. They are exact, so with few cases they are wide."""

from math import exp, lgamma, log

Interval = tuple[float, float]

_BISECTIONS = 40


def of_share(hits: int, total: int, risk: float = 0.05) -> Interval:
    """Clopper and Pearson's."""
    return _least(hits, total, risk / 2), 1 - _least(total - hits, total, risk / 2)


def of_difference(better: int, worse: int, total: int) -> Interval:
    """For the change in pass rate between two versions on the same cases.

    The change is the share of cases that differ, times how they lean. The two factors split the 5% risk, and the lean
    gets most of it, since it alone decides whether zero is inside.
    """
    differing, leaning = of_share(better + worse, total, 0.01), of_share(better, better + worse, 0.04)
    corners = [share * (2 * lean - 1) for share in differing for lean in leaning]
    return min(corners), max(corners)


def _least(hits: int, total: int, risk: float) -> float:
    """The share under which as many hits, or more, are less likely than `risk`."""
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS if hits else 0):
        share = (low + high) / 2
        if sum(_chance(count, total, share) for count in range(hits, total + 1)) < risk:
            low = share
        else:
            high = share
    return low


def _chance(hits: int, total: int, share: float) -> float:
    ways = lgamma(total + 1) - lgamma(hits + 1) - lgamma(total - hits + 1)
    return exp(ways + hits * log(share) + (total - hits) * log(1 - share))
