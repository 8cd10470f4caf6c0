"""The inventory, one document's card and history, and adding one."""

from typing import Any, get_args

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.core.errors import InputError, LastroError
from lastro.knowledge.documents.card import Authority
from lastro.server import problems, sight
from lastro.server.access.roles import ADMIN
from lastro.server.callers import Curator, Lang, Reader
from lastro.server.console.posted import NOTHING, Fields, Posted, attempt
from lastro.server.console.rendering import render
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller
from lastro.server.uploads import scratch

router = APIRouter()

_DECLARED = ("owner", "collection", "authority", "valid_from", "valid_until")
_MOST_CASES = 20


@router.get("/documents")
def inventory(request: Request, caller: Reader, collection: str = "", due: bool = False) -> Response:
    """An admin is shown the cards of restricted documents too, and nothing of their text."""
    items = caller.lastro.documents.inventory(restricted=ADMIN in caller.roles)
    chosen = [each for each in items if collection in ("", each.card.collection) and (not due or each.is_due)]
    collections = sorted({each.card.collection for each in items})
    filters = {"collection": collection, "collections": collections, "due": due}
    return render(request, "knowledge/documents.html", shown=slice_of(request, chosen), **filters)


@router.get("/documents/new")
def blank(request: Request, caller: Curator) -> Response:
    return _form(request, NOTHING)


@router.post("/documents/new")
def add(request: Request, caller: Curator, form: Posted, language: Lang) -> Response:
    declared: dict[str, Any] = {name: form[name] for name in _DECLARED if form[name]}
    if readers := form["readers"].replace(",", " ").split():
        declared["readers"] = readers
    try:
        files = form.required_files("files")
        with scratch() as folder:
            report = caller.lastro.documents.upload(*folder.put_all(files), **declared)
            return _form(request, form, 422 if report.refused else 200, folder.hidden(report.to_json(language)))
    except InputError as error:
        return _form(request, form, problems.status_of(error), error=error)


@router.get("/documents/{document:path}")
def show(request: Request, caller: Reader, document: str) -> Response:
    return _page(request, caller, document)


@router.post("/documents/{document:path}")
def update(request: Request, caller: Curator, document: str, form: Posted) -> Response:
    documents = caller.lastro.documents
    id = documents.get(document).id

    def act() -> str:
        if form["action"] == "revoke":
            documents.revoke(id, reason=form["reason"])
        elif form["action"] == "reviewed":
            documents.reviewed(id, note=form["note"])
        return "/knowledge/documents"

    return attempt(act, lambda error: _page(request, caller, id, error))


def _form(
    request: Request, typed: Fields, status: int = 200, report: object = None, error: LastroError | None = None
) -> Response:
    values = {"typed": typed, "report": report, "error": error, "authorities": get_args(Authority)}
    return render(request, "knowledge/new_document.html", status, **values)


def _page(request: Request, caller: Caller, id: str, error: LastroError | None = None) -> Response:
    lastro = caller.lastro
    card = lastro.documents.describe(id)
    citing = [lastro.cases.summary(each) for each in card["cases"][-_MOST_CASES:] if sight.may_see(lastro, each)]
    return render(request, "knowledge/document.html", card=card, citing=citing[::-1], error=error)
