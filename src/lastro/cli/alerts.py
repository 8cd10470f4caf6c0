"""`lastro alerts`, `lastro duties` and `lastro capabilities`: what needs attention, and what runs by itself."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.acknowledgements import Notice
    from lastro.knowledge.duties import DutyStatus

app = typer.Typer(help="List and acknowledge the alerts of the knowledge base.")
duties = typer.Typer(help="The periodic work that workers do.")

_NONE = Wording("cli.alerts.none", en="No alerts.", pt="Nenhum alerta.")
_COLUMNS = Wording(
    "cli.alerts.columns", en="Alert|Kind|Raised (UTC)|What|Seen by", pt="Alerta|Tipo|Desde (UTC)|O quê|Visto por"
)
_DUTY_COLUMNS = Wording(
    "cli.duties.columns", en="Duty|Every|Last ended (UTC)|Outcome", pt="Rotina|A cada|Último fim (UTC)|Resultado"
)
_RUNNING = Wording("cli.duties.running", en="under way", pt="em curso")
_NO_CAPABILITIES = Wording(
    "cli.capabilities.none",
    en="None is registered. Name their modules in LASTRO_CAPABILITIES.",
    pt="Nenhuma está registrada. Informe seus módulos em LASTRO_CAPABILITIES.",
)
_CAPABILITY_COLUMNS = Wording(
    "cli.capabilities.columns",
    en="Capability|Version|Does|Roles|Signature",
    pt="Capacidade|Versão|Faz|Papéis|Assinatura",
)
_EFFECT = Wording("cli.capabilities.effect", en="effect", pt="efeito")
_READS = Wording("cli.capabilities.reads", en="reads", pt="lê")


@command(app, "list")
def list_alerts(
    session: Session,
    acknowledged: Annotated[bool, typer.Option("--acknowledged", help="Also those that were acknowledged.")] = False,
) -> None:
    """List the alerts whose condition still holds."""
    _print_alerts(session, session.lastro.knowledge.alerts.open(acknowledged=acknowledged))


@command(app)
def acknowledge(
    session: Session,
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    by: Annotated[str | None, typer.Option(metavar="NAME", help="By default, LASTRO_USER or the login name.")] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What is being done about it.")] = "",
) -> None:
    """Say that you have seen alerts. Each is raised again only if its condition ends and returns."""
    _print_alerts(session, session.lastro.knowledge.alerts.acknowledge(*ids, by=by, note=note))


@command(duties, "list")
def list_duties(session: Session) -> None:
    """Show how each duty last went."""
    _print_duties(session, session.lastro.duties.statuses())


@command(duties)
def run(session: Session, names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None) -> None:
    """Do these duties now, or all of them. Exits with 1 if one failed."""
    with redirect_stdout(sys.stderr):
        statuses = session.lastro.duties.run(*names or ())
    _print_duties(session, statuses)
    if any(each.error and not each.running for each in statuses):
        raise typer.Exit(1)


def capabilities(session: Session) -> None:
    """List the registered ways to call outside systems."""
    registered = list(session.lastro.capabilities)
    if session.json:
        session.print_json({"capabilities": [each.to_json() for each in registered]})
    elif registered:
        rows = [
            (
                each.name,
                each.version,
                _EFFECT() if each.effect else _READS(),
                ", ".join(sorted(each.roles)),
                str(each.signature),
            )
            for each in registered
        ]
        session.table(session.text(_CAPABILITY_COLUMNS()).split("|"), rows)
    else:
        session.say(_NO_CAPABILITIES())


def _print_alerts(session: Session, notices: Sequence["Notice"]) -> None:
    if session.json:
        session.print_json({"alerts": [notice.to_json(session.language) for notice in notices]})
    elif notices:
        rows = [
            (alert.id, alert.kind, f"{alert.raised_at:%Y-%m-%d %H:%M}", alert.message, seen.by if seen else "")
            for alert, seen in notices
        ]
        session.table(session.text(_COLUMNS()).split("|"), rows)
    else:
        session.say(_NONE())


def _print_duties(session: Session, statuses: Sequence["DutyStatus"]) -> None:
    if session.json:
        session.print_json({"duties": [each.to_json() for each in statuses]})
        return
    rows = [
        (
            each.name,
            str(each.every),
            f"{each.finished_at:%Y-%m-%d %H:%M:%S}" if each.finished_at else "",
            _RUNNING() if each.running else each.error or ", ".join(f"{what} {n}" for what, n in each.counts.items()),
        )
        for each in statuses
    ]
    session.table(session.text(_DUTY_COLUMNS()).split("|"), rows)
