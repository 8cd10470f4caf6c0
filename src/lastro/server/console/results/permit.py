"""A work permit's checks: as they were asked for, as they were signed, or as a notice found them."""

from contextlib import suppress

from starlette.requests import Request

from lastro.cases.case import Case
from lastro.core.errors import InputError
from lastro.flows import permit
from lastro.flows.permit import runs
from lastro.flows.permit.assessment import sentence
from lastro.flows.permit.base import code_of
from lastro.flows.permit.flow import Cleared
from lastro.flows.permit.runs import assessment_of
from lastro.flows.permit.watching import Concern
from lastro.inbox.reviews import Review
from lastro.server.console.result_pages import View, question_brief, result_page
from lastro.server.site import Caller


@result_page("permit")
def check(request: Request, caller: Caller, case: Case) -> View | None:
    if not ((explanation := case.result) and (asked := case.get(permit.Request))):
        return None
    release, uncovered = runs.coverage(caller.lastro, case)
    told = {"question": asked, "quotes": explanation.quotes, "release": release, "uncovered": uncovered}
    return _view(caller, explanation.assessment, **told)


@result_page("permit-release")
def release(request: Request, caller: Caller, case: Case) -> View | None:
    if not (cleared := case.get(Cleared)):
        return None
    uncovered = case.result and runs.unsigned(caller.lastro, case.result)
    return _view(caller, cleared.assessment, release=case.result, uncovered=uncovered)


@question_brief("permit-release")
def crew(caller: Caller, case: Case, review: Review) -> View | None:
    cleared = case.get(Cleared)
    return View("inbox/crew.html", {"people": cleared.assessment.people}) if cleared else None


@result_page("permit-watch")
def notice(request: Request, caller: Caller, case: Case) -> View | None:
    concern = case.get(Concern)
    return _view(caller, concern.assessment, headline=concern.headline) if concern else None


def _view(caller: Caller, assessment: permit.Assessment, **told: object) -> View:
    """With how the permit stands now, so that nobody starts work on an old answer."""
    now = None
    with suppress(InputError):
        now = assessment_of(caller.lastro, assessment.permit)
    values = {
        "assessment": assessment,
        "code": code_of(assessment.permit),
        "now": now,
        "sentence": sentence,
        "offered": caller.site.config.flows_of(caller.tenant) if caller.may("run") else (),
        "headline": assessment.headline,
        "quotes": (),
        **dict.fromkeys(("question", "release", "uncovered")),
    }
    return View("results/permit.html", values | told)
