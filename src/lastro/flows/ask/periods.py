"""The time that a question speaks of, in Portuguese or English. Texts come folded: lower case, with no accents."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from lastro import Problem
from lastro.flows.permit.times import DAY, months_after

_MONTHS = (
    "janeiro|january", "fevereiro|february", "marco|march", "abril|april", "maio|may", "junho|june", "julho|july",
    "agosto|august", "setembro|september", "outubro|october", "novembro|november", "dezembro|december",
)  # fmt: skip
_MONTH = "|".join(_MONTHS)
_UNITS = {"dia|day": "day", "semana|week": "week", "mes|month": "month", "ano|year": "year"}
_UNIT = r"(dia|day|semana|week|mes|month|ano|year)(?:e?s)?"
_NUMBERS = {"um": 1, "uma": 1, "a": 1, "one": 1, "dois": 2, "duas": 2, "two": 2, "tres": 3, "three": 3}
_COUNT = rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})"
_NEAR = {"anteontem": -2, "ontem": -1, "yesterday": -1, "amanha": 1, "tomorrow": 1, "depois de amanha": 2}

_NO_SUCH_DAY = Problem(
    "ask_bad_date",
    en=('"{text}" is not a day.', "Write it day first, as in 15/09/2026, or use --at."),
    pt=('"{text}" não é um dia.', "Escreva como 15/09/2026, ou use --at."),
)


class Days(NamedTuple):
    first: date
    last: date


def period_in(text: str, today: date) -> tuple[Days | None, str]:
    """The period, and the text without the words that gave it."""
    for pattern, read in _READERS:
        if found := re.search(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", text):
            try:
                days = read(today, *found.groups())
            except (ValueError, OverflowError):
                raise _NO_SUCH_DAY(text=found[0]) from None
            return days, f"{text[: found.start()]} , {text[found.end() :]}"
    return None, text


def _day(today: date, day: str, month: str, year: str | None) -> Days:
    number = int(month) if month.isdigit() else _month_number(month)
    found = date(today.year if year is None else int(year) + 2000 * (len(year) == 2), number, int(day))
    return Days(found, found)


def _month(today: date, month: str, year: str | None) -> Days:
    return _around(date(int(year or today.year), _month_number(month), 1), "month")


def _month_number(name: str) -> int:
    return next(number for number, names in enumerate(_MONTHS, 1) if name in names.split("|"))


def _moved(today: date, unit: str, count: int) -> date:
    if months := {"month": 1, "year": 12}.get(unit):
        return months_after(today, count * months)
    return today + timedelta(days=count * (7 if unit == "week" else 1))


def _around(day: date, unit: str) -> Days:
    """The calendar week, from Monday, or the month or the year that has this day."""
    starts = {"week": day - DAY * day.weekday(), "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    first = starts.get(unit, day)
    return Days(first, _moved(first, unit, 1) - DAY)


def _unit(word: str) -> str:
    return next(unit for names, unit in _UNITS.items() if word in names.split("|"))


def _adjacent(step: int) -> Callable[[date, str], Days]:
    return lambda today, unit: _around(_moved(today, _unit(unit), step), _unit(unit))


def _away(sign: int) -> Callable[[date, str, str], Days]:
    return lambda today, count, unit: _around(_moved(today, _unit(unit), sign * int(_NUMBERS.get(count, count))), "day")


_READERS: tuple[tuple[str, Callable[..., Days]], ...] = (
    (r"(\d{4})-(\d\d)-(\d\d)", lambda today, year, month, day: _day(today, day, month, year)),
    (r"(\d{1,2})/(\d{1,2})(?:/(\d{4}|\d\d))?", _day),
    (rf"(\d{{1,2}})o? (?:de |of )?({_MONTH})(?:,? (?:de )?(\d{{4}}))?", _day),
    (rf"({_MONTH}) (\d{{1,2}})(?:,? (\d{{4}}))?", lambda today, month, day, year: _day(today, day, month, year)),
    (rf"(?:em|in) ({_MONTH})(?: (?:de )?(\d{{4}}))?", _month),
    (r"(?:em|in|para|for|ano de) ((?:19|20)\d\d)", lambda _, year: _around(date(int(year), 1, 1), "year")),
    (rf"{_UNIT} (?:passad[ao]|anterior)", _adjacent(-1)),
    (rf"(?:last|ultim[ao]) {_UNIT}", _adjacent(-1)),
    (rf"{_UNIT} retrasad[ao]", _adjacent(-2)),
    (rf"{_UNIT} que vem", _adjacent(1)),
    (rf"(?:next|proxim[ao]) {_UNIT}", _adjacent(1)),
    (rf"(?:ha|faz) {_COUNT} {_UNIT}", _away(-1)),
    (rf"{_COUNT} {_UNIT} (?:ago|atras)", _away(-1)),
    (rf"(?:daqui a|em|in) {_COUNT} {_UNIT}", _away(1)),
    (f"({'|'.join(_NEAR)})", lambda today, word: _around(today + DAY * _NEAR[word], "day")),
)
