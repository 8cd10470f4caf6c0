"""Search, with why each hit is where it is."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from lastro.server.callers import Lang, Reader
from lastro.server.console.naming import Names
from lastro.server.console.rendering import render

router = APIRouter()

_MOST_ENTITIES = 12


@router.get("")
def search(
    request: Request,
    caller: Reader,
    language: Lang,
    q: Annotated[str, Query(max_length=4000)] = "",
    at: str = "",
    known_at: str = "",
) -> Response:
    lastro, q, valid, known = caller.lastro, q.strip(), at or None, known_at or None
    return render(
        request,
        "knowledge/search.html",
        q=q,
        at=at,
        known_at=known_at,
        results=lastro.search(q, at=valid, known_at=known) if q else None,
        entities=lastro.facts.find(q, at=valid, known_at=known)[:_MOST_ENTITIES] if q else [],
        names=Names.of(lastro, language, valid),
    )
