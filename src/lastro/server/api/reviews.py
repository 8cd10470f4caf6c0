"""What waits for a person. Who decides is whoever the credential names."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field, JsonValue, StrictBool

from lastro.core.errors import InputError
from lastro.inbox.reviews import Review
from lastro.server import problems, sight
from lastro.server.api import shapes
from lastro.server.api.asking import After, Body, Limit
from lastro.server.api.replies import Json
from lastro.server.callers import Decider, Lang, Reader
from lastro.server.site import Caller

router = APIRouter(prefix="/reviews", tags=["reviews"])

_Outcomes = shapes.having("Outcomes", outcomes=list[shapes.Outcome])


class Decision(Body):
    choice: str
    reason: str
    answer: JsonValue = None
    """For a choice that takes one, in the review's `answer_schema`."""
    only_this_case: StrictBool = False
    """Set no precedent."""

    def take(self, caller: Caller, review: str) -> Review:
        precedent = not self.only_this_case
        return sight.decide(caller, review, self.choice, reason=self.reason, answer=self.answer, precedent=precedent)


class Decisions(Decision):
    reviews: Annotated[list[str], Field(min_length=1, max_length=200)]


@router.get("", response_model=shapes.Reviews)
def list_reviews(
    caller: Reader, language: Lang, to: str | None = None, after: After = None, limit: Limit = sight.PAGE_SIZE
) -> Json:
    """Those that wait for a decision: the most money first, and then the oldest."""
    page = sight.reviews(caller.lastro, to=to, after=after, limit=limit)
    return Json(page.to_json("reviews", lambda each: each.to_json(language)))


@router.get("/{review}", response_model=shapes.Review)
def show_review(caller: Reader, review: str, language: Lang) -> Json:
    """Its question, its evidence, and what each choice will cause."""
    return Json(sight.review(caller.lastro, review).to_json(language))


@router.post("/{review}/decide", response_model=shapes.Review)
def decide_review(caller: Decider, review: str, body: Decision, language: Lang) -> Json:
    """Record a decision. A worker then goes on. Of two at once, one wins and the other is told who did."""
    return Json(body.take(caller, review).to_json(language))


@router.post(
    "/decide", response_model=_Outcomes, responses={207: {"model": _Outcomes, "description": "Some was refused."}}
)
def decide_reviews(caller: Decider, body: Decisions, language: Lang) -> Json:
    """The same decision on several reviews. Each stands or is refused by itself."""

    def outcome(review: str) -> dict[str, Any]:
        try:
            return {"id": review, "review": body.take(caller, review).to_json(language)}
        except InputError as error:
            return {"id": review, "error": problems.for_a_program(error, language)}

    outcomes = [*map(outcome, dict.fromkeys(body.reviews))]
    return Json({"outcomes": outcomes}, 207 if any("error" in each for each in outcomes) else 200)
