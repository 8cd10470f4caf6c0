"""OpenAPI and Swagger: a passage for each operation and schema."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lastro.readers.documents.cutter import cut, pieces, unique
from lastro.readers.documents.markdown import read_markdown
from lastro.readers.documents.model import Document, Link, Passage

_Node = dict[str, Any]

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_SCHEMAS = ("#/components/schemas/", "#/definitions/")
_FACETS = ("format", "pattern", "enum", "default", "minimum", "maximum", "minLength", "maxLength")


def is_openapi(root: Any) -> bool:
    return isinstance(root, dict) and ("openapi" in root or "swagger" in root)


def read_openapi(file: str, root: _Node) -> Document:
    """A semantic id is the `x-semantic-id`, else the `operationId`, else `PUT /cob/{txid}` or the schema's name."""
    api, info = _Api(root), root.get("info") or {}
    passages = [*_prose(file, info, ()), *api.operations(), *api.schemas()]
    passages += [passage for tag in root.get("tags") or () for passage in _prose(file, tag, (str(tag["name"]),))]
    version = info.get("version")
    return Document(str(info.get("title") or file), unique(passages), edition=None if version is None else str(version))


class _Api:
    def __init__(self, root: _Node) -> None:
        self._root = root
        self._schemas: _Node = (root.get("components") or {}).get("schemas") or root.get("definitions") or {}

    def operations(self) -> Iterator[Passage]:
        for path, item in {**(self._root.get("paths") or {}), **(self._root.get("webhooks") or {})}.items():
            item = self._resolved(item)
            for method, operation in ((method, item[method]) for method in _METHODS if item.get(method)):
                name = f"{method.upper()} {path}"
                parameters = [*(item.get("parameters") or ()), *(operation.get("parameters") or ())]
                lines = [name, *_summary(operation), *self._exchange(operation, parameters)]
                semantic_id = _stated_id(operation) or operation.get("operationId") or name
                headings = (*map(str, (operation.get("tags") or ())[:1]), name)
                yield from self._passages(
                    lines, f"operation {name}", headings, str(semantic_id), [operation, parameters]
                )

    def schemas(self) -> Iterator[Passage]:
        for name, schema in self._schemas.items():
            lines = [f"{name}: {self._type(schema)}", *_summary(schema), *self._fields(schema, "")]
            yield from self._passages(lines, f"schema {name}", (name,), _stated_id(schema) or name, schema)

    def _passages(
        self, lines: list[str], locator: str, headings: tuple[str, ...], own_id: str, node: Any
    ) -> Iterator[Passage]:
        names = dict.fromkeys(self._schemas_used(node, set()))
        links = tuple(Link("symbol", _stated_id(self._schemas.get(name)) or name) for name in names)
        for text in pieces("\n".join(lines)):
            yield Passage(text, locator, headings=headings, semantic_id=own_id, links=links)

    def _exchange(self, operation: _Node, parameters: list[_Node]) -> Iterator[str]:
        for parameter in {
            (each.get("name"), each.get("in")): each for each in map(self._resolved, parameters)
        }.values():
            schema = parameter.get("schema") or parameter
            facts = [parameter.get("in"), self._type(schema), "required" if parameter.get("required") else ""]
            yield _line(parameter.get("name", ""), facts, _summary(parameter) or _summary(schema))
        messages = {"requestBody": operation.get("requestBody"), **(operation.get("responses") or {})}
        for name, message in ((name, self._resolved(each)) for name, each in messages.items() if each):
            media = [*(message.get("content") or {}).values(), message]
            schemas = [each["schema"] for each in media if each and "schema" in each][:1]
            yield _line(name, [*map(self._type, schemas)], _summary(message))
            yield from (line for schema in schemas for line in self._fields(schema, "  "))
        scopes = [scope for each in operation.get("security") or () for name in each for scope in each[name] or [name]]
        yield from [_line("security", scopes, [])] if scopes else ()

    def _fields(self, schema: Any, prefix: str) -> Iterator[str]:
        """The properties written in place. One that refers to a schema is described in that schema's passage."""
        if not isinstance(schema, dict):
            return
        for name, field in (schema.get("properties") or {}).items():
            required = "required" if isinstance(schema.get("required"), list) and name in schema["required"] else ""
            yield _line(prefix + name, [self._type(field), required], _summary(field))
            yield from self._fields(field, f"{prefix}{name}.")
        for part in (schema.get("items"), *_alternatives(schema)):
            yield from self._fields(part, prefix)

    def _type(self, schema: Any) -> str:
        if not isinstance(schema, dict):
            return ""
        if isinstance(schema.get("$ref"), str):
            return str(schema["$ref"].rpartition("/")[2])
        parts = (" & " if "allOf" in schema else " | ").join(filter(None, map(self._type, _alternatives(schema))))
        kind = f"{self._type(schema['items'])}[]" if "items" in schema else parts or _listed(schema.get("type", ""))
        return ", ".join(filter(None, [kind, *(f"{key} {_listed(schema[key])}" for key in _FACETS if key in schema)]))

    def _resolved(self, node: Any) -> _Node:
        """What a reference within the file points to. One to another file is never fetched."""
        for _ in range(20):
            if not isinstance(node, dict) or not str(node.get("$ref", "")).startswith("#/"):
                break
            reference, node = node["$ref"], self._root
            for key in reference[2:].split("/"):
                node = node.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(node, dict) else None
        return node if isinstance(node, dict) else {}

    def _schemas_used(self, node: Any, followed: set[str]) -> Iterator[str]:
        reference = node.get("$ref") if isinstance(node, dict) else None
        if isinstance(reference, str) and reference.startswith(_SCHEMAS):
            yield reference.rpartition("/")[2]
        elif isinstance(reference, str) and reference not in followed:
            followed.add(reference)
            yield from self._schemas_used(self._resolved(node), followed)
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            yield from self._schemas_used(child, followed)


def _prose(file: str, node: _Node, headings: tuple[str, ...]) -> list[Passage]:
    passages = cut(read_markdown(file, str(node.get("description") or "")).blocks)
    return [replace(passage, headings=(*headings, *passage.headings)) for passage in passages]


def _alternatives(schema: _Node) -> list[Any]:
    return [part for key in ("allOf", "oneOf", "anyOf") for part in schema.get(key) or ()]


def _stated_id(node: Any) -> str | None:
    return str(node["x-semantic-id"]) if isinstance(node, dict) and "x-semantic-id" in node else None


def _summary(node: Any) -> list[str]:
    if not isinstance(node, dict):
        return []
    said = [str(node[key]).strip() for key in ("title", "summary", "description") if node.get(key)]
    return ["deprecated", *said] if node.get("deprecated") else said


def _line(name: str, facts: list[Any], summary: list[str]) -> str:
    known = ", ".join(str(fact) for fact in facts if fact)
    return f"{name}{f' ({known})' if known else ''}{': ' if summary else ''}{' '.join(' '.join(summary).split())}"


def _listed(value: Any) -> str:
    return " | ".join(map(str, value)) if isinstance(value, list) else str(value)
