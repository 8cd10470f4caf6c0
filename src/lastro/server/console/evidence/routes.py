"""A citation's own page, which script shows in a drawer, and the pictures of pages."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import Response

from lastro.core.evidence import Citation
from lastro.knowledge.facts.history import Version
from lastro.server import refusals, sight
from lastro.server.callers import Reader
from lastro.server.console.evidence import exhibits, pictures
from lastro.server.console.evidence.excerpts import excerpt_of
from lastro.server.console.evidence.opening import Archive, Original
from lastro.server.console.rendering import render

router = APIRouter(prefix="/evidence")

_AROUND = 12

PageNumber = Annotated[int | None, Query(ge=1, le=100_000)]


def _cited(caller: Reader, source: str = "", version: str = "", case: str | None = None) -> Original | Version:
    return Archive(caller, sight.case(caller.lastro, case) if case else None).open(source, version)


Cited = Annotated[Original | Version, Depends(_cited)]


@router.get("")
def show(
    request: Request,
    cited: Cited,
    locator: str = "",
    mark: str = "",
    case: str | None = None,
    page: PageNumber = None,
    brief: bool = False,
) -> Response:
    if isinstance(cited, Version):
        return render(request, "evidence/page.html", fact=cited, citation=cited.record.cite(), case_id=case)
    source = cited.source
    excerpt = excerpt_of(source, locator, mark, around=exhibits.AROUND if brief else _AROUND, page=page)
    citation = Citation(source.name, source.version, locator, "")
    shown = {"original": cited, "excerpt": excerpt, "citation": citation, "case_id": case, "brief": brief}
    return render(request, "evidence/page.html", fact=None, **shown)


@router.get("/picture")
def picture(cited: Cited, page: PageNumber = None) -> Response:
    if isinstance(cited, Version) or not cited.has_pages:
        raise refusals.NO_ROUTE()
    return Response(pictures.png_of(cited.source, page or 1), media_type="image/png")
