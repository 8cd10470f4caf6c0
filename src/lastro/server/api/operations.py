"""Alerts, duties, connectors and drift: what needs attention, and what runs by itself."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import StrictBool

from lastro.cases.files import File
from lastro.core.clock import to_micros
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, Body, Names, Upload, acting, sent, takes
from lastro.server.api.paging import Paging
from lastro.server.api.replies import Json
from lastro.server.callers import Administrator, Curator, Lang, Reader
from lastro.server.uploads import scratch

router = APIRouter(tags=["operations"])

_Alerts = shapes.having("Alerts", alerts=list[shapes.Object])
_Duties = shapes.having("Duties", duties=list[shapes.Object])
_Connectors = shapes.having("Connectors", connectors=list[shapes.Object])


class Acknowledgement(Body):
    note: str = ""
    """What is being done about it."""


class Chosen(Body):
    names: tuple[str, ...] = ()
    """Left out, all of them."""


class Run(Chosen):
    full: StrictBool = False
    """Read everything, and not only what is past the cursor."""


class Descriptions(Upload):
    files: tuple[File, ...]
    """OpenAPI, TypeDoc, UI manifests or replies. Older ones first."""
    minor: bool = False
    """List additions and other minor changes too."""


@router.get("/alerts", response_model=shapes.having("AlertPage", alerts=list[shapes.Object], **shapes.PAGED))
def list_alerts(caller: Reader, language: Lang, paging: Paging, acknowledged: bool = False) -> Json:
    """Those whose condition still holds, the oldest first."""
    found = caller.lastro.knowledge.alerts.open(acknowledged=acknowledged)
    return paging(
        "alerts",
        found,
        key=lambda notice: [to_micros(notice.alert.raised_at), notice.alert.kind, notice.alert.about],
        each=lambda notice: notice.to_json(language),
    )


@router.post("/alerts/{alert}/acknowledge", response_model=_Alerts)
def acknowledge_alert(caller: Curator, alert: str, language: Lang, body: Acknowledgement | None = None) -> Json:
    """It is raised again only if its condition ends and returns."""
    seen = caller.lastro.knowledge.alerts.acknowledge(alert, note=body.note if body else "")
    return Json({"alerts": [each.to_json(language) for each in seen]})


@router.get("/duties", response_model=_Duties)
def list_duties(caller: Administrator) -> Json:
    """How each last went."""
    return Json({"duties": [each.to_json() for each in caller.lastro.duties.statuses()]})


@router.post("/duties/run", response_model=_Duties)
def run_duties(caller: Administrator, body: Chosen | None = None) -> Json:
    """Do them now. One that failed has an `error`."""
    return Json({"duties": [each.to_json() for each in caller.lastro.duties.run(*body.names if body else ())]})


@router.get("/capabilities", response_model=shapes.having("Capabilities", capabilities=list[shapes.Object]))
def list_capabilities(caller: Administrator) -> Json:
    """The operator's ways to call outside systems, as this tenant has them."""
    own = (each for each in caller.lastro.capabilities if not each.refreshes or each.refreshes[0] == caller.tenant)
    return Json({"capabilities": [each.to_json() for each in own]})


@router.get("/connectors", response_model=_Connectors)
def list_connectors(caller: Administrator) -> Json:
    """As the operator declared them, in the order in which they run."""
    return Json({"connectors": [each.to_json() for each in caller.lastro.connectors.all()]})


@router.get("/connectors/health", response_model=_Connectors)
def connector_health(caller: Administrator, language: Lang) -> Json:
    """How each last went. It calls nothing."""
    return Json({"connectors": [each.to_json(language) for each in caller.lastro.connectors.health()]})


@router.post("/connectors/run", response_model=shapes.having("Runs", runs=list[shapes.Object]))
def run_connectors(caller: Administrator, language: Lang, body: Run | None = None) -> Json:
    """Run them now. Each run has its `status`."""
    body = body or Run()
    return Json(
        {"runs": [each.to_json(language) for each in caller.lastro.connectors.run(*body.names, full=body.full)]}
    )


@router.get("/connectors/aside", response_model=shapes.having("Aside", aside=list[shapes.Object]))
def list_aside(caller: Administrator, language: Lang, name: Names = None, as_role: AsRole = None) -> Json:
    """What was set aside, by its id or its connector's name, or all."""
    return Json({"aside": [each.to_json(language) for each in acting(caller, as_role).connectors.aside(*name or ())]})


@router.delete("/connectors/aside/{aside}", response_model=shapes.having("Discarded", discarded=int))
def discard_aside(caller: Administrator, aside: str) -> Json:
    """Erase what was set aside, by its id or its connector's name."""
    return Json({"discarded": caller.lastro.connectors.discard(aside)})


@router.post("/drift", response_model=shapes.having("Drift", compared=list), openapi_extra=takes(Descriptions))
def check_drift(
    caller: Administrator, body: Annotated[Descriptions, Depends(sent(Descriptions))], language: Lang
) -> Json:
    """Compare the descriptions of a system, and raise KNOWLEDGE_DRIFT where they disagree."""
    with scratch() as folder:
        return Json(folder.hidden(caller.lastro.drift(*folder.put_all(body.files)).to_json(language, minor=body.minor)))
