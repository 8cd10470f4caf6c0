"""How often something may be done, counted for each key in this process."""

import math
import threading
from datetime import timedelta

from lastro.core.clock import Clock, to_micros
from lastro.server import refusals

_MOST_KEYS = 100_000


class Throttle:
    """A key may spend its whole allowance at once, and earns it back evenly over the period."""

    def __init__(self, clock: Clock, allowance: int, period: timedelta) -> None:
        self._clock = clock
        self._period = to_micros(period)
        self._cost = self._period // allowance
        self._rested_at: dict[str, int] = {}
        self._lock = threading.Lock()

    def spend(self, key: str) -> None:
        """Raises `too_many_requests` if the key has nothing left."""
        with self._lock:
            now = self._clock.micros()
            rested_at = max(self._rested_at.get(key, now), now) + self._cost
            if (early := rested_at - now - self._period) > 0:
                raise refusals.TOO_MANY(seconds=math.ceil(early / 1e6))
            self._rested_at.pop(key, None)  # so that the first key is always the one left alone for longest
            self._rested_at[key] = rested_at
            if len(self._rested_at) > _MOST_KEYS:
                del self._rested_at[next(iter(self._rested_at))]

    def refund(self, key: str) -> None:
        with self._lock:
            if key in self._rested_at:
                self._rested_at[key] -= self._cost
