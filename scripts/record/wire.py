"""What other programs rely on: the HTTP routes and the MCP tools. The console's pages may change."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from lastro import Lastro
from lastro.server.access.roles import ROLES, permissions_of
from lastro.server.app import create_app
from lastro.server.callers import Needs
from lastro.server.mcp.tools import server_for
from lastro.server.site import Site
from scripts.record.schemas import Reader

_UNDESCRIBED = ("/mcp", "/openapi.json")


def routes() -> Iterator[str]:
    with TemporaryDirectory() as folder, Lastro(Path(folder, "lastro.db"), capabilities=(), model="none") as lastro:
        yield from routes_of(create_app(Site(lastro)))
    for role in ROLES:
        yield from (f"role {role} may {each.value}" for each in permissions_of(frozenset({role})))


def routes_of(app: FastAPI) -> Iterator[str]:
    description = app.openapi()
    for route in iter_route_contexts(app.routes):
        for method in set(route.methods or ()) - {"HEAD"}:
            operation = description["paths"].get(route.path_format, {}).get(method.lower(), {})
            if operation or route.path_format in _UNDESCRIBED:
                needs = " and ".join(sorted(set(_permissions(getattr(route, "dependant", None)))))
                yield f"{method} {route.path_format} is open to {needs or 'anyone'}"
                yield from _operation(f"{method} {route.path_format}", operation, description)


def _permissions(dependant: Any) -> Iterator[str]:
    for each in getattr(dependant, "dependencies", ()):
        if isinstance(each.call, Needs):
            yield each.call.permission.value if each.call.permission else "any token"
        yield from _permissions(each)


def _operation(route: str, operation: dict[str, Any], description: dict[str, Any]) -> Iterator[str]:
    sent, answered = Reader(description), Reader(description, is_input=False)
    parameters = {f"{each['in']}.{each['name']}": each for each in operation.get("parameters", ())}
    body = operation.get("requestBody", {})
    required = sorted(name for name, each in (parameters | {"body": body}).items() if each.get("required"))
    yield f"{route} needs {', '.join(required) or 'nothing'}"
    for name, each in parameters.items():
        yield from sent.promises(f"{route} {name}", each["schema"])
    for media, content in body.get("content", {}).items():
        yield f"{route} takes {media}"
        yield from sent.promises(f"{route} body", content.get("schema", {}))
    for status, reply in operation.get("responses", {}).items():
        for media, content in reply.get("content", {}).items() if status.startswith("2") else ():
            yield f"{route} answers {status} {media}"
            yield from answered.promises(f"{route} reply", content.get("schema", {}))


def tools() -> Iterator[str]:
    def nobody(context: object) -> Any:
        raise AssertionError("listing the tools calls none")

    for tool in asyncio.run(server_for(nobody).list_tools()):
        yield from Reader(tool.input_schema).promises(tool.name, tool.input_schema)
