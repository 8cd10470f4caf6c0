"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from lastro.core.text import fold
from lastro.readers.documents.markers import marker_of
from lastro.readers.pdf.page import Line, Page

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*((p[aá]g(ina|e)?|fls?|folha|p)\.?:? ?)?\d{1,4}( ?(/|de|of) ?\d{1,4})?[-– ]*")
_NUMBER = re.compile(r"\d{1,4}")
_MARGIN, _NUMBER_MARGIN = 0.25, 0.12  # as fractions of the page's height


def running_lines(pages: Sequence[Page]) -> dict[Line, bool]:
    """The lines that are not part of the body, and whether each is the first of its kind.

    They come again on other pages, the same but for the page's number, and only others like them stand between them and
    the edge.
    """
    edges = [(page, side, lines) for page in _without_copies(pages) for side, lines in enumerate(_edges(page))]
    counts = Counter(
        (side, key) for page, side, lines in edges for key in {key for line in lines for key in _keys(line, page)}
    )
    enough = 2 if len(pages) <= 4 else 3
    running: dict[Line, bool] = {}
    seen: set[str] = set()
    for page, side, lines in edges:
        for line in takewhile(
            lambda line: _is_page_number(line, page) or any(counts[side, key] >= enough for key in _keys(line, page)),  # noqa: B023
            lines,
        ):
            keys = _keys(line, page)
            running[line] = seen.isdisjoint(keys) and not _is_page_number(line, page)
            seen.update(keys)
    return running


def _without_copies(pages: Sequence[Page]) -> list[Page]:
    """Where a page's middle comes again too, as in a batch of certificates, repetition says nothing of its edges."""
    middles = [
        {line.text for line in page.lines if _MARGIN < line.rect.y / page.height < 1 - _MARGIN} for page in pages
    ]
    counts = Counter(text for middle in middles for text in middle)
    return [
        page
        for page, middle in zip(pages, middles, strict=True)
        if len(middle) < 3 or sum(counts[text] > 1 for text in middle) < 0.75 * len(middle)
    ]


def _edges(page: Page) -> tuple[list[Line], list[Line], list[Line]]:
    """The lines near the top and the bottom, outermost first, and those written up a side."""
    upright = [line for line in page.lines if len(line.text) < 9 or line.rect.height < line.rect.right - line.rect.left]
    upright.sort(key=lambda line: line.rect.y)
    return (
        [line for line in upright if line.rect.y < _MARGIN * page.height],
        [line for line in reversed(upright) if line.rect.y > (1 - _MARGIN) * page.height],
        [line for line in page.lines if line not in upright],
    )


def _keys(line: Line, page: Page) -> list[str]:
    """The text, and the text with each number in turn counted from the page's own."""
    text = fold(line.text)
    if (marker := marker_of(line.text)) and (marker.named or len(marker.number) > 1 or marker.punctuated):
        return [text] if marker.family == "part" else []  # each annex may start a page with the same first clause
    numbers = _NUMBER.finditer(text)
    return [text, *(f"{text[: at.start()]}<{int(at[0]) - page.number}>{text[at.end() :]}" for at in numbers)]


def _is_page_number(line: Line, page: Page) -> bool:
    at_edge = min(line.rect.y, page.height - line.rect.y) < _NUMBER_MARGIN * page.height
    if not at_edge or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    return not line.text.isdigit() or int(line.text) == page.number
