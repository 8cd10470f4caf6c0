"""A hospital's check before sending, and its appeal of glosas."""

from starlette.requests import Request

from lastro.cases.case import Case
from lastro.flows.audit.exchange.digest import LABELS, digest_of_appeal, digest_of_check
from lastro.server.console.result_pages import View, result_page
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller


@result_page("tiss-check", "tiss-appeal")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not case.result:
        return None
    today = caller.lastro.now().astimezone(caller.lastro.settings.zone()).date()
    digest = digest_of_check(case.result) if case.flow == "tiss-check" else digest_of_appeal(case.result, today=today)
    sections = {name: entries for name, entries in digest.sections.items() if entries}
    show = request.query_params.get("show")
    show = show if show in sections else next(iter(sections), None)
    shown = slice_of(request, sections.get(show or "", []))
    values = {"digest": digest, "labels": LABELS, "sections": sections, "show": show, "shown": shown}
    return View("results/digest.html", values)
