"""`lastro connectors`: the outside sources that are read on a schedule."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from lastro.cli.options import AsRole, Names
from lastro.cli.session import MORE, Session, command
from lastro.core.clock import from_micros
from lastro.core.errors import InputError
from lastro.core.wording import Wording

app = typer.Typer(help="Declare, run and watch the connectors to APIs, events, an LMS, spreadsheets and folders.")


_MOST_LINES = 20

_NONE = Wording(
    "cli.connectors.none",
    en="No connectors. Declare them with `lastro connectors add`.",
    pt="Nenhum conector. Declare-os com `lastro connectors add`.",
)
_COLUMNS = Wording("cli.connectors.columns", en="Connector|Kind|Source|Every|Reads", pt="Conector|Tipo|Fonte|A cada|Lê")
_HEALTH_COLUMNS = Wording(
    "cli.connectors.health",
    en="Connector|Status|Last run|Last success|Set aside|Outcome",
    pt="Conector|Situação|Última execução|Último sucesso|De lado|Resultado",
)
_STATUSES = {
    name: Wording(f"cli.connectors.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        ("ok", "ok", "ok"),
        ("degraded", "some was set aside", "parte foi posta de lado"),
        ("unavailable", "unavailable", "indisponível"),
        ("never_run", "never run", "nunca executado"),
        ("busy", "under way elsewhere", "em curso em outro processo"),
        ("overdue", "overdue: is a worker running?", "atrasado: há um worker rodando?"),
    )
}
_UPLOAD = Wording("cli.connectors.upload", en="Upload: {upload}", pt="Envio: {upload}")
_NOTHING_ASIDE = Wording("cli.connectors.nothing_aside", en="Nothing is set aside.", pt="Nada está de lado.")
_DISCARDED = Wording("cli.connectors.discarded", en="Erased: {count}.", pt="Apagados: {count}.")


@command(app)
def add(session: Session, file: Annotated[Path, typer.Argument(help="A JSON list of connectors.")]) -> None:
    """Declare connectors, all or none. Each replaces the one of its name."""
    session.lastro.connectors.add(file)
    list_connectors(session)


@command(app)
def remove(session: Session, name: str) -> None:
    """Take a connector away. The facts or documents that it gave stay."""
    session.lastro.connectors.remove(name)
    list_connectors(session)


@command(app, "list")
def list_connectors(session: Session) -> None:
    """Show the connectors, in the order in which they run."""
    declared = session.lastro.connectors.all()
    rows = [(c.name, c.kind, c.source_id or "", c.every, c.path or getattr(c, "url", "")) for c in declared]
    session.listing({"connectors": [each.to_json() for each in declared]}, _COLUMNS, rows, if_none=_NONE)


@command(app)
def run(
    session: Session,
    names: Names = None,
    full: Annotated[
        bool, typer.Option("--full", help="Read everything, and not only what is past the cursor.")
    ] = False,
) -> None:
    """Run these connectors now, or all. Exits with 1 if a source is unavailable, and 2 if something was refused."""
    outcomes = session.lastro.connectors.run(*names or (), full=full)
    if session.json:
        session.print_json({"runs": [each.to_json(session.language) for each in outcomes]})
    elif not outcomes:
        session.say(_NONE())
    for each in () if session.json else outcomes:
        session.say(f"{each.connector}:", _STATUSES[each.status], _counted(each.counts), style="bold")
        lines = [each.error.message, each.error.hint] if each.error else []
        lines += [aside.cause for aside in each.aside[:_MOST_LINES]]
        lines += [MORE(count=len(each.aside) - _MOST_LINES)] if len(each.aside) > _MOST_LINES else []
        for line in (*lines, *each.notes, *([_UPLOAD(upload=each.upload)] if each.upload else ())):
            session.say(line, indent=2)
    if any(each.error and not isinstance(each.error, InputError) for each in outcomes):
        raise typer.Exit(1)
    if any(each.error or each.aside for each in outcomes):
        raise typer.Exit(2)


@command(app)
def health(session: Session) -> None:
    """Show how each connector last went. It calls nothing."""
    found = session.lastro.connectors.health()
    rows = [
        (
            each.connector.name,
            _STATUSES["overdue" if each.is_overdue else each.state.status],
            *(session.moment(from_micros(at)) if at else "" for at in (each.state.ran_at, each.state.succeeded_at)),
            str(each.aside),
            each.error or _counted(each.state.counts),
        )
        for each in found
    ]
    session.listing(
        {"connectors": [each.to_json(session.language) for each in found]}, _HEALTH_COLUMNS, rows, if_none=_NONE
    )


@command(app)
def aside(session: Session, names: Names = None, roles: AsRole = None) -> None:
    """List what was set aside, of these connectors or of all. Given its id, show it whole."""
    found = session.lastro.connectors.aside(*names or (), roles=roles)
    if session.json:
        session.print_json({"aside": [each.to_json(session.language) for each in found]})
    elif not found:
        session.say(_NOTHING_ASIDE())
    for each in () if session.json else found:
        session.say(each.id, each.connector, session.moment(each.seen_at), each.cause)
        if each.id in (names or ()) and each.body is not None:
            session.say(json.dumps(each.body, ensure_ascii=False, indent=2))


@command(app)
def discard(session: Session, names: Annotated[list[str], typer.Argument(metavar="ID|NAME...")]) -> None:
    """Erase what was set aside, by its id or by its connector."""
    count = session.lastro.connectors.discard(*names)
    if session.json:
        session.print_json({"discarded": count})
    else:
        session.say(_DISCARDED(count=count))


def _counted(counts: Mapping[str, int]) -> str:
    listed = ", ".join(f"{what} {count}" for what, count in counts.items() if count)
    return listed and f"({listed})"
