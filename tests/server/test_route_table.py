"""Every route, with no credential, the wrong role and the wrong tenant. A new one is found here by itself."""

import re
from dataclasses import dataclass
from functools import cache

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from lastro import Lastro
from lastro.server.access.roles import ROLES, Permission
from lastro.server.app import create_app
from lastro.server.callers import Needs, Reader, TheSite
from lastro.server.site import Site
from tests.server.samples import BODIES, PRIVATE, SAMPLES, SHARED

PUBLIC = {"/healthz", "/openapi.json", "/sign-in", "/sign-in/link"}
WITHOUT_PERMISSION = {"/sign-out", "/account/password", "/account/language"}
POSTS_THAT_ONLY_READ = {"/v1/search", "/v1/search/evaluate", "/v1/ask", "/v1/drift", "/mcp"}
POSTS_THAT_ONLY_READ |= {"/v1/tiss/validate", "/v1/contracts/terms"}
CREATES_BY_NAME = {"PUT /v1/glossary/{term}"}

PARAMETER = re.compile(r"(?:([\w-]+)/)?\{(\w+)\}")


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    needs: tuple[Needs, ...]
    request: dict

    def __str__(self):
        return f"{self.method} {self.path}"

    def keys(self):
        """The key in SAMPLES of each parameter."""
        return {
            name: key if (key := f"{segment}/{{{name}}}") in SAMPLES else name
            for segment, name in PARAMETER.findall(self.path)
        }

    def call(self, client, values=None, **headers):
        path = self.path.format(**(values or dict.fromkeys(self.keys(), "x")))
        return client.request(self.method, path, headers=headers, **BODIES.get(str(self), self.request))


def routes_of(app, description):
    def needs(dependant):
        for each in getattr(dependant, "dependencies", ()):
            yield from [each.call] if isinstance(each.call, Needs) else needs(each)

    return [
        Route(
            method,
            route.path_format,
            tuple(needs(getattr(route, "dependant", None))),
            least_request(description["paths"].get(route.path_format, {}).get(method.lower(), {}), description),
        )
        for route in iter_route_contexts(app.routes)
        for method in sorted(route.methods or ["GET"])
        if not (isinstance(route.original_route, Mount) and route.path == "/static")
    ]


def least_request(operation, description):
    def least(schema):
        if "$ref" in schema:
            return least(description["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        if choices := schema.get("enum") or schema.get("examples"):
            return choices[0]
        if "anyOf" in schema:
            return least(schema["anyOf"][0])
        if schema.get("type") == "object":
            return {name: least(schema["properties"][name]) for name in schema.get("required", ())}
        if schema.get("type") == "array":
            return [least(schema.get("items", {}))]
        return {"integer": 1, "number": 1, "boolean": False}.get(schema.get("type"), "eHh4")  # also base 64

    asked = [each for each in operation.get("parameters", ()) if each["in"] == "query" and each.get("required")]
    request = {"params": {each["name"]: least(each["schema"]) for each in asked}}
    content = operation.get("requestBody", {}).get("content", {})
    if "application/json" in content:
        request["json"] = least(content["application/json"]["schema"])
    elif "multipart/form-data" in content:
        fields = least(content["multipart/form-data"]["schema"])
        request["files"] = {
            name: ("x.csv", b"x") if "file" in name else (None, str(each)) for name, each in fields.items()
        }
    return request


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Lastro(tmp_path_factory.mktemp("routes") / "lastro.db") as lastro:
        app = create_app(Site(lastro))
        return [route for route in routes_of(app, app.openapi()) if route.path not in PUBLIC]


def undeclared(routes):
    def is_declared(route):
        permissions = {each.permission for each in route.needs} - {None}
        if route.path in WITHOUT_PERMISSION:
            return bool(route.needs)
        only_reads = route.method in ("GET", "HEAD") or route.path in POSTS_THAT_ONLY_READ
        return bool(permissions if only_reads else permissions - {Permission.READ})

    return [str(route) for route in routes if route.path not in PUBLIC and not is_declared(route)]


def test_every_route_names_a_permission_and_reading_changes_nothing(guarded):
    assert undeclared(guarded) == []
    app = FastAPI(openapi_url=None)

    @app.get("/v1/forgotten")
    def forgotten(site: TheSite): ...

    @app.delete("/v1/lax")
    def lax(caller: Reader): ...

    assert undeclared(routes_of(app, app.openapi())) == ["GET /v1/forgotten", "DELETE /v1/lax"]


def test_no_route_answers_without_a_credential(guarded, anonymous):
    answers = {str(route): route.call(anonymous).status_code for route in guarded}
    assert {route: status for route, status in answers.items() if status != 401} in ({}, {"GET /": 303})


def test_no_route_answers_to_all_the_roles_that_lack_its_permission(guarded, client_as):
    @cache
    def lacking(permission):
        return client_as(*(role for role, allowed in ROLES.items() if permission not in allowed))

    answers = {
        str(route): route.call(lacking(each.permission)).status_code
        for route in guarded
        for each in route.needs
        if each.permission
    }
    assert {route: status for route, status in answers.items() if status != 403} == {}


def test_no_route_takes_a_change_from_a_session_without_its_csrf_token(guarded, signed_in):
    browser, changing = signed_in("admin"), [route for route in guarded if route.method not in ("GET", "HEAD")]
    answers = {
        str(each): each.call(browser, **{"X-CSRF-Token": "", "Accept": "*/*"}).json()["code"] for each in changing
    }
    assert set(answers.values()) == {"csrf"}


def test_another_tenant_s_id_looks_like_a_missing_one(guarded, site, client_as, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wanted = {key for route in guarded for key in route.keys().values()}
    assert wanted <= SAMPLES.keys(), "add these to samples.py"
    ids = {key: make(site.lastro) for key, make in SAMPLES.items() if key in wanted}
    owner, stranger, faults, tried = client_as("admin"), client_as("admin", tenant="other"), [], []

    def holdings():
        tables = site.database.tables() - {"store_format"}
        return {each: site.store("default").query(f"SELECT * FROM {each} WHERE tenant = :tenant") for each in tables}

    def answer(client, route, values, name):
        """With the id itself blanked out."""
        reply = route.call(client, values)
        return reply.status_code, reply.text.replace(values[name], "ID")

    before = holdings()
    for route in guarded:
        values = {name: ids[key] for name, key in route.keys().items()}
        owned = [name for name, key in route.keys().items() if key not in SHARED]
        if not owned or str(route) in CREATES_BY_NAME:
            reply = route.call(stranger, None if owned else values)
            if reply.status_code == 500 or PRIVATE in reply.text:
                faults.append(f"{route} gave {reply.status_code} {reply.text[:200]}")
            continue
        name = owned[0]
        missing = values | {name: values[name][:-1] + ("1" if values[name].endswith("0") else "0")}
        foreign, absent = answer(stranger, route, values, name), answer(stranger, route, missing, name)
        if foreign != absent or foreign[0] != 404:
            faults.append(f"{route} gave {foreign[0]} {foreign[1][:300]}, and {absent[0]} for a missing id")
        tried.append((route, values, name, absent))
    assert holdings() == before

    # Or else the 404 came from something other than the id, and showed nothing.
    for route, values, name, absent in sorted(tried, key=lambda each: each[0].method != "GET"):
        if "/events" not in route.path and answer(owner, route, values, name) == absent:
            faults.append(f"{route} does not find the sample for its owner either")
    assert not faults, "\n".join(faults)
