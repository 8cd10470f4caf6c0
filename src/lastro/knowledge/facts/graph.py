"""Relationships, one step at a time or as a bounded walk."""

from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from lastro.knowledge.facts.answers import answers
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record

Direction = Literal["out", "in", "both"]

MOST_DEPTH = 10

_ENDS = {"out": "l.subject IN :keys", "in": "l.lane IN :keys"}


class Relation(NamedTuple):
    subject: str
    predicate: str
    object: str
    record: Record
    """The best of the records that state it."""
    depth: int = 1

    def to_json(self) -> dict[str, Any]:
        ends = {"subjectId": self.subject, "predicate": self.predicate, "object": self.object}
        return ends | {"depth": self.depth, "freshness": self.record.freshness, "record": self.record.to_json()}


class Walk(NamedTuple):
    relations: tuple[Relation, ...]
    """The nearest first."""
    truncated: bool
    """The limit left out some that were within the depth."""


def relations(lens: Lens, nodes: Collection[str], predicates: Collection[str], direction: Direction) -> list[Relation]:
    """No predicates means all."""
    records = {
        record.row.line: record
        for end in (_ENDS.values() if direction == "both" else [_ENDS[direction]])
        for record in lens.latest(f"l.lane <> '' AND s.type = 'RELATIONSHIP' AND {end}", keys=sorted(nodes))
        if not predicates or record.predicate in predicates
    }
    known = (each for each in answers(records.values(), lens.now) if each.status == "known")
    return [Relation(*record.key, record.value, record) for each in known for record in each.evidence]


def walk(lens: Lens, start: str, predicates: Collection[str], direction: Direction, depth: int, limit: int) -> Walk:
    """Breadth first. It never passes through a relation that the reader may not see."""
    found: list[Relation] = []
    for relation in _outward(lens, start, predicates, direction, min(depth, MOST_DEPTH)):
        if len(found) >= limit:
            return Walk(tuple(found), truncated=True)
        found.append(relation)
    return Walk(tuple(found), truncated=False)


def _outward(
    lens: Lens, start: str, predicates: Collection[str], direction: Direction, depth: int
) -> Iterator[Relation]:
    visited, frontier, seen = {start}, {start}, set[tuple[str, str, str]]()
    for step in range(1, depth + 1):
        fresh = [each for each in relations(lens, frontier, predicates, direction) if each[:3] not in seen]
        seen.update(each[:3] for each in fresh)
        yield from (each._replace(depth=step) for each in fresh)
        frontier = {end for each in fresh for end in (each.subject, each.object)} - visited
        visited |= frontier
