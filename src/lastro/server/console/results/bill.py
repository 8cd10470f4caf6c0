"""A hospital bill's items, and what an auditor does with them."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.cases.case import Case
from lastro.core.errors import InputError, Problem
from lastro.core.period import parse_when
from lastro.flows import audit
from lastro.flows.audit import Audits, Selection
from lastro.flows.audit.deciding.keys import seal_of
from lastro.flows.audit.deciding.rulings import ACTIONS, typed_amount
from lastro.flows.audit.deciding.settling import report_of
from lastro.flows.audit.exchange.demonstrativo import Issue
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Item, Report, cause_name
from lastro.server import problems, sight
from lastro.server.access.roles import decides_for
from lastro.server.audits import auditing, demonstrativo_of
from lastro.server.callers import Decider, Runner
from lastro.server.console import cases
from lastro.server.console.links import url
from lastro.server.console.posted import NOTHING, Fields, Posted, attempt
from lastro.server.console.result_pages import View, result_page
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller

router = APIRouter(prefix="/cases/{case}/bill")

_ISSUE_TEXTS = ("number", "payer_name", "payer_cnpj", "protocol", "payer", "provider", "provider_name", "cnes", "lot")

_NOTHING_CHOSEN = Problem(
    "console_nothing_chosen",
    en=("Nothing was decided.", "Tick at least one item, and choose a decision."),
    pt=("Nada foi decidido.", "Marque ao menos um item e escolha uma decisão."),
)
_BAD_AMOUNT = Problem(
    "console_bad_amount",
    en=('"{text}" is not a clear amount. Nothing was decided.', "Write it as 1500.00."),
    pt=('"{text}" não é um valor claro. Nada foi decidido.', "Escreva-o como 1.500,00."),
)
_CHANGED = Problem(
    "console_bill_changed",
    en=("The audit changed after you opened it. Nothing was recorded.", "Look at it as it is now, and try again."),
    pt=("A auditoria mudou depois que você a abriu. Nada foi registrado.", "Veja como ela está e tente de novo."),
)


class Line(NamedTuple):
    item: Item
    is_open: bool
    tick: str | None
    """Names the item as it was shown. None where two share a number: only the spreadsheet tells those apart."""


@result_page("audit")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not (report := report_of(case)):
        return None
    shelves = _shelves(report)
    show, cause = (request.query_params.get(name, "") for name in ("show", "cause"))
    show = show if show in shelves else "all"
    chosen = [each for each in shelves[show] if not cause or cause in map(cause_name, each.verdict.doubts)]
    shown = slice_of(request, chosen)
    numbers = Counter(map(_number, report.items))
    is_live = not case.superseded_by and case.status != "cancelled"
    may_decide = is_live and decides_for(caller.roles, audit.audit.owner)
    values = {
        "report": report,
        "words": Words(problems.language(request)),
        "counts": {name: len(items) for name, items in shelves.items()},
        "show": show,
        "cause": cause,
        "shown": shown,
        "lines": [
            Line(each, _is_open(report, each), _tick(each) if numbers[_number(each)] == 1 else None)
            for each in shown.items
        ],
        "is_live": is_live,
        "may_decide": may_decide,
        "seal": seal_of(report.items) if may_decide and not shelves["open"] else None,
        "actions": ACTIONS,
        "typed": getattr(request.state, "typed", NOTHING),
    }
    return View("results/bill.html", values)


@router.post("/decide")
def decide(request: Request, caller: Decider, case: str, form: Posted, show: str = "", cause: str = "") -> Response:
    audits = auditing(caller, case)

    def act() -> None:
        action = next((each for each in ACTIONS if each == form["action"]), None)
        if not (action and form.texts("item")):
            raise _NOTHING_CHOSEN()
        due = typed_amount(form["due"]) if action == "part" else None
        if action == "part" and form["due"] and due is None:
            raise _BAD_AMOUNT(text=form["due"])
        lines = _ticked(audits, case, form.texts("item"))
        code = form["code"] if action in ("refuse", "part") else ""
        precedent = bool(form["precedent"])
        audits.decide(
            case, action, lines, by=caller.name, reason=form["reason"], due=due, glosa=code or None, precedent=precedent
        )

    return _change(request, caller, case, form, act, show=show, cause=cause)


@router.post("/sheet")
def hand_back(request: Request, caller: Decider, case: str, form: Posted) -> Response:
    audits = auditing(caller, case)

    def act() -> None:
        audits.hand_back(case, form.required_files("sheet")[0], by=caller.name)

    return _change(request, caller, case, form, act)


@router.post("/sign")
def sign(request: Request, caller: Decider, case: str, form: Posted) -> Response:
    audits = auditing(caller, case)

    def act() -> None:
        if seal_of(audits.report(case).items) != form["seal"]:
            raise _CHANGED()
        audits.sign(case, by=caller.name)

    return _change(request, caller, case, form, act)


@router.post("/reopen")
def reopen(request: Request, caller: Decider, case: str, form: Posted) -> Response:
    audits = auditing(caller, case)
    return _change(request, caller, case, form, lambda: audits.reopen(case, by=caller.name, reason=form["reason"]))


@router.post("/demonstrativo")
def write_demonstrativo(request: Request, caller: Runner, case: str, form: Posted) -> Response:
    sight.require(caller.lastro, case)
    try:
        received = parse_when(form["received"]).isoformat()[:10] if form["received"] else None
        texts = {name: form[name] for name in _ISSUE_TEXTS}
        issue = Issue.model_validate(
            texts | {"received": received, "cards": form.under("card."), "patients": form.under("patient.")}
        )
        return demonstrativo_of(caller, case, issue)
    except InputError as error:
        return _again(request, caller, case, form, error)


def _change(
    request: Request, caller: Caller, case: str, form: Fields, change: Callable[[], object], **view: str
) -> Response:
    def act() -> str:
        change()
        return url(f"/cases/{case}", **view)

    return attempt(act, lambda error: _again(request, caller, case, form, error))


def _again(request: Request, caller: Caller, case: str, form: Fields, error: InputError) -> Response:
    request.state.typed = form
    return cases.show(request, caller, case, error=error)


def _shelves(report: Report) -> dict[str, list[Item]]:
    """The most urgent first."""
    items = sorted(report.items, key=report.urgency)
    return {
        "all": items,
        "open": [each for each in items if _is_open(report, each)],
        "refused": [each for each in items if each.verdict.label == "indevido"],
        "due": [each for each in items if each.verdict.label == "devido"],
        "decided": [each for each in items if each.ruling],
    }


def _is_open(report: Report, item: Item) -> bool:
    return bool(item.verdict.pending) or report.waits(item)


def _number(item: Item) -> str:
    return f"{item.guide}/{item.sequence}"


def _tick(item: Item) -> str:
    return f"{seal_of([item])} {_number(item)}"


def _ticked(audits: Audits, case: str, ticks: Sequence[str]) -> Selection:
    """Naming an item overrules any decision on it, so it must still be as the person saw it."""
    lines = Selection(items=tuple(tick.partition(" ")[2] for tick in ticks))
    if sorted(map(_tick, lines.among(audits.report(case)).values())) != sorted(ticks):
        raise _CHANGED()
    return lines
