"""Where facts come from, and the policies under which they are read."""

from fastapi import APIRouter
from pydantic import JsonValue, StrictBool

from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.documents import Revocation
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Curator, Reader

router = APIRouter(tags=["sources"])

_Source = shapes.having("Source", sourceId=str, status=str)
_Sources = shapes.having("Sources", sources=list[_Source])  # type: ignore[valid-type]
_Policies = shapes.having("Policies", policies=list[shapes.Object], outcomes=dict[str, str])


class NewSources(Body):
    sources: list[dict[str, JsonValue]]
    reinstate: StrictBool = False
    """Let a revoked source speak again."""


class NewPolicies(Body):
    policies: list[dict[str, JsonValue]]


@router.get("/sources", response_model=_Sources)
def list_sources(caller: Reader) -> Json:
    """Those declared, by id."""
    return Json({"sources": [source.to_json() for source in caller.lastro.sources.all()]})


@router.post("/sources", response_model=_Sources)
def add_sources(caller: Curator, body: NewSources, once: Once) -> Json:
    """Declare sources, or declare them anew. If one is refused, none goes in."""
    sources = caller.lastro.sources

    def add() -> shapes.Object:
        outcomes = sources.add(body.sources, reinstate=body.reinstate)
        return {"sources": [sources.get(id).to_json() | {"outcome": outcome} for id, outcome in outcomes.items()]}

    return once(add)


@router.post("/sources/{source:path}/revoke", response_model=_Source)
def revoke_source(caller: Curator, source: str, body: Revocation) -> Json:
    """Revoke all that it has said, and list the decisions that rested on it."""
    revoked, uses = caller.lastro.sources.revoke(source, reason=body.reason)
    return Json(revoked.to_json() | {"decisions": [use.to_json() for use in uses]})


@router.get("/policies", response_model=_Policies)
def list_policies(caller: Reader) -> Json:
    """Freshness, conflicts, readers, retention and trust, by predicate."""
    return Json({"policies": caller.lastro.sources.policies(), "outcomes": {}})


@router.post("/policies", response_model=_Policies)
def set_policies(caller: Curator, body: NewPolicies) -> Json:
    """Each replaces the one of its predicate."""
    outcomes = caller.lastro.sources.set_policies(body.policies)
    return Json({"policies": caller.lastro.sources.policies(), "outcomes": outcomes})
