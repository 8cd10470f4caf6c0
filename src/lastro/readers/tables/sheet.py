"""A grid of cells as the file has it, before any header is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Reason, Wording
from lastro.readers.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

TOO_MANY_CELLS = Problem(
    "table_too_large",
    en=(
        "{file} spans more than {rows:number} rows, {columns:number} columns or {cells:number} cells.",
        "Split it, or delete stray cells far from the table.",
    ),
    pt=(
        "{file} ocupa mais de {rows:number} linhas, {columns:number} colunas ou {cells:number} células.",
        "Divida-o, ou apague células soltas longe da tabela.",
    ),
)
_IN_SHEET = Wording("table.in_sheet", en="{file}, sheet {sheet}", pt="{file}, planilha {sheet}")


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A cell with no value that can be trusted. It is an error only if someone asks for its column."""

    shown: str
    cause: Reason

    def __hash__(self) -> int:
        return hash(self.shown)

    def __str__(self) -> str:
        return self.shown


Cell = str | float | date | Unreadable
"""Text is stripped, and a blank cell is the empty string."""


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[list[Cell]]
    """From the first row and column on, so that row n is at n - 1."""
    name: str = ""
    """Empty where the file has only this sheet."""
    hidden: bool = False
    delimiter: str = ""
    records: Sequence[str] = ()
    """Private. The raw text of each row of a delimited file."""

    def text_of(self, number: int) -> str:
        if self.records:
            return self.records[number - 1].rstrip("\r\n")
        return " | ".join(map(show, self.rows[number - 1])).strip("| ")

    def locator(self, number: int) -> str:
        return f"{self.name}!row {number}" if self.name else f"row {number}"

    def within(self, file: str) -> Reason | str:
        """Private."""
        return _IN_SHEET(file=file, sheet=self.name) if self.name else file


def show(cell: Cell) -> str:
    """A cell as text, with the 15 digits that a spreadsheet keeps."""
    if isinstance(cell, float):
        return f"{cell + 0:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def check_size(file: str, rows: int, columns: int, *, besides: int = 0) -> None:
    """`besides` counts the cells of the file's other sheets."""
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns + besides > MAX_CELLS:
        raise too_many_cells(file)


def too_many_cells(file: str) -> LastroError:
    return TOO_MANY_CELLS(file=file, rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS)
