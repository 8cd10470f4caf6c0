"""Loading the spreadsheets of people, trainings and permits."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.core.errors import InputError
from lastro.flows import permit
from lastro.flows.permit.templates import TEMPLATES
from lastro.flows.permit.uploads import require_whole
from lastro.server.callers import Attester
from lastro.server.console.posted import NOTHING, Posted
from lastro.server.console.rendering import render
from lastro.server.uploads import scratch

router = APIRouter(prefix="/permits/sheets")


@router.get("")
def ask(request: Request, caller: Attester) -> Response:
    return render(request, "knowledge/sheets.html", templates=TEMPLATES, typed=NOTHING, loaded=None, error=None)


@router.post("")
def load(request: Request, caller: Attester, form: Posted) -> Response:
    by, loaded, error = caller.name if form["verified"] else None, None, None
    try:
        files = form.required_files("files")
        with scratch() as folder:
            loaded = permit.load(caller.lastro, *folder.put_all(files), verified_by=by, until=form["until"] or None)
            require_whole(loaded)
    except InputError as refusal:
        error = refusal
    return render(request, "knowledge/sheets.html", templates=TEMPLATES, typed=form, loaded=loaded, error=error)
