"""A table as a document: each row a passage that knows its columns."""

from collections.abc import Iterator
from itertools import chain, repeat

from lastro.readers.documents.model import Passage
from lastro.readers.tables.delimited import is_header
from lastro.readers.tables.header import MAX_TITLE_ROWS
from lastro.readers.tables.sheet import Sheet, show


def row_passages(sheet: Sheet) -> Iterator[Passage]:
    top = [[show(cell) for cell in row] for row in sheet.rows[:MAX_TITLE_ROWS]]
    widths = [len(row) - row.count("") for row in top]
    wide = 0.6 * max(widths, default=0)
    first = next((index for index, width in enumerate(widths) if width > wide), 0)
    header = top[first] if top and is_header(top[first]) and any(map(any, sheet.rows[first + 1 :])) else None
    titles = [text for number in range(1, first + 1) if (text := " ".join(filter(None, top[number - 1])))]
    headings = tuple(filter(None, (sheet.name, *titles[:1])))
    for number, row in enumerate(sheet.rows, 1):
        cells = list(map(show, row))
        if any(cells) and cells != header:
            names = chain(header if header and number > first else (), repeat(""))
            labelled = tuple((name, cell) for name, cell in zip(names, cells, strict=False) if cell)
            yield Passage(sheet.text_of(number), sheet.locator(number), headings=headings, row=number, cells=labelled)
