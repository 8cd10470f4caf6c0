"""For a table whose missing rows would pass unseen: nothing that may be data is left out of it."""

import re
from collections.abc import Iterator, Sequence

from lastro.core.errors import Problem
from lastro.core.text import fold
from lastro.readers.tables.body import Body, is_a_line_to_sign, is_captioned, is_label, is_sum
from lastro.readers.tables.figures import is_day, is_figure
from lastro.readers.tables.header import Column, Header
from lastro.readers.tables.likeness import Likeness
from lastro.readers.tables.sheet import Cell, show

_DENIAL = re.compile(r"\W*(?:sem|nenhuma?|nada|nao|no|none|nothing)\b")
# What was done and when, with nobody that it was done to: "Atualizado em 01/09/2026".
_STAMP = re.compile(r"(?:ultima |last |data d[ae] )?[a-z]+(?:[ai]d[oa]|[cs]ao|ed)(?::| em:?| on:?) [\d/.: h-]+")
_YEAR = re.compile(r"(?:[a-z]+/|\d\d?/)?20\d\d")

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
    likeness = Likeness(bodies, columns)
    for body in bodies:
        sheet = body.header.sheet
        above = (n for n in range(1, body.header.number) if likeness.fits(sheet.rows[n - 1], body))
        if number := next(above, None) or next(_lone_values(body), None):
            text = " | ".join(show(cell) for cell in sheet.rows[number - 1] if cell != "")
            required = [column.name for column in columns if column.required]
            raise ROW_LEFT_OUT(file=sheet.within(file), row=number, text=text[:80], required=required)
    for header in left_out:
        if number := next(likeness.rows_in(header, columns, bodies[0]), None):
            place = header.sheet.within(file)
            if missing := [column.name for column in header.lacks(columns)]:
                raise SHEET_LEFT_OUT(file=place, row=number, missing=missing)
            raise SHEET_HIDDEN(file=place, row=number)


def _lone_values(body: Body) -> Iterator[int]:
    """A title starts at the left, or stands in a column of words. A name among codes is a row that lacks the rest.

    Below the table, after a blank row or a line to sign on, a name is a signature.
    """
    rows, last = body.header.sheet.rows, max(body.numbers, default=body.header.number)
    first = next(at for at, name in enumerate(body.header.cells) if name != "")
    later = {at: column for column, at in body.positions.items() if at > first and column.kind != "text"}
    below = list(enumerate(rows[last:], last + 1))
    gap = next((number for number, cells in below if not any(cells)), len(rows))
    line = next((number for number, cells in below if is_a_line_to_sign(cells)), len(rows))
    for number in body.skipped:
        filled = [(at, cell) for at, cell in enumerate(rows[number - 1]) if cell != ""]
        at, cell = filled[0]
        if len(filled) > 1 or is_label(cell) or not show(cell).strip("-="):
            continue
        if not body.rows and _tells_of_something(show(cell)):  # it is the title of nothing
            yield number
        elif (column := later.get(at)) and not is_captioned(cell) and not is_sum(rows[number - 1], body.rows):
            may_be_a_name = column.kind == "code" and not column.required  # as in the crew of the row above
            if is_figure(cell) or (number <= line and (number <= gap or may_be_a_name)):
                yield number


def _tells_of_something(text: str) -> bool:
    """It has a code or a day, and neither says that there is nothing nor only dates the sheet."""
    text = fold(text)
    figures: list[Cell] = [word for word in re.findall(r"[\w/.-]*\d", text) if not _YEAR.fullmatch(word)]
    return bool(figures) and not _STAMP.fullmatch(text) and not (_DENIAL.match(text) and all(map(is_day, figures)))
