"""What the routes answer, for the API description. Each shape names the fields to rely on, and there may be more."""

from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field, create_model

from lastro.cases.events import Status
from lastro.inbox.demand_record import DemandStatus
from lastro.inbox.reviews import ReviewStatus
from lastro.server.forms.fields import Kind
from lastro.server.problems import MEDIA_TYPE

Object = dict[str, Any]
Responses = dict[int | str, dict[str, Any]]


class Shape(BaseModel):
    model_config = ConfigDict(extra="allow")


class Problem(Shape):
    """RFC 9457. `code` is stable, and is the one that the command line gives."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    hint: str


class Error(Shape):
    code: str
    message: str
    hint: str


class Paged(Shape):
    more: bool
    next: str | None = Field(description="The `after` of the next page. Only null says that the list has ended.")


PAGED: Object = {name: field.annotation for name, field in Paged.model_fields.items()}
"""Its fields, for `having`."""


class Citation(Shape):
    source: str
    version: str
    locator: str
    quote: str
    page: int | None = None
    row: int | None = None
    clause: str | None = None


class OpenPoint(Shape):
    text: str
    code: str
    to: str


class CaseSummary(Shape):
    case: str
    flow: str
    status: Status
    label: str
    opened_at: str
    superseded_by: str | None


class Case(CaseSummary):
    open_points: list[OpenPoint]
    reviews: list[str]
    demands: list[str]
    requester: str | None
    repeated: bool


class Entry(Shape):
    seq: int
    at: str
    kind: str
    text: str
    details: list[str]


class Timeline(Case):
    timeline: list[Entry]


class Cases(Paged):
    cases: list[CaseSummary]


class FileName(Shape):
    name: str
    sha256: str


class CaseFiles(Shape):
    files: list[FileName]
    outputs: list[str]


class FormField(Shape):
    name: str
    kind: Kind
    label: str
    required: bool
    default: Any
    choices: list[str]


class Form(Shape):
    flow: str
    title: str
    fields: list[FormField]


class Review(Shape):
    id: str
    case: str | None
    status: ReviewStatus
    to: str
    question: str
    choices: list[str]
    consequences: dict[str, str]
    evidence: list[Citation]
    answer_schema: Object | None
    decision: Object | None


class Reviews(Paged):
    reviews: list[Review]


class Outcome(Shape):
    id: str
    review: Review | None = None
    error: Error | None = None


class Demand(Shape):
    id: str
    status: DemandStatus
    result: str | None
    to: str
    by: str
    case: str | None
    request: str
    expects: str
    sources: list[FileName]
    artefacts: list[FileName]


class Demands(Paged):
    demands: list[Demand]


class Hit(Shape):
    citation: Citation
    score: float
    explain: Object


class Results(Shape):
    answered: bool
    hits: list[Hit]
    mode: str
    notes: list[str]


class Document(Shape):
    id: str
    version: str
    title: str | None
    status: str
    owner: str
    collection: str
    readers: list[str]
    flags: list[str]


class Documents(Paged):
    documents: list[Document]


class Record(Shape):
    knowledgeId: str  # noqa: N815
    subjectId: str  # noqa: N815
    predicate: str
    status: str


class Answer(Shape):
    status: Literal["known", "unknown", "conflict"]
    value: Any
    freshness: str | None
    records: list[Record]


class Intake(Shape):
    counts: dict[str, int]
    refused: list[Error]
    error: Error | None = Field(None, description="Sums up what was refused.")


def having(name: str, **fields: Any) -> type[Shape]:
    """A shape that only one route has."""
    return create_model(name, __base__=Shape, **fields)


PARTLY: Responses = {207: {"model": Intake, "description": "Some was refused, and the rest went in."}}
BYTES: Responses = {200: {"content": {"*/*": {}}, "description": "The file, as an attachment."}}
STREAM: Responses = {200: {"content": {"text/event-stream": {}}, "description": "Server-sent events, with JSON data."}}
PROBLEMS: Responses = {
    statuses: {"description": words, "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
    for statuses, words in (("4XX", "Refused, and nothing was changed."), ("5XX", "The server or a source failed."))
}


def describe_problems(app: FastAPI) -> None:
    """The framework would list a model only under the media type of a success."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        description = generate()
        description["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        return description

    app.openapi = openapi  # type: ignore[method-assign]
