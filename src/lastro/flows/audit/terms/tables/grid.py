"""An export's cells as text, under the names that its header or its layout gives them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from lastro import Citation
from lastro.flows.audit.cells import shown
from lastro.formats import fold
from lastro.readers import Sheet, Source

Record = tuple[Sequence[str], Callable[[], Citation]]
"""A row's cells, and how to cite it."""

_TITLE_ROWS = 120
_FIRST_LINES = 4000


@dataclass(frozen=True, slots=True)
class Grid:
    names: Sequence[str]
    """As `name_of` spells them."""
    titles: str
    """The text above the header."""
    rows: Callable[[], Iterator[Record]]


def name_of(header: str) -> str:
    """Without case, accents, spaces or punctuation: `PF 17,5 %  ALC` is `pf17,5%alc`."""
    return "".join(re.findall(r"[a-z0-9%]|(?<=\d),(?=\d)", re.sub(r"(?<=\d)\.(?=\d)", ",", fold(header))))


def number(text: str) -> Decimal | None:
    """With either decimal mark. CMED marks some prices with an asterisk."""
    digits = text.removeprefix("R$").rstrip("*").strip()
    if re.fullmatch(r"\d{1,3}(\.\d{3})+,\d+", digits):
        digits = digits.replace(".", "")
    return Decimal(digits.replace(",", ".")) if re.fullmatch(r"\d{1,15}([.,]\d+)?", digits, re.ASCII) else None


def under_a_header(source: Source, fits: Callable[[Sequence[str]], bool]) -> Iterator[Grid]:
    """Each visible sheet that has such a header."""
    for sheet in source.sheets() if source.is_table else ():
        top = [] if sheet.hidden else [list(map(shown, row)) for row in sheet.rows[:_TITLE_ROWS]]
        for index, row in enumerate(top):
            if fits(names := [*map(name_of, row)]):
                titles = " ".join(cell for above in top[:index] for cell in above)
                yield Grid(names, titles, partial(_rows, source, sheet, index + 1))
                break


def with_no_header(source: Source, layout: Callable[[Sequence[str]], Sequence[str]]) -> Iterator[Grid]:
    """Delimited text, if `layout` can name the cells of its first line."""
    head = Source(source.name, source.data[:_FIRST_LINES])
    if head.data.startswith((b"PK", b"%PDF", b"\xd0\xcf")) or not (first := re.search(r"[^\r\n]+", head.text)):
        return
    for delimiter in ",;|":
        if names := layout(_cells(first[0], delimiter)):
            yield Grid(names, "", partial(_lines, source, delimiter))
            return


def _rows(source: Source, sheet: Sheet, header: int) -> Iterator[Record]:
    for row, cells in enumerate(sheet.rows[header:], header + 1):
        yield [*map(shown, cells)], partial(_cite_row, source, sheet, row)


def _lines(source: Source, delimiter: str) -> Iterator[Record]:
    for line in re.finditer(r"[^\r\n]+", source.text):
        yield _cells(line[0], delimiter), partial(source.cite_text, *line.span())


def _cite_row(source: Source, sheet: Sheet, row: int) -> Citation:
    return Citation(source.name, source.version, sheet.locator(row), sheet.text_of(row), row=row)


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:_FIRST_LINES].replace("\0", "")], delimiter=delimiter), [])]
