"""What someone should look at in the knowledge base."""

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from lastro.server.callers import Curator, Lang, Reader
from lastro.server.console.naming import Names
from lastro.server.console.posted import Posted
from lastro.server.console.rendering import render
from lastro.server.console.slices import slice_of

router = APIRouter(prefix="/alerts")


@router.get("")
def alerts(request: Request, caller: Reader, language: Lang) -> Response:
    """Those that nobody has seen come first."""
    notices = sorted(
        caller.lastro.knowledge.alerts.open(acknowledged=True), key=lambda each: bool(each.acknowledgement)
    )
    names = Names.of(caller.lastro, language)
    return render(request, "knowledge/alerts.html", shown=slice_of(request, notices), names=names)


@router.post("/{alert}")
def acknowledge(caller: Curator, alert: str, form: Posted) -> Response:
    caller.lastro.knowledge.alerts.acknowledge(alert, note=form["note"])
    return RedirectResponse("/knowledge/alerts", 303)
