"""Starting a case of any flow that the operator offers."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from starlette.responses import RedirectResponse, Response

from lastro.core.errors import InputError
from lastro.server import forms, problems
from lastro.server.callers import Lang, Runner
from lastro.server.console import entering
from lastro.server.console.links import url
from lastro.server.console.rendering import render
from lastro.server.uploads import given_in

router = APIRouter(prefix="/start")


@router.get("")
def choose(request: Request, caller: Runner) -> Response:
    return render(request, "cases/flows.html", forms=forms.offered(caller))


@router.get("/{flow}")
def fill_in(request: Request, caller: Runner, flow: str) -> Response:
    """A link may fill in some fields, as in `/start/permit?permit=WP-1`."""
    return render(request, "cases/start.html", form=forms.find(caller, flow), typed=request.query_params, error=None)


@router.post("/{flow}")
def start(
    request: Request, caller: Runner, flow: str, given: Annotated[dict[str, Any], Depends(given_in)], language: Lang
) -> Response:
    form = forms.find(caller, flow)
    try:
        case = form.start(caller.lastro, entering.as_typed(form.fields, given, language))
    except InputError as error:
        typed = entering.texts_in(given)
        return render(request, "cases/start.html", problems.status_of(error), form=form, typed=typed, error=error)
    return RedirectResponse(url(f"/cases/{case.id}", repeated="yes" if case.repeated else None), 303)
