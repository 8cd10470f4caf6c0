"""The map of each flow that the operator offers."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.quality.map.of_flow import map_of
from lastro.quality.map.page import as_body, asset
from lastro.server.callers import Lang, Reader
from lastro.server.console.rendering import render
from lastro.server.forms.offer import flow_named

router = APIRouter()


@router.get("/quality/map/{flow}")
def map_page(request: Request, caller: Reader, language: Lang, flow: str) -> Response:
    body = as_body(map_of(caller.lastro, flow_named(caller, flow), language), language, cases_at="/cases/")
    return render(request, "quality/map.html", flow=flow, body=body)


@router.get("/quality/map.css")
def style(caller: Reader) -> Response:
    return Response(asset("map.css"), media_type="text/css")


@router.get("/quality/map.js")
def script(caller: Reader) -> Response:
    return Response(asset("map.js"), media_type="text/javascript")
