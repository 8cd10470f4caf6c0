"""Dates that read either way are taken with the day first, unless the month being closed speaks against it."""

from collections.abc import Iterable
from datetime import date

from lastro import Wording
from lastro.flows.voucher.query import month_of
from lastro.readers import Row

_MONTH_FIRST = Wording(
    "voucher.month_first",
    en='"{value}" falls in {month} only if the month comes first, and no date in the file settles the order. '
    "Write the dates as yyyy-mm-dd.",
    pt='"{value}" só cai em {month} se o mês vier antes do dia, e nenhuma data do arquivo esclarece a ordem. '
    "Escreva as datas como aaaa-mm-dd.",
)


def check_day_order(rows: Iterable[tuple[Row, str]], column: str, month: str) -> None:
    """Each row comes with its date as written. One that starts with the year cannot be mistaken."""
    days: dict[date, tuple[Row, str]] = {}
    for row, written in rows:
        if not written[:4].isdigit():
            days.setdefault(row[column], (row, written))
    if any(day.day > 12 for day in days):
        return
    as_read = {day for day in days if month_of(day) == month}
    if_swapped = [day for day in days if month_of(date(day.year, day.day, day.month)) == month]
    if len(if_swapped) > len(as_read):
        row, written = days[next(day for day in if_swapped if day not in as_read)]
        raise row.problem(column, _MONTH_FIRST(value=written, month=month))
