"""How a flow supplies the page that shows its result, and what to show with its questions."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from starlette.requests import Request

from lastro.cases.case import Case
from lastro.inbox.reviews import Review
from lastro.server.site import Caller


class View(NamedTuple):
    template: str
    """It is included in the case's page, under the title and the open points, with `case` beside its values."""
    values: Mapping[str, object]


ResultPage = Callable[[Request, Caller, Case], View | None]
"""None while the case has nothing to show."""

RESULT_PAGES: dict[str, ResultPage] = {}


def result_page(*flows: str) -> Callable[[ResultPage], ResultPage]:
    def register(page: ResultPage) -> ResultPage:
        RESULT_PAGES.update(dict.fromkeys(flows, page))
        return page

    return register


QuestionBrief = Callable[[Caller, Case, Review], View | None]
"""Its template is included under the question, with its values as `brief`, and the raw proposal is left out.

The value `says_the_rest` leaves out the question's later sentences too, and `answers_elsewhere` the form for an answer.
"""

QUESTION_BRIEFS: dict[str, QuestionBrief] = {}


def question_brief(flow: str) -> Callable[[QuestionBrief], QuestionBrief]:
    return lambda brief: QUESTION_BRIEFS.setdefault(flow, brief)
