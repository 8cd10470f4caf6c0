"""Every open work permit as it stands, and what runs out soon."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from lastro.flows import permit
from lastro.flows.permit import standing
from lastro.flows.permit.assessment import assess, is_finished
from lastro.flows.permit.runs import last_release
from lastro.flows.permit.words import thing
from lastro.server import sight
from lastro.server.callers import Lang, Reader
from lastro.server.console.naming import Names
from lastro.server.console.rendering import render
from lastro.server.console.slices import slice_of

router = APIRouter()


@router.get("/permits")
def permits(request: Request, caller: Reader, language: Lang, at: str = "") -> Response:
    names = Names.of(caller.lastro, language, at or None)
    base = names.base
    shown = slice_of(request, [each for each in base.permits() if not is_finished(base, each)], 25)
    return render(
        request,
        "knowledge/permits.html",
        at=at,
        names=names,
        shown=shown,
        assessments=[assess(base, each) for each in shown.items],
        releases={each: last_release(caller.lastro, each, at=at or None) for each in shown.items},
        notices=sight.cases(caller.lastro, flow=permit.permit_watch.name, status="waiting", limit=1).items,
        may_check=caller.may("run") and permit.permit.name in caller.site.config.flows_of(caller.tenant),
    )


@router.get("/expiring")
def expiring(
    request: Request, caller: Reader, language: Lang, days: Annotated[int, Query(ge=0, le=3660)] = 30, at: str = ""
) -> Response:
    names = Names.of(caller.lastro, language, at or None)
    shown = slice_of(request, standing.expiring(caller.lastro, timedelta(days), at=at or None))
    values = {"days": days, "at": at, "today": names.base.moment.date(), "names": names, "thing": thing}
    return render(request, "knowledge/expiring.html", shown=shown, **values)
