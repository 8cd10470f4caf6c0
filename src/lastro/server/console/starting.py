"""Starting a case of any flow that the operator offers."""

from functools import partial

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from lastro.core.errors import InputError, Problem
from lastro.flows.audit import Audits
from lastro.server import forms, sight
from lastro.server.callers import Given, Lang, Runner
from lastro.server.console import entering
from lastro.server.console.links import url
from lastro.server.console.rendering import render
from lastro.server.forms.month import MonthForm
from lastro.workspace import Lastro

router = APIRouter(prefix="/start")

_AGREED = "_replace"

_WOULD_REPLACE = Problem(
    "console_would_replace",
    en=(
        "This bill has already been audited, and nothing was started. {work}",
        "To add a document, use that case's files. A new audit replaces it, and what changes must be decided again.",
    ),
    pt=(
        "Esta conta já foi auditada, e nada foi iniciado. {work}",
        "Para acrescentar um documento, use os arquivos daquele caso. Uma nova auditoria o substitui, e o que mudar"
        " terá de ser decidido de novo.",
    ),
)


@router.get("")
def choose(request: Request, caller: Runner) -> Response:
    return render(request, "cases/flows.html", forms=forms.offered(caller))


@router.get("/{flow}")
def fill_in(request: Request, caller: Runner, flow: str) -> Response:
    """A link may fill in some fields, as in `/start/permit?permit=WP-1`."""
    return render(request, "cases/start.html", form=forms.find(caller, flow), typed=request.query_params, error=None)


@router.post("/{flow}")
def start(request: Request, caller: Runner, flow: str, given: Given, language: Lang) -> Response:
    form, typed = forms.find(caller, flow), entering.texts_in(given)
    given.pop(_AGREED, None)
    lastro = caller.lastro.acting_as(caller.lastro.principal, _guard=partial(_ask_first, agreed=typed.get(_AGREED)))
    try:
        case = form.start(lastro, entering.as_typed(form.fields, given, language))
    except InputError as error:
        earlier = error.message.values["case"] if _WOULD_REPLACE.describes(error) else None
        values = {"form": form, "typed": typed, "error": error, "earlier": earlier}
        return render(request, "cases/start.html", **values)
    return RedirectResponse(url(f"/cases/{case.id}", repeated="yes" if case.repeated else None), 303)


@router.get("/audit/month")
def fill_in_a_month(request: Request, caller: Runner) -> Response:
    return render(request, "cases/start.html", form=MonthForm.of(caller), typed={}, error=None)


@router.post("/audit/month")
def start_a_month(request: Request, caller: Runner, given: Given, language: Lang) -> Response:
    """A lot that would replace someone's work is left out, and said to be. Sent by itself, it may."""
    form = MonthForm.of(caller)
    lastro = caller.lastro.acting_as(caller.lastro.principal, _guard=partial(_ask_first, agreed=None))
    try:
        month = form.start(lastro, entering.as_typed(form.fields, given, language))
    except InputError as error:
        typed = entering.texts_in(given)
        return render(request, "cases/start.html", form=form, typed=typed, error=error)
    return render(request, "cases/month.html", month=month)


def _ask_first(lastro: Lastro, case: str, *, agreed: str | None) -> None:
    """Before a new case takes the place of an audit that someone has signed or decided on."""
    sight.require_successor(lastro, case)
    if case != agreed and not lastro.cases.summary(case).superseded_by and (work := Audits(lastro).work_on(case)):
        raise _WOULD_REPLACE(case=case, work=work)
