"""Tables whose cells are drawn with rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lastro.readers.pdf.page import Line, Rect, Word, lines_from

_TOUCH = 3.0  # in points: rules this close are one, or meet
_MAX_RULES = 600  # more is a drawing


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    rect: Rect
    lines: Sequence[Line]


@dataclass(frozen=True, slots=True)
class Band:
    """One row of a table. A cell merged over several rows is in each."""

    top: float
    bottom: float
    cells: Sequence[Cell]


def bands_of(lines: Sequence[Line], rules: Sequence[Rect]) -> list[Band]:
    """The rows that have at least two cells side by side, from the top down. A mere frame makes none."""
    uprights = _joined(rule for rule in rules if rule.height > rule.right - rule.left)
    levels = [
        _flipped(rule) for rule in _joined(_flipped(each) for each in rules if each.height <= each.right - each.left)
    ]
    if len(uprights) < 3 or len(uprights) + len(levels) > _MAX_RULES:
        return []
    levels = [level for level in levels if sum(_meet(level, upright) for upright in uprights) > 1]  # not underlines
    runs: dict[Rect, list[list[Word]]] = {}
    for line in lines:
        crossing = [rule.x for rule in uprights if rule.top <= line.rect.y <= rule.bottom]
        for word in line.words if crossing else ():
            if rect := _cell_around(word.rect, crossing, levels):
                runs.setdefault(rect, []).append([word])
    edges = sorted({edge for rect in runs for edge in (rect.top, rect.bottom)})
    cells = [cell for rect in sorted(runs) for cell in _unmerged(Cell(rect, lines_from(runs[rect])), edges)]
    bands = [
        Band(top, bottom, [cell for cell in cells if cell.rect.top <= top and bottom <= cell.rect.bottom])
        for top, bottom in pairwise(edges)
        if bottom - top > 2 * _TOUCH
    ]
    return [band for band in bands if band.cells and _is_divided(band, uprights)]


def _unmerged(cell: Cell, edges: Sequence[float]) -> list[Cell]:
    """A cell only looks merged if its text starts afresh just where its neighbours' row does: a border is missing."""
    steps = [below.rect.y - above.rect.y for above, below in pairwise(cell.lines)]
    for index, step in enumerate(steps, 1):
        above, below = cell.lines[index - 1].rect, cell.lines[index].rect
        edge = next((edge for edge in edges if above.y < edge < below.y), None)
        if edge and step > 1.25 * min(steps) and cell.lines[index].text[0].isupper():
            rest = Cell(cell.rect._replace(top=edge), cell.lines[index:])
            return [Cell(cell.rect._replace(bottom=edge), cell.lines[:index]), *_unmerged(rest, edges)]
    return [cell]


def _is_divided(band: Band, uprights: Sequence[Rect]) -> bool:
    middle = (band.top + band.bottom) / 2
    return sum(rule.top <= middle <= rule.bottom for rule in uprights) > 2


def _cell_around(word: Rect, crossing: Sequence[float], levels: Sequence[Rect]) -> Rect | None:
    x, y = word.x, word.y
    spanning = [rule.y for rule in levels if rule.left <= x <= rule.right]
    try:
        return Rect(
            max(each for each in crossing if each < x),
            max(each for each in spanning if each < y),
            min(each for each in crossing if each > x),
            min(each for each in spanning if each > y),
        )
    except ValueError:  # open on some side
        return None


def _joined(uprights: Iterable[Rect]) -> list[Rect]:
    """Pieces of upright rules as whole rules, those nearly in line on exactly the same one."""
    columns: list[tuple[float, list[Rect]]] = []
    for rule in sorted(uprights, key=lambda rule: rule.x):
        if not columns or rule.x - columns[-1][0] > _TOUCH:
            columns.append((rule.x, []))
        columns[-1][1].append(rule)
    joined: list[Rect] = []
    for x, pieces in columns:
        for piece in sorted(pieces, key=lambda rule: rule.top):
            if joined and joined[-1].left == x and piece.top <= joined[-1].bottom + _TOUCH:
                joined[-1] = joined[-1]._replace(bottom=max(joined[-1].bottom, piece.bottom))
            else:
                joined.append(Rect(x, piece.top, x, piece.bottom))
    return [rule for rule in joined if rule.height > 2 * _TOUCH]


def _flipped(rect: Rect) -> Rect:
    return Rect(rect.top, rect.left, rect.bottom, rect.right)


def _meet(level: Rect, upright: Rect) -> bool:
    return (
        level.left - _TOUCH <= upright.x <= level.right + _TOUCH
        and upright.top - _TOUCH <= level.y <= upright.bottom + _TOUCH
    )
