"""A table of typed values whose rows can be cited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import Any

from lastro.core.errors import LastroError, Problem
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.readers.kinds import EMPTY
from lastro.readers.tables.body import Body, body_under
from lastro.readers.tables.header import Column, Header, best_header, closeness
from lastro.readers.tables.sheet import Cell, Sheet, Unreadable, show
from lastro.readers.tables.values import CellValue, Converter

BAD_CELL = Problem(
    "table_bad_cell",
    en=("{file}, row {row}, column {column}: {cause}", "Correct the cell and try again."),
    pt=("{file}, linha {row}, coluna {column}: {cause}", "Corrija a célula e tente de novo."),
)
BLANK = Wording(
    "table.blank", en="The cell is blank, and a value is required.", pt="A célula está vazia, e é obrigatória."
)
SKIPPED_ROWS = Wording(
    "table.skipped_rows",
    en="{file}: left out as titles, totals or footers: {count} rows, from {rows}.",
    pt="{file}: ignoradas como títulos, totais ou rodapés: {count} linhas, a começar por {rows}.",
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


class Row:
    """One row of data. `row["valor"]` is a str, Decimal or date by the column's kind, or None if blank or absent."""

    __slots__ = ("_origin", "_values", "number")

    def __init__(self, origin: _Origin, number: int, values: tuple[CellValue, ...]) -> None:
        self._origin = origin
        self._values = values
        self.number = number
        """The number that a spreadsheet shows."""

    def __getitem__(self, column: str) -> Any:
        return self._values[self._origin.indexes[column]]

    def cite(self) -> Citation:
        origin, number = self._origin, self.number
        return Citation(
            origin.file, origin.version, origin.sheet.locator(number), origin.sheet.text_of(number), row=number
        )

    def problem(self, column: str, cause: Reason | str) -> LastroError:
        """An error that names the file, this row and the column as the file spells it."""
        origin = self._origin
        place = origin.sheet.within(origin.file)
        return BAD_CELL(file=place, row=self.number, column=origin.headers.get(column, column), cause=cause)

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


def read_table(file: str, version: str, headers: Sequence[Header], columns: Sequence[Column]) -> Table:
    complete = [header for header in headers if not header.lacks(columns)]
    chosen = [header for header in complete if not header.sheet.hidden] or complete
    bodies = [body_under(header, file) for header in chosen]
    converter = Converter(
        {column: [cell for body in bodies for cell in _cells(body, column)] for column in columns},
        (cell for body in bodies for row in body.rows for cell in row),
    )
    values = {column: converter.values(column) for column in columns}
    rows = [row for body in bodies for row in _rows(file, version, body, values)]

    read = {header.sheet.name for header in chosen}
    notes = [SKIPPED_SHEET(file=header.sheet.within(file)) for header in headers if header.sheet.name not in read]
    notes += [
        SKIPPED_ROWS(file=body.header.sheet.within(file), count=len(body.skipped), rows=body.skipped[:10])
        for body in bodies
        if body.skipped
    ]
    if proof := converter.month_first_proof:
        notes.append(MONTH_FIRST(file=file, value=proof))
    found = frozenset(column.name for body in bodies for column in body.positions)
    others = (
        show(cell)
        for body in bodies
        for position, cell in enumerate(body.header.cells)
        if cell != "" and position not in body.positions.values()
    )
    return Table(found, rows, tuple(notes), tuple(dict.fromkeys(others)))


def _cells(body: Body, column: Column) -> Iterator[Cell]:
    if column not in body.positions:
        return repeat("", len(body.rows))
    return map(itemgetter(body.positions[column]), body.rows)


def _rows(file: str, version: str, body: Body, values: dict[Column, dict[Cell, Any]]) -> list[Row]:
    origin = _Origin(
        file,
        version,
        body.header.sheet,
        indexes={column.name: index for index, column in enumerate(values)},
        headers={column.name: " ".join(show(body.header.cells[at]).split()) for column, at in body.positions.items()},
    )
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
