"""Cells to values, a column at a time, under the conventions that the whole file shows."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property, partial
from unicodedata import normalize

from lastro.core.wording import Wording
from lastro.readers.tables import dates, numbers
from lastro.readers.tables.header import Column
from lastro.readers.tables.sheet import Cell, Unreadable, show

CellValue = str | Decimal | date | None

_DATED = ("date", "instant")
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "N/A", "n/a", "NA", "NULL", "null", "NaN", "nan", "NaT", "None", "\\N"})
_EMPTY_DATES = frozenset({"/  /", "/ /", "//", "__/__/____", "00/00/0000", "0000-00-00"})
_ERRORS = re.compile(r"#(N/[AD]|REF!|DIV/0!|VAL(UE|OR)!|N[AO]ME\?|N[UÚ]M!|NUL[LO]!|SPILL!|DESPEJAR!|CALC!|#{2,})")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@0-9].*)""", re.DOTALL)
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+")
_WHOLE = re.compile(r"(\d+)[.,]00?")
_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff]")

ERROR_CELL = Wording(
    "table.error_cell",
    en="The cell shows the spreadsheet error {value} in place of a value.",
    pt="A célula mostra o erro de planilha {value} no lugar de um valor.",
)
LOST_CODE = Wording(
    "table.lost_code",
    en='A spreadsheet turned this code into "{value}", and its digits are lost. Format the column as text and '
    "enter it again.",
    pt='Uma planilha transformou este código em "{value}", e os dígitos se perderam. Formate a coluna como texto e '
    "digite-o de novo.",
)


class Converter:
    """Reads each distinct cell once. A column's own evidence comes first, then that of the rest of the file."""

    def __init__(self, cells: Mapping[Column, Sequence[Cell]], other_cells: Iterable[Cell]) -> None:
        self._distinct = {column: {cell: _unwrapped(cell) for cell in set(each)} for column, each in cells.items()}
        self._other_cells = other_cells
        self._day_first, self._month_first = dates.order_proofs(self._of_kind(*_DATED))

    @property
    def month_first_proof(self) -> str | None:
        """A cell that made every date be read as mm/dd."""
        return min(self._month_first) if self._month_first and not self._day_first else None

    def values(self, column: Column) -> dict[Cell, CellValue | Unreadable]:
        """What each cell of the column stands for."""
        cells = self._distinct[column]
        convert = self._conversion(column)
        blank = {""} if column.kind == "text" else {"", *_PLACEHOLDERS, *_EMPTY_DATES}
        values: dict[Cell, CellValue | Unreadable] = {
            cell: bare if type(bare) is Unreadable else None if bare in blank else convert(bare)
            for cell, bare in cells.items()
        }
        return values | self._doubtful_dates(cells) if column.kind in _DATED else values

    def number(self, cell: Cell) -> Decimal | None:
        """A cell outside the columns asked for, if it is surely a number."""
        marks = self._marks_of_file
        value = numbers.to_number(_unwrapped(cell), lambda: min(marks) if len(marks) == 1 else None)
        return value if isinstance(value, Decimal) else None

    def _conversion(self, column: Column) -> Callable[[Cell], CellValue | Unreadable]:
        if column.kind == "number":
            return partial(numbers.to_number, mark=cache(partial(self._decimal_mark, column)))
        if column.kind in _DATED:
            read = dates.to_date if column.kind == "date" else dates.to_instant
            return partial(read, month_first=self.month_first_proof is not None)
        return _to_code if column.kind == "code" else _to_text

    def _decimal_mark(self, column: Column) -> str | None:
        marks = numbers.decimal_marks(self._distinct[column].values()) or self._marks_of_file
        return min(marks) if len(marks) == 1 else None

    def _doubtful_dates(self, cells: dict[Cell, Cell]) -> dict[Cell, Unreadable]:
        doubts: dict[Cell, Unreadable] = {
            cell: Unreadable(show(cell), dates.SWAPPED(value=cell)) for cell in dates.swapped_dates(cells.values())
        }
        if self._day_first and self._month_first:
            other = min(self._day_first)
            doubts |= {cell: Unreadable(cell, dates.MIXED_ORDER(value=cell, other=other)) for cell in self._month_first}
        elif self._month_first and (either := dates.left_in_doubt(self._of_kind(*_DATED), self._month_first)):
            other = min(either)
            doubts |= {cell: Unreadable(cell, dates.STRAY_ORDER(value=cell, other=other)) for cell in self._month_first}
        return {cell: doubts[bare] for cell, bare in cells.items() if bare in doubts}

    @cached_property
    def _marks_of_file(self) -> set[str]:
        return numbers.decimal_marks([*self._of_kind("number"), *filter(numbers.is_amount, self._other_cells)])

    def _of_kind(self, *kinds: str) -> list[Cell]:
        return [cell for column, cells in self._distinct.items() if column.kind in kinds for cell in cells.values()]


def _unwrapped(cell: Cell) -> Cell:
    """Without what programs add so that a spreadsheet keeps a value as text."""
    if not isinstance(cell, str):
        return cell
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", cell).replace("\xa0", " ").strip()
    if cell[:1] in "='#":
        if kept := _KEPT_AS_TEXT.fullmatch(cell):
            return (kept[1] or kept[2] or "").strip()
        if _ERRORS.fullmatch(cell):
            return Unreadable(cell, ERROR_CELL(value=cell))
    return cell


def _to_text(cell: Cell) -> str:
    return normalize("NFC", cell) if type(cell) is str else show(cell)


def _to_code(cell: Cell) -> str | Unreadable:
    if isinstance(cell, str) and cell.isdigit():
        return cell
    text = show(cell)
    if isinstance(cell, date) or _SCIENTIFIC.fullmatch(text):
        return Unreadable(text, LOST_CODE(value=text))
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text
