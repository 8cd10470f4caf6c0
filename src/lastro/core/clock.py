"""Time as something that is passed in, so that tests can move it."""

import time
from datetime import UTC, datetime, timedelta

DAY = 86_400_000_000
"""In microseconds."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Clock:
    """The system's clock. `lastro.testing.FakeClock` stands in for it."""

    def micros(self) -> int:
        """Microseconds since 1970, the form in which the store keeps every instant."""
        return time.time_ns() // 1000

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def now(self) -> datetime:
        return from_micros(self.micros())


def to_micros(time: datetime | timedelta) -> int:
    return (time - _EPOCH if isinstance(time, datetime) else time) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + micros * _MICROSECOND
