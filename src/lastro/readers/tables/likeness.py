"""Whether a row outside a table could fill its columns, and resembles the rows that were read."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

from lastro.readers.tables.body import Body, is_captioned, is_label
from lastro.readers.tables.dates import to_date
from lastro.readers.tables.figures import is_day, is_figure, reads_as_a_row
from lastro.readers.tables.header import Column, Header, words_of
from lastro.readers.tables.numbers import to_number
from lastro.readers.tables.sheet import Cell, show

_Sort = Literal["day", "code", "number", "words"]

_DECLARED: dict[str, _Sort] = {"date": "day", "instant": "day", "number": "number", "code": "code", "text": "words"}
_SAMPLE = 200
_ORDINAL = re.compile(r"(?:v|rev\.? ?)?(\d\d?)(?:\.\d\d?)?[.)º]?", re.IGNORECASE)
_STEP = re.compile(r"\d\d? ?[-.)\u2013] ")


class Likeness:
    """What a row of this table has, and covers, instructions, histories, lists of choices and summaries lack."""

    def __init__(self, bodies: Sequence[Body], columns: Sequence[Column]) -> None:
        self._required = [column for column in columns if column.required]
        self._names = {words_of(name) for column in columns for name in (column.name, *column.synonyms)}
        self._has_rows = any(body.rows for body in bodies)
        read = {column: _cells(bodies, column) for column in columns}
        self._sorts = {column: _sort_of_column(column, read[column][:_SAMPLE]) for column in columns}
        self._key = next((column for column in self._required if self._sorts[column] == "code"), None)
        self._codes = {show(cell).lstrip("0") for cell in read[self._key]} if self._key else set()
        self._shapes = {_shape(show(cell).lstrip("0")) for cell in read[self._key][:_SAMPLE]} if self._key else set()
        self._shortest = min(map(_digits, self._codes), default=0)
        self._needs = [
            column for column in self._required if column is self._key or self._sorts[column] in ("day", "number")
        ]
        self._has_units = not self._has_rows or any(
            _is_a_unit(cell) for column in self._needs for cell in read[column][:_SAMPLE]
        )
        self._seen = {_sort(cell) for body in bodies for row in body.rows[:_SAMPLE] for cell in row if cell != ""}
        self._seen |= {self._sorts[column] for body in bodies for column in body.positions}

    def rows_in(self, header: Header, columns: Sequence[Column], like: Body) -> Iterator[int]:
        """The rows of a sheet that is left out which may be data, under its own header or in the columns of `like`."""
        rows = [[cell for cell in cells if cell != ""] for cells in header.sheet.rows]
        missing = header.lacks(columns)
        is_summary = self._key not in header.candidates and any(self._sorts[each] == "day" for each in missing)
        is_near = len(missing) < 2 <= len(header.candidates) and not is_summary
        is_numbered = self._is_numbered(rows)
        is_monthly = _is_monthly(rows)
        named = 0
        for number, filled in enumerate(rows, 1):
            if self._is_a_remark(filled):
                is_data = False
            elif len(filled) == 1:
                is_data = self._is_squeezed(show(filled[0]))
            elif (not missing and number > header.number) or self._is_in_place(header.sheet.rows[number - 1], like):
                is_data = True
            elif is_numbered and _ORDINAL.fullmatch(show(filled[0])):
                is_data = self._fills(filled[1:], named)
            elif is_near and number > header.number:
                is_data = not is_monthly
            elif self._needs == [self._key]:
                is_data = self._fills(_without_false_codes(filled, rows[max(number - 2, 0) : number + 1]))
            else:
                is_data = not is_monthly and self._fills(filled, named)
            if is_data:
                yield number
            if all(_sort(cell) == "words" for cell in filled):
                named = max(named, len(filled))

    def fits(self, cells: list[Cell], body: Body) -> bool:
        """Above the header, where sorting a sheet leaves its rows."""
        filled = [cell for cell in cells if cell != ""]
        if self._is_a_remark(filled):
            return False
        if len(filled) == 1:
            return self._is_squeezed(show(filled[0]))
        placed = _placed(cells, body)
        is_complete = all(
            self._suits(column, placed[column]) if column in self._needs else placed[column] != ""
            for column in self._required
        )
        return self._is_in_place(cells, body) or (is_complete and self._fills(filled))

    def _is_a_remark(self, filled: list[Cell]) -> bool:
        return not filled or is_label(filled[0]) or words_of(show(filled[0])) in self._names

    def _is_squeezed(self, text: str) -> bool:
        return not (is_captioned(text) or _STEP.match(text)) and reads_as_a_row(text, len(self._required))

    def _is_numbered(self, rows: list[list[Cell]]) -> bool:
        """Steps and revisions are counted from the start. Where the codes are too, they cannot be told apart."""
        ordinals = (_ORDINAL.fullmatch(show(filled[0])) for filled in rows if len(filled) > 1)
        return "1" not in self._codes and any(each and int(each[1]) < 2 for each in ordinals)

    def _is_in_place(self, cells: list[Cell], body: Body) -> bool:
        """Each figure is under a column of its sort. With enough of them, the code need not be like the others."""
        placed = {column: cell for column, cell in _placed(cells, body).items() if cell != ""}
        if not self._key or any(column not in placed for column in self._required):
            return False
        typed = [column for column in placed if self._sorts[column] in ("day", "number")]
        code = placed[self._key]
        enough = 2 if _ORDINAL.fullmatch(show(code)) else 1
        return _sort(code) == "code" and len(typed) >= enough and all(self._suits(each, placed[each]) for each in typed)

    def _fills(self, filled: list[Cell], named: int = 0) -> bool:
        """In any order, since the sheet may have columns of its own. `named` is how many its header has."""
        is_caption = len(filled) == 2 and not is_figure(filled[0])  # as on a cover: "Admission", and its day
        if is_caption or len(filled) < (max(len(self._required), 2) if self._has_rows else 2):
            return False
        found = self._matched(self._needs, filled)
        if self._key in found and len(found) > 1:
            return True
        if self._key and len(self._needs) > 1:  # the row may have a name where the code should be
            typed = [column for column, sort in self._sorts.items() if sort in ("day", "number")]
            is_listed = named >= len(filled) and "words" in map(_sort, filled)
            has_the_rest = len(found) == len(self._needs) - 1 and self._key not in found
            return has_the_rest and (len(found) > 1 or (is_listed and len(self._matched(typed, filled)) > 1))
        if not self._needs:
            return any(map(is_figure, filled))
        return len(found) == len(self._needs) and self._resembles(filled)

    def _resembles(self, filled: list[Cell]) -> bool:
        """A code alone, or a day and an amount, are found on any sheet. The rest of the row must be alike too."""
        if self._codes:
            codes = [show(cell).lstrip("0") for cell in filled]
            if not self._codes.isdisjoint(codes):
                return True
            alike = [code for code in codes if _shape(code) in self._shapes]
            if not all(map(str.isdigit, alike)):
                return True
            if all(len(code) < min(self._shortest, 3) for code in alike):
                return False
        seen = self._seen | ({"code"} if "number" in self._seen else set())  # a whole number may be either
        strange = [sort for sort in map(_sort, filled) if sort not in seen]
        return "number" not in strange and 2 * len(strange) < len(filled)

    def _matched(self, columns: Sequence[Column], filled: list[Cell]) -> list[Column]:
        """Those that find a cell of their own. The code chooses last, lest it take the only amount."""
        left, found = sorted(filled, key=lambda cell: _sort(cell) == "code"), []
        for column in sorted(columns, key=lambda column: column is self._key):
            if (cell := next((cell for cell in left if self._suits(column, cell)), None)) is not None:
                left.remove(cell)
                found.append(column)
        return found

    def _suits(self, column: Column, cell: Cell) -> bool:
        if self._sorts[column] == "number":  # a page or a version is no amount, where none is so small and round
            return _is_a_number(cell) and (self._has_units or not column.required or not _is_a_unit(cell))
        if self._sorts[column] == "code":
            return _sort(cell) == "code" and 2 * _digits(show(cell).lstrip("0")) >= self._shortest
        return is_day(cell)


def _cells(bodies: Sequence[Body], column: Column) -> list[Cell]:
    cells = (row[body.positions[column]] for body in bodies if column in body.positions for row in body.rows)
    return [cell for cell in cells if cell != ""]


def _placed(cells: list[Cell], body: Body) -> dict[Column, Cell]:
    return {column: cells[at] if at < len(cells) else "" for column, at in body.positions.items()}


def _sort_of_column(column: Column, cells: list[Cell]) -> _Sort:
    """A caller may take days or amounts as text, to read them its own way. Codes may be plain words."""
    sorts = set(map(_sort, cells))
    if column.kind == "text" and sorts == {"day"}:
        return "day"
    if column.kind == "text" and "number" in sorts and sorts <= {"number", "code"}:
        return "number"
    return "words" if column.kind == "code" and sorts == {"words"} else _DECLARED[column.kind]


def _sort(cell: Cell) -> _Sort:
    if is_day(cell):
        return "day"
    if _is_a_number(cell):
        return "code" if re.fullmatch(r"\d+|\d+(\.\d{3})+", show(cell)) else "number"
    return "code" if re.fullmatch(r"\S*\d\S*", show(cell)) else "words"


def _is_a_number(cell: Cell) -> bool:
    return isinstance(to_number(cell, lambda: ","), Decimal)


def _is_a_unit(cell: Cell) -> bool:
    return bool(re.fullmatch("[1-9]", show(cell)))


def _is_monthly(rows: list[list[Cell]]) -> bool:
    """A spreadsheet keeps a month as its first day, so a summary by month looks like one by day."""
    dated = [filled for filled in rows if any(map(is_day, filled))]
    if not all(is_day(filled[0]) and all(map(_is_a_number, filled[1:])) for filled in dated):
        return False
    days = [to_date(filled[0], month_first=False) for filled in dated]
    return len(set(days)) == len(days) > 1 and all(isinstance(day, date) and day.day == 1 for day in days)


def _without_false_codes(filled: list[Cell], around: list[list[Cell]]) -> list[Cell]:
    """A whole number is no code in a column that has amounts or days just above or below it."""
    alike = [row for row in around if len(row) == len(filled)]
    is_mixed = [any(_sort(cell) in ("day", "number") for cell in column) for column in zip(*alike, strict=True)]
    return [cell for cell, mixed in zip(filled, is_mixed, strict=True) if not (mixed and _sort(cell) == "code")]


def _digits(code: str) -> int:
    return len(re.sub(r"\D", "", code).lstrip("0"))


def _shape(code: str) -> str:
    return re.sub(r"\d+", "0", words_of(code).replace(" ", "")) if _sort(code) == "code" else code
