"""Facts: what the sources say, and what people do about it in their own name."""

from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Depends, Query
from pydantic import JsonValue, StrictBool, model_validator

from lastro.cases.files import File
from lastro.knowledge.facts.conflicts import Conflict
from lastro.knowledge.facts.fields import length_of
from lastro.knowledge.facts.history import Version
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, At, Body, KnownAt, Limit, Names, Upload, acting, sent, takes
from lastro.server.api.documents import Revocation
from lastro.server.api.paging import Paging
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Curator, Lang, Reader
from lastro.server.uploads import scratch

router = APIRouter(tags=["facts"])

_Records = shapes.having("Records", records=list[shapes.Record])
_About = shapes.having("About", facts=list[shapes.Answer])


class NewFacts(Upload):
    records: list[dict[str, JsonValue]] | None = None
    """A list of records, in place of a file."""
    file: File | None = None
    """JSON Lines of records, or a spreadsheet."""
    mapping: dict[str, JsonValue] | None = None
    """How a spreadsheet's columns make records."""
    source: str | None = None
    observed_at: str | None = None
    readers: list[str] | None = None
    classification: str | None = None
    verified: bool = False
    """You checked them, and so certify them."""
    until: str | None = None
    complete: Literal["source", "subjects"] | None = None
    reinstate: bool = False

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.records is None) == (self.file is None):
            raise ValueError("give either `records` or `file`")
        return self


class Vouching(Body):
    reason: str
    until: str | None = None


class Certification(Vouching):
    records: tuple[str, ...] = ()
    upload: str | None = None
    """Every record of this upload."""


class Correction(Body):
    subject: str
    predicate: str
    value: JsonValue
    reason: str
    deny: StrictBool = False
    """Say that this value is wrong."""
    valid_from: str | None = None


class Validation(Body):
    reason: str


@router.get("/facts", response_model=shapes.Answer | _About)
def get_facts(
    caller: Reader,
    subject: str,
    predicate: Annotated[str | None, Query(description="Left out, all of them, under `facts`.")] = None,
    at: At = None,
    known_at: KnownAt = None,
    as_role: AsRole = None,
) -> Json:
    """What the sources say of a subject, how old that is, and whether they agree."""
    facts = acting(caller, as_role).facts
    if predicate is None:
        return Json({"facts": [each.to_json() for each in facts.about(subject, at=at, known_at=known_at).values()]})
    return Json(facts.get(subject, predicate, at=at, known_at=known_at).to_json())


@router.post("/facts", response_model=shapes.Intake, responses=shapes.PARTLY, openapi_extra=takes(NewFacts))
def add_facts(caller: Curator, body: Annotated[NewFacts, Depends(sent(NewFacts))], once: Once, language: Lang) -> Json:
    """Add records. Adding the same again changes nothing."""

    def add() -> Any:
        options = body.model_dump(exclude={"records", "file", "verified"})
        with scratch() as folder:
            records = folder.put(body.file) if body.file else body.records or []
            report = caller.lastro.facts.add(records, verified_by=caller.name if body.verified else None, **options)
            return folder.hidden(report.to_json(language))

    return once(add)


@router.get("/facts/history", response_model=shapes.having("History", records=list[shapes.Record], **shapes.PAGED))
def fact_history(
    caller: Reader,
    paging: Paging,
    subject: str,
    predicate: str | None = None,
    known_at: KnownAt = None,
    as_role: AsRole = None,
) -> Json:
    """Every version from every source, in the order recorded."""
    versions = acting(caller, as_role).facts.history(subject, predicate, known_at=known_at)
    return paging("records", versions, key=lambda version: [version.statements[0].row.number], each=Version.to_json)


@router.get(
    "/facts/conflicts", response_model=shapes.having("Conflicts", conflicts=list[shapes.Object], **shapes.PAGED)
)
def list_conflicts(
    caller: Reader, paging: Paging, settled: bool = False, known_at: KnownAt = None, as_role: AsRole = None
) -> Json:
    """Where sources disagree, with each side."""
    found = acting(caller, as_role).facts.conflicts(settled=settled, known_at=known_at)
    return paging(
        "conflicts", found, key=lambda each: [each.subject, each.predicate, each.period.start], each=Conflict.to_json
    )


@router.get("/facts/related", response_model=shapes.having("Related", relations=list[shapes.Object], more=bool))
def related_facts(
    caller: Reader,
    subject: str,
    relation: Names = None,
    direction: Literal["out", "in", "both"] = "both",
    depth: Annotated[int, Query(ge=1, le=10)] = 2,
    limit: Limit = 1000,
    at: At = None,
    known_at: KnownAt = None,
    as_role: AsRole = None,
) -> Json:
    """Follow a subject's relations, or only those named."""
    relations, more = acting(caller, as_role).facts.walk(
        subject, *relation or (), direction=direction, depth=depth, limit=limit, at=at, known_at=known_at
    )
    return Json({"relations": [each.to_json() for each in relations], "more": more})


@router.get("/facts/due", response_model=_Records)
def due_facts(caller: Reader, within: str | None = None, as_role: AsRole = None) -> Json:
    """The records that need to be certified again, now or `within` a time such as 30d."""
    return Json(
        {"records": [each.to_json() for each in acting(caller, as_role).facts.due(length_of(within, "within"))]}
    )


@router.get("/entities", response_model=shapes.having("Entities", entities=list[shapes.Object]))
def find_entities(
    caller: Reader, name: str, kind: str | None = None, at: At = None, known_at: KnownAt = None, as_role: AsRole = None
) -> Json:
    """The semantic ids for a name, part of one, an alias or a code."""
    found = acting(caller, as_role).facts.find(name, kind=kind, at=at, known_at=known_at)
    return Json({"entities": [each._asdict() for each in found]})


@router.post("/facts/certify", response_model=shapes.having("Certified", certified=list[str]))
def certify_facts(caller: Curator, body: Certification, as_role: AsRole = None) -> Json:
    """Vouch for records, or renew that."""
    done = acting(caller, as_role).facts.certify(
        *body.records, upload=body.upload, by=caller.name, reason=body.reason, until=body.until
    )
    return Json({"certified": done})


@router.post("/facts/correct", status_code=201, response_model=shapes.having("Feedback", knowledgeId=str))
def correct_fact(caller: Curator, body: Correction, once: Once) -> Json:
    """Propose a correction. It changes nothing until someone else validates it."""
    return once(lambda: {"knowledgeId": caller.lastro.facts.correct(**dict(body))}, 201)


@router.get("/records/{record}", response_model=shapes.Record)
def show_record(caller: Reader, record: str, language: Lang, as_role: AsRole = None) -> Json:
    """What its source said, what became of it, and whether an action may rest on it now."""
    facts = acting(caller, as_role).facts
    return Json(facts.describe(facts.show(record), language))


@router.post("/records/{record}/revoke", response_model=shapes.Record)
def revoke_record(caller: Curator, record: str, body: Revocation, as_role: AsRole = None) -> Json:
    """Revoke it, and list the decisions that rested on it."""
    revoked, uses = acting(caller, as_role).facts.revoke(record, reason=body.reason)
    return Json(revoked.to_json() | {"decisions": [use.to_json() for use in uses]})


@router.post("/records/{record}/settle", response_model=shapes.Record)
def settle_conflict(caller: Curator, record: str, body: Vouching, language: Lang, as_role: AsRole = None) -> Json:
    """End a conflict by choosing this record."""
    facts = acting(caller, as_role).facts
    return Json(facts.describe(facts.settle(record, by=caller.name, reason=body.reason, until=body.until), language))


@router.post("/records/{record}/validate", response_model=shapes.Record)
def validate_correction(caller: Curator, record: str, body: Validation, language: Lang, as_role: AsRole = None) -> Json:
    """Accept someone else's correction, so that it counts."""
    facts = acting(caller, as_role).facts
    return Json(facts.describe(facts.validate(record, by=caller.name, reason=body.reason), language))
