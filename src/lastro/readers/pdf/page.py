"""Words on a page, measured from its top left corner as it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, rects: Sequence["Rect"]) -> "Rect":
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_level_with(self, other: "Rect") -> bool:
        return self.top < other.y < self.bottom or other.top < self.y < other.bottom


class Word(NamedTuple):
    text: str
    rect: Rect
    bold: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    words: Sequence[Word]
    text: str
    rect: Rect

    @classmethod
    def of(cls, words: Sequence[Word]) -> "Line":
        return cls(words, " ".join(word.text for word in words), Rect.around([word.rect for word in words]))

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if len(word.text) > 1) and self.words[0].bold


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: Sequence[Line]
    """In reading order."""
    rules: Sequence[Rect] = field(default=())
    """The straight lines drawn on it."""
    ocr: bool = False


def lines_from(runs: Sequence[Sequence[Word]]) -> list[Line]:
    """A line for each run of words, joining a run to the one on its left, as a clause's text to its number."""
    lines: list[list[Word]] = []
    for run in filter(None, runs):
        last = lines[-1][-1].rect if lines else None
        if last and last.is_level_with(run[0].rect) and last.x < run[0].rect.left:
            lines[-1] += run
        else:
            lines.append(list(run))
    return [Line.of(words) for words in lines]
