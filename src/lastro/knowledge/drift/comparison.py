"""Two descriptions side by side: what one believes and the other does not bear out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from lastro.core.evidence import Citation
from lastro.core.wording import Language, Reason
from lastro.knowledge.drift import matching, words
from lastro.knowledge.drift.matching import Unmatched, types_fit
from lastro.knowledge.drift.model import Description, Field, Operation, Place

Change = Literal["renamed", "removed", "added", "type", "required", "values", "moved", "route"]
Part = Literal["operation", "parameter", "reply"]

_DEEPEST = 8
_TRANSPORT = ("header", "cookie", "$ref")


@dataclass(frozen=True)
class Finding:
    change: Change
    part: Part
    operation: str
    name: str
    """The field's, on the left if it is there."""
    old: str | None
    new: str | None
    message: Reason
    places: tuple[Place, Place]
    is_drift: bool = True
    """False for a minor change, after which all that was described is still there."""
    basis: matching.Basis | None = None
    """The sign by which a rename was told."""

    @property
    def is_guess(self) -> bool:
        return self.basis not in (None, "spelling", "position")

    @cached_property
    def citations(self) -> tuple[Citation, Citation]:
        """What was believed, and then what disagrees with it."""
        return self.places[0].cite(), self.places[1].cite()

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        said = {name: getattr(self, name) for name in ("change", "part", "operation", "name", "old", "new")}
        shown = {"message": self.message.say(language), "citations": [each.to_json() for each in self.citations]}
        return ({"kind": "KNOWLEDGE_DRIFT"} if self.is_drift else {}) | said | shown


@dataclass(frozen=True)
class _Within:
    part: Part
    operation: str
    left: Place
    right: Place
    path: tuple[str, ...] = ()


class Comparison:
    def __init__(self, left: Description, right: Description) -> None:
        self.left, self.right = left, right
        self.are_versions = left.kind == right.kind
        self._gone, self._new = Unmatched(left.operations), Unmatched(right.operations)
        self._entered: set[tuple[Part, Place, Place, str]] = set()
        if right.kind == "replies":
            found = ((matching.answering(left.operations, seen), seen) for seen in right.operations)
            self.pairs = [(operation, seen) for operation, seen in found if operation]
        elif left.kind == "ui" and not self.are_versions:  # several buttons may call one operation
            self.pairs = [
                pair
                for action in left.operations
                for pair in matching.same_operations(Unmatched([action]), Unmatched(right.operations))
            ]
        else:
            self.pairs = matching.same_operations(self._gone, self._new)
        self.unkept: list[Operation] = []
        """Those that the left promises and nothing provides."""

    @cached_property
    def findings(self) -> list[Finding]:
        found = [finding for pair in self.pairs for finding in self._operation(*pair)]
        for each in self._gone if self.are_versions else self.unkept:
            found.append(self._whole("removed", each, (each.at, self.right.at)))
        for each in self._new if self.are_versions else ():
            found.append(replace(self._whole("added", each, (self.left.at, each.at)), is_drift=False))
        return found

    @property
    def counts(self) -> dict[str, int]:
        """Of operations."""
        drifted = {each.operation for each in self.findings if each.is_drift}
        return {"compared": len({old.name for old, _ in self.pairs} | drifted), "drifted": len(drifted)}

    def _whole(self, change: Change, operation: Operation, places: tuple[Place, Place]) -> Finding:
        name = operation.name
        message = words.CHANGES[f"operation_{change}"](operation=name, left=self.left.name, right=self.right.name)
        old, new = (name, None) if change == "removed" else (None, name)
        return Finding(change, "operation", name, name, old, new, message, places)

    def _operation(self, old: Operation, new: Operation) -> Iterator[Finding]:
        within = _Within("parameter", old.name, old.at, new.at)
        if self.are_versions and old.route and new.route and not matching.is_same_route(old.route, new.route):
            yield self._finding("route", replace(within, part="operation"), "URL", old.route, new.route)
        if old.takes is not None and new.takes is not None:
            yield from self._fields(self._spread(old.takes, new.takes), self._spread(new.takes, old.takes), within)
        if old.gives and new.gives:
            yield from self._fields(old.gives, new.gives, replace(within, part="reply"))

    def _spread(self, fields: Sequence[Field], others: Sequence[Field]) -> Sequence[Field]:
        """Code passes as one object what HTTP has as a body's fields, and never sees the headers."""
        if self.are_versions:
            return fields
        named, spread = {matching.letters(each.name) for each in others}, list[Field]()
        for field in fields:
            if matching.letters(field.name) in named:
                spread.append(field)
            elif field.members and not field.where and "array" not in field.types:
                spread += (replace(each, required=each.required and field.required) for each in field.members)
            elif field.where not in _TRANSPORT:
                spread.append(field)
        return spread

    def _fields(self, left: Sequence[Field], right: Sequence[Field], within: _Within) -> Iterator[Finding]:
        gone, new = Unmatched(left), Unmatched(right)
        any_style = len({self.left.kind, self.right.kind} & {"code", "registry"}) == 1
        pairs = matching.same_fields(gone, new, any_style=any_style)
        is_seen = self.right.kind == "replies"
        for old, now, basis in matching.renames(gone, new):
            if (
                is_seen and not old.required and basis in ("word", "elimination")
            ):  # an optional field may simply be absent
                new.append(now)
                continue
            here = replace(within, left=old.at, right=now.at)
            renamed = self._finding("renamed", here, old.name, old.name, now.name, basis=words.TERMS[basis])
            yield replace(renamed, basis=basis)
            pairs.append((old, now))
        for old in gone:
            if old.required or not is_seen:
                yield self._finding("removed", replace(within, left=old.at), old.name, old.name, None)
        for now in new:
            is_undocumented = self.left.kind in ("typedoc", "registry") and not self.are_versions
            is_drift = within.part == "parameter" and bool(now.required or is_undocumented)
            if is_drift or self.are_versions or is_seen:
                added = self._finding("added", replace(within, right=now.at), now.name, None, now.name)
                yield replace(added, is_drift=is_drift)
        for old, now in pairs:
            yield from self._field(old, now, replace(within, left=old.at, right=now.at))

    def _field(self, old: Field, new: Field, within: _Within) -> Iterator[Finding]:
        """A caller sends by the left and the right receives. A reply goes the other way."""
        sender, receiver = (old, new) if within.part == "parameter" else (new, old)
        if old.where and new.where and old.where != new.where:
            yield self._finding("moved", within, old.name, old.where, new.where)
        if not self._types_agree(sender.types, receiver.types):
            yield self._finding("type", within, old.name, _listed(old.types), _listed(new.types))
        elif sender.values and receiver.values and not sender.values <= receiver.values:
            yield self._finding("values", within, old.name, _listed(old.values), _listed(new.values))
        if receiver.required and sender.required is False:
            was, now = ("required" if each.required else "optional" for each in (old, new))
            is_minor = self.are_versions and within.part == "reply"  # it is drift once a reply does leave it out
            yield replace(self._finding("required", within, old.name, was, now), is_drift=not is_minor)
        inner = within.part, old.at, new.at, "/".join(within.path) * ("code" in (self.left.kind, self.right.kind))
        # Deep inside, a schema that many operations share is compared once.
        if len(within.path) < _DEEPEST and not (within.path and inner in self._entered) and old.members and new.members:
            self._entered.add(inner)
            yield from self._fields(old.members, new.members, replace(within, path=(*within.path, old.name)))

    def _types_agree(self, sent: frozenset[str], taken: frozenset[str]) -> bool:
        if self.are_versions or self.right.kind == "replies":
            return types_fit(sent, taken)
        sent, taken = sent - {"null"}, taken - {"null"}  # languages differ on null, and on whole numbers
        return types_fit(sent, taken) or types_fit(taken, sent)

    def _finding(
        self, change: Change, within: _Within, name: str, old: str | None, new: str | None, **more: Reason
    ) -> Finding:
        name = ".".join((*within.path, name))
        operation = words.IN_REPLY(operation=within.operation) if within.part == "reply" else within.operation
        said: dict[str, object] = {"old": old, "new": new}
        if change in words.CHANGES:
            said = {side: ".".join((*within.path, each)) for side, each in (("old", old), ("new", new)) if each}
        elif change == "required":
            said = {side: words.TERMS[str(each)] for side, each in said.items()}
        wording = words.CHANGES.get(change, words.CHANGES["changed"])
        message = wording(operation=operation, name=name, left=self.left.name, right=self.right.name, **said, **more)
        return Finding(change, within.part, within.operation, name, old, new, message, (within.left, within.right))


def _listed(values: frozenset[str]) -> str:
    return " | ".join(sorted(values))
