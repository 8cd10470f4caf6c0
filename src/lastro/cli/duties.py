"""`lastro duties`: what runs by itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from lastro.cli.options import Names
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.duties import DutyStatus

app = typer.Typer(help="The periodic work that workers do.")

_COLUMNS = Wording("cli.duties.columns", en="Duty|Every|Last ended|Outcome", pt="Rotina|A cada|Último fim|Resultado")
_RUNNING = Wording("cli.duties.running", en="under way", pt="em curso")


@command(app, "list")
def list_duties(session: Session) -> None:
    """Show how each duty last went."""
    _print(session, session.lastro.duties.statuses())


@command(app)
def run(session: Session, names: Names = None) -> None:
    """Do these duties now, or all of them. Exits with 1 if one failed."""
    statuses = session.lastro.duties.run(*names or ())
    _print(session, statuses)
    if any(each.error and not each.running for each in statuses):
        raise typer.Exit(1)


def _print(session: Session, statuses: Sequence["DutyStatus"]) -> None:
    rows = [
        (
            each.name,
            str(each.every),
            session.moment(each.finished_at, seconds=True) if each.finished_at else "",
            _RUNNING() if each.running else each.error or ", ".join(f"{what} {n}" for what, n in each.counts.items()),
        )
        for each in statuses
    ]
    session.listing({"duties": [each.to_json() for each in statuses]}, _COLUMNS, rows)
