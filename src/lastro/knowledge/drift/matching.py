"""Which operation of one description is which of another, and which field became which."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple, TypeVar

from lastro.core.text import fold
from lastro.knowledge.drift.model import Field, Operation
from lastro.readers.tables.header import words_of

T = TypeVar("T", Field, Operation)
Basis = Literal["spelling", "position", "description", "name", "word", "elimination"]

_ALIKE = 0.75
_SLOT = re.compile(r"\{[^}]*\}")


class Rename(NamedTuple):
    old: Field
    new: Field
    basis: Basis


class Unmatched(list[T]):
    """What is still to be matched on one side."""

    def take(self, others: "Unmatched[T]", same: Callable[[T, T], object]) -> list[tuple[T, T]]:
        """Pair off and remove those that are the same as just one another. What is ambiguous is left."""
        fits = [(one, other) for one in self for other in others if same(one, other)]
        return self._remove(others, fits)

    def take_by(self, others: "Unmatched[T]", keys: Callable[[T], set[str]]) -> list[tuple[T, T]]:
        """The same for those that share a key, without trying every pair."""
        index: dict[str, list[T]] = {}
        for other in others:
            for key in keys(other):
                index.setdefault(key, []).append(other)
        fits = {(id(one), id(each)): (one, each) for one in self for key in keys(one) for each in index.get(key, ())}
        return self._remove(others, list(fits.values()))

    def _remove(self, others: "Unmatched[T]", fits: list[tuple[T, T]]) -> list[tuple[T, T]]:
        times = Counter(id(each) for pair in fits for each in pair)
        pairs = [pair for pair in fits if all(times[id(each)] == 1 for each in pair)]
        taken = {id(each) for pair in pairs for each in pair}
        for side in (self, others):
            side[:] = [each for each in side if id(each) not in taken]
        return pairs


def same_operations(left: Unmatched[Operation], right: Unmatched[Operation]) -> list[tuple[Operation, Operation]]:
    return [
        *left.take_by(right, lambda each: {each.route} if each.route else set()),
        *left.take_by(right, lambda each: {_without_names(each.route)} if each.route else set()),
        *left.take_by(right, lambda each: set(each.ids)),
        *left.take_by(right, lambda each: set(map(letters, each.ids))),
        *left.take(right, lambda one, other: _is_short_for(one, other) or _is_short_for(other, one)),
    ]


def is_same_route(one: str, other: str) -> bool:
    return _without_names(one) == _without_names(other)


def answering(operations: Sequence[Operation], seen: Operation) -> Operation | None:
    """The one that gave a reply. A path that was called has values for slots, and may start with the server's own."""
    method, _, path = (seen.route or "").rstrip("/").partition(" ")
    fitting = []
    for each in operations:
        its_method, _, template = (each.route or "").rstrip("/").partition(" ")
        pattern = "[^/]+".join(map(re.escape, _SLOT.split(template)))
        if {*seen.ids} & {*each.ids} or (template and method == its_method and re.search(f"{pattern}$", path)):
            fitting.append(each)
    return max(fitting, key=lambda each: len(_SLOT.sub("", each.route or "")), default=None)


def same_fields(left: Unmatched[Field], right: Unmatched[Field], *, any_style: bool) -> list[tuple[Field, Field]]:
    """`any_style` takes valid_until for validUntil, as between Python and JSON."""

    def name(field: Field) -> str:
        return words_of(field.name) if any_style else field.name.lower() if field.where == "header" else field.name

    return [
        *left.take_by(right, lambda each: {f"{each.where} {name(each)}"}),
        *left.take_by(right, lambda each: {name(each)}),
    ]


def renames(gone: Unmatched[Field], new: Unmatched[Field]) -> Iterator[Rename]:
    """From the surest sign to the weakest. Two fields with nothing in common are a removal and an addition."""

    def are_the_last() -> bool:
        return len(gone) == len(new) == 1

    signs: dict[Basis, Callable[[Field, Field], object]] = {
        "spelling": lambda a, b: letters(a.name) == letters(b.name),
        "position": lambda a, b: a.position is not None and a.position == b.position,
        "description": lambda a, b: a.description and fold(a.description) == fold(b.description) and _may_be(a, b),
        "name": lambda a, b: _likeness(a, b) >= _ALIKE and _may_be(a, b),
        "word": lambda a, b: _share_a_word(a, b) and (_have_one_type(a, b) or (_is_beside(a, b) and are_the_last())),
        "elimination": lambda a, b: a.required and b.required and _have_one_type(a, b),
    }
    for basis, sign in signs.items():
        yield from (Rename(old, now, basis) for old, now in gone.take(new, sign))


def types_fit(given: frozenset[str], allowed: frozenset[str]) -> bool:
    """Whether all that is given is allowed. What says nothing fits."""
    return not allowed or given <= allowed | ({"integer"} if "number" in allowed else set())


def _share_a_word(old: Field, new: Field) -> bool:
    return not {*words_of(old.name).split()}.isdisjoint(words_of(new.name).split())


def _have_one_type(old: Field, new: Field) -> bool:
    return bool(old.types and new.types) and _may_be(old, new)


def _may_be(old: Field, new: Field) -> bool:
    one, other = old.types - {"null"}, new.types - {"null"}
    return _is_beside(old, new) and (types_fit(one, other) or types_fit(other, one))


def _is_beside(old: Field, new: Field) -> bool:
    return old.where == new.where or not (old.where and new.where)


def _likeness(old: Field, new: Field) -> float:
    return SequenceMatcher(None, letters(old.name), letters(new.name)).ratio()


def _is_short_for(short: Operation, full: Operation) -> bool:
    """`renew` for `Permits.renew`. Two that both name their owner must name the same one."""
    return any("." not in one and other.endswith(f".{one}") for one in short.ids for other in full.ids)


def _without_names(route: str) -> str:
    return _SLOT.sub("{}", route).rstrip("/")


def letters(name: str) -> str:
    return words_of(name).replace(" ", "")
