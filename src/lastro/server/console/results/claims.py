"""A checked text, claim by claim."""

from collections import Counter

from starlette.requests import Request

from lastro.cases.case import Case
from lastro.server.console.result_pages import View, result_page
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller


@result_page("factcheck")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not (report := case.result):
        return None
    counts, show = Counter(each.verdict for each in report.claims), request.query_params.get("show")
    show = show if show in counts else None
    shown = slice_of(request, [each for each in report.claims if show in (None, each.verdict)])
    return View("results/claims.html", {"report": report, "counts": counts, "show": show, "shown": shown})
