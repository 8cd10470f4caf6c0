"""Spreadsheets in which text stays text."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import IO, Any

from lastro.core.text import visible
from lastro.core.wording import Language

Cell = str | int | Decimal | date | None

AMOUNT_FORMAT = "#,##0.00"

_FIRST_EXCEL_DAY = date(1900, 3, 1)
_ROWS_A_SHEET = 1_048_575
_NARROWEST, _WIDEST = 12, 70


def workbook(file: IO[bytes], *, streaming: bool = False) -> Any:
    """An XlsxWriter workbook. With `streaming` it keeps no rows in memory, and they must be written in order."""
    import xlsxwriter

    return xlsxwriter.Workbook(file, {"constant_memory": True} if streaming else {"in_memory": True})


def day_format(language: Language) -> str:
    return "dd/mm/yyyy" if language == "pt" else "yyyy-mm-dd"


def write_cell(sheet: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    """Never `sheet.write`, which would turn text into formulas and links."""
    cell = visible(cell) if isinstance(cell, str) else cell
    if isinstance(cell, date) and cell >= _FIRST_EXCEL_DAY:
        sheet.write_datetime(row, column, cell, style)
    elif isinstance(cell, int | Decimal):
        sheet.write_number(row, column, cell, style)
    elif isinstance(cell, str) and cell.startswith("<r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    elif cell:
        sheet.write_string(row, column, str(cell), style)


def write_table(book: Any, name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], language: Language) -> Any:
    """A sheet with a frozen header, which goes on in another when it is full. Decimals are shown as money."""
    bold = book.add_format({"bold": True, "bg_color": "#E8ECF1"})
    styles = {
        Decimal: book.add_format({"num_format": AMOUNT_FORMAT}),
        date: book.add_format({"num_format": day_format(language)}),
    }

    def new_sheet(title: str, sample: Sequence[Cell]) -> Any:
        sheet = book.add_worksheet(title)
        for column, (label, cell) in enumerate(zip(header, sample, strict=True)):
            sheet.set_column(column, column, min(max(len(label), len(str(cell or "")), _NARROWEST) + 3, _WIDEST))
            write_cell(sheet, 0, column, label, bold)
        sheet.freeze_panes(1, 0)
        return sheet

    sheets = []
    for index, cells in enumerate(rows):
        number, row = divmod(index, _ROWS_A_SHEET)
        if not row:
            sheets.append(new_sheet(f"{name} {number + 1}" if number else name, cells))
        for column, cell in enumerate(cells):
            write_cell(sheets[-1], row + 1, column, cell, styles.get(type(cell)))
    return sheets[0] if sheets else new_sheet(name, header)


def as_csv_text(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    text = visible(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
