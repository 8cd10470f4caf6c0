"""CloudEvents in and out, their mappings, and the flows that they start."""

from base64 import b64encode
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Query, Request
from pydantic import JsonValue

from lastro.server import forms
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, Body, Limit, acting
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Administrator, Curator, Feeder, Lang, Reader
from lastro.server.uploads import parse_json, storable

router = APIRouter(prefix="/events", tags=["events"])

_Events = shapes.having("Events", events=list[shapes.Object])
_Rules = shapes.having("EventRules", mappings=list[shapes.Object], subscriptions=list[shapes.Object])
_NAME = {"type": "string", "minLength": 1}
_EVENT = {
    "type": "object",
    "properties": {"specversion": {"const": "1.0"}, "id": _NAME, "source": _NAME, "type": _NAME, "data": {}},
    "required": ["specversion", "id", "source", "type"],
}
_MODES = {
    "application/cloudevents+json": {"schema": _EVENT},
    "application/cloudevents-batch+json": {"schema": {"type": "array", "items": _EVENT}},
    "application/json": {"schema": {"description": "An event, a batch or, with `ce-` headers, the data alone."}},
}


class Mappings(Body):
    mappings: list[dict[str, JsonValue]]


class Subscription(Body):
    roles: tuple[str, ...] = ()
    """Its cases read and call with these."""


async def _arrivals(request: Request) -> list[Any]:
    """The three modes of the HTTP binding: structured, batched and binary."""
    body, kind = await request.body(), request.headers.get("content-type", "application/json")
    attributes = {name[3:]: unquote(value) for name, value in request.headers.items() if name.startswith("ce-")}
    if kind.lower().startswith("application/cloudevents") or not attributes:
        given = parse_json(body)
        is_one = kind.lower().startswith("application/cloudevents+") or not isinstance(given, list)
        return [given] if is_one else given
    event = storable(attributes) | {"datacontenttype": kind}
    if not body:
        return [event]
    is_json = kind.partition(";")[0].strip().lower().endswith(("/json", "+json"))
    return [event | ({"data": parse_json(body)} if is_json else {"data_base64": b64encode(body).decode()})]


@router.post(
    "",
    response_model=shapes.Intake,
    responses=shapes.PARTLY,
    openapi_extra={"requestBody": {"required": True, "content": _MODES}},
)
def add_events(caller: Feeder, events: Annotated[list[Any], Depends(_arrivals)], once: Once, language: Lang) -> Json:
    """Take in events. The same source and id count once. If none is kept, the answer is a problem."""

    def add() -> shapes.Object:
        report = caller.lastro.events.add(events)
        if report.error and report.counts["refused"] - report.kept_unapplied == len(events):  # a 2xx is a delivery
            raise report.error
        return report.to_json(language)

    return once(add)


@router.get("", response_model=_Events)
def list_events(caller: Reader, type: str = "*", limit: Limit = 100, as_role: AsRole = None) -> Json:
    """The latest first, with their lineage and the cases that they started."""
    return Json({"events": acting(caller, as_role).events.received(type=type, limit=limit)})


@router.get("/out", response_model=shapes.having("Outgoing", events=list[shapes.Object], more=bool, next=int))
def list_outgoing_events(
    caller: Reader,
    after: Annotated[int, Query(ge=0, le=2**53, description="Only what came after this revision.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="At most this many revisions.")] = 100,
    as_role: AsRole = None,
) -> Json:
    """Changes and alerts as CloudEvents, for other systems to follow. `next` is the `after` to ask with next time."""
    lastro = acting(caller, as_role)
    latest = lastro.knowledge.desk.own.current().revision.number
    until = min(after + limit, latest)
    events = [each.to_json() for each in lastro.events.outgoing(after, until=until)]
    return Json({"events": events, "more": until < latest, "next": max(after, until)})


@router.post("/apply", response_model=shapes.Intake, responses=shapes.PARTLY)
def apply_events(caller: Curator, once: Once, language: Lang) -> Json:
    """Put the events that had no mapping, or did not fit one, through the mappings as they are now."""
    return once(lambda: caller.lastro.events.apply().to_json(language))


@router.get("/rules", response_model=_Rules)
def list_event_rules(caller: Reader) -> Json:
    """The mappings and the subscriptions."""
    return Json(caller.lastro.events.rules_json())


@router.post("/mappings", response_model=_Rules)
def map_events(caller: Curator, body: Mappings) -> Json:
    """Declare which facts each type of event states."""
    caller.lastro.events.map(body.mappings)
    return list_event_rules(caller)


@router.delete("/mappings/{mapping:path}", response_model=_Rules)
def unmap_events(caller: Curator, mapping: str) -> Json:
    """The facts that it gave stay."""
    caller.lastro.events.unmap(mapping)
    return list_event_rules(caller)


@router.put("/subscriptions/{flow}", response_model=_Rules)
def subscribe_flow(caller: Administrator, flow: str, body: Subscription | None = None) -> Json:
    """From now on, the events that one of the offered flows declares start its cases."""
    caller.lastro.events.subscribe(forms.find(caller, flow).name, roles=body.roles if body else ())
    return list_event_rules(caller)


@router.delete("/subscriptions/{flow}", response_model=_Rules)
def unsubscribe_flow(caller: Administrator, flow: str) -> Json:
    """Stop events from starting it."""
    caller.lastro.events.unsubscribe(flow)
    return list_event_rules(caller)
