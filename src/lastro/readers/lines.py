"""Addresses in plain text, by line."""

import re
from array import array
from bisect import bisect_right

_NUMBER = "([1-9][0-9]{0,9})"
_LOCATOR = re.compile(f"lines? {_NUMBER}(?:-{_NUMBER}|, columns {_NUMBER}-{_NUMBER})?")
_LONGEST_LINE = 2000  # beyond it, as in minified XML, a line's number alone leads a person nowhere


class Lines:
    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = array("q", [0])
        self._starts.extend(map(re.Match.end, re.finditer(r"\r\n?|\n", text)))
        if self._starts[-1] != len(text):
            self._starts.append(len(text))

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def locator(self, start: int, end: int) -> str:
        first, last = self.number_at(start), self.number_at(end - 1)
        if first != last:
            return f"lines {first}-{last}"
        margin = self._starts[first - 1]
        if self._starts[first] - margin <= _LONGEST_LINE:
            return f"line {first}"
        return f"line {first}, columns {start - margin + 1}-{end - margin}"

    def text_at(self, locator: str) -> str | None:
        found = _LOCATOR.fullmatch(locator)
        if not found:
            return None
        first, last = int(found[1]), int(found[2] or found[1])
        if not first <= last < len(self._starts):
            return None
        start, end = self._starts[first - 1], self._starts[last]
        if found[3]:
            start, end = start + int(found[3]) - 1, min(start + int(found[4]), end)
        return self._text[start:end]


def is_line_locator(locator: str) -> bool:
    return _LOCATOR.fullmatch(locator) is not None
