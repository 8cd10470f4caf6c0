"""The knowledge base as a whole: its health, its versions, its index and the tenant's settings."""

from fastapi import APIRouter

from lastro.knowledge.versions.service import DAMAGED
from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Administrator, Curator, Lang, Reader

router = APIRouter(tags=["knowledge"])

_Snapshot = shapes.having("Snapshot", createdAt=str, checksum=str)
_Snapshots = shapes.having("Snapshots", snapshots=list[_Snapshot])  # type: ignore[valid-type]
_Index = shapes.having("Index", status=str)
_Glossary = shapes.having("Glossary", glossary=dict[str, str])


class Scope(Body):
    scope: tuple[str, ...] = ()
    """Only these collections, or the subjects with these prefixes."""


class Bundle(Body):
    name: str


class Rollback(Body):
    reason: str


class Meaning(Body):
    meaning: str


class Zone(Body):
    zone: str
    """Such as America/Manaus."""


class RemoteModels(Body):
    allow: list[str]
    """The classifications of knowledge that may be sent to a model outside the organisation."""


@router.get("/knowledge/health", response_model=shapes.having("Health"))
def knowledge_health(caller: Curator, language: Lang, index: bool = False) -> Json:
    """Freshness, coverage, conflicts, staleness, validation, authority and drift. `index` takes longer."""
    return Json(caller.lastro.knowledge.health(index=index).to_json(language))


@router.get("/knowledge/snapshots", response_model=_Snapshots)
def list_snapshots(caller: Administrator) -> Json:
    """Snapshots and bundles."""
    return Json({"snapshots": [each.to_json() for each in caller.lastro.knowledge.versions.all()]})


@router.post("/knowledge/snapshots", status_code=201, response_model=_Snapshot)
def take_snapshot(caller: Administrator, once: Once, body: Scope | None = None) -> Json:
    """Record the present revision, with a checksum of what it says."""
    return once(lambda: caller.lastro.knowledge.versions.snapshot(body.scope if body else ()).to_json(), 201)


@router.post("/knowledge/bundles", status_code=201, response_model=_Snapshot)
def name_bundle(caller: Administrator, body: Bundle, once: Once) -> Json:
    """Name the present revision of everything."""
    return once(lambda: caller.lastro.knowledge.versions.bundle(body.name).to_json(), 201)


@router.get("/knowledge/snapshots/{snapshot}/verification", response_model=shapes.having("Integrity", integrity=str))
def verify_snapshot(caller: Administrator, snapshot: str) -> Json:
    """Whether its revision still gives its checksum: `intact`, or `erased` since. If neither, that is a problem."""
    if (integrity := caller.lastro.knowledge.versions.verify(snapshot)) == "damaged":
        raise DAMAGED(id=snapshot)
    return Json({"snapshotId": snapshot, "integrity": integrity})


@router.post("/knowledge/snapshots/{snapshot}/rollback", response_model=shapes.having("RolledBack", revision=int))
def roll_back(caller: Administrator, snapshot: str, body: Rollback, once: Once) -> Json:
    """Make documents and facts answer as they did then. History stays as it is."""
    return once(lambda: vars(caller.lastro.knowledge.versions.rollback(snapshot, reason=body.reason)))


@router.get("/knowledge/index", response_model=_Index)
def check_index(caller: Administrator) -> Json:
    """Whether the search index matches the records."""
    return Json(caller.lastro.knowledge.versions.check_index().to_json())


@router.post("/knowledge/reindex", response_model=_Index)
def rebuild_index(caller: Administrator) -> Json:
    """Make the search index again from the records. Other writers wait meanwhile."""
    return Json(caller.lastro.knowledge.versions.rebuild_index().to_json())


@router.get("/glossary", response_model=_Glossary)
def list_terms(caller: Reader) -> Json:
    """The tenant's abbreviations, which a search expands."""
    return Json({"glossary": caller.lastro.settings.glossary()})


@router.put("/glossary/{term:path}", response_model=_Glossary)
def define_term(caller: Curator, term: str, body: Meaning) -> Json:
    """Define a term, or define it again."""
    caller.lastro.settings.define(term, body.meaning)
    return list_terms(caller)


@router.delete("/glossary/{term:path}", response_model=_Glossary)
def remove_term(caller: Curator, term: str) -> Json:
    """Take a term out."""
    caller.lastro.settings.undefine(term)
    return list_terms(caller)


@router.get("/settings/zone", response_model=Zone)
def get_zone(caller: Reader) -> Json:
    """The time zone in which the tenant's dates are whole days."""
    return Json({"zone": caller.lastro.settings.zone().key})


@router.put("/settings/zone", response_model=Zone)
def set_zone(caller: Administrator, body: Zone) -> Json:
    """Change the time zone."""
    caller.lastro.settings.set_zone(body.zone)
    return get_zone(caller)


@router.get("/settings/remote-models", response_model=RemoteModels)
def get_remote_levels(caller: Reader) -> Json:
    """What may be sent to a model outside the organisation."""
    return Json({"allow": caller.lastro.settings.remote_levels()})


@router.put("/settings/remote-models", response_model=RemoteModels)
def set_remote_levels(caller: Administrator, body: RemoteModels) -> Json:
    """Change what may be sent."""
    caller.lastro.settings.set_remote_levels(body.allow)
    return get_remote_levels(caller)
