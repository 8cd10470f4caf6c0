"""Going through a list that is served a page at a time, and knowing whether all of it came."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

_MOST_PAGES = 1_000_000
_MOST_STALE_PAGES = 50


@dataclass(frozen=True)
class Page:
    """With neither `total_pages` nor `next_cursor`, pages are read until one is empty, or `is_last`."""

    records: Sequence[Mapping[str, Any]]
    _: KW_ONLY
    total_pages: int | None = None
    next_cursor: str | None = None
    is_last: bool = False
    number: int | None = None
    """The page that the server says this is."""
    total_records: int | None = None
    is_unchanged: bool = False
    """It is what this same page was before, so its records are left out."""

    @property
    def is_empty(self) -> bool:
        return not (self.records or self.is_unchanged)


class Pager:
    """While `has_more`, fetch page `number`, or the one at `cursor`, and give it to `turn`."""

    number: int
    has_more: bool
    cursor: str | None
    missing: list[int]
    """The pages that did not come as asked."""

    def __init__(self) -> None:
        self.number, self.has_more = 1, True
        self.cursor = None
        self.missing = []
        self._contents: set[Hashable] = set()
        self._stale = 0

    def turn(self, page: Page, content: Hashable) -> None:
        """`content` is equal for equal pages, which shows up a server that gives the same whatever is asked."""
        self._stale = self._stale + 1 if content in self._contents and not page.is_unchanged else 0
        self._contents.add(content)
        self.has_more, self.cursor = not self._is_last(page), page.next_cursor
        if page.number not in (None, self.number) or (self.has_more and page.is_empty and not self.cursor):
            self.missing.append(self.number)
        self.number += 1
        if self.has_more and (self._stale >= _MOST_STALE_PAGES or self.number > _MOST_PAGES):
            self.missing.append(self.number)
            self.has_more = False

    def _is_last(self, page: Page) -> bool:
        if page.is_last or page.next_cursor:
            return page.is_last
        return page.is_empty if page.total_pages is None else self.number >= page.total_pages
