"""Sending a month of hospital lots as one zip."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from lastro.core.errors import InputError
from lastro.server import problems
from lastro.server.callers import Lang, Runner
from lastro.server.console import entering
from lastro.server.console.rendering import render
from lastro.server.forms.month import MonthForm
from lastro.server.uploads import given_in

router = APIRouter(prefix="/start/audit/month")


@router.get("")
def fill_in(request: Request, caller: Runner) -> Response:
    return render(request, "cases/start.html", form=MonthForm.of(caller), typed={}, error=None)


@router.post("")
def start(
    request: Request, caller: Runner, given: Annotated[dict[str, Any], Depends(given_in)], language: Lang
) -> Response:
    form = MonthForm.of(caller)
    try:
        month = form.start(caller.lastro, entering.as_typed(form.fields, given, language))
    except InputError as error:
        typed = entering.texts_in(given)
        return render(request, "cases/start.html", problems.status_of(error), form=form, typed=typed, error=error)
    return render(request, "cases/month.html", month=month)
