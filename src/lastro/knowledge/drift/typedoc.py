"""TypeDoc's JSON as a description: its functions, methods and constructors."""

from collections.abc import Iterator

from lastro.knowledge.drift.model import Description, Field, Operation
from lastro.knowledge.drift.places import Node

_MODULE = 2
_INTRINSICS = {"string": "string", "number": "number", "bigint": "number", "boolean": "boolean", "null": "null"}
_SEEN_THROUGH = ("Promise", "Readonly", "Awaited")
_LISTS = ("Array", "ReadonlyArray")


def read_typedoc(root: Node) -> Description:
    reader = _Reader({each["id"].value: each for each in _declarations(root)})
    return Description("typedoc", root.source.name, root["name"], list(reader.operations(root, "")), root["name"].text)


def _declarations(parent: Node) -> Iterator[Node]:
    for child in parent["children"]:
        yield child
        yield from _declarations(child)


class _Reader:
    def __init__(self, declarations: dict[int, Node]) -> None:
        self._declarations = declarations

    def operations(self, parent: Node, prefix: str) -> Iterator[Operation]:
        for node in parent["children"]:
            signatures = list(node["signatures"] or node["type"]["declaration"]["signatures"])
            stated = next(filter(None, map(_stated_id, (node, *signatures))), "")
            name = stated or prefix + node["name"].text
            if signatures:
                fullest = max(signatures, key=lambda each: len(list(each["parameters"])))
                always = min(len(list(each["parameters"])) for each in signatures)  # an overload may leave some out
                takes = [self._field(each, index < always) for index, each in enumerate(fullest["parameters"])]
                gives = self._members(fullest["type"])
                yield Operation(name, node["name"], takes, gives, [name], is_promised=bool(stated))
            yield from self.operations(node, "" if node["kind"].value == _MODULE else f"{name}.")

    def _field(self, node: Node, may_be_required: bool = True) -> Field:
        parts, flags = list(self._parts(node["type"])), node["flags"]
        types = {_json_type(part) for part in parts if part["name"].text != "undefined"}
        is_optional = flags["isOptional"] or flags["isRest"] or node["defaultValue"]
        is_closed = all(part["type"].text == "literal" for part in parts)
        return Field(
            node["name"].text,
            node["name"],
            frozenset() if "" in types else frozenset(types),
            may_be_required and not is_optional,
            description=_words(node["comment"]["summary"]),
            values=frozenset(part["value"].text for part in parts if is_closed) - {""},
            inside=lambda: self._members(node["type"]),
        )

    def _members(self, type: Node) -> list[Field]:
        parts = list(self._parts(type))
        parts += [inner for part in parts if (element := _element(part)) for inner in self._parts(element)]
        members = (each for part in parts for each in part["children"] if not each["signatures"])
        return list({each["name"].text: self._field(each) for each in members}.values())

    def _parts(self, type: Node, above: tuple[Node, ...] = ()) -> Iterator[Node]:
        """The types or declarations that it comes down to."""
        kind, target = type["type"].text, type["target"].value
        inner: list[Node] = []
        if kind in ("union", "intersection"):
            inner = list(type["types"])
        elif kind == "reference" and type["name"].text in _SEEN_THROUGH:
            inner = list(type["typeArguments"])
        elif kind == "reference" and isinstance(target, int) and target in self._declarations:
            declared = self._declarations[target]
            inner = [declared["type"] or declared]
        elif kind == "reflection":
            inner = [type["declaration"]]
        if not inner or type in above:
            yield type
            return
        for each in inner:
            yield from self._parts(each, (*above, type))


def _element(type: Node) -> Node:
    return type["typeArguments"][0] if type["name"].text in _LISTS else type["elementType"]


def _json_type(type: Node) -> str:
    """Empty where it cannot be told."""
    if type["type"].text == "literal":
        return {str: "string", bool: "boolean", int: "number", float: "number"}.get(
            type["value"].value.__class__, "null"
        )
    if _element(type):
        return "array"
    if type["children"]:
        is_enum = all(each["type"]["type"].text == "literal" for each in type["children"])
        return "" if is_enum else "object"
    return _INTRINSICS.get(type["name"].text, "") if type["type"].text == "intrinsic" else ""


def _stated_id(node: Node) -> str:
    tags = (tag for tag in node["comment"]["blockTags"] if tag["tag"].text.lower().replace("-", "") == "@semanticid")
    return next((_words(tag["content"]).strip("`") for tag in tags), "")


def _words(parts: Node) -> str:
    return " ".join(part["text"].text for part in parts)
