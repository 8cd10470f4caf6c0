"""The demand queue: what one team asks of another, and the answer."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, get_args

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.core.errors import InputError, LastroError
from lastro.core.text import fold
from lastro.inbox.demand_record import DemandStatus
from lastro.server import demands, refusals, sight
from lastro.server.access.roles import ADMIN
from lastro.server.callers import Demander, Reader
from lastro.server.console import vocabulary
from lastro.server.console.posted import NOTHING, Fields, Posted, attempt
from lastro.server.console.rendering import render
from lastro.server.site import Caller
from lastro.server.uploads import sources_of
from lastro.workspace import Lastro

router = APIRouter(prefix="/demands")

_PAGE_SIZE = 50


@router.get("")
def list_demands(
    request: Request, caller: Reader, to: str = "", status: DemandStatus | Literal[""] = "", after: str | None = None
) -> Response:
    role = _role(caller, to) if to.strip() else None
    page = sight.demands(caller.lastro, to=role, status=status or None, after=after, limit=_PAGE_SIZE)
    return render(request, "demands/list.html", page=page, to=to, status=status, statuses=get_args(DemandStatus))


@router.get("/new")
def blank(request: Request, caller: Demander) -> Response:
    return _form(request, caller, NOTHING)


@router.post("/new")
def add(request: Request, caller: Demander, form: Posted) -> Response:
    def act() -> str:
        texts = {name: form[name] for name in ("request", "expects", "context")} | {"to": _role(caller, form["to"])}
        return f"/demands/{caller.lastro.demands.add(**texts, sources=sources_of(form.files('sources'))).id}"

    return attempt(act, lambda error: _form(request, caller, form, error))


@router.get("/{demand}")
def show(request: Request, caller: Reader, demand: str) -> Response:
    return _page(request, caller, demand)


@router.post("/{demand}")
def update(request: Request, caller: Demander, demand: str, form: Posted) -> Response:
    """The button that was pressed says what to do."""
    sight.demand(caller.lastro, demand)

    def act() -> str:
        _update(caller.lastro, demand, form)
        return f"/demands/{demand}"

    return attempt(act, lambda error: _page(request, caller, demand, form, error))


def _form(request: Request, caller: Caller, typed: Fields, error: LastroError | None = None) -> Response:
    recipients = sorted(caller.site.recipients(caller.tenant) - {ADMIN})
    return render(request, "demands/new.html", typed=typed, error=error, recipients=recipients)


def _role(caller: Caller, typed: str) -> str:
    """The role that the console calls so, in either language. One that has that very name comes first."""
    held = sorted(caller.site.recipients(caller.tenant))
    if fold(typed.strip()) in map(fold, held):
        return typed
    return vocabulary.name_of("recipient", typed, held) or typed


def _update(lastro: Lastro, demand: str, form: Fields) -> None:
    files = sources_of(form.files("files"))
    match form["action"]:
        case "take":
            demands.take(lastro, demand)
        case "release":
            demands.release(lastro, demand)
        case "ask":
            demands.ask(lastro, demand, question=form["question"])
        case "answer":
            demands.answer(lastro, demand, form["result"] or None, form["dependency"] or None, files)
        case "clarify":
            demands.clarify(lastro, demand, form["text"], expects=form["expects"], sources=files)
        case "withdraw":
            demands.withdraw(lastro, demand, reason=form["reason"])
        case _:
            raise refusals.MALFORMED(problems="action")


def _page(
    request: Request, caller: Caller, id: str, typed: Fields = NOTHING, error: LastroError | None = None
) -> Response:
    def passes(check: Callable[[Lastro, str], object]) -> bool:
        with suppress(InputError):
            check(caller.lastro, id)
            return caller.may("demand")
        return False

    record = sight.demand(caller.lastro, id)
    return render(
        request,
        "demands/demand.html",
        demand=record,
        is_unheard=record.status == "new" and fold(record.to) not in map(fold, caller.site.recipients(caller.tenant)),
        is_recipient=passes(demands.recipient),
        is_sender=passes(demands.require_sender),
        is_taker=bool(record.taking and fold(record.taking.by) == fold(caller.name)),
        typed=typed,
        error=error,
    )
