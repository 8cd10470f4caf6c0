"""The queue between agents. A recipient acts in the role to which the demand is addressed, and must hold it."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from lastro.cases.files import File
from lastro.inbox.demand_record import DemandStatus
from lastro.server import demands, downloads, forms, sight
from lastro.server.api import shapes
from lastro.server.api.asking import After, Body, Limit, Upload, sent, takes
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Administrator, Demander, Lang, Reader, Runner
from lastro.server.uploads import sources_of

router = APIRouter(tags=["demands"])

_Automated = shapes.having("Automated", automated=dict[str, dict[str, str]])


class NewDemand(Upload):
    to: str
    request: str
    expects: str = ""
    """The output that is expected. Without it, the demand waits for clarification."""
    context: str = ""
    sources: tuple[File, ...] = ()
    key: str | None = None
    """The same key is the same demand, for ever."""


class Result(Upload):
    result: str | None = None
    dependency: str | None = None
    """What it waits for or, with a result, what that leaves open."""
    artefacts: tuple[File, ...] = ()


class Clarification(Upload):
    text: str = ""
    expects: str = ""
    sources: tuple[File, ...] = ()


class Question(Body):
    question: str


class Withdrawal(Body):
    reason: str


class Recipient(Body):
    flow: str
    """One of those that GET /v1/flows lists."""


@router.post("/demands", status_code=201, response_model=shapes.Demand, openapi_extra=takes(NewDemand))
def add_demand(
    caller: Demander, body: Annotated[NewDemand, Depends(sent(NewDemand))], once: Once, language: Lang
) -> Json:
    """Register a demand. That starts nobody."""
    fields: dict[str, Any] = dict(body) | {"sources": sources_of(body.sources)}
    return once(lambda: demands.add(caller.lastro, **fields).to_json(language), 201)


@router.get("/demands", response_model=shapes.Demands)
def list_demands(
    caller: Reader,
    language: Lang,
    to: str | None = None,
    status: DemandStatus | None = None,
    after: After = None,
    limit: Limit = sight.PAGE_SIZE,
) -> Json:
    """Those that you sent or may take. The open ones first, and the oldest first."""
    page = sight.demands(caller.lastro, to=to, status=status, after=after, limit=limit)
    return Json(page.to_json("demands", lambda each: each.to_json(language)))


@router.get("/demands/{demand}", response_model=shapes.Demand)
def show_demand(caller: Reader, demand: str, language: Lang) -> Json:
    """Its whole record."""
    return Json(sight.demand(caller.lastro, demand).to_json(language))


@router.get("/demands/{demand}/files/{sha256}", response_class=Response, responses=shapes.BYTES)
def download_demand_file(caller: Reader, demand: str, sha256: str) -> Response:
    """One of its sources or artefacts."""
    source = demands.attachment(caller.lastro, demand, sha256)
    return downloads.download(source.name, source.data)


@router.post("/demands/{demand}/take", response_model=shapes.Demand)
def take_demand(caller: Demander, demand: str, language: Lang) -> Json:
    """Of two takers, one wins."""
    return Json(demands.take(caller.lastro, demand).to_json(language))


@router.post("/demands/{demand}/answer", response_model=shapes.Demand, openapi_extra=takes(Result))
def answer_demand(
    caller: Demander, demand: str, body: Annotated[Result, Depends(sent(Result))], language: Lang
) -> Json:
    """Return the result, or the dependency."""
    answered = demands.answer(caller.lastro, demand, body.result, body.dependency, sources_of(body.artefacts))
    return Json(answered.to_json(language))


@router.post("/demands/{demand}/ask", response_model=shapes.Demand)
def ask_about_demand(caller: Demander, demand: str, body: Question, language: Lang) -> Json:
    """Send it back for clarification."""
    return Json(demands.ask(caller.lastro, demand, question=body.question).to_json(language))


@router.post("/demands/{demand}/release", response_model=shapes.Demand)
def release_demand(caller: Demander, demand: str, language: Lang) -> Json:
    """Put it back in the queue."""
    return Json(demands.release(caller.lastro, demand).to_json(language))


@router.post("/demands/{demand}/clarify", response_model=shapes.Demand, openapi_extra=takes(Clarification))
def clarify_demand(
    caller: Demander, demand: str, body: Annotated[Clarification, Depends(sent(Clarification))], language: Lang
) -> Json:
    """As its sender, complete it and submit it again."""
    record = demands.clarify(caller.lastro, demand, body.text, expects=body.expects, sources=sources_of(body.sources))
    return Json(record.to_json(language))


@router.post("/demands/{demand}/withdraw", response_model=shapes.Demand)
def withdraw_demand(caller: Demander, demand: str, body: Withdrawal, language: Lang) -> Json:
    """As its sender, give up on it. A case that waits for it goes on, with an open point."""
    return Json(demands.withdraw(caller.lastro, demand, reason=body.reason).to_json(language))


@router.post("/recipients/{role}/work", response_model=shapes.having("Worked", demands=list[shapes.Demand]))
def work_demands(caller: Runner, role: str, body: Recipient, language: Lang) -> Json:
    """Run a flow, within this request, on each new demand to one of your roles."""
    caller.narrowed(role)
    worked = caller.lastro.demands.work(forms.find(caller, body.flow).name, as_role=role)
    return Json({"demands": [each.to_json(language) for each in worked]})


@router.get("/recipients", response_model=_Automated)
def list_recipients(caller: Reader) -> Json:
    """The roles whose demands start a flow by themselves."""
    return Json({"automated": caller.lastro.demands.automated()})


@router.put("/recipients/{role}", response_model=_Automated)
def automate_recipient(caller: Administrator, role: str, body: Recipient) -> Json:
    """Have workers start a flow on each new demand to the role."""
    caller.lastro.demands.automate(forms.find(caller, body.flow).name, as_role=role)
    return list_recipients(caller)


@router.delete("/recipients/{role}", response_model=_Automated)
def stop_automating_recipient(caller: Administrator, role: str) -> Json:
    """Go back to starting it by hand."""
    caller.lastro.demands.automate(None, as_role=role)
    return list_recipients(caller)
