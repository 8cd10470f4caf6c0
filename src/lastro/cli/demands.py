"""`lastro demand`: the queue between agents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lastro.cli.cases import load_wording
from lastro.cli.flow_names import flow_named
from lastro.cli.options import By, FlowName, Why
from lastro.cli.saving import write_new
from lastro.cli.session import Session, command
from lastro.core.errors import Problem
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.recipients import Queue
    from lastro.inbox.demand_record import Action, DemandRecord
    from lastro.inbox.demand_updates import Prepared

app = typer.Typer(help="Hand work from one agent to another, through one record a demand.")

DemandId = Annotated[str, typer.Argument(metavar="ID")]
Recipient = Annotated[str, typer.Option("--as-role", metavar="ROLE", help="The role that it is addressed to.")]
Sources = Annotated[list[Path] | None, typer.Option("--source", metavar="FILE", help="Kept with it. Repeatable.")]
Expects = Annotated[str, typer.Option(metavar="TEXT", help="The output that is expected.")]
StatusName = Literal["new", "taken", "answered", "needs_clarification", "withdrawn"]

_WIDEST_REQUEST = 100


def _table(prefix: str, **sentences: tuple[str, str]) -> dict[str, Wording]:
    return {name: Wording(f"cli.demand.{prefix}.{name}", *sentence) for name, sentence in sentences.items()}


_STATUS = _table(
    "status",
    new=("new", "nova"),
    taken=("taken", "assumida"),
    answered=("answered", "respondida"),
    needs_clarification=("needs clarification", "pede esclarecimento"),
    withdrawn=("withdrawn", "retirada"),
)
_FIELDS = _table(
    "field",
    request=("Request", "Pedido"),
    expects=("Expected", "Saída esperada"),
    context=("Context", "Contexto"),
    feedback=("An earlier answer lacked", "Faltou na resposta anterior"),
    sources=("Sources", "Fontes"),
    evidence=("Evidence", "Evidência"),
    case=("Sender's case", "Caso de origem"),
    valid=("Valid so far", "Resultado válido"),
    gap=("Gap", "Lacuna"),
    next_move=("Next move", "Próximo movimento"),
    taken_by=("Taken by", "Assumida por"),
    question=("To clarify", "A esclarecer"),
    dependency=("Depends on", "Depende de"),
    result=("Result", "Resultado"),
    open_points=("Left open", "Pendências"),
    artefacts=("Artefacts", "Artefatos"),
    files=("Written", "Gravados"),
    next=("Next", "Em seguida"),
)
_HEADLINE = Wording("cli.demand", en="Demand {id}, from {by} to {to}:", pt="Demanda {id}, de {by} para {to}:")
_COLUMNS = Wording("cli.demand_columns", en="Demand|To|Status|Request", pt="Demanda|Para|Situação|Pedido")
_NONE = Wording("cli.no_demands", en="No demands.", pt="Nenhuma demanda.")
_NO_FILES = Wording(
    "cli.demand_no_files",
    en="It has no sources or artefacts, so nothing was written.",
    pt="Ela não tem fontes nem artefatos, e nada foi gravado.",
)
_AUTOMATED = Wording(
    "cli.demand_automated",
    en="A worker starts {flow} on each new demand to {role}, as set by {by}.",
    pt="Um worker inicia {flow} a cada nova demanda para {role}, conforme definido por {by}.",
)
_ALL_BY_HAND = Wording(
    "cli.demand_by_hand", en="Only a person starts a recipient.", pt="Só uma pessoa inicia um destinatário."
)
_NOT_AN_UPDATE = Problem(
    "demand_update_invalid",
    en=("{file} is not an update to a demand.", "Give the JSON that the failed command handed back, unchanged."),
    pt=("{file} não é uma atualização de demanda.", "Informe o JSON que o comando devolveu ao falhar, sem alterá-lo."),
)


@command(app)
def add(
    session: Session,
    to: Annotated[str, typer.Option(metavar="ROLE", help="The recipient.")],
    request: Annotated[str, typer.Option(metavar="TEXT", help="What is being asked.")],
    expects: Expects = "",
    source: Sources = None,
    context: Annotated[str, typer.Option(metavar="TEXT", help="What the recipient needs to know.")] = "",
    key: Annotated[str | None, typer.Option(help="The same key is the same demand, so a script can run again.")] = None,
    by: By = None,
) -> None:
    """Register a demand. That starts nobody."""
    from lastro.inbox.demands import id_for

    demand = id_for(key) if key else None
    _write(session, "add", demand, by, role=to, text=request, expects=expects, context=context, files=source or ())


@command(app, "list")
def list_demands(
    session: Session,
    to: Annotated[str | None, typer.Option(metavar="ROLE", help="Only those addressed to this role.")] = None,
    status: Annotated[StatusName | None, typer.Option(help="Only those with this status.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 1000,
) -> None:
    """List demands: the open ones first, and the oldest first."""
    found = session.lastro.demands.list(to=to, status=status, limit=limit + 1)
    demands, more = found[:limit], len(found) > limit
    rows = [(each.id, each.to, _STATUS[each.status](), _shortened(each.request)) for each in demands]
    session.listing(
        {"demands": [_as_json(session, each) for each in demands], "more": more},
        _COLUMNS,
        rows,
        if_none=_NONE,
        more=more,
    )


@command(app)
def show(
    session: Session,
    demand: DemandId,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write its sources and artefacts here.")] = None,
) -> None:
    """Show a demand's record."""
    record = session.lastro.demands.get(demand)
    _print(session, record, **({"files": _export(session.lastro.demands, record, out)} if out else {}))
    if out and not (record.sources or record.artefacts or session.json):
        session.say(_NO_FILES(), indent=2)


@command(app)
def take(session: Session, demand: DemandId, as_role: Recipient, by: By = None) -> None:
    """Take a demand that is addressed to your role. Of two takers, one wins."""
    _write(session, "take", demand, by, role=as_role)


@command(app)
def answer(
    session: Session,
    demand: DemandId,
    as_role: Recipient,
    result: Annotated[str | None, typer.Option(metavar="TEXT", help="The result.")] = None,
    dependency: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What it waits for. With --result, what that leaves open.")
    ] = None,
    artefact: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Kept with it. Repeatable.")] = None,
    by: By = None,
) -> None:
    """Return the result, or the dependency, in the same record."""
    from lastro.inbox.demand_updates import points

    action: Action = "depend" if result is None and dependency is not None else "answer"
    _write(
        session, action, demand, by, role=as_role, text=result or "", points=points(dependency), files=artefact or ()
    )


@command(app)
def ask(
    session: Session,
    demand: DemandId,
    as_role: Recipient,
    question: Annotated[str, typer.Option(metavar="TEXT", help="What the sender has to clarify.")],
    by: By = None,
) -> None:
    """Send an incomplete demand back for clarification."""
    from lastro.inbox.demand_updates import points

    _write(session, "ask", demand, by, role=as_role, points=points(question))


@command(app)
def clarify(
    session: Session,
    demand: DemandId,
    text: Annotated[str, typer.Option(metavar="TEXT", help="Added to the request.")] = "",
    expects: Expects = "",
    source: Sources = None,
    by: By = None,
) -> None:
    """Complete a demand and submit it again, under the same id."""
    _write(session, "clarify", demand, by, text=text, expects=expects, files=source or ())


@command(app)
def release(session: Session, demand: DemandId, as_role: Recipient, by: By = None) -> None:
    """Put a taken demand back in the queue."""
    _write(session, "release", demand, by, role=as_role)


@command(app)
def withdraw(session: Session, demand: DemandId, reason: Why, by: By = None) -> None:
    """Give up on a demand. A case that waits for it goes on, with an open point."""
    _write(session, "withdraw", demand, by, text=reason)


@command(app)
def apply(
    session: Session, file: Annotated[Path, typer.Argument(help="The update, or the whole error, as JSON.")]
) -> None:
    """Write an update that a failed command handed back. It is harmless if the first try did arrive."""
    from lastro.cases.inputs import read_json
    from lastro.inbox.demand_record import Update
    from lastro.inbox.demand_updates import Prepared
    from lastro.readers import Source

    document = read_json(Source.read(file))
    try:
        update = Update.model_validate(document["error"]["update"] if "error" in document else document)
    except (KeyError, TypeError, ValueError) as error:
        raise _NOT_AN_UPDATE(file=file) from error
    _apply(session, Prepared.again(update), update.by)


@command(app)
def work(
    session: Session,
    flow: FlowName,
    as_role: Recipient,
    by: By = None,
) -> None:
    """Start a flow as the recipient: it takes each new demand to the role, and returns its result."""
    with session.progress() as progress:
        worked = session.acting(by).demands.work(flow_named(session, flow), as_role=as_role, progress=progress)
    if session.json:
        session.print_json({"demands": [_as_json(session, each) for each in worked]})
        return
    for record in worked:
        _print(session, record)
    if not worked:
        session.say(_NONE())


@command(app)
def auto(
    session: Session,
    flow: Annotated[str | None, typer.Argument(help="The flow that workers are to start.")] = None,
    as_role: Annotated[str | None, typer.Option("--as-role", metavar="ROLE", help="The recipient.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Go back to starting it by hand.")] = False,
    by: By = None,
) -> None:
    """Have workers start a recipient by themselves. Alone, it lists those that are set so."""
    queue = session.acting(by).demands
    if flow or as_role or off:
        if not as_role or bool(flow) == off:
            raise session.misuse(
                en="Give --as-role, with either a FLOW or --off.", pt="Informe --as-role, com um FLOW ou com --off."
            )
        queue.automate(flow and flow_named(session, flow), as_role=as_role)
    automated = queue.automated()
    if session.json:
        session.print_json({"automated": automated})
        return
    for line in [_AUTOMATED(role=role, **setting) for role, setting in automated.items()] or [_ALL_BY_HAND()]:
        session.say(line)


def _write(session: Session, action: "Action", demand: str | None, by: str | None, **fields: Any) -> None:
    """The update is prepared before the store is opened, so that it is handed back even if that fails."""
    from lastro.core.clock import Clock
    from lastro.inbox.demand_updates import Prepared
    from lastro.workspace import current_user

    by = by or current_user()
    _apply(session, Prepared.of(action, demand, by=by, at=Clock().now(), **fields), by)


def _apply(session: Session, prepared: "Prepared", by: str) -> None:
    with prepared.or_handed_back():
        queue = session.acting(by).demands
    _print(session, queue.apply(prepared))


def _export(queue: "Queue", record: "DemandRecord", folder: Path) -> list[str]:
    written = []
    for kind, files in (("sources", record.sources), ("artefacts", record.artefacts)):
        for file in files:
            # A name comes from whoever attached the file, and must not lead out of the folder.
            path = folder / kind / (file.name.translate(str.maketrans("/\\:", "___")).strip(". ") or file.sha256)
            write_new(path, queue.open(file).data)
            written.append(str(path))
    return written


def _as_json(session: Session, record: "DemandRecord") -> dict[str, Any]:
    if record.history[-1].points:
        load_wording(session, record.history[-1].case)
    return record.to_json(session.language)


def _print(session: Session, record: "DemandRecord", **more: list[str]) -> None:
    fields: dict[str, Any] = {**_as_json(session, record), **more}
    if session.json:
        session.print_json(fields)
        return
    session.say(_HEADLINE(id=record.id, by=fields["by"], to=record.to), _STATUS[record.status](), style="bold")
    fields |= {kind: ", ".join(file["name"] for file in fields[kind]) for kind in ("sources", "artefacts")}
    fields["evidence"] = [f"{each['source']}, {each['locator']}: “{each['quote']}”" for each in fields["evidence"]]
    if stop := record.continuity:
        fields |= {"valid": stop.result, "gap": stop.gap, "next_move": stop.next_move}
    fields["next"] = _next_command(record)
    for name, label in _FIELDS.items():
        if value := fields.get(name):
            text = "\n".join(value) if isinstance(value, list) else value
            session.say(f"{session.text(label())}:", text.replace("\n", "\n    "), indent=2)


def _next_command(record: "DemandRecord") -> str | None:
    return {
        "new": f"lastro demand take {record.id} --as-role {record.to}",
        "taken": f"lastro demand answer {record.id} --as-role {record.to} --result TEXT",
        "needs_clarification": f"lastro demand clarify {record.id} --text TEXT --expects TEXT",
    }.get(record.status, record.case and f"lastro case resume {record.case}")


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _WIDEST_REQUEST else f"{text[: _WIDEST_REQUEST - 3].rstrip()}..."
