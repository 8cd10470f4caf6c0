"""Searching, asking, and the record of both."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from lastro.cases.files import File
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, At, Body, KnownAt, Limit, Names, Upload, acting, sent, takes
from lastro.server.api.replies import Json
from lastro.server.callers import Curator, Lang, Reader
from lastro.server.uploads import scratch

router = APIRouter(tags=["search"])

Mode = Literal["lexical", "hybrid", "rerank"]
Text = Annotated[str, Field(max_length=4000)]


class Searches(Body):
    queries: Annotated[dict[str, Text], Field(max_length=100)]
    """Each question under an id of yours."""
    at: str | None = None
    known_at: str | None = None
    collections: list[str] | None = None
    mode: Mode | None = None
    limit: Annotated[int, Field(ge=1, le=100)] = 10


class Asked(Body):
    question: Text
    about: str | None = None
    """Who "he", "she" or "it" is."""
    at: str | None = None
    known_at: str | None = None


class Evaluation(Upload):
    questions: File
    """With their answers: a spreadsheet or .jsonl."""
    qrels: File | None = None
    top: Annotated[int, Field(ge=1, le=100)] = 5
    mode: Mode | None = None


@router.get("/search", response_model=shapes.Results)
def search(
    caller: Reader,
    language: Lang,
    q: Annotated[str, Query(max_length=4000, description="A question or an identifier.")],
    mode: Mode | None = None,
    at: At = None,
    known_at: KnownAt = None,
    as_role: AsRole = None,
    collection: Names = None,
    limit: Limit = 10,
    max_chars: Annotated[int | None, Query(ge=1, le=2**31)] = None,
) -> Json:
    """The passages that answer a question. `answered` is false when none is good enough to rely on."""
    results = acting(caller, as_role).search(
        q, at=at, known_at=known_at, collections=collection, mode=mode, limit=limit, max_chars=max_chars
    )
    return Json(results.to_json(language))


@router.post("/search", response_model=shapes.having("ManyResults", results=dict[str, shapes.Results]))
def search_many(caller: Reader, body: Searches, language: Lang, as_role: AsRole = None) -> Json:
    """Several questions at once, or one that should stay out of a proxy's log."""
    lastro, options = acting(caller, as_role), body.model_dump(exclude={"queries"})
    results = {id: lastro.search(text, **options).to_json(language) for id, text in body.queries.items()}
    return Json({"results": results})


@router.post("/ask", response_model=shapes.having("Reply", outcome=str, answer=str, statements=list))
def ask(caller: Reader, body: Asked, language: Lang, as_role: AsRole = None) -> Json:
    """Answer a question from the facts or the documents, naming the evidence."""
    from lastro.flows.ask import ask

    reply = ask(acting(caller, as_role), body.question, about=body.about, at=body.at, known_at=body.known_at)
    return Json(reply.to_json(language))


@router.post("/search/evaluate", response_model=shapes.having("Evaluated"), openapi_extra=takes(Evaluation))
def evaluate_search(
    caller: Curator, body: Annotated[Evaluation, Depends(sent(Evaluation))], language: Lang, as_role: AsRole = None
) -> Json:
    """Measure search on questions whose answers are known."""
    from lastro.knowledge.search.questions import read_questions

    with scratch() as folder:
        questions = read_questions(folder.put(body.questions), folder.put(body.qrels) if body.qrels else None)
    return Json(acting(caller, as_role).knowledge.evaluate(questions, top=body.top, mode=body.mode).to_json(language))


@router.get("/queries", response_model=shapes.having("Queries", queries=list[shapes.Object]))
def list_queries(
    caller: Curator, by: str | None = None, case: str | None = None, limit: Limit = 50, as_role: AsRole = None
) -> Json:
    """Who searched for what, what they were given, and what people then decided. The newest first."""
    return Json({"queries": acting(caller, as_role).knowledge.queries(by=by, case=case, limit=limit)})
