"""The map of a flow that the operator offers."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from starlette.responses import PlainTextResponse, Response

from lastro.quality.map.mermaid import as_mermaid
from lastro.quality.map.model import Map
from lastro.quality.map.of_flow import CASES_READ, map_of
from lastro.quality.map.page import as_page
from lastro.server import downloads
from lastro.server.api.replies import Json
from lastro.server.callers import Lang, Reader
from lastro.server.forms.offer import flow_named

router = APIRouter(tags=["quality"])


@router.get("/flows/{flow}/map", response_model=Map)
def get_map(
    caller: Reader,
    language: Lang,
    flow: str,
    format: Literal["json", "html", "mermaid"] = "json",
    inside: Annotated[str | None, Query(description="For Mermaid, this role's view.")] = None,
    cases: Annotated[int, Query(ge=0, le=CASES_READ, description="How many of the newest to read.")] = CASES_READ,
) -> Response:
    """What the flow declares, and which recorded case has exercised each part. It holds no case's content."""
    drawn = map_of(caller.lastro, flow_named(caller, flow), language, cases=cases)
    if format == "html":
        return downloads.download(f"{flow}-map.html", as_page(drawn, language).encode())
    return PlainTextResponse(as_mermaid(drawn.view(inside), language)) if format == "mermaid" else Json(drawn.to_json())
