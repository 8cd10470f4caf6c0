"""Days, instants and calendar months, in the site's zone."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from lastro import Reason, Wording
from lastro.facts import When, parse_when

DAY = timedelta(days=1)
TICK = timedelta(microseconds=1)

_INSTANT = Wording("permit.instant", en="{day:date} {time}", pt="{day:date} {time}")


class Window(NamedTuple):
    """The first and last instants for which everything must hold."""

    first: datetime
    last: datetime


def first_instant(value: When, zone: tzinfo) -> datetime:
    return _instant(parse_when(value), time.min, zone)


def last_instant(value: When, zone: tzinfo) -> datetime:
    return _instant(parse_when(value), time.max, zone)


def months_after(day: date, months: int) -> date:
    """The same day of the month, or the last one where the month is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if year > date.max.year:
        return date.max
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def shown(instant: datetime, zone: tzinfo) -> Reason:
    local = instant.astimezone(zone)
    return _INSTANT(day=local.date(), time=f"{local:%H:%M}")


def _instant(when: date, of_day: time, zone: tzinfo) -> datetime:
    instant = when if isinstance(when, datetime) else datetime.combine(when, of_day)
    return instant.astimezone(zone) if instant.tzinfo else instant.replace(tzinfo=zone)
