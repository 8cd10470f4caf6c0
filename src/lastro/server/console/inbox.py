"""The inbox: the queue, one question with what each choice causes, and its evidence."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import RedirectResponse, Response

from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.text import fold
from lastro.inbox.reviews import Review
from lastro.server import sight
from lastro.server.callers import Decider, Given, Lang, Reader
from lastro.server.console import entering, own_flows
from lastro.server.console.evidence.exhibits import exhibits_of
from lastro.server.console.evidence.opening import Archive
from lastro.server.console.links import url
from lastro.server.console.rendering import render
from lastro.server.console.result_pages import QUESTION_BRIEFS
from lastro.server.site import Caller
from lastro.server.uploads import Entered

router = APIRouter()

_PAGE_SIZE = 30
_MOST_TOGETHER = 200


_INCOMPLETE = Problem(
    "decision_incomplete",
    en=("A decision needs a choice and a reason.", "Choose one, and say why."),
    pt=("Uma decisão precisa de uma opção e de um motivo.", "Escolha uma, e diga por quê."),
)
_HOW_MANY = Problem(
    "selection_size",
    en=("Tick from 1 to {most} questions in the queue.", "Then decide them together."),
    pt=("Marque de 1 a {most} perguntas na fila.", "Depois decida-as em conjunto."),
)


@dataclass(frozen=True)
class Place:
    """Which part of the queue is on the screen. Every link and form keeps it."""

    to: str | None = None
    case: str | None = None
    after: str | None = None

    def url(self, path: str, **more: object) -> str:
        return url(path, **asdict(self) | more)

    def queue(self, caller: Caller) -> sight.Page[Review]:
        """One page of an index, and no count: it takes the same time however many wait."""
        if self.case:
            return sight.Page(sight.case(caller.lastro, self.case).reviews, None)
        return sight.reviews(caller.lastro, to=self.to or None, after=self.after, limit=_PAGE_SIZE)


Here = Annotated[Place, Depends()]


@router.get("/")
def home(caller: Reader) -> Response:
    return RedirectResponse("/inbox", 303)


@router.get("/inbox")
def inbox(request: Request, caller: Reader, place: Here) -> Response:
    return _show(request, caller, place, None)


@router.get("/inbox/together")
def ask_together(
    request: Request, caller: Decider, place: Here, review: Annotated[tuple[str, ...], Query()] = ()
) -> Response:
    return _show_together(request, caller, place, _selected(caller, review))


@router.post("/inbox/together")
def decide_together(request: Request, caller: Decider, place: Here, given: Given) -> Response:
    """Each decision stands or is refused by itself."""
    ticked = given.get("review")
    reviews, typed = _selected(caller, ticked if isinstance(ticked, Entered) else ()), entering.texts_in(given)
    if not ("choice" in typed and "reason" in typed):
        return _show_together(request, caller, place, reviews, typed, _INCOMPLETE())
    outcomes: list[tuple[Review, LastroError | None]] = []
    for review in reviews:
        try:
            outcomes.append((_decide(caller, review, typed), None))
        except InputError as error:
            outcomes.append((sight.review(caller.lastro, review.id), error))
    return render(request, "inbox/outcomes.html", place=place, outcomes=outcomes)


@router.get("/inbox/{review}")
def question(request: Request, caller: Reader, place: Here, review: str) -> Response:
    return _show(request, caller, place, sight.review(caller.lastro, review))


@router.post("/inbox/{review}")
def decide(request: Request, caller: Decider, place: Here, review: str, given: Given, language: Lang) -> Response:
    asked, typed = sight.review(caller.lastro, review), entering.texts_in(given)
    waiting = [each.id for each in place.queue(caller).items]
    try:
        if not ("choice" in typed and "reason" in typed):
            raise _INCOMPLETE()
        takes_answer = any(each.takes_answer for each in asked.question.options if each.name == typed["choice"])
        answer = entering.answer_in(asked.question.answer_schema or {}, given, language) if takes_answer else None
        _decide(caller, asked, typed, answer)
    except InputError as error:
        return _show(request, caller, place, sight.review(caller.lastro, review), typed, error)
    following = waiting[waiting.index(review) + 1 :] if review in waiting else []
    return RedirectResponse(place.url(f"/inbox/{following[0]}" if following else "/inbox", decided=review), 303)


def _decide(caller: Caller, review: Review, typed: dict[str, str], answer: object = None) -> Review:
    precedent = "precedent" in typed
    return sight.decide(caller, review.id, typed["choice"], reason=typed["reason"], answer=answer, precedent=precedent)


def _show(
    request: Request,
    caller: Caller,
    place: Place,
    opened: Review | None,
    typed: dict[str, str] | None = None,
    error: LastroError | None = None,
) -> Response:
    lastro, queue = caller.lastro, place.queue(caller)
    review = opened or next(iter(queue.items), None)
    values: dict[str, object] = {"place": place, "queue": queue, "review": review, "is_opened": bool(opened)}
    if review:
        question, case = review.question, sight.case(lastro, review.case) if review.case else None
        labels = own_flows.labels_of(caller, case.flow) if case else {}
        values |= {
            "case": case and lastro.cases.summary(case.id),
            "about": case and (brief := QUESTION_BRIEFS.get(case.flow)) and brief(caller, case, review),
            "exhibits": exhibits_of(Archive(caller, case), question.evidence),
            "fields": entering.answer_fields(question.answer_schema, question.proposal, labels),
            "is_own_request": fold(caller.name) in map(fold, question.not_by),
        }
    decided = _just_decided(caller, request.query_params.get("decided"))
    return render(request, "inbox/inbox.html", decided=decided, typed=typed or {}, error=error, **values)


def _just_decided(caller: Caller, review: str | None) -> Review | None:
    with suppress(InputError):
        found = sight.review(caller.lastro, review) if review else None
        if found and found.decision and found.decision.by == caller.name:
            return found
    return None


def _selected(caller: Caller, ids: Sequence[object]) -> list[Review]:
    if not 0 < len(ids) <= _MOST_TOGETHER:
        raise _HOW_MANY(most=_MOST_TOGETHER)
    return [sight.review(caller.lastro, id) for id in dict.fromkeys(map(str, ids))]


def _show_together(
    request: Request,
    caller: Caller,
    place: Place,
    reviews: Sequence[Review],
    typed: dict[str, str] | None = None,
    error: LastroError | None = None,
) -> Response:
    """Only the choices that all of them offer, and that need no answer of their own."""
    offered = [{each.name for each in review.question.options if not each.takes_answer} for review in reviews]
    values = {
        "choices": [name for name in reviews[0].choices if all(name in each for each in offered)],
        "total": sum((review.question.amount or Decimal() for review in reviews), Decimal()),
    }
    return render(
        request, "inbox/together.html", place=place, reviews=reviews, typed=typed or {}, error=error, **values
    )
