"""The part of a source around a citation, in the shape that the source has."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lastro.core.errors import InputError, Problem
from lastro.core.evidence import Citation
from lastro.readers import Passage, Source
from lastro.readers.documents.model import Box
from lastro.readers.lines import is_line_locator
from lastro.readers.tables.header import MAX_TITLE_ROWS
from lastro.readers.tables.sheet import Sheet, show
from lastro.server.console.evidence import pictures
from lastro.server.console.links import quote_in

_MOST_COLUMNS, _MOST_LINES, _LONGEST_LINE = 60, 400, 2000
_LINE_END = re.compile(r"\r\n?|\n")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_LEAF = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)>([^<&]+)</")

_NO_PLACE = Problem(
    "passage_not_found",
    en=("{file} has nothing at the place cited.", "Open the citation again, from its case."),
    pt=("{file} não tem nada no local citado.", "Abra a citação de novo, a partir do seu caso."),
)


class Line(NamedTuple):
    """A line or a passage, cut around its marked words."""

    label: str
    before: str
    marked: str = ""
    after: str = ""


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    is_cited: bool = False


@dataclass(frozen=True)
class Lines:
    shape: ClassVar = "lines"
    lines: Sequence[Line]
    fields: Sequence[tuple[str, str]]
    """Of quoted XML, each element with its value, which is easier to read."""


@dataclass(frozen=True)
class Prose:
    shape: ClassVar = "prose"
    passages: Sequence[Line]


@dataclass(frozen=True)
class Rows:
    shape: ClassVar = "rows"
    header: Row | None
    rows: Sequence[Row]


@dataclass(frozen=True)
class Page:
    shape: ClassVar = "page"
    number: int
    count: int
    ratio: float
    """Its height over its width."""
    boxes: Sequence[Box]
    """Of the whole quote, which may run on to other pages."""
    passage: Line
    is_recognised: bool


Excerpt = Lines | Prose | Rows | Page


def excerpt_of(source: Source, locator: str, mark: str, *, around: int, page: int | None = None) -> Excerpt:
    """With `around` rows or lines on each side. `mark` is the fingerprint of the words to mark."""
    if source.is_table and not is_line_locator(locator):
        return _rows(source, locator, around)
    if is_line_locator(locator):
        return _lines(source, locator, mark, around)
    passages, index = _passages_with(source, locator)
    cited = passages[index]
    quote = quote_in(cited.text, mark) or cited.text
    marked = _cut(" › ".join(cited.headings), cited.text, *_span(cited.text, quote))
    if source.is_pdf or source.is_image:
        boxes = source.boxes(source.cite(cited).quoting(quote))
        number = page or (boxes[0].page if boxes else cited.page) or 1
        width, height, count = pictures.size_of(source, number)
        return Page(number, count, height / width, boxes, marked, cited.ocr)
    near = range(max(index - around // 2, 0), min(index + around // 2 + 1, len(passages)))
    return Prose([marked if at == index else Line(" › ".join(passages[at].headings), passages[at].text) for at in near])


def _passages_with(source: Source, locator: str) -> tuple[Sequence[Passage], int]:
    for read in (source.passages, source.lines):
        with suppress(InputError, ValueError):
            passages = read()
            return passages, [each.locator for each in passages].index(locator)
    raise _NO_PLACE(file=source.name)


def _rows(source: Source, locator: str, around: int) -> Rows:
    found = re.search(r"row ([1-9][0-9]{0,9})$", locator)
    number = int(found[1]) if found else 0
    sheet = next((each for each in source.sheets() if each.locator(number) == locator), None)
    if sheet is None or not 0 < number <= len(sheet.rows):
        raise _NO_PLACE(file=source.name)

    def row(at: int) -> Row:
        return Row(at, [show(cell) for cell in sheet.rows[at - 1][:_MOST_COLUMNS]], at == number)

    header = _header_of(sheet, number)
    near = range(max(number - around, header + 1), min(number + around, len(sheet.rows)) + 1)
    return Rows(row(header) if header else None, [*map(row, near)])


def _header_of(sheet: Sheet, below: int) -> int:
    """The first of the fullest rows above, if none of its cells is a figure. It is shown with its number."""
    above = sheet.rows[: min(below - 1, MAX_TITLE_ROWS)]
    filled = [sum(cell != "" for cell in row) for row in above]
    for number, row in enumerate(above, 1):
        if filled[number - 1] * 3 >= max(filled) * 2:
            return 0 if any(re.fullmatch(r"[\d.,/: -]+", show(cell)) for cell in row) else number
    return 0


def _lines(source: Source, locator: str, mark: str, around: int) -> Lines:
    cited = source.text_at(Citation(source.name, source.version, locator, "")) or ""
    if not (quote := quote_in(cited, mark) if mark else cited):  # redaction moves lines, and others must not be marked
        raise _NO_PLACE(file=source.name)
    first, (start, end) = int(re.findall("[0-9]+", locator)[0]), _span(cited, quote)
    own = _LINE_END.split(cited.removesuffix("\n").removesuffix("\r"))
    offsets = [0, *(each.end() for each in _LINE_END.finditer(cited))]
    lines = [
        _cut(str(first + at), text, start - offsets[at], end - offsets[at]) for at, text in enumerate(own[:_MOST_LINES])
    ]

    def beside(numbers: range) -> list[Line]:
        texts = {at: source.text_at(Citation(source.name, source.version, f"line {at}", "")) for at in numbers}
        return [Line(str(at), text.rstrip()[:_LONGEST_LINE]) for at, text in texts.items() if text is not None]

    last = first + len(lines)
    lines = [*beside(range(max(first - around, 1), first)), *lines, *beside(range(last, last + around))]
    return Lines(lines, _fields(cited[start:end]) if source.is_xml else ())


def _fields(xml: str) -> list[tuple[str, str]]:
    """None at all unless every value can be shown, so that the list never hides part of the quote."""
    leaves = [(_HUMP.sub(" ", name).capitalize(), value.strip()) for name, value in _LEAF.findall(xml) if value.strip()]
    is_whole = len(leaves) == sum(bool(text.strip()) for text in re.split(r"<[^<>]*>", xml)) and "<!" not in xml
    return leaves if is_whole and len(leaves) <= _MOST_COLUMNS else []


def _span(text: str, quote: str) -> tuple[int, int]:
    """Where the quote is, however its lines are broken."""
    words = quote.split()
    found = re.search(r"\s+".join(map(re.escape, words)), text) if words != text.split() else None
    return found.span() if found else (0, len(text))


def _cut(label: str, text: str, start: int, end: int) -> Line:
    start = max(start, len(text) - len(text.lstrip()))
    end = max(end, start)
    return Line(label, text[:start], text[start:end], text[end:])
