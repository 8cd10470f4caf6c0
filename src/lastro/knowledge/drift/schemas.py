"""JSON Schemas as fields. Whether a part is written in place or behind a `$ref` makes no difference."""

from collections.abc import Iterator
from dataclasses import replace

from lastro.knowledge.drift.model import Field, Place
from lastro.knowledge.drift.places import Node

_ALTERNATIVES = ("oneOf", "anyOf")


class Schemas:
    def __init__(self, *, without: str = "", base: Node | None = None, at: Place | None = None) -> None:
        """`without` is `readOnly` or `writeOnly`. References start from `base`, and `at` is cited for every field."""
        self._without, self._base, self._at = without, base, at

    def field(self, name: str, at: Place, schema: Node, *, required: bool | None) -> Field:
        parts = [part for part, _ in self._parts(schema)]
        types = {kind for part in parts for kind in _types(part)}
        if any(part["nullable"] or part["x-nullable"] for part in parts) and types:
            types.add("null")
        values = frozenset(each.text for part in parts for each in (*part["enum"], part["const"])) - {""}
        said = next(filter(None, (part[key].text for key in ("description", "title") for part in parts)), "")
        return Field(
            name, self._at or at, frozenset(types), required, "", None, said, values, lambda: self.members(schema)
        )

    def members(self, schema: Node) -> list[Field]:
        parts = list(self._parts(schema))
        parts += [inner for part, _ in parts if part["items"] for inner in self._parts(part["items"])]
        required = {name.text for part, is_sure in parts if is_sure for name in part["required"]}
        found: dict[str, Field] = {}
        for name, member in (each for part, _ in parts for each in part["properties"].items()):
            if not (member[self._without] or member.resolved(self._base)[self._without]):
                made = self.field(name, member, member, required=name in required)
                first = found.setdefault(name, made)
                found[name] = replace(first, types=first.types | made.types, values=first.values | made.values)
        return list(found.values())

    def _parts(self, schema: Node, is_sure: bool = True, above: tuple[Node, ...] = ()) -> Iterator[tuple[Node, bool]]:
        """It and all that it is composed of, each with whether it always applies."""
        if (schema := schema.resolved(self._base)) in above:
            return
        yield schema, is_sure
        for keyword in ("allOf", *_ALTERNATIVES):
            parts = [part for part in schema[keyword] if part["type"].value != "null"]
            for part in schema[keyword]:
                yield from self._parts(part, is_sure and (keyword == "allOf" or len(parts) == 1), (*above, schema))


def _types(schema: Node) -> list[str]:
    stated = [each.text for each in (*schema["type"], schema["type"]) if each.text]
    return stated or (["object"] if schema["properties"] else ["array"] if schema["items"] else [])
