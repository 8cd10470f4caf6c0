"""OpenAPI 3 and Swagger 2 as a description."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lastro.knowledge.drift.model import Description, Field, Operation
from lastro.knowledge.drift.places import Node
from lastro.knowledge.drift.schemas import Schemas

_METHOD = re.compile("get|put|post|delete|options|head|patch|trace")
_REQUESTS, _REPLIES = Schemas(without="readOnly"), Schemas(without="writeOnly")


def read_openapi(root: Node) -> Description:
    operations = [
        _operation(f"{method.upper()} {path}", item.resolved(), operation)
        for path, item in (*root["paths"].items(), *root["webhooks"].items())
        for method, operation in item.resolved().items()
        if _METHOD.fullmatch(method)
    ]
    return Description("openapi", root.source.name, root["paths"], operations, root["info"]["title"].text)


def _operation(route: str, item: Node, operation: Node) -> Operation:
    declared = (each.resolved() for each in (*item["parameters"], *operation["parameters"]))
    takes = {(field.where, field.name): field for each in declared for field in _parameter(each, route)}
    body = _body(operation["requestBody"], _REQUESTS)
    success = next((each for status, each in operation["responses"].items() if status.startswith("2")), None)
    gives = [] if success is None else _body(success, _REPLIES)
    ids = list(filter(None, (operation["x-semantic-id"].text, operation["operationId"].text)))
    return Operation(route, operation, [*takes.values(), *body], gives, ids, route)


def _parameter(parameter: Node, route: str) -> Iterator[Field]:
    name, where = parameter["name"].text, parameter["in"].text
    if where == "body":
        yield from _body(parameter, _REQUESTS)
    elif not name:  # in another file, which is never fetched
        yield Field(parameter["$ref"].text, parameter["$ref"], where="$ref")
    else:
        schema = _schema(parameter) or parameter
        field = _REQUESTS.field(
            name, parameter["name"], schema, required=where == "path" or bool(parameter["required"])
        )
        slots = re.findall(r"\{([^}]*)\}", route)
        position = slots.index(name) if where == "path" and name in slots else None
        said = parameter["description"].text or field.description
        yield replace(field, where="body" if where == "formData" else where, position=position, description=said)


def _body(message: Node, schemas: Schemas) -> list[Field]:
    return [replace(field, where="body") for field in schemas.members(_schema(message.resolved()))]


def _schema(holder: Node) -> Node:
    media = sorted(holder["content"].items(), key=lambda each: "json" not in each[0])
    return media[0][1]["schema"] if media else holder["schema"]
