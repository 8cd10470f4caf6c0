"""Pages to blocks: wrapped lines, broken words, and table rows under their headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from lastro.readers.documents.blocks import Block, runs_on, table_row, without_asides
from lastro.readers.pdf.grids import Band, Cell, bands_of
from lastro.readers.pdf.margins import running_lines
from lastro.readers.pdf.page import Line, Page, Word

_WORDS = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_BROKEN = re.compile(r"([^\W\d]+)-$")
_PRONOUNS = frozenset({"lo", "la", "los", "las", "se", "lhe", "lhes"})
_SAME_EDGE = 6.0


@dataclass(frozen=True, slots=True)
class Placed:
    """A block with the words that it is made of."""

    block: Block
    page: Page
    words: Sequence[Word]


class Layout:
    def __init__(self, pages: Sequence[Page], *, whole: bool = False) -> None:
        """With `whole`, running headers and footers stay in the body."""
        self._running = {} if whole else running_lines(pages)
        self._vocabulary = {word for page in pages for line in page.lines for word in _WORDS.findall(line.text.lower())}
        neighbours = (pair for page in pages for pair in pairwise(page.lines))
        ends = [halves for above, below in neighbours if (halves := _halves(above.text, below.text))]
        self._breaks_words = sum("".join(halves) in self._vocabulary for halves in ends) > len(ends) / 4
        self._header: list[Band] = []
        self._table = self._row = 0
        self._last: Line | Band | None = None
        self._last_filled_to = 0.0
        self.placed: list[Placed] = []
        self.margins = tuple(line.text for line, is_first in self._running.items() if is_first)
        for page in pages:
            self._add_page(page)

    def _add_page(self, page: Page) -> None:
        # A table's header repeated atop each page looks like a running one, but its first use names the columns.
        bands = bands_of([line for line in page.lines if self._running.get(line, True)], page.rules)
        items = list(_in_order([line for line in page.lines if line not in self._running], bands))
        lines = [item for item in items if isinstance(item, Line)]
        steps = [below.rect.y - above.rect.y for above, below in pairwise(lines) if below.text[0].islower()]
        pitch = median(steps) if steps else None
        for index, item in enumerate(items):
            if isinstance(item, Band):
                self._add_row(page, item, items[index + 1 : index + 4], starts_page=not index)
            else:
                self._add_line(page, item, pitch if index else float("inf"))
                self._last_filled_to = max(each.rect.right for each in lines if each.rect.left <= item.rect.right)
            self._last = item

    def _add_line(self, page: Page, line: Line, pitch: float | None) -> None:
        block = Block(line.text, bold=line.bold, page=page.number, ocr=page.ocr)
        if isinstance(before := self._last, Line):
            first = line.words[0].rect
            fits = before.rect.right + first.right - first.left + first.height < self._last_filled_to
            near = line.rect.y - before.rect.y < 1.25 * (pitch or 1.3 * line.rect.height)
            leaves_title = (before.bold and not line.bold) or (before.text.isupper() and not _may_end_title(line.text))
            if runs_on(before.text, line.text, filled=near and not fits and not leaves_title):
                text, joint = self._joining(self.placed[-1].block.text, line.text)
                self.placed[-1] = replace(self.placed[-1], block=replace(self.placed[-1].block, text=text))
                block = replace(block, runs_on=True, joint=joint)
        self.placed.append(Placed(block, page, line.words))

    def _joining(self, before: str, after: str) -> tuple[str, str]:
        """The earlier line and what joins it to the next. The rest of the text tells a hyphen from a broken word."""
        if not before.endswith("-") or before.endswith(" -"):
            return before, " "
        if not (halves := _halves(before, after)):
            return before, ""
        is_compound = "-".join(halves) in self._vocabulary or halves[1] in _PRONOUNS
        is_broken = not is_compound and ("".join(halves) in self._vocabulary or self._breaks_words)
        return before[:-1] if is_broken else before, ""

    def _add_row(self, page: Page, band: Band, ahead: Sequence[Line | Band], *, starts_page: bool) -> None:
        if not isinstance(self._last, Band) or starts_page or band.top - self._last.bottom > _SAME_EDGE:
            self._start_table(band, ahead, goes_on=starts_page and isinstance(self._last, Band))
        self._row += 1
        if any(band is each for each in self._header):
            return
        header = list(dict.fromkeys(cell for each in self._header for cell in each.cells))
        cells = [
            (
                " ".join(self._text(name) for name in header if name.rect.left < cell.rect.x < name.rect.right),
                self._text(cell),
            )
            for cell in band.cells
        ]
        block = replace(table_row(cells, f"table {self._table} row {self._row}"), page=page.number, ocr=page.ocr)
        self.placed.append(Placed(block, page, [word for cell in band.cells for word in _words(cell)]))

    def _start_table(self, band: Band, ahead: Sequence[Line | Band], *, goes_on: bool) -> None:
        """Take a new header, or keep the last where these rows go on in its columns."""
        edges = [edge for each in self._header for cell in each.cells for edge in (cell.rect.left, cell.rect.right)]
        aligned = all(any(abs(cell.rect.left - edge) < _SAME_EDGE for edge in edges) for cell in band.cells)
        repeated = bool(self._header) and [*map(self._text, band.cells)] == [*map(self._text, self._header[0].cells)]
        below = [each for each in ahead if isinstance(each, Band) and each is not band]
        worded = len(band.cells) > 1 and all(re.search(r"[^\W\d]{2}", self._text(cell)) for cell in band.cells)
        bold = all(_words(cell)[0].bold for cell in band.cells)
        if not (goes_on and aligned):
            self._table, self._row = self._table + 1, 0
        if repeated or (worded and ahead and isinstance(ahead[0], Band) and (bold or not (goes_on and aligned))):
            depth = max(cell.rect.bottom for cell in band.cells)
            self._header = [band, *(each for each in below if each.bottom <= depth)]
        elif not aligned:
            self._header = []

    def _text(self, cell: Cell) -> str:
        text = cell.lines[0].text
        for line in cell.lines[1:]:
            text = "".join((*self._joining(text, line.text), line.text))
        return text


def _halves(before: str, after: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen that ends a line."""
    head = _BROKEN.search(before[-40:]) if before.endswith("-") and after[0].islower() else None
    return (head[1].lower(), tail[0].lower()) if head and (tail := _WORDS.match(after)) else None


def _may_end_title(text: str) -> bool:
    return without_asides(text).isupper() or text.isupper()


def _words(cell: Cell) -> list[Word]:
    return [word for line in cell.lines for word in line.words]


def _in_order(lines: Sequence[Line], bands: Sequence[Band]) -> Iterator[Line | Band]:
    """The lines outside tables in their own order, with each row before the first line below it."""
    tabled = {id(word) for band in bands for cell in band.cells for word in _words(cell)}
    waiting = list(bands)
    for line in lines:
        if words := [word for word in line.words if id(word) not in tabled]:
            while waiting and waiting[0].bottom <= line.rect.y:
                yield waiting.pop(0)
            yield line if len(words) == len(line.words) else Line.of(words)
    yield from waiting
