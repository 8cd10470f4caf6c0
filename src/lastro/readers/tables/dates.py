"""Dates as people write them."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from lastro.core.text import fold
from lastro.core.wording import Wording
from lastro.readers.tables.sheet import Cell, Unreadable, show

_TIME = re.compile(
    r"(?:t|,? (?:as |- )?)(?P<clock>\d{1,2}(?::\d\d){1,2}|\d{1,2}h(?:\d\d)?)(?P<fraction>[.,]\d+)?(?:h|min)?"
    r" ?(?P<half>[ap]m)? ?(?:(?P<utc>z|utc|gmt|\+00:?(?:00)?)|(?P<offset>[+-]\d\d:?(?:\d\d)?|brt))?$"
)
_YEAR_LAST = re.compile(r"(\d{1,2}) ?([/.-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"(\d{4})([/.-])(\d{1,2})\2(\d{1,2})")
_NAMED_MONTH = (
    re.compile(r"(?P<day>\d{1,2})o?(?: de |[ /.-])?(?P<month>[a-z]{3,9})\.?(?: de |,? |[/.-])?(?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})"),
)
_AMONG_WORDS = re.compile(
    r"(?<!\d)(?:\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d\d(?:\d\d)?|\d\d?o? de [a-z]+ de \d{4}|20\d{6})(?!\d)"
)
_WEEKDAY = re.compile(r"^(?:seg|ter|qua|qui|sex|sab|dom|mon|tue|wed|thu|fri|sat|sun)[a-z-]*\.?,? ")
_MONTH_NAMES = (
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "january february march april may june july august september october november december",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
}
_SERIAL_ZERO = date(1899, 12, 30)
_SERIALS = range(18264, 73416)  # 1950 to 2100: any other number is more likely a mistake than a date
_FOREVER = 2958465  # 31/12/9999

NOT_A_DATE = Wording(
    "table.not_a_date",
    en='"{value}" is not a date that exists, written as dd/mm/yyyy.',
    pt='"{value}" não é uma data que exista, escrita como dd/mm/aaaa.',
)
NOT_AN_INSTANT = Wording(
    "table.not_an_instant",
    en='"{value}" is not a date and time that exist, written as dd/mm/yyyy hh:mm.',
    pt='"{value}" não é uma data e hora que existam, escritas como dd/mm/aaaa hh:mm.',
)
MIXED_ORDER = Wording(
    "table.mixed_date_order",
    en='"{value}" has the month first, but "{other}" has the day first. Write every date as dd/mm/yyyy.',
    pt='"{value}" tem o mês antes do dia, mas "{other}" tem o dia antes. Escreva todas as datas como dd/mm/aaaa.',
)
STRAY_ORDER = Wording(
    "table.stray_date_order",
    en='"{value}" has the month first, but too few dates do to read "{other}" that way. '
    "Write every date as dd/mm/yyyy.",
    pt='"{value}" tem o mês antes do dia, mas poucas datas são assim para que "{other}" seja lida desse modo. '
    "Escreva todas as datas como dd/mm/aaaa.",
)
SWAPPED = Wording(
    "table.swapped_date",
    en="The spreadsheet seems to have swapped day and month in {value:date}, as it left later days as text. "
    "Import the original again with this column as text.",
    pt="A planilha parece ter trocado dia e mês em {value:date}, pois deixou os dias seguintes como texto. "
    "Importe o original de novo com esta coluna como texto.",
)
OTHER_DAY_IN_BRAZIL = Wording(
    "table.utc_date",
    en='"{value}" is in UTC, and in Brazil it was still the day before. Write the local date.',
    pt='"{value}" está em UTC, e no Brasil ainda era o dia anterior. Escreva a data local.',
)


def order_proofs(cells: Collection[Cell]) -> tuple[list[str], list[str]]:
    """The cells that can only have the day first, and those that can only have the month first."""
    pairs = _leading_pairs(cells)
    return (
        [cell for cell, (first, second) in pairs.items() if second <= 12 < first <= 31],
        [cell for cell, (first, second) in pairs.items() if first <= 12 < second <= 31],
    )


def left_in_doubt(cells: Collection[Cell], month_first: Collection[str]) -> list[str]:
    """The cells that read either way, unless more days prove the month first: one mistyped date proves nothing."""
    either = {cell: pair for cell, pair in _leading_pairs(cells).items() if max(pair) <= 12 and pair[0] != pair[1]}
    return [] if len(set(_leading_pairs(month_first).values())) > len(set(either.values())) else list(either)


def dates_in(text: str) -> list[date]:
    """The dates written among other words, with the day first."""
    found = (to_date(written, month_first=False) for written in _AMONG_WORDS.findall(fold(text)))
    return [day for day in found if isinstance(day, date)]


def swapped_dates(cells: Collection[Cell]) -> list[date]:
    """Date cells made by a spreadsheet in another locale, which converts up to the 12th and leaves the rest as text."""
    converted = [cell for cell in cells if isinstance(cell, date)]
    left = _leading_pairs(cells).values() if converted else ()
    if not left or any(max(pair) <= 12 for pair in left):
        return []
    months = {min(pair) for pair in left}
    suspects = [cell for cell in converted if cell.month not in months]
    return suspects if all(cell.day in months for cell in converted) else []


def to_date(cell: Cell, *, month_first: bool) -> date | Unreadable:
    if isinstance(cell, date):
        return cell.date() if isinstance(cell, datetime) else cell
    shown = show(cell)
    text = fold(shown)
    if written := _TIME.search(text):
        text = text[: written.start()]
        clock = [int(part) for part in re.findall(r"\d+", written["clock"])]
        if written["utc"] and any(clock) and clock[0] < 3:  # midnight itself is how programs write a bare date
            return Unreadable(shown, OTHER_DAY_IN_BRAZIL(value=shown))
    try:
        return _parse(_WEEKDAY.sub("", text), month_first)
    except (ValueError, KeyError):
        return Unreadable(shown, NOT_A_DATE(value=shown[:60]))


def to_instant(cell: Cell, *, month_first: bool) -> date | Unreadable:
    """A `datetime`, with its offset if one is written, or a `date` where the cell has no time."""
    if isinstance(cell, date):
        return cell
    shown = show(cell)
    text = _WEEKDAY.sub("", fold(shown))
    try:
        if written := _TIME.search(text):
            return datetime.combine(_parse(text[: written.start()], month_first), _time(written))
        day = _parse(text, month_first)
    except (ValueError, KeyError):
        return Unreadable(shown, NOT_AN_INSTANT(value=shown[:60]))
    if serial := re.fullmatch(r"\d{5}[.,](\d+)", text):
        return datetime.combine(day, time()) + timedelta(seconds=round(float(f"0.{serial[1]}") * 86_400))
    return day


def _time(written: re.Match[str]) -> time:
    hour, minute, second, *_ = *map(int, re.findall(r"\d+", written["clock"])), 0, 0
    if written["half"] and hour <= 12:
        hour = hour % 12 + (12 if written["half"] == "pm" else 0)
    zone: tzinfo | None = UTC if written["utc"] else None
    if offset := written["offset"]:
        zone = time.fromisoformat("00:00" + ("-03" if offset == "brt" else offset.rstrip(":"))).tzinfo
    return time(hour, minute, second, int((written["fraction"] or ".")[1:7].ljust(6, "0")), zone)


def _leading_pairs(cells: Collection[Cell]) -> dict[str, tuple[int, int]]:
    return {
        cell: (int(parts[1]), int(parts[3]))
        for cell in cells
        if isinstance(cell, str) and (parts := _YEAR_LAST.match(cell))
    }


def _parse(text: str, month_first: bool) -> date:
    if parts := _YEAR_LAST.fullmatch(text):
        day, month = (parts[3], parts[1]) if month_first else (parts[1], parts[3])
        return _date(parts[4], month, day)
    if parts := _YEAR_FIRST.fullmatch(text):
        return _date(parts[1], parts[3], parts[4])
    if parts := _NAMED_MONTH[0].fullmatch(text) or _NAMED_MONTH[1].fullmatch(text):
        return _date(parts["year"], _MONTHS[parts["month"]], parts["day"])
    if re.fullmatch(r"\d{8}", text):  # no month is 19 or 20, so these cannot be mistaken for each other
        if text[4:6] in ("19", "20"):
            return _date(text[4:], text[2:4], text[:2])
        return _date(text[:4], text[4:6], text[6:])
    if (parts := re.fullmatch(r"(\d{5,7})([.,]\d+)?", text)) and (
        int(parts[1]) in _SERIALS or int(parts[1]) == _FOREVER
    ):
        return _SERIAL_ZERO + timedelta(int(parts[1]))
    raise ValueError(text)


def _date(year: str, month: str | int, day: str) -> date:
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    if century + int(year) < 1900:
        raise ValueError(year)
    return date(century + int(year), int(month), int(day))
