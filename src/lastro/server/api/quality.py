"""Whether the flows are any good: their metrics, their checklists, and the bottlenecks of what they replace."""

from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends

from lastro.cases.files import File
from lastro.knowledge.settings import zone_named
from lastro.quality.bottlenecks import records
from lastro.quality.bottlenecks.log import read_log
from lastro.quality.bottlenecks.study import study
from lastro.quality.checklist.service import check
from lastro.quality.metrics.results import Every
from lastro.quality.metrics.service import measure
from lastro.server import sight
from lastro.server.api import shapes
from lastro.server.api.asking import Upload, sent, takes
from lastro.server.api.replies import Json
from lastro.server.callers import Lang, Reader, Runner
from lastro.server.forms.offer import flow_named, known_name
from lastro.server.uploads import sources_of

router = APIRouter(tags=["quality"])

_Study = shapes.having("Bottlenecks", steps=list[shapes.Object])


class Process(Upload):
    file: File
    """A table of case, step, start and end."""
    steps: File | None = None
    """A table of each step's owner, system, nature and evidence."""
    zone: str | None = None
    """Of the times that name none. By default, the tenant's."""
    skip_invalid: bool = False
    """Leave out the cases with a step that ends before it starts."""
    flow: str | None = None
    """Record the measurement for this flow's checks."""


@router.get("/metrics", response_model=shapes.having("Metrics", flows=list[shapes.Object]))
def get_metrics(
    caller: Reader,
    language: Lang,
    flow: str | None = None,
    since: date | None = None,
    until: date | None = None,
    every: Every | None = None,
) -> Json:
    """Of the cases opened in a period. All are counted, and only those that the credential may see are quoted."""
    flow, may_see = flow and known_name(caller, flow), partial(sight.may_see, caller.lastro)
    return Json(measure(caller.lastro, flow, since=since, until=until, every=every, may_see=may_see).to_json(language))


@router.get("/flows/{flow}/checks", response_model=shapes.having("Checklist", checks=list[shapes.Object]))
def check_flow(caller: Reader, flow: str, language: Lang) -> Json:
    """Twelve checks of its design."""
    return Json(check(caller.lastro, flow_named(caller, flow)).to_json(language))


@router.post("/bottlenecks", response_model=_Study, openapi_extra=takes(Process))
def find_bottlenecks(caller: Runner, body: Annotated[Process, Depends(sent(Process))], language: Lang) -> Json:
    """Rank the steps of a manual process by wait and rework. The files are not kept."""
    flow = flow_named(caller, body.flow) if body.flow else None
    zone = zone_named(body.zone) if body.zone else caller.lastro.settings.zone()
    steps = sources_of([body.steps])[0] if body.steps else None
    found = study(read_log(sources_of([body.file])[0], zone, skip_invalid=body.skip_invalid, steps=steps))
    if flow:
        records.keep(caller.lastro, flow.name, found)
    return Json(found.to_json(language))
