"""XLSX, XLS and ODS."""

import io
import math
from datetime import date
from typing import TYPE_CHECKING

from lastro.readers.archives import Archive
from lastro.readers.limits import MAX_CELLS
from lastro.readers.refusals import DAMAGED, ENCRYPTED
from lastro.readers.tables import ods, xlsb
from lastro.readers.tables.sheet import Cell, Sheet, check_size
from lastro.readers.tables.xlsx import Corrections, corrections_by_sheet

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def read_workbook(file: str, data: bytes, *, is_xlsx: bool) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        corrections = _inspected(file, Archive(file, data), is_xlsx) if data.startswith(b"PK") else {}
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            found = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            sheets = [
                (each, _rows(file, workbook.get_sheet_by_name(each.name), corrections.get(each.name, {})))
                for each in found
            ]
    except PasswordError as error:
        raise ENCRYPTED(file=file) from error
    except (CalamineError, ValueError, OSError) as error:
        raise DAMAGED(file=file) from error
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # how Rust gives up on a malformed file; it cannot be imported
            raise DAMAGED(file=file) from error
        raise
    used = [(each, rows) for each, rows in sheets if rows]
    return [
        Sheet(rows, name=each.name if len(used) > 1 else "", hidden=each.visible != SheetVisibleEnum.Visible)
        for each, rows in used
    ]


def _inspected(file: str, archive: Archive, is_xlsx: bool) -> dict[str, Corrections]:
    """Refuses what would exhaust memory inside calamine, which would end the process."""
    for name in archive.names:
        content = archive.read(name)  # one that understates its size fails here
        if name == "content.xml":
            ods.check_extent(file, content)
        elif name.lower().startswith("xl/worksheets/") and name.lower().endswith(".bin"):
            check_size(file, *xlsb.extent_of(content))
    return corrections_by_sheet(file, archive) if is_xlsx else {}


def _rows(file: str, sheet: "CalamineSheet", corrections: Corrections) -> list[list[Cell]]:
    last_row, last_column = sheet.end or (-1, -1)
    height = max([last_row, *(row for row, _ in corrections)]) + 1
    width = max([last_column, *(column for _, column in corrections)]) + 1
    check_size(file, height, width)
    rows = [
        [cell.strip() if type(cell) is str else _cell(cell) for cell in row] + [""] * (width - len(row))
        for row in sheet.to_python(skip_empty_area=False)
    ]
    rows += [[""] * width for _ in range(height - len(rows))]
    for (row, column), cell in corrections.items():
        rows[row][column] = cell
    merged = sheet.merged_cell_ranges or []
    if sum(max(min(bottom, height) - top, 0) for (top, _), (bottom, _) in merged) > MAX_CELLS:  # they overlap
        raise DAMAGED(file=file)
    for (row, column), cell in _merged_down(rows, merged).items():
        rows[row][column] = cell
    return rows


def _cell(value: object) -> Cell:
    if isinstance(value, date) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return float(value) if type(value) is int else str(value)


def _merged_down(rows: list[list[Cell]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Corrections:
    """A cell merged over several rows holds for each that has something of its own.

    A number goes only to a row with a number of its own, or a description on two rows would count a quantity twice.
    """
    return {
        (row, column): rows[top][column]
        for (top, column), (bottom, _) in ranges
        for row in range(top + 1, min(bottom + 1, len(rows)))
        if column < len(rows[row])
        and (float in map(type, rows[row]) if isinstance(rows[top][column], float) else any(rows[row]))
    }
