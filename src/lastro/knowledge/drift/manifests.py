"""The descriptions that are simple lists: a UI's actions, capabilities, and replies that were seen."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lastro.capabilities.registry import AnyCapability
from lastro.core.evidence import Citation
from lastro.knowledge.drift.model import Description, Field, Operation, Place
from lastro.knowledge.drift.places import Node
from lastro.knowledge.drift.schemas import Schemas
from lastro.knowledge.facts import fields
from lastro.readers import Source

JSON_TYPES = {
    str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object", type(None): "null",
}  # fmt: skip
_TARGETS = ("capability", "semanticId", "operation", "operationId", "id", "name")
_INPUTS = ("parameters", "params", "inputs", "fields")
_MOST_SHAPES = 20


def read_actions(root: Node) -> Description:
    actions = [*(("", each) for each in root["actions"]), *root["actions"].items()]
    return Description("ui", root.source.name, root["actions"], [_action(key, action) for key, action in actions])


def _action(key: str, action: Node) -> Operation:
    target = next((action[name] for name in _TARGETS if action[name].text), action)
    if not (name := target.text or key):
        raise _lacks(action, "capability")
    inputs = next((action[name] for name in _INPUTS if action[name].value is not None), None)
    return Operation(
        name, target, None if inputs is None else list(_inputs(inputs)), **_address(name), is_promised=True
    )


def _inputs(inputs: Node) -> Iterator[Field]:
    """A list of names or of objects, an object by name, or a JSON Schema."""
    if inputs["properties"]:
        yield from Schemas().members(inputs)
        return
    named = [(each["name"].text or each.text, each["name"] or each, each["type"], each) for each in inputs]
    named += [(name, each, each["type"] or each, each) for name, each in inputs.items()]
    for name, at, type, each in named:
        required = each["required"].value if isinstance(each["required"].value, bool) else None
        yield Field(name, at, frozenset({type.text} & {*JSON_TYPES.values()}), required)  # a widget is not a type


def read_registry(root: Node) -> Description:
    """What `lastro capabilities --json` printed."""
    return Description("registry", root.source.name, root["capabilities"], list(map(_capability, root["capabilities"])))


def read_code(capabilities: Sequence[AnyCapability]) -> Description:
    operations = []
    for each in capabilities:
        declared = each.to_json()
        operations.append(_capability(Node(Source(each.name, b""), (), declared, declared), each))
    return Description("code", "capabilities", operations[0].at, operations)


def _capability(declared: Node, code: AnyCapability | None = None) -> Operation:
    def schemas(schema: Node, parameter: str = "") -> Schemas:
        return Schemas(base=schema, at=_Signature(code, parameter) if code else None)

    if not (name := declared["name"].text):
        raise _lacks(declared, "name")
    takes = [
        schemas(each["schema"], each["name"].text).field(
            each["name"].text, each["name"], each["schema"], required=bool(each["required"])
        )
        for each in declared["parameters"]
    ]
    gives = schemas(declared["returns"]).members(declared["returns"])
    at: Place = _Signature(code) if code else declared["name"]
    return Operation(name, at, takes, gives, [name])


@dataclass(frozen=True)
class _Signature:
    capability: AnyCapability
    parameter: str = ""

    def cite(self) -> Citation:
        """The line of code that names the parameter, or else the function."""
        each, function = self.capability, inspect.unwrap(self.capability.function)
        try:
            lines, first = inspect.getsourcelines(function)
            source = Source.read(Path(inspect.getfile(function)))
        except (OSError, TypeError):  # it was typed at a prompt
            return Citation(each.name, each.version, "signature", str(each.signature))
        start = next((index for index, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)
        naming = (
            index for index in range(start, len(lines)) if self.parameter and f"{self.parameter}:" in lines[index]
        )
        line = lines[index := next(naming, start)].strip()
        at = source.text.index(line, sum(len(each) + 1 for each in source.text.split("\n")[: first + index - 1]))
        return source.cite_text(at, at + len(line))


def read_replies(root: Node) -> Description:
    bodies: dict[str, list[Node]] = {}
    for reply in replace(root, is_private=True)["replies"]:
        if not reply["operation"].text:
            raise _lacks(reply, "operation")
        if (reply["status"].text or "200").startswith("2"):
            bodies.setdefault(reply["operation"].text.partition("?")[0], []).append(reply["body"])
    operations = [Operation(name, seen[0], None, _seen(seen), **_address(name)) for name, seen in bodies.items()]
    return Description("replies", root.source.name, root["replies"], operations)


def _seen(values: Iterable[Node]) -> list[Field]:
    """The members of some objects. One is `required` if every object had it."""
    objects = [each for value in values for each in (value, *value) if isinstance(each.value, dict)]
    members: dict[str, list[Node]] = {}
    for name, member in (pair for each in objects for pair in each.items()):
        members.setdefault(name, []).append(member)

    def field(name: str, seen: list[Node]) -> Field:
        types = frozenset(JSON_TYPES[type(each.value)] for each in seen if not each.may_be_a_number)
        return Field(name, seen[0], types, len(seen) == len(objects), inside=lambda: _seen(seen))

    return [field(name, seen) for name, seen in members.items()]


def shape_of(value: Any) -> Any:
    """A reply without its values: enough to compare with a contract, and nothing about anyone."""
    if isinstance(value, dict):
        return {key: shape_of(each) for key, each in value.items() if key.lstrip("@$").replace("-", "_").isidentifier()}
    if isinstance(value, list):
        return list({json.dumps(shape): shape for shape in map(shape_of, value)}.values())[:_MOST_SHAPES]
    if isinstance(value, float) and value.is_integer():
        return 0
    return None if value is None else type(value)()


def _address(name: str) -> dict[str, Any]:
    method, _, path = name.partition(" ")
    return {"route": f"{method.upper()} {path}"} if path.startswith("/") else {"ids": [name]}


def _lacks(entry: Node, field: str) -> Exception:
    key = entry.pointer[-1]
    place = fields.ENTRY(file=entry.source.name, number=key + 1 if isinstance(key, int) else f'"{key}"')
    return fields.REFUSED(place=place, cause=fields.MISSING(field=field))
