"""`lastro alerts`: what needs attention."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.options import By
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.acknowledgements import Notice

app = typer.Typer(help="List and acknowledge the alerts of the knowledge base.")

_NONE = Wording("cli.alerts.none", en="No alerts.", pt="Nenhum alerta.")
_COLUMNS = Wording("cli.alerts.columns", en="Alert|Kind|Raised|What|Seen by", pt="Alerta|Tipo|Desde|O quê|Visto por")


@command(app, "list")
def list_alerts(
    session: Session,
    acknowledged: Annotated[bool, typer.Option("--acknowledged", help="Also those that were acknowledged.")] = False,
) -> None:
    """List the alerts whose condition still holds."""
    _print(session, session.lastro.knowledge.alerts.open(acknowledged=acknowledged))


@command(app)
def acknowledge(
    session: Session,
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    by: By = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="What is being done about it.")] = "",
) -> None:
    """Say that you have seen alerts. Each is raised again only if its condition ends and returns."""
    _print(session, session.lastro.knowledge.alerts.acknowledge(*ids, by=by, note=note))


def _print(session: Session, notices: Sequence["Notice"]) -> None:
    rows = [
        (alert.id, alert.kind, session.moment(alert.raised_at), alert.message, seen.by if seen else "")
        for alert, seen in notices
    ]
    session.listing({"alerts": [notice.to_json(session.language) for notice in notices]}, _COLUMNS, rows, if_none=_NONE)
