"""Reading, following and steering cases."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import StreamingResponse

from lastro.cases.case import Case, Summary
from lastro.cases.events import Status
from lastro.cases.reproduction import reproduction_json
from lastro.server import downloads, forms, results, sight
from lastro.server.api import shapes
from lastro.server.api.asking import After, AsRole, Body, Limit, acting, takes
from lastro.server.api.replies import Json, Queuing
from lastro.server.callers import Given, Lang, Reader, Runner
from lastro.server.following import server_sent_events
from lastro.server.forms.offer import known_name

router = APIRouter(prefix="/cases", tags=["cases"])

Number = Annotated[int, Query(ge=0, le=2**31)]


class Cancellation(Body):
    reason: str = ""


class Fork(Body):
    step: str | int | None = None
    """The first step to do again, by its role or its number."""


@router.get("", response_model=shapes.Cases)
def list_cases(
    caller: Reader,
    flow: str | None = None,
    status: Status | None = None,
    after: After = None,
    limit: Limit = sight.PAGE_SIZE,
) -> Json:
    """The newest first."""
    flow = flow and known_name(caller, flow)
    page = sight.cases(caller.lastro, flow=flow, status=status, after=after, limit=limit)
    return Json(page.to_json("cases", Summary.to_json))


@router.get("/{case}", response_model=shapes.Timeline)
def show_case(caller: Reader, case: str, language: Lang, full: bool = False) -> Json:
    """Its fields and its timeline. `full` includes large values and, for an admin, tracebacks."""
    return Json(sight.case_json(caller.lastro, case, language, full=full))


@router.get("/{case}/result", response_model=shapes.Case)
def case_result(caller: Reader, case: str, language: Lang) -> Json:
    """Its fields and its result so far, as its flow's command prints them. For a flow of your own, `result`."""
    return Json(results.result_text(caller.lastro, sight.case(caller.lastro, case), language).encode())


@router.get("/{case}/events", response_class=StreamingResponse, responses=shapes.STREAM)
def follow_case(
    caller: Reader,
    case: str,
    language: Lang,
    after: Number = 0,
    last: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=2**31)] = None,
    wait: Annotated[float, Query(ge=0, le=3600, description="Seconds after which to close the stream.")] = 3600,
) -> StreamingResponse:
    """An `entry` for each one of the timeline, with its number as the id, and then `end` if the case has ended."""
    sight.case(caller.lastro, case)
    events = server_sent_events(caller, case, after if last is None else last, language, seconds=wait)
    return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@router.get("/{case}/files", response_model=shapes.CaseFiles)
def list_case_files(caller: Reader, case: str, language: Lang) -> Json:
    """The files pinned to it, and the names of the outputs that it can give now."""
    found = sight.case(caller.lastro, case)
    files = [{"name": each.name, "sha256": each.sha256, "kind": each.kind} for each in found.files]
    return Json({"files": files, "outputs": sorted(results.outputs(caller.lastro, found, language))})


@router.get("/{case}/files/{sha256}", response_class=Response, responses=shapes.BYTES)
def download_case_file(caller: Reader, case: str, sha256: str) -> Response:
    """One of its own files, as it was given."""
    found = sight.case(caller.lastro, case)
    for file in found.files:
        if file.sha256 == sha256:
            return downloads.download(file.name, found.open(file).data)
    raise downloads.NO_SUCH_FILE(owner=case, name=sha256)


@router.get("/{case}/outputs/{output}", response_class=Response, responses=shapes.BYTES)
def download_case_output(caller: Reader, case: str, output: str, language: Lang) -> Response:
    """Such as report.html or report.xlsx."""
    if make := results.outputs(caller.lastro, sight.case(caller.lastro, case), language).get(output):
        return downloads.download(output, make())
    raise downloads.NO_SUCH_FILE(owner=case, name=output)


@router.get("/{case}/verification", response_model=shapes.Case)
def verify_case(caller: Reader, case: str, language: Lang) -> Json:
    """Check that nothing in its record was changed or removed. If it was, the problem is `case_damaged`."""
    fields = sight.case(caller.lastro, case).to_json(language)
    return Json(fields | {"verified": True} | vars(caller.lastro.cases.verify(case)))


@router.get("/{case}/replay", response_model=shapes.Case)
def replay_case(
    caller: Reader, case: str, language: Lang, until: Annotated[int | None, Query(ge=1, le=2**31)] = None
) -> Json:
    """Walk its record through its flow's router, calling nothing."""
    sight.require(caller.lastro, case)
    replayed = caller.lastro.cases.replay(case, until=until)
    departures = [reason.say(language) for reason in replayed.departures]
    return Json(replayed.case.to_json(language) | {"result": replayed.case.result_json(), "departures": departures})


@router.get("/{case}/reproduction", response_model=shapes.having("Reproduction", reproduced=bool, steps=list))
def reproduce_case(caller: Reader, case: str) -> Json:
    """The versions behind each step, with its readings put again to the knowledge of that time."""
    sight.require(caller.lastro, case)
    return Json(reproduction_json(case, caller.lastro.cases.reproduce(case)))


@router.get("/{case}/evidence", response_model=shapes.having("Provenance"))
def case_evidence(caller: Reader, case: str, as_role: AsRole = None) -> Json:
    """From its result and its decisions back to their sources, as W3C PROV-JSON."""
    sight.require(caller.lastro, case)
    return Json(acting(caller, as_role).cases.evidence(case).to_prov())


@router.post("/{case}/resume", response_model=shapes.Case)
def resume_case(caller: Runner, case: str, language: Lang) -> Json:
    """Go on from the last finished step, within this request. A worker does the same by itself."""
    sight.require(caller.lastro, case)
    return Json(results.result_text(caller.lastro, caller.lastro.cases.resume(case, wait=0), language).encode())


@router.post("/{case}/cancel", response_model=shapes.Case)
def cancel_case(caller: Runner, case: str, language: Lang, body: Cancellation | None = None) -> Json:
    """Stop it and withdraw its reviews. An effect in doubt is still settled, and never sent again."""
    sight.require(caller.lastro, case)
    return Json(caller.lastro.cases.cancel(case, reason=body.reason if body else "").to_json(language))


@router.post("/{case}/supply", status_code=202, response_model=shapes.Case, openapi_extra=takes(None))
async def supply_case(caller: Runner, case: str, given: Given, queuing: Queuing) -> Json:
    """Give it late or corrected inputs, in the fields of its flow. Only the roles that they reach run again."""
    return await queuing(lambda: forms.supply(caller, case, given))


@router.post("/{case}/fork", status_code=202, response_model=shapes.Case)
async def fork_case(caller: Runner, case: str, queuing: Queuing, body: Fork | None = None) -> Json:
    """Queue a new case with this one's work before a step. No effect is repeated."""

    def fork() -> Case:
        sight.require(caller.lastro, case)
        return caller.lastro.cases.fork(case, step=body.step if body else None)

    return await queuing(fork)
