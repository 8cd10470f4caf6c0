"""A PDF or a scanned image as a draft, and the boxes of a quote in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from lastro.core.errors import InputError
from lastro.core.wording import Reason, Wording
from lastro.readers.documents.blocks import Draft
from lastro.readers.documents.model import Box, Passage
from lastro.readers.documents.written import lines_of_blocks
from lastro.readers.pdf.layout import Layout
from lastro.readers.pdf.ocr import recognise
from lastro.readers.pdf.page import Page, Rect, Word, lines_from

_ADDED_OR_LOST = re.compile(r"[\s|-]+")

PAGES_NOT_READ = Wording(
    "pdf.pages_not_read",
    en="Pages {pages} were not read. {cause} {hint}",
    pt="As páginas {pages} não foram lidas. {cause} {hint}",
)


class PagedText:
    def __init__(self, pages: Sequence[Page], notes: tuple[Reason, ...] = ()) -> None:
        self._pages = pages
        self._layout = layout = Layout(pages)
        self.draft = Draft([each.block for each in layout.placed], margins=layout.margins, notes=notes)

    @cached_property
    def lines(self) -> list[Passage]:
        return lines_of_blocks(each.block for each in Layout(self._pages, whole=True).placed)

    def boxes(self, passage: Passage, quote: str) -> list[Box]:
        """A rectangle for each line of the quote, where it is within the passage."""
        words, ends, text = self._stream
        whole, part = _ADDED_OR_LOST.sub("", passage.text), _ADDED_OR_LOST.sub("", quote)
        first_on_page = bisect_left(words, passage.page or 0, key=lambda each: each[0].number)
        start = text.find(whole, ends[first_on_page - 1] if first_on_page else 0)
        if start < 0 or not part or part not in whole:
            return []
        start += whole.index(part)
        quoted = words[bisect_right(ends, start) : bisect_left(ends, start + len(part)) + 1]
        return [
            _box(page, line.rect)
            for page in {page.number: page for page, _ in quoted}.values()
            for line in lines_from([[word] for on, word in quoted if on is page])
        ]

    @cached_property
    def _stream(self) -> tuple[list[tuple[Page, Word]], list[int], str]:
        """Every word of the body, where each ends, and all their letters."""
        words = [(each.page, word) for each in self._layout.placed for word in each.words]
        letters = [_ADDED_OR_LOST.sub("", word.text) for _, word in words]
        return words, list(accumulate(map(len, letters))), "".join(letters)


def read_pdf(file: str, data: bytes) -> PagedText:
    """Scanned pages that cannot be recognised are left out with a note, unless nothing else is left."""
    from lastro.readers.pdf.extract import pages_of

    pages: list[Page] = []
    unread: dict[int, InputError] = {}
    for page, image in pages_of(file, data):
        try:
            pages += recognise(file, image, first_page=page.number) if image else [page]
        except InputError as error:
            unread[page.number] = error
    if not unread:
        return PagedText(pages)
    cause = unread[min(unread)]
    if not any(page.lines for page in pages):
        raise cause
    return PagedText(pages, (PAGES_NOT_READ(pages=list(unread), cause=cause.message, hint=cause.hint),))


def read_image(file: str, data: bytes) -> PagedText:
    return PagedText(recognise(file, data))


def _box(page: Page, rect: Rect) -> Box:
    sides = (rect.left / page.width, rect.top / page.height, rect.right / page.width, rect.bottom / page.height)
    return Box(page.number, *(round(min(max(side, 0), 1), 4) for side in sides))
