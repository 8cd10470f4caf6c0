"""A hospital's check before sending, and its appeal of glosas."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.cases.case import Case
from lastro.core.errors import InputError
from lastro.flows.audit.exchange.digest import LABELS, digest_of_appeal, digest_of_check
from lastro.flows.audit.exchange.recurso import Filing
from lastro.server.audits import recurso_of
from lastro.server.callers import Runner
from lastro.server.console import cases
from lastro.server.console.posted import NOTHING, Posted
from lastro.server.console.result_pages import View, result_page
from lastro.server.console.slices import slice_of
from lastro.server.results import local_now
from lastro.server.site import Caller

router = APIRouter()


@result_page("tiss-check", "tiss-appeal")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not case.result:
        return None
    today = local_now(caller.lastro).date()
    digest = digest_of_check(case.result) if case.flow == "tiss-check" else digest_of_appeal(case.result, today=today)
    sections = {name: entries for name, entries in digest.sections.items() if entries}
    show = request.query_params.get("show")
    show = show if show in sections else next(iter(sections), None)
    shown = slice_of(request, sections.get(show or "", []))
    values = {"digest": digest, "labels": LABELS, "sections": sections, "show": show, "shown": shown}
    appeals = case.flow == "tiss-appeal" and any(each.appealed for each in case.result.positions)
    filing = {"may_file": appeals and caller.may("run"), "typed": getattr(request.state, "typed", NOTHING)}
    return View("results/digest.html", values | filing)


@router.post("/cases/{case}/recurso")
def write_recurso(request: Request, caller: Runner, case: str, form: Posted) -> Response:
    try:
        return recurso_of(caller, case, Filing(**{name: form[name] for name in Filing.model_fields}))
    except InputError as error:
        request.state.typed = form
        return cases.show(request, caller, case, error=error)
