"""Cases: the list, and each one's result, timeline and files."""

from contextlib import suppress
from typing import Any, Literal, get_args

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from lastro.cases.case import Case, Summary
from lastro.cases.events import Status
from lastro.cases.state import FINAL
from lastro.core.errors import InputError, LastroError
from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.server import forms, problems, refusals, results, sight
from lastro.server.callers import Given, Lang, Reader, Runner
from lastro.server.console import entering, own_flows
from lastro.server.console.outcomes import outcome_of
from lastro.server.console.rendering import render
from lastro.server.console.result_pages import RESULT_PAGES, View
from lastro.server.console.story import beats_of
from lastro.server.forms.fields import Field
from lastro.server.site import Caller

router = APIRouter(prefix="/cases")

_PAGE_SIZE = 50
_PAGES_SEARCHED = 40


@router.get("")
def list_cases(
    request: Request,
    caller: Reader,
    q: str = "",
    flow: str = "",
    status: Status | Literal[""] = "",
    after: str | None = None,
) -> Response:
    page = _matching(caller, q, after, flow=flow or None, status=status or None)
    outcomes = {each.id: request.app.state.outcomes.of(caller.lastro, caller.tenant, each) for each in page.items}
    flows = {*caller.site.config.flows_of(caller.tenant), *(each.flow for each in page.items), flow} - {""}
    filters = {"flow": flow, "status": status, "flows": sorted(flows), "statuses": get_args(Status)}
    return render(request, "cases/list.html", page=page, outcomes=outcomes, q=q, **filters)


@router.get("/{case}")
def result(request: Request, caller: Reader, case: str, seen: int | None = None) -> Response:
    return _unchanged(caller, case, seen) or show(request, caller, case)


@router.get("/{case}/timeline")
def timeline(
    request: Request, caller: Reader, case: str, language: Lang, seen: int | None = None, step: int | None = None
) -> Response:
    if step is None:
        return _unchanged(caller, case, seen) or _page(request, caller, case, "timeline")
    sight.case(caller.lastro, case)
    for entry in caller.lastro.cases.timeline(case, language=language):
        if entry["seq"] == step and "why" in entry:
            return render(request, "cases/step.html", case=caller.lastro.cases.summary(case), entry=entry)
    raise refusals.NO_ROUTE()


@router.get("/{case}/files")
def files(request: Request, caller: Reader, case: str) -> Response:
    return _page(request, caller, case, "files")


@router.post("/{case}/files")
def supply(request: Request, caller: Runner, case: str, given: Given) -> Response:
    try:
        forms.supply(caller, case, given)
    except InputError as error:
        return _page(request, caller, case, "files", error)
    return RedirectResponse(f"/cases/{case}", 303)


@router.post("/{case}/cancel")
def cancel(request: Request, caller: Runner, case: str, given: Given) -> Response:
    sight.require(caller.lastro, case)
    try:
        caller.lastro.cases.cancel(case, reason=entering.texts_in(given).get("reason", ""))
    except InputError as error:
        return show(request, caller, case, error=error)
    return RedirectResponse(f"/cases/{case}", 303)


@router.post("/{case}/resume")
def resume(request: Request, caller: Runner, case: str) -> Response:
    sight.require(caller.lastro, case)
    try:
        caller.lastro.cases.resume(case, wait=0)
    except InputError as error:
        return show(request, caller, case, error=error)
    return RedirectResponse(f"/cases/{case}", 303)


def show(request: Request, caller: Caller, case: str, *, error: LastroError | None = None) -> Response:
    """The case's result, or while it has none, its timeline."""
    return _page(request, caller, case, "result", error)


def _matching(caller: Caller, words: str, after: str | None, **filters: Any) -> sight.Page[Summary]:
    """Labels are in no index, so a search reads a bounded number of pages, and says where to go on from."""
    wanted, found = fold(words).split(), list[Summary]()
    for _ in range(_PAGES_SEARCHED if wanted else 1):
        items, after = sight.cases(caller.lastro, after=after, limit=_PAGE_SIZE, **filters)
        found += (each for each in items if all(word in fold(f"{each.label} {each.id}") for word in wanted))
        if not after or len(found) >= _PAGE_SIZE:
            break
    return sight.Page(found, after)


def _unchanged(caller: Caller, case: str, seen: int | None) -> Response | None:
    """A live page asks often, with the number of entries that it has."""
    sight.require(caller.lastro, case)
    return Response(status_code=204) if seen == caller.lastro.cases.length(case) else None


def _page(request: Request, caller: Caller, id: str, tab: str, error: LastroError | None = None) -> Response:
    lastro, language = caller.lastro, problems.language(request)
    length = lastro.cases.length(id)  # first, so that whatever happens meanwhile is still news
    case = sight.case(lastro, id)
    view = _view_of(request, caller, case) if tab == "result" else None
    if tab == "files":
        view = View("cases/files.html", {"late_fields": _late_fields(caller, case)})
    is_working = case.status in ("queued", "running")
    frame = {
        "case": case,
        "tab": tab,
        "outcome": outcome_of(case),
        "about": case.to_json(language),
        "summary": lastro.cases.summary(id),
        "downloads": list(results.outputs(lastro, case, language)),
        "is_working": is_working,
        "has_ended": case.status in FINAL,
        "seen": length if tab != "files" and (is_working or (not view and case.status not in FINAL)) else None,
        "error": error,
    }
    view = view or _timeline(caller, case, language)
    values = {**view.values, "case": case, "frame": frame, "fragment": view.template}
    return render(request, "cases/case.html", problems.status_of(error) if error else 200, **values)


def _timeline(caller: Caller, case: Case, language: Language) -> View:
    beats = beats_of(caller.lastro.cases.timeline(case.id, language=language))
    reviews = {} if case.erased_by else {each.id: each for each in caller.lastro.reviews.of_case(case.id)}
    return View("cases/timeline.html", {"beats": beats, "reviews": reviews})


def _view_of(request: Request, caller: Caller, case: Case) -> View | None:
    if case.erased_by:
        return None
    if own_page := RESULT_PAGES.get(case.flow):
        return own_page(request, caller, case)
    result = own_flows.result_of(case, problems.language(request))
    return None if result is None else View("cases/result.html", {"result": result})


def _late_fields(caller: Caller, case: Case) -> list[Field]:
    with suppress(InputError):
        form = forms.find(caller, case.flow)
        if form.amend and caller.may("run") and case.status != "cancelled" and not case.erased_by:
            return [field for field in form.fields if field.kind == "files"]
    return []
