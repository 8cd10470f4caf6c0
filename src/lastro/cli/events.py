"""`lastro events`: CloudEvents in and out, their mappings, and the flows that they start."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.flow_names import flow_named, name_of
from lastro.cli.options import AsRole, FlowName
from lastro.cli.session import MORE, Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.events.inflow import Report

app = typer.Typer(help="Take in CloudEvents, derive state from them, and let them start cases.")

_MOST_LINES = 50

_COUNTS = Wording(
    "cli.events.counts",
    en="Applied: {applied:number}. Kept, with no mapping: {unmapped:number}. Duplicates: {duplicate:number}.",
    pt="Aplicados: {applied:number}. Guardados, sem mapeamento: {unmapped:number}. Repetidos: {duplicate:number}.",
)
_NONE = Wording("cli.events.none", en="No events.", pt="Nenhum evento.")
_COLUMNS = Wording(
    "cli.events.columns",
    en="Time|Type|Source|Id|Subject|Depth|Outcome|Cases",
    pt="Quando|Tipo|Origem|Id|Assunto|Profundidade|Resultado|Casos",
)
_MAPPING = Wording(
    "cli.events.mapping",
    en="Mapping {name}: {type} from {source}, as facts of {sourceId}",
    pt="Mapeamento {name}: {type} de {source}, como fatos de {sourceId}",
)
_SUBSCRIPTION = Wording("cli.events.subscription", en="{types} start {flow}", pt="{types} iniciam {flow}")
_NO_RULES = Wording("cli.events.no_rules", en="No mappings or subscriptions.", pt="Nenhum mapeamento nem assinatura.")


@command(app)
def add(
    session: Session, file: Annotated[Path, typer.Argument(help="One event, a JSON batch, or one a line.")]
) -> None:
    """Take in events. The cases that they start are queued for a worker. Exits 2 if any was refused."""
    report = session.lastro.events.add(file)
    _print_report(session, report)


@command(app)
def apply(session: Session) -> None:
    """Put the events that had no mapping, or did not fit one, through the mappings as they are now."""
    report = session.lastro.events.apply()
    _print_report(session, report)


@command(app, "list")
def list_events(
    session: Session,
    type: Annotated[str, typer.Option(help="Only this type, which may have *.")] = "*",
    limit: Annotated[int, typer.Option(min=1, help="At most this many, the latest first.")] = 100,
    roles: AsRole = None,
) -> None:
    """List events, with their lineage and the cases that they started."""
    found = session.lastro.events.received(type=type, limit=limit, roles=roles)
    shown = ("time", "type", "source", "id", "subject", "depth")
    rows = [
        (*(str(each["event"].get(name, "")) for name in shown), each["outcome"], " ".join(each["cases"]))
        for each in found
    ]
    session.listing({"events": found}, _COLUMNS, rows, if_none=_NONE)


@command(app)
def out(
    session: Session,
    after: Annotated[int, typer.Option(min=0, metavar="REVISION", help="Only what came after this revision.")] = 0,
    roles: AsRole = None,
) -> None:
    """Print changes and alerts as CloudEvents, one a line, for other systems to follow."""
    events = [event.to_json() for event in session.lastro.events.outgoing(after, roles=roles)]
    if session.json:
        session.print_json({"events": events})
    for event in () if session.json else events:
        print(json.dumps(event), file=session.stdout)


@command(app, "map")
def declare(session: Session, file: Annotated[Path, typer.Argument(help="A JSON list of mappings.")]) -> None:
    """Declare which facts each type of event states."""
    session.lastro.events.map(file)
    rules(session)


@command(app)
def unmap(session: Session, name: str) -> None:
    """Take a mapping away. The facts that it gave stay."""
    session.lastro.events.unmap(name)
    rules(session)


@command(app)
def subscribe(
    session: Session,
    flow: FlowName,
    roles: Annotated[
        list[str] | None, typer.Option("--as-role", metavar="ROLE", help="Its cases read and call as this role.")
    ] = None,
) -> None:
    """From now on, the events that a flow declares start its cases in this tenant."""
    session.lastro.events.subscribe(flow_named(session, flow), roles=roles or ())
    rules(session)


@command(app)
def unsubscribe(session: Session, flow: FlowName) -> None:
    """Stop events from starting a flow."""
    events = session.lastro.events
    events.unsubscribe(name_of(session, flow, [each.flow for each in events.subscriptions()]))
    rules(session)


@command(app)
def rules(session: Session) -> None:
    """Show the mappings and the subscriptions."""
    if session.json:
        session.print_json(session.lastro.events.rules_json())
        return
    mappings, subscriptions = session.lastro.events.mappings(), session.lastro.events.subscriptions()
    lines = [_MAPPING(**{name: each[name] for name in ("name", "type", "source", "sourceId")}) for each in mappings]
    lines += [_SUBSCRIPTION(types=each.types, flow=each.flow) for each in subscriptions]
    for line in lines or [_NO_RULES()]:
        session.say(line)


def _print_report(session: Session, report: "Report") -> None:
    count, error = report.counts["refused"], report.error
    if session.json:
        session.print_json(report.to_json(session.language))
    else:
        session.say(_COUNTS(**report.counts))
        for refusal in report.refused[1:_MOST_LINES]:
            session.say(refusal.message)
        if count > _MOST_LINES:
            session.say(MORE(count=count - _MOST_LINES))
    if error:
        raise typer.Exit(2) if session.json else error
