"""What routes share in reading a request: bodies, uploads, paging and the roles to read as."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from fastapi import Query, Request
from pydantic import ConfigDict, StringConstraints, TypeAdapter, model_validator
from pydantic.json_schema import SkipJsonSchema
from starlette.concurrency import run_in_threadpool

from lastro.core.values import Value
from lastro.server.forms.fields import Field, Kind, fields_of, read, validated
from lastro.server.site import Caller
from lastro.server.uploads import given_in, storable
from lastro.workspace import Lastro

U = TypeVar("U", bound="Upload")

_A_TIME = "An ISO 8601 instant, or a date for that day's last instant."

At = Annotated[str | None, Query(description=f"What held then. {_A_TIME}", examples=["2026-09-15"])]
KnownAt = Annotated[str | None, Query(description=f"What had been recorded by then. {_A_TIME}")]
Names = Annotated[list[str] | SkipJsonSchema[None], Query()]
AsRole = Annotated[
    list[Annotated[str, StringConstraints(pattern=r"[^\s,]")]] | SkipJsonSchema[None],  # a blank would narrow nothing
    Query(description="Read with only these of the credential's roles."),
]
After = Annotated[str | None, Query(description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=1000)]

_TEXT: dict[str, Any] = {"type": "string"}
_FILE = {
    "type": "object",
    "properties": {"name": _TEXT, "base64": _TEXT | {"contentEncoding": "base64", "format": "byte"}},
    "required": ["name", "base64"],
    "additionalProperties": False,
}
_PART = _TEXT | {"contentMediaType": "application/octet-stream", "format": "binary"}


class Body(Value):
    """A JSON body. An unknown field is refused, so that none can name a tenant, a reviewer or a path."""

    model_config = ConfigDict(defer_build=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _can_be_stored(cls, given: object) -> object:
        return storable(given)


class Upload(Value):
    """A body with files, as JSON or as a multipart form."""

    model_config = ConfigDict(use_attribute_docstrings=True)


def sent(model: type[U]) -> Callable[[Request], Awaitable[U]]:
    """The dependency that reads an upload. The route describes it with `takes`."""
    fields, adapter = fields_of(model.model_fields), TypeAdapter(model)

    async def upload(request: Request) -> U:
        values = read(model.__name__, fields, await given_in(request))
        valid: U = await run_in_threadpool(validated, model.__name__, adapter, values)
        return valid

    return upload


def takes(model: type[Upload] | None) -> dict[str, Any]:
    """For `openapi_extra`. Without a model, the fields are those of a flow's form."""

    def schema(file: dict[str, Any]) -> dict[str, Any]:
        if model is None:
            return {"type": "object", "description": "The fields that GET /v1/flows lists."}
        fields = fields_of(model.model_fields)
        return {
            "type": "object",
            "properties": {
                each.name: _schema(each, file, model.model_fields[each.name].description) for each in fields
            },
            "required": [each.name for each in fields if each.required],
            "additionalProperties": False,
        }

    content = {"application/json": {"schema": schema(_FILE)}, "multipart/form-data": {"schema": schema(_PART)}}
    return {"requestBody": {"required": True, "content": content}}


def acting(caller: Caller, as_role: list[str] | None) -> Lastro:
    """The caller's workspace, with fewer roles if it asks."""
    return caller.acting_in(caller.narrowed(as_role)) if as_role else caller.lastro


def _schema(field: Field, file: dict[str, Any], description: str | None) -> dict[str, Any]:
    kinds: dict[Kind, dict[str, Any]] = {
        "file": file,
        "files": {"type": "array", "items": file},
        "texts": {"type": "array", "items": _TEXT},
        "integer": {"type": "integer"},
        "boolean": {"type": "boolean"},
        "date": _TEXT | {"format": "date"},
        "choice": _TEXT | {"enum": list(field.choices)},
        "json": {} if file is _FILE else _TEXT | {"contentMediaType": "application/json"},
    }
    return kinds.get(field.kind, _TEXT) | ({"description": description} if description else {})
