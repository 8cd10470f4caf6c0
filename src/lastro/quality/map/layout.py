"""Where each box and line of a view goes: layers from the top, with each label in a place of its own.

Relations that leave one component under one label share a trunk, which is what keeps a flow readable when many roles
take the same input.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

from lastro.quality.map.model import Component, Relation, View

_BOX, _LABEL, _LANE, _MARGIN = 172, 132, 12, 8
_NAME_SIZE, _LABEL_SIZE = 13.5, 11.5
_LINE, _GAP, _SWEEPS = 16, 20, 8
_BREAKS = re.compile(r"(?<=[ _/>.:-])|(?<=[a-z])(?=[A-Z])")


@dataclass(eq=False)
class Spot:
    """A component, a label, or with no lines a place that a trunk runs through."""

    row: int
    width: float = 0
    height: float = 0
    lines: list[str] = field(default_factory=list)
    x: float = 0
    """Of its centre."""
    y: float = 0
    """Of its top."""
    above: list["Spot"] = field(default_factory=list)
    below: list["Spot"] = field(default_factory=list)


@dataclass(frozen=True)
class Line:
    relation: Relation
    path: str
    label: Spot


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[tuple[Component, Spot]]
    lines: list[Line]


def lay_out(view: View, abreast: int, room: int) -> Drawing:
    """With at most `abreast` components side by side. Trunks are straight if that fits in `room`, and else bend."""
    ends = _downward(view)
    boxes = {}
    for component, rank in _ranks(view, list(ends.values()), abreast):
        lines = wrap(component.name, _BOX - 20, _NAME_SIZE)
        boxes[component.id] = Spot(2 * rank, _BOX, 30 + _LINE * len(lines), lines)
    chains = _chains(view, ends, boxes)
    spots = list(dict.fromkeys([*boxes.values(), *(each for chain in chains.values() for each in chain)]))
    rows = [[each for each in spots if each.row == row] for row in range(max(each.row for each in spots) + 1)]
    _untangle(rows)
    if _spread(rows, _columns(rows)) > room:
        _spread(rows, {each: each for each in spots})
    left = min(each.x - each.width / 2 for each in spots) - _MARGIN
    top, bands = float(_MARGIN), []
    for row in rows:
        height = max((each.height for each in row), default=0)
        for each in row:
            each.x, each.y = each.x - left, top + (height - each.height) / 2
        bands.append((top, top + height))
        reach = max((abs(each.x + left - under.x) for each in row for under in each.below), default=0)
        top += height + _GAP + min(reach / 9, 2 * _GAP)
    lines_drawn = [
        Line(each, _path(chain, bands, upward=not _descends(each, ends)), next(at for at in chain[1:] if at.lines))
        for each, chain in zip(view.relations, chains.values(), strict=True)
    ]
    width = max(each.x + each.width / 2 for each in spots) + _MARGIN
    drawn = [(each, boxes[each.id]) for each in view.components]
    return Drawing(round(width), round(bands[-1][1] + _MARGIN), drawn, lines_drawn)


def wrap(text: str, width: float, size: float, most: int = 3) -> list[str]:
    """What does not fit ends in an ellipsis. The page has the whole text beside the drawing."""
    lines = [""]
    for piece in _BREAKS.split(" ".join(text[:200].split())):
        for part in [piece] if _width(piece, size) <= width else piece:
            if lines[-1] and _width((lines[-1] + part).rstrip(), size) > width:
                lines.append("")
            lines[-1] += part
    if len(lines) > most:
        lines[most - 1 :] = [lines[most - 1][:-2] + "…"]
    return [each.strip() for each in lines]


def _width(text: str, size: float) -> float:
    """An estimate that errs on the wide side, since the reader's font is unknown."""

    def of(letter: str) -> float:
        if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
            return 1.05
        return 0.36 if letter in " .,:;'iljftrI" else 0.76 if letter.isupper() else 0.63

    return size * sum(map(of, text))


def _downward(view: View) -> dict[str, tuple[str, str]]:
    """The upper and the lower end of each relation. One that would close a loop runs upward."""
    under: dict[str, set[str]] = {each.id: {each.id} for each in view.components}
    ends = {}
    for each in sorted(view.relations, key=lambda relation: relation.runs_back):
        is_upward = each.origin in under[each.target] or (each.runs_back and each.target not in under[each.origin])
        upper, lower = ends[each.id] = (each.target, each.origin) if is_upward else (each.origin, each.target)
        for reached in under.values():
            if upper in reached:
                reached |= under[lower]
    return ends


def _ranks(view: View, ends: list[tuple[str, str]], abreast: int) -> list[tuple[Component, int]]:
    waits = {each.id: {upper for upper, lower in ends if lower == each.id != upper} for each in view.components}
    ranked: list[tuple[Component, int]] = []
    placed: set[str] = set()
    while ready := [each for each in view.components if each.id not in placed and waits[each.id] <= placed]:
        rank = ranked[-1][1] + 1 if ranked else 0
        ranked += [(each, rank) for each in ready[:abreast]]
        placed.update(each.id for each in ready[:abreast])
    return ranked


def _chains(view: View, ends: dict[str, tuple[str, str]], boxes: dict[str, Spot]) -> dict[str, list[Spot]]:
    """The spots that each relation runs through, from the top. Its label is beside the less busy of its ends."""
    busy = Counter(end for pair in ends.values() for end in pair)
    trunk_of = {
        each.id: (each.origin, each.label if each.kind == "information" and _descends(each, ends) else each.id)
        for each in view.relations
    }
    sharing = Counter(trunk_of.values())
    spots: dict[object, Spot] = {}
    chains = {}
    for each in view.relations:
        (top, bottom), trunk = ends[each.id], trunk_of[each.id]
        upper, lower = boxes[top], boxes[bottom]
        row = lower.row - 1 if sharing[trunk] == 1 and busy[bottom] < busy[top] else upper.row + 1
        lines = wrap(each.label, _LABEL, _LABEL_SIZE, most=2)
        label = Spot(row, max(_width(line, _LABEL_SIZE) for line in lines) + 12, 4 + 14 * len(lines), lines)
        spots.setdefault((trunk, row), label)
        between = [spots.setdefault((trunk, at), Spot(at)) for at in range(upper.row + 1, max(lower.row, row + 1))]
        chain = chains[each.id] = [upper, *between, *([lower] if lower is not upper else [])]
        for one, other in pairwise(chain):
            if other not in one.below:
                one.below.append(other)
                other.above.append(one)
    return chains


def _descends(relation: Relation, ends: dict[str, tuple[str, str]]) -> bool:
    return ends[relation.id][0] == relation.origin != relation.target


def _untangle(rows: list[list[Spot]]) -> None:
    """Sort each row by where its neighbours are, down and up in turn, and keep the order with fewest crossings."""

    def places() -> dict[Spot, int]:
        return {each: index for row in rows for index, each in enumerate(row)}

    def crossings() -> int:
        at = places()
        links = ([(at[each], at[under]) for each in row for under in each.below] for row in rows)
        return sum((a - c) * (b - d) < 0 for row in links for (a, b), (c, d) in combinations(row, 2))

    best, fewest = [*map(list, rows)], crossings()
    for sweep in range(_SWEEPS):
        at = places()
        for row in rows[:: -1 if sweep % 2 else 1]:
            pull = {
                each: fmean(at[other] for other in (each.below if sweep % 2 else each.above) or [each]) for each in row
            }
            row.sort(key=pull.__getitem__)
            at.update((each, index) for index, each in enumerate(row))
        if (count := crossings()) < fewest:
            best, fewest = [*map(list, rows)], count
    rows[:] = best


def _spread(rows: list[list[Spot]], head: dict[Spot, Spot]) -> float:
    """Give each column its place, near what it is joined to, and return the width that they take."""
    lefts: dict[Spot, dict[Spot, float]] = {each: {} for each in head.values()}
    rights: dict[Spot, dict[Spot, float]] = {each: {} for each in head.values()}
    joined: dict[Spot, list[Spot]] = {each: [] for each in head.values()}
    for row in rows:
        for left, right in pairwise(row):
            distance = max(_distance(left, right), lefts[head[right]].get(head[left], 0))
            lefts[head[right]][head[left]] = rights[head[left]][head[right]] = distance
        for each in row:
            joined[head[each]] += [head[other] for other in (*each.above, *each.below) if head[other] is not head[each]]

    def packed(neighbours: dict[Spot, dict[Spot, float]]) -> dict[Spot, float]:
        at: dict[Spot, float] = {}
        for each in TopologicalSorter(neighbours).static_order():
            at[each] = max([each.width / 2, *(at[other] + gap for other, gap in neighbours[each].items())])
        return at

    from_left, from_right = packed(lefts), packed(rights)
    room = max(from_left[each] + from_right[each] for each in lefts)
    for each in lefts:  # halfway between the two packings, nothing overlaps
        each.x = (from_left[each] + room - from_right[each]) / 2
    for each in [*from_left, *from_right] * 3 * _SWEEPS:
        least = max([each.width / 2, *(other.x + gap for other, gap in lefts[each].items())])
        most = min([room - each.width / 2, *(other.x - gap for other, gap in rights[each].items())])
        each.x = min(max(fmean(other.x for other in joined[each] or [each]), least), most)
    for each, first in head.items():
        each.x = first.x
    return room


def _columns(rows: list[list[Spot]]) -> dict[Spot, Spot]:
    """The top of each spot's column. A trunk runs straight down for as long as it crosses no other column."""
    head = {each: each for row in rows for each in row}
    for row, under in pairwise(rows):
        last = -1
        for each in row:
            for onward in each.below:
                if not (each.lines or onward.lines) and (place := under.index(onward)) > last:
                    head[onward], last = head[each], place
    return head


def _distance(left: Spot, right: Spot) -> float:
    return (left.width + right.width) / 2 + (_GAP if left.width == right.width == _BOX else _LANE)


def _path(chain: list[Spot], bands: list[tuple[float, float]], *, upward: bool) -> str:
    """Straight through each row, and curved only between rows, so that it crosses no box and no label."""
    first, last = chain[0], chain[-1]
    start = _port(first, chain[1], first.below)
    points = [(start, first.y + first.height), (start, bands[first.row][1])]
    if len(chain) == 2:  # a loop, out to its label and back
        foot = points[0][1]
        points += [(last.x - 6, last.y), (last.x + 6, last.y), (start + 14, foot + 10), (start + 14, foot)]
    else:
        points += [(each.x, y) for each in chain[1:-1] for y in bands[each.row]]
        end = _port(last, chain[-2], last.above)
        points += [(end, bands[last.row][0] - 7), (end, last.y)]
        if upward:
            points[1] = start, points[1][1] + 7
            points.reverse()
    curves = (
        f"V{y:.0f}"
        if round(x) == round(x0)
        else f"C{x0:.0f} {(y0 + y) / 2:.0f} {x:.0f} {(y0 + y) / 2:.0f} {x:.0f} {y:.0f}"
        for (x0, y0), (x, y) in pairwise(points)
    )
    return f"M{points[0][0]:.0f} {points[0][1]:.0f}{''.join(curves)}"


def _port(box: Spot, towards: Spot, side: list[Spot]) -> float:
    place = sorted(side, key=lambda each: each.x).index(towards)
    return box.x + (place - (len(side) - 1) / 2) * min(40, (box.width - 24) / len(side))
