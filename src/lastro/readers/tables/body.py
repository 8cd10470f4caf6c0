"""Telling the rows of data from the titles, totals and footers around them."""

import re
from bisect import insort
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from lastro.core.errors import Problem
from lastro.core.text import fold
from lastro.readers.tables.figures import reads_as_a_row
from lastro.readers.tables.header import Column, Header, letter
from lastro.readers.tables.numbers import to_number
from lastro.readers.tables.sheet import Cell, check_size, show

_TOTAL = r"(?:(?:valor |grand )?(?:sub-? ?)?tota(?:l|is|ls)|soma|sum)"
_BARE_TOTAL = re.compile(rf"{_TOTAL}(?: geral)?(?: \(?r\$\)?)?\W*", re.IGNORECASE)
_LABEL = re.compile(
    rf"(?:{_TOTAL}|emitido|gerado|impresso|exportado|generated|printed|exported|p[aá]gina|page)(?:[\s:]|$)"
    r"|[^\d:]{2,30}:$|[-=_*]{3,}$",
    re.IGNORECASE,
)
_CAPTIONED = re.compile(r"[^\d:;|\t]{2,30}: +\S")
_CODE = re.compile(r"\S*\d\S*")
_HALF_A_CENT = Decimal("0.005")

EXTRA_CELLS = Problem(
    "table_extra_cells",
    en=(
        "{file}, row {row}, column {column}: the row has {cells} cells and the header has {width}.",
        'A value that contains "{delimiter}" must be in quotation marks. Mend the row, or save the file as XLSX.',
    ),
    pt=(
        "{file}, linha {row}, coluna {column}: a linha tem {cells} células e o cabeçalho tem {width}.",
        'Um valor que contém "{delimiter}" precisa estar entre aspas. Corrija a linha, ou salve o arquivo como XLSX.',
    ),
)
OTHER_DELIMITER = Problem(
    "table_other_delimiter",
    en=(
        '{file}, row {row}: its cells are separated by "{other}", and those of the header by "{delimiter}".',
        'Write the row with "{delimiter}" between its cells.',
    ),
    pt=(
        '{file}, linha {row}: as células estão separadas por "{other}", e as do cabeçalho por "{delimiter}".',
        'Escreva a linha com "{delimiter}" entre as células.',
    ),
)
ONE_CELL = Problem(
    "table_row_in_one_cell",
    en=(
        '{file}, row {row}: "{text}" looks like a row of data, all in one cell.',
        "Put each value in its own column. If it is only a remark, remove it.",
    ),
    pt=(
        '{file}, linha {row}: "{text}" parece uma linha de dados, toda em uma só célula.',
        "Ponha cada valor na sua coluna. Se for só uma observação, remova-a.",
    ),
)


@dataclass(frozen=True, slots=True)
class Body:
    """The rows of data under one header, each at least as wide as it."""

    header: Header
    positions: Mapping[Column, int]
    numbers: list[int] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    """Rows with something in them that is not data."""


def body_under(header: Header, file: str) -> Body:
    body = Body(header, header.positions(file))
    width = len(header.cells)
    check_size(file, len(header.sheet.rows), width)  # short rows are filled out to it
    key = min(body.positions.values())
    name = show(header.cells[key]).casefold()
    is_signed = False
    for number, cells in enumerate(header.sheet.rows[header.number :], header.number + 1):
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        filled = len(cells) - cells.count("")
        if not filled:
            continue
        # Nearly every row is plainly data, and this keeps the closer look for the few others.
        lead = str(next(filter(None, cells), ""))
        doubtful = filled < 3 or not cells[key] or _LABEL.match(lead) or str(cells[key]).casefold() == name
        doubtful = doubtful or lead == "-" or ": " in lead
        if (doubtful and _is_aside(cells, body)) or (is_signed and _is_a_signature(cells, body)):
            body.skipped.append(number)
            is_signed = is_signed or is_a_line_to_sign(cells)
        else:
            is_signed = False
            if filled < len(body.positions):
                _check_delimiter(cells, number, body, file)
            if filled == 1 and _is_squeezed(lead, cells, body):
                raise ONE_CELL(file=header.sheet.within(file), row=number, text=lead[:80])
            body.numbers.append(number)
            body.rows.append(cells)
    last = body.rows[-1] if body.rows else None
    if last and last[key] == "" and _lacks_required(last, body) and is_sum(last, body.rows[:-1]):
        body.rows.pop()
        insort(body.skipped, body.numbers.pop())
    _check_widths(body, file)
    return body


def is_label(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_LABEL.match(cell))


def is_captioned(cell: Cell) -> bool:
    """It says what it holds, as in "Aprovado por: Rui"."""
    return isinstance(cell, str) and bool(_CAPTIONED.match(cell))


def is_a_line_to_sign(cells: list[Cell]) -> bool:
    return set("".join(map(show, cells))) - {" "} == {"_"}


def is_sum(cells: list[Cell], rows: list[list[Cell]]) -> bool:
    """Whether it has only numbers, each the sum of its column in several rows. Then it needs no label."""

    def adds_up(at: int, mark: str) -> bool:
        parts = (row[at] for row in rows if at < len(row) and row[at] != "")
        total = to_number(cells[at], lambda: mark)
        if not isinstance(total, Decimal):
            return False
        numbers = [each for part in parts if isinstance(each := to_number(part, lambda: mark), Decimal)]
        return len(numbers) > 1 and abs(sum(numbers) - total) < _HALF_A_CENT

    return any(all(adds_up(at, mark) for at, cell in enumerate(cells) if cell != "") for mark in ",.")


def _lacks_required(cells: list[Cell], body: Body) -> bool:
    return any(column.required and cells[each] == "" for column, each in body.positions.items())


def _cannot_be_words(cells: list[Cell], body: Body) -> bool:
    """Whether words alone fall short of a row."""
    return _lacks_required(cells, body) or any(column.required and column.kind != "text" for column in body.positions)


def _is_a_signature(cells: list[Cell], body: Body) -> bool:
    """Full names side by side."""
    names = [show(cell) for cell in cells if cell != ""]
    are_names = all(" " in name and not re.search(r"\d", name) for name in names)
    return are_names and _cannot_be_words(cells, body)


def _is_aside(cells: list[Cell], body: Body) -> bool:
    header = body.header
    filled = [cell for cell in cells if cell != ""]
    if all(isinstance(cell, str) and not cell.strip("-=") for cell in filled):  # a rule, as databases print one
        return True
    if all(fold(show(cells[each])) == fold(show(header.cells[each])) for each in body.positions.values()):
        return True
    if any(filled == [cell for cell in title if cell != ""] for title in header.sheet.rows[: header.number - 1]):
        return True
    if len(filled) == 1 and len(body.positions) > 1 and _is_remark(filled[0], cells, body):
        return True
    if len(filled) > 1 and all(map(is_captioned, filled)) and _cannot_be_words(cells, body):
        return True
    labels = [cell for cell in filled[:2] if isinstance(cell, str) and _LABEL.match(cell)]
    if not labels:
        return False
    typed = [cells[each] for column, each in body.positions.items() if column.kind != "text"]
    keys = [cells[each] for column, each in body.positions.items() if column.kind in ("code", "date")]
    lacks_required = _lacks_required(cells, body)
    if labels[0] in typed or _BARE_TOTAL.fullmatch(labels[0]):
        is_item = labels[0] not in typed and _has_required_code(cells, body)
        return lacks_required or (labels[0] == filled[0] and not is_item)
    # "Total de proteínas" with its code is an exam, and "Total da guia" without one is a sum.
    return lacks_required and (not any(keys) or len(filled) < 4) and not _has_required_code(cells, body)


def _has_required_code(cells: list[Cell], body: Body) -> bool:
    codes = [cells[each] for column, each in body.positions.items() if column.kind == "code" and column.required]
    return bool(codes) and all(codes)


def _is_remark(cell: Cell, cells: list[Cell], body: Body) -> bool:
    """Words alone in a row, such as a section's title. A code, or a row cut by another delimiter, is not."""
    if not isinstance(cell, str) or _CODE.fullmatch(cell):
        return False
    required = [each for column, each in body.positions.items() if column.required]
    if (
        len(required) == 1
        and cells[required[0]]
        and all(each.kind == "text" for each in body.positions if each.required)
    ):
        return False  # the row has all that a row needs
    cuts = max(len(re.findall(rf"{re.escape(delimiter)}(?! )", cell)) for delimiter in ";,\t|")
    return cuts < len(body.positions) - 1 and not _is_squeezed(cell, cells, body)


def _is_squeezed(text: str, cells: list[Cell], body: Body) -> bool:
    """Whether the one cell of a row holds the values of several."""
    required = {at: column for column, at in body.positions.items() if column.required}
    is_complete = all(cells[at] != "" and column.kind == "text" for at, column in required.items())
    if is_complete or len(body.positions) < 2 or is_label(text):
        return False
    return reads_as_a_row(text, len(required))


def _check_delimiter(cells: list[Cell], number: int, body: Body, file: str) -> None:
    """A row pasted from another file is all in its first cell, and the blanks after it are not what is wrong."""
    delimiter = body.header.sheet.delimiter
    if not delimiter or any(cells[1:]) or not any(column.required and at for column, at in body.positions.items()):
        return
    other = max(";,\t|".replace(delimiter, ""), key=str(cells[0]).count)
    needed = max(sum(column.required for column in body.positions), 4)  # optional cells may be missing at the end
    if str(cells[0]).count(other) >= min(len(body.positions), needed) - 1 > 0:
        names = {"\t": "tab"}
        raise OTHER_DELIMITER(
            file=file, row=number, other=names.get(other, other), delimiter=names.get(delimiter, delimiter)
        )


def _check_widths(body: Body, file: str) -> None:
    """An unquoted delimiter shifts every later cell. Only empty cells may spill, as some programs end rows so."""
    header, delimiter = body.header, body.header.sheet.delimiter
    widths = set(map(len, body.rows))
    if not delimiter or widths <= {len(header.cells)}:
        return
    named = max(position for position, cell in enumerate(header.cells) if cell) + 1
    may_have_shifted = len(widths) > 1 and any(cells[named - 1] == "" for cells in body.rows)
    for number, cells in zip(body.numbers, body.rows, strict=True):
        if len(cells) > len(header.cells) and (any(cells[named:]) or may_have_shifted):
            raise EXTRA_CELLS(
                file=file, row=number, column=letter(named), cells=len(cells), width=named, delimiter=delimiter
            )
