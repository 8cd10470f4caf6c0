"""A table of typed values whose rows can be cited."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import itemgetter
from typing import Any

from lastro.core.errors import LastroError, Problem
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.readers.refusals import EMPTY
from lastro.readers.tables.body import Body, body_under
from lastro.readers.tables.header import Column, Header, best_header, closeness
from lastro.readers.tables.leftovers import Aside, Loose
from lastro.readers.tables.sheet import Cell, Sheet, Unreadable, show
from lastro.readers.tables.values import CellValue, Converter
from lastro.readers.tables.whole import check_whole

_MOST_ROWS_NAMED = 10

BAD_CELL = Problem(
    "table_bad_cell",
    en=("{file}, row {row}, column {column}: {cause}", "Correct the cell and try again."),
    pt=("{file}, linha {row}, coluna {column}: {cause}", "Corrija a célula e tente de novo."),
)
BAD_HEADER = Problem(
    "table_bad_header",
    en=("{file}, column {column}: {cause}", "Rename the column {names}."),
    pt=("{file}, coluna {column}: {cause}", "Renomeie a coluna para {names}."),
)
BLANK = Wording(
    "table.blank", en="The cell is blank, and a value is required.", pt="A célula está vazia, e é obrigatória."
)
SKIPPED_ROWS = Wording(
    "table.skipped_rows",
    en="{file}: rows {rows} were left out as titles, totals or footers.",
    pt="{file}: as linhas {rows} foram ignoradas como títulos, totais ou rodapés.",
)
SKIPPED_ROW = Wording(
    "table.skipped_row",
    en="{file}: row {row} was left out as a title, a total or a footer.",
    pt="{file}: a linha {row} foi ignorada como título, total ou rodapé.",
)
SKIPPED_SHEET = Wording(
    "table.skipped_sheet",
    en="{file} was left out: it is hidden or lacks the required columns.",
    pt="{file} foi ignorada: está oculta ou não tem as colunas obrigatórias.",
)
MONTH_FIRST = Wording(
    "table.month_first",
    en='{file}: dates were read as month/day, because of "{value}".',
    pt='{file}: as datas foram lidas como mês/dia, por causa de "{value}".',
)


@dataclass(frozen=True, slots=True)
class _Origin:
    """What the rows of one sheet share."""

    file: str
    version: str
    sheet: Sheet
    indexes: dict[str, int]
    headers: dict[str, str]
    others: dict[int, str]
    """The headers that were not asked for, by position."""
    loose: Callable[[Cell], Loose]

    def cite(self, number: int) -> Citation:
        return Citation(self.file, self.version, self.sheet.locator(number), self.sheet.text_of(number), row=number)


class Row:
    """One row of data. `row["valor"]` is a str, Decimal or date by the column's kind, or None if blank or absent."""

    __slots__ = ("_origin", "_values", "number")

    number: int
    """The number that a spreadsheet shows."""

    def __init__(self, origin: _Origin, number: int, values: tuple[CellValue, ...]) -> None:
        self._origin = origin
        self._values = values
        self.number = number

    def __getitem__(self, column: str) -> Any:
        return self._values[self._origin.indexes[column]]

    @property
    def sheet(self) -> str:
        """Empty where the file has only one."""
        return self._origin.sheet.name

    @property
    def columns(self) -> frozenset[str]:
        """The names of the columns that its own sheet has."""
        return frozenset(self._origin.headers)

    def others(self) -> list[tuple[Loose, Loose]]:
        """(header, cell) for what the row has in the columns that were not asked for."""
        origin = self._origin
        cells = origin.sheet.rows[self.number - 1]
        filled = (at for at in origin.others if at < len(cells) and cells[at] != "")
        return [(origin.loose(origin.others[at]), origin.loose(cells[at])) for at in filled]

    def cite(self) -> Citation:
        return self._origin.cite(self.number)

    def problem(self, column: str, cause: Reason | str) -> LastroError:
        """An error that names the file, this row and the column as the file spells it."""
        origin = self._origin
        place = origin.sheet.within(origin.file)
        return BAD_CELL(file=place, row=self.number, column=origin.headers.get(column, column), cause=cause)

    def header_problem(self, column: str, cause: Reason | str, *, names: Reason | str) -> LastroError:
        """An error that this row shows to be in the column's name, with the names that would mend it."""
        origin = self._origin
        place = origin.sheet.within(origin.file)
        return BAD_HEADER(file=place, column=origin.headers.get(column, column), cause=cause, names=names)

    def __repr__(self) -> str:
        return f"Row({self.number}, {dict(zip(self._origin.indexes, self._values, strict=True))})"


@dataclass(frozen=True, slots=True)
class Table:
    columns: frozenset[str]
    """The names of the columns that were found."""
    rows: Sequence[Row]
    notes: tuple[Reason, ...] = ()
    """What was left out or decided, for the person who gave the file."""
    other_headers: tuple[str, ...] = ()
    """Those that name none of the columns asked for. One may be an optional column under an unknown name."""
    asides: tuple[Aside, ...] = ()
    """The rows with something in them that are neither data nor the header, in order."""

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)


def find_headers(file: str, layouts: Iterator[Sequence[Sheet]], columns: Sequence[Column]) -> list[Header]:
    """The best header of each sheet, under the first way of cutting the file in which one has the columns."""
    closest: list[Header] = []
    for sheets in layouts:
        headers = [header for sheet in sheets if (header := best_header(sheet, columns))]
        if any(not header.lacks(columns) for header in headers):
            return headers
        closest += headers
    raise max(closest, key=closeness).refusal(file, columns) if closest else EMPTY(file=file)


def read_table(file: str, version: str, headers: Sequence[Header], columns: Sequence[Column], *, whole: bool) -> Table:
    complete = [header for header in headers if not header.lacks(columns)]
    chosen = [header for header in complete if not header.sheet.hidden] or complete
    bodies = [body_under(header, file) for header in chosen]
    read = {header.sheet.name for header in chosen}
    left_out = [header for header in headers if header.sheet.name not in read]
    if whole:
        check_whole(file, bodies, left_out, columns)
    converter = Converter(
        {column: [cell for body in bodies for cell in _cells(body, column)] for column in columns},
        (cell for body in bodies for row in body.rows for cell in row),
    )
    values = {column: converter.values(column) for column in columns}
    loose = cache(lambda cell: Loose(cell, converter))
    rows: list[Row] = []
    asides: list[Aside] = []
    others: list[str] = []
    for body in bodies:
        origin = _origin(file, version, body, columns, loose)
        asides += _asides(origin, body, len(rows))
        rows += _rows(origin, body, values)
        others += origin.others.values()

    notes = [SKIPPED_SHEET(file=header.sheet.within(file)) for header in left_out]
    notes += [skipped_rows(file, body) for body in bodies if body.skipped]
    if proof := converter.month_first_proof:
        notes.append(MONTH_FIRST(file=file, value=proof))
    found = frozenset(column.name for body in bodies for column in body.positions)
    return Table(found, rows, tuple(notes), tuple(dict.fromkeys(others)), tuple(asides))


def skipped_rows(file: str, body: Body) -> Reason:
    place, rows = body.header.sheet.within(file), body.skipped
    if len(rows) == 1:
        return SKIPPED_ROW(file=place, row=rows[0])
    return SKIPPED_ROWS(file=place, rows=[*rows[:_MOST_ROWS_NAMED], *["…"] * (len(rows) > _MOST_ROWS_NAMED)])


def _origin(file: str, version: str, body: Body, columns: Sequence[Column], loose: Callable[[Cell], Loose]) -> _Origin:
    names = [" ".join(show(cell).split()) for cell in body.header.cells]
    return _Origin(
        file,
        version,
        body.header.sheet,
        indexes={column.name: index for index, column in enumerate(columns)},
        headers={column.name: names[at] for column, at in body.positions.items()},
        others={at: name for at, name in enumerate(names) if name and at not in body.positions.values()},
        loose=loose,
    )


def _asides(origin: _Origin, body: Body, earlier_rows: int) -> Iterator[Aside]:
    for number in (*range(1, body.header.number), *body.skipped):
        cells = {at: origin.loose(cell) for at, cell in enumerate(origin.sheet.rows[number - 1]) if cell != ""}
        if cells:
            positions = body.positions if number > body.header.number else {}
            under = {column.name: cells[at] for column, at in positions.items() if at in cells}
            position = earlier_rows + bisect(body.numbers, number)
            yield Aside(origin.cite(number), origin.sheet.name, tuple(cells.values()), under, position)


def _cells(body: Body, column: Column) -> Iterator[Cell]:
    if column not in body.positions:
        return repeat("", len(body.rows))
    return map(itemgetter(body.positions[column]), body.rows)


def _rows(origin: _Origin, body: Body, values: dict[Column, dict[Cell, Any]]) -> list[Row]:
    by_column = [map(known.__getitem__, _cells(body, column)) for column, known in values.items()]
    rows = list(map(Row, repeat(origin), body.numbers, zip(*by_column, strict=True)))
    faulty = [
        column
        for column, known in values.items()
        if not {Unreadable, type(None) if column.required else Unreadable}.isdisjoint(map(type, known.values()))
    ]
    for row in rows if faulty else ():
        for column in faulty:
            if isinstance(value := row[column.name], Unreadable):
                raise row.problem(column.name, value.cause)
            if value is None and column.required:
                raise row.problem(column.name, BLANK())
    return rows
