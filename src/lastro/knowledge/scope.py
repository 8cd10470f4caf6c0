"""What one reading of the knowledge base may see."""

from collections.abc import Iterable
from dataclasses import dataclass

Names = Iterable[str] | str
"""Roles or collections. One text may list several, with commas between them."""


@dataclass(frozen=True, slots=True)
class Scope:
    at: int
    """Valid time: when it holds in the world."""
    known_at: int | None
    """Recorded time: what had been written by then. None is everything written so far."""
    roles: frozenset[str]
    collections: frozenset[str] | None
    """None is all of them, and the empty set is none."""

    def reaches(self, collection: str, readers: Iterable[str]) -> bool:
        return (self.collections is None or is_within(collection, self.collections)) and may_read(self.roles, readers)


def is_within(collection: str, named: frozenset[str]) -> bool:
    """A name also covers those below it, as `contract` does `contract/1234`."""
    return collection in named or ("/" in collection and is_within(collection.rpartition("/")[0], named))


def may_read(roles: frozenset[str], readers: Iterable[str]) -> bool:
    """No readers means the whole tenant."""
    return not readers or not roles.isdisjoint(readers)


def names(given: Names) -> frozenset[str]:
    """Names as they are compared: "RH" in a spreadsheet is the role rh."""
    parts = (part for each in ([given] if isinstance(given, str) else given) for part in each.split(","))
    return frozenset(filter(None, (part.strip().casefold() for part in parts)))
