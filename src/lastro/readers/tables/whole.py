"""For a table whose missing rows would pass unseen: nothing that may be data is left out of it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from lastro.core.errors import Problem
from lastro.readers.tables.body import Body, is_label
from lastro.readers.tables.figures import is_day, is_figure, reads_as_a_row
from lastro.readers.tables.header import Column, Header, words_of
from lastro.readers.tables.numbers import to_number
from lastro.readers.tables.sheet import Cell, show

_PROSE_WORDS = 4

SHEET_LEFT_OUT = Problem(
    "table_sheet_left_out",
    en=(
        "{file}, row {row} may be data, but that sheet has no header with the columns {missing}.",
        "Give it the header of the other sheets, or remove it if it is not part of the table.",
    ),
    pt=(
        "{file}, linha {row} pode conter dados, mas essa planilha não tem um cabeçalho com as colunas {missing}.",
        "Dê a ela o cabeçalho das outras planilhas, ou remova-a se não fizer parte da tabela.",
    ),
)
SHEET_HIDDEN = Problem(
    "table_sheet_hidden",
    en=("{file} is hidden, and its row {row} may be data.", "Unhide the sheet to have it read, or remove it."),
    pt=(
        "{file} está oculta, e a linha {row} pode conter dados.",
        "Reexiba a planilha para que seja lida, ou remova-a.",
    ),
)
ROW_LEFT_OUT = Problem(
    "table_row_left_out",
    en=(
        '{file}, row {row}: "{text}" may be data, and cannot be read as a row.',
        "Put it below the header, with {required} filled in. If it is only a remark, remove it.",
    ),
    pt=(
        '{file}, linha {row}: "{text}" pode conter dados, e não pode ser lida como linha da tabela.',
        "Coloque-a abaixo do cabeçalho, com {required} preenchidos. Se for só uma observação, remova-a.",
    ),
)


def check_whole(file: str, bodies: Sequence[Body], left_out: Sequence[Header], columns: Sequence[Column]) -> None:
    likeness = _Likeness(bodies, columns)
    for body in bodies:
        sheet = body.header.sheet
        above = (n for n in range(1, body.header.number) if likeness.fits(sheet.rows[n - 1], body))
        below = (n for n in body.skipped if _is_a_lone_value(sheet.rows[n - 1], body))
        if number := next(above, None) or next(below, None):
            text = " | ".join(show(cell) for cell in sheet.rows[number - 1] if cell != "")
            required = [column.name for column in columns if column.required]
            raise ROW_LEFT_OUT(file=sheet.within(file), row=number, text=text[:80], required=required)
    for header in left_out:
        missing = [column.name for column in header.lacks(columns)]
        is_near = len(missing) < 2 <= len(header.candidates)
        for number, cells in enumerate(header.sheet.rows, 1):
            if likeness.holds(cells, under_a_header=(is_near or not missing) and number > header.number):
                place = header.sheet.within(file)
                raise (
                    SHEET_LEFT_OUT(file=place, row=number, missing=missing)
                    if missing
                    else SHEET_HIDDEN(file=place, row=number)
                )


def _is_a_lone_value(cells: list[Cell], body: Body) -> bool:
    """A title starts at the left, or stands in a column of words. A name among codes is a row that lacks the rest."""
    filled = [at for at, cell in enumerate(cells) if cell != ""]
    if len(filled) > 1 or is_label(cells[filled[0]]) or not show(cells[filled[0]]).strip("-="):
        return False
    if not body.rows and re.search(r"\d", show(cells[filled[0]])):  # it is the title of nothing
        return True
    first = next(at for at, name in enumerate(body.header.cells) if name != "")
    return any(first < at == filled[0] and column.kind != "text" for column, at in body.positions.items())


class _Likeness:
    """What a row of this table has, and instructions, lists of choices and summaries lack."""

    def __init__(self, bodies: Sequence[Body], columns: Sequence[Column]) -> None:
        self._required = [column for column in columns if column.required]
        self._names = {words_of(name) for column in columns for name in (column.name, *column.synonyms)}
        self._typed = [column for column in self._required if column.kind in ("date", "instant", "number")]
        self._has_rows = any(body.rows for body in bodies)
        self._shapes = {
            _shape(row[at])
            for body in (() if self._typed else bodies)
            for column, at in body.positions.items()
            if column.required and column.kind == "code"
            for row in body.rows
        }

    def holds(self, cells: list[Cell], *, under_a_header: bool = False) -> bool:
        """In any order, since the sheet may have columns of its own."""
        filled = [cell for cell in cells if cell != ""]
        if not filled or is_label(filled[0]) or words_of(show(filled[0])) in self._names:
            return False
        if len(filled) == 1:
            return reads_as_a_row(show(filled[0]), len(self._required))
        if under_a_header:
            return True
        is_caption = len(filled) == 2 and not is_figure(filled[0])  # as on a cover: "Admission", and its day
        if is_caption or (self._has_rows and len(filled) < len(self._required)):
            return False
        if re.fullmatch(r"\d\d?", show(filled[0])) and len(show(filled[1]).split()) >= _PROSE_WORDS:
            filled = filled[1:]  # a numbered instruction
        if self._typed:
            return all(any(_is_of(column, cell) for cell in filled) for column in self._typed)
        return any(_shape(cell) in self._shapes if self._shapes else is_figure(cell) for cell in filled)

    def fits(self, cells: list[Cell], body: Body) -> bool:
        """Above the header, where sorting a sheet leaves its rows."""
        cells = cells + [""] * (len(body.header.cells) - len(cells))
        in_place = all(_is_of(column, cells[body.positions[column]]) for column in self._required)
        return (in_place or len(cells) - cells.count("") == 1) and self.holds(cells)


def _is_of(column: Column, cell: Cell) -> bool:
    if column.kind == "number":
        return isinstance(to_number(cell, lambda: ","), Decimal)
    return is_day(cell) if column.kind in ("date", "instant") else cell != ""


def _shape(cell: Cell) -> str:
    return re.sub(r"\d+", "0", words_of(show(cell)).replace(" ", ""))
