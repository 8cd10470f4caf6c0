"""`lastro run` and `lastro case`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lastro.cli.flow_names import flow_named, name_of
from lastro.cli.options import AsRole, By, CaseId, Detach, FlowName, Why
from lastro.cli.session import Session, command
from lastro.core.errors import InputError
from lastro.core.wording import Reason, Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.cases.flow import Flow

app = typer.Typer(help="List, read, resume and check cases.")

InputFile = Annotated[Path, typer.Option("--input", metavar="FILE", help="The inputs, as JSON.")]
StatusName = Literal["queued", "running", "waiting", "completed", "partial", "cancelled"]

_MOST_POINTS = 20
_MOST_LINES = 60

_HEADLINE = Wording("cli.case", en="Case {case} ({flow}): {status}", pt="Caso {case} ({flow}): {status}")
_SUPERSEDED = Wording("cli.superseded", en="Superseded by case {case}.", pt="Substituído pelo caso {case}.")
_REPEATED = Wording(
    "cli.repeated",
    en="These inputs were submitted before, and this is that case."
    " To run changed code on them, raise the flow's version, or use `lastro case fork --step`.",
    pt="Estas entradas já foram enviadas, e este é aquele caso."
    " Para rodar código alterado, aumente a versão do fluxo, ou use `lastro case fork --step`.",
)
_AMENDED = Wording(
    "cli.amended",
    en="Its inputs were since changed by {names}.",
    pt="Suas entradas foram depois alteradas por {names}.",
)
_KNOWN = Wording("cli.known", en="Known: {known}", pt="Apurado: {known}")
_OPEN = Wording("cli.open", en="Open points:", pt="Pendências:")
_POINT = Wording("cli.point", en="- {text} (for {to})", pt="- {text} (para {to})")
_MORE_LINES = Wording(
    "cli.more_lines", en="and {count} more lines, which --json prints", pt="e mais {count} linhas, que --json mostra"
)
_NEXT = Wording("cli.next", en="Next: {command}", pt="Em seguida: {command}")
_SPENT = Wording(
    "cli.spent", en="Models: {tokens:number} tokens, {cost}.", pt="Modelos: {tokens:number} tokens, {cost}."
)
_NO_CASES = Wording("cli.no_cases", en="No cases.", pt="Nenhum caso.")
_COLUMNS = Wording("cli.case_columns", en="Case|Flow|Status|Opened|Label", pt="Caso|Fluxo|Situação|Aberto em|Rótulo")
_GOT = Wording("cli.got", en="got: {inputs}", pt="recebeu: {inputs}")
_FROM = Wording("cli.from", en="{slot} from {sender}", pt="{slot} de {sender}")
_READ = Wording("cli.read", en="read: {sources}", pt="leu: {sources}")
_WHY = Wording("cli.why", en="why: {why}", pt="motivo: {why}")
_INTACT = Wording(
    "cli.intact",
    en="Intact: {events} events and {payloads} payloads match their hashes. Last hash: {head}",
    pt="Íntegro: {events} eventos e {payloads} conteúdos conferem com seus hashes. Último hash: {head}",
)
_INTACT_ERASED = Wording(
    "cli.intact_erased",
    en="Intact: {events} events match their hashes. Their content was erased, under receipt {erased_by}."
    " Last hash: {head}",
    pt="Íntegro: {events} eventos conferem com seus hashes. O conteúdo foi apagado, sob o recibo {erased_by}."
    " Último hash: {head}",
)
_FAITHFUL = Wording(
    "cli.faithful", en="The flow routes every step as recorded.", pt="O fluxo encaminha cada etapa como foi registrado."
)


def run(
    session: Session,
    flow: FlowName,
    file: InputFile,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Run a case of any flow. The same inputs give the same case, which goes on from where it stopped."""
    found = flow_named(session, flow)
    named = session.lastro.cases.read_inputs(found, file)
    case = start(session, found, named=named, detach=detach, by=by, roles=as_role)
    _print_with_result(session, case)
    if case.repeated and not session.json:
        session.say(_REPEATED(), style="dim")


@command(app, "list")
def list_cases(
    session: Session,
    flow: Annotated[str | None, typer.Option(help="Only this flow's.")] = None,
    status: Annotated[StatusName | None, typer.Option(help="Only those with this status.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many, the newest first.")] = 1000,
) -> None:
    """List cases."""
    from lastro.cases.timeline import STATUS

    found = session.lastro.cases.list(flow=flow and name_of(session, flow), status=status, limit=limit + 1)
    cases, more = found[:limit], len(found) > limit
    rows = [
        (case.id, case.flow, STATUS[case.status](), session.moment(case.opened_at), case.label)
        + ((_SUPERSEDED(case=case.superseded_by),) if case.superseded_by else ())
        for case in cases
    ]
    session.listing(
        {"cases": [case.to_json() for case in cases], "more": more}, _COLUMNS, rows, if_none=_NO_CASES, more=more
    )


@command(app)
def show(
    session: Session,
    case: CaseId,
    full: Annotated[bool, typer.Option("--full", help="Include large values and tracebacks.")] = False,
) -> None:
    """Show a case's timeline: who got what, gave what, why, and how long it took."""
    cases = session.lastro.cases
    found = _with_wording(session, case)
    timeline = cases.timeline(case, language=session.language, full=full)
    if session.json:
        session.print_json(found.to_json(session.language) | {"timeline": timeline})
        return
    for entry in timeline:
        _print_entry(session, entry)
    session.say()
    print_case(session, found)


@command(app)
def resume(session: Session, case: CaseId) -> None:
    """Go on from the last finished step, with whatever people have decided since."""
    with session.progress() as progress:
        resumed = session.lastro.cases.resume(case, progress=progress)
    _print_with_result(session, resumed)


@command(app)
def verify(session: Session, case: CaseId) -> None:
    """Check that nothing in a case's record was changed or removed. Exits with 1 if it was."""
    checked = vars(session.lastro.cases.verify(case))
    print_case(session, _with_wording(session, case), verified=True, **checked)
    if not session.json:
        session.say((_INTACT_ERASED if checked["erased_by"] else _INTACT)(**checked))


@command(app)
def cancel(session: Session, case: CaseId, reason: Why = "", by: By = None) -> None:
    """Stop a case and withdraw its reviews. An effect in doubt is still settled, and never sent again."""
    print_case(session, session.lastro.cases.cancel(case, reason=reason, by=by))


@command(app)
def supply(session: Session, case: CaseId, file: InputFile, detach: Detach = False, by: By = None) -> None:
    """Give a case late or corrected inputs. Only the roles that they reach run again."""
    cases = session.acting(by).cases
    supplied = cases.supply(case, named=cases.read_inputs(cases.flow_of(case), file))
    _go_on(session, supplied, detach)


@command(app)
def fork(
    session: Session,
    case: CaseId,
    step: Annotated[str | None, typer.Option(metavar="ROLE|NUMBER", help="The first step to do again.")] = None,
    detach: Detach = False,
    by: By = None,
) -> None:
    """Open a new case with this one's work before a step. No effect is repeated."""
    _go_on(session, session.acting(by).cases.fork(case, step=step), detach)


@command(app)
def replay(
    session: Session,
    case: CaseId,
    until: Annotated[int | None, typer.Option(min=1, metavar="NUMBER", help="Stop after this event.")] = None,
) -> None:
    """Walk a case's record through its flow's router, calling nothing."""
    replayed = session.lastro.cases.replay(case, until=until)
    departures = [reason.say(session.language) for reason in replayed.departures]
    _print_with_result(session, replayed.case, departures=departures)
    if not session.json:
        session.say("\n".join(departures) or _FAITHFUL())


def start(
    session: Session,
    flow: "Flow | str",
    *inputs: object,
    named: Mapping[str, object] | None = None,
    detach: bool = False,
    by: str | None = None,
    roles: list[str] | None = None,
) -> "Case":
    """Run a case with progress, or only queue it."""
    cases = session.acting(by, roles).cases
    with session.progress() as progress:
        return (
            cases.submit(flow, *inputs, named=named)
            if detach
            else cases.run(flow, *inputs, named=named, progress=progress)
        )


def print_case(session: Session, case: "Case", **more: object) -> None:
    """The case's status and open points. In JSON, `more` is added to its fields."""
    from lastro.cases.timeline import STATUS, cost_in_words

    if session.json:
        session.print_json(case.to_json(session.language) | more)
        return
    session.say(_HEADLINE(case=case.id, flow=case.flow, status=STATUS[case.status]()), style="bold")
    if (spent := case.to_json()["spent"])["tokens"]:
        session.say(_SPENT(tokens=spent["tokens"], cost=cost_in_words(spent["cost"])))
    if case.superseded_by:
        session.say(_SUPERSEDED(case=case.superseded_by))
    if case.amended_by:
        session.say(_AMENDED(names=case.amended_by))
    if case.open_points:
        if case.result is None:  # these are the names of types, which say nothing beside a result
            session.say(_KNOWN(known=case.known))
        session.say(_OPEN())
    points = [
        _POINT(text=f"[{point.item}] " * bool(point.item) + session.text(point.reason), to=point.to)
        for point in case.open_points
    ]
    session.say_some(points, _MOST_POINTS, indent=2)
    if case.reviews:
        session.say(_NEXT(command=f"lastro review show {case.reviews[0].id}"))
    elif case.demands:
        session.say(_NEXT(command=f"lastro demand show {case.demands[0].id}"))
    elif case.status == "queued":
        session.say(_NEXT(command=f"lastro case resume {case.id}"))


def load_wording(session: Session, case: str | None) -> None:
    """Import a case's flow if it is at hand, since it words that case's reasons."""
    with suppress(InputError):
        if case:
            session.lastro.cases.flow_of(case)


def _with_wording(session: Session, case: str) -> "Case":
    load_wording(session, case)
    return session.lastro.cases.get(case)


def _go_on(session: Session, case: "Case", detach: bool) -> None:
    if detach:
        print_case(session, case)
    else:
        resume(session, case.id)


def _print_with_result(session: Session, case: "Case", **more: object) -> None:
    load_wording(session, case.id)
    result = case.result_json()
    print_case(session, case, result=result, **more)
    if not session.json and result is not None:
        lines = json.dumps(result, indent=2, ensure_ascii=False).splitlines()
        session.say("\n".join(lines[:_MOST_LINES]))
        if len(lines) > _MOST_LINES:
            session.say(_MORE_LINES(count=len(lines) - _MOST_LINES))


def _print_entry(session: Session, entry: dict[str, Any]) -> None:
    who = entry.get("role", "") + "".join(f"[{entry[name]}]" for name in ("item", "key") if entry.get(name))
    took = f" ({entry['seconds']:.3f} s)" if entry.get("calls") else ""
    when = session.moment(entry["at"], seconds=True)
    session.say(f"{entry['seq']:>3}  {when}  {who + ' ' * bool(who)}{entry['text']}{took}", style="bold" if who else "")
    lines: list[Reason | str] = []
    if entry.get("calls"):
        senders = {(each["tarefa"].partition("(")[2][:-1], each["emissor"]) for each in entry["messages"]}
        lines += [_GOT(inputs=[_FROM(slot=slot, sender=sender) for slot, sender in sorted(senders)])] if senders else []
        lines += [_READ(sources=[each["source"] for each in entry["opened"]])] if entry["opened"] else []
        lines.append(_WHY(why=entry["why"]))
    lines += [f"- {detail}" for detail in entry["details"][:_MOST_POINTS]]
    lines += entry.get("traceback", "").splitlines()
    for line in lines:
        session.say(line, indent=7)
