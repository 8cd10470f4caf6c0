"""`lastro mcp`."""

from contextlib import redirect_stdout
from typing import Annotated

import typer

from lastro.cli.options import By
from lastro.cli.session import Session
from lastro.core.errors import MISSING_EXTRA


def mcp(
    session: Session,
    as_role: Annotated[
        list[str] | None,
        typer.Option("--as-role", metavar="ROLE", help="Read as this role, and take its demands. Repeatable."),
    ] = None,
    by: By = None,
) -> None:
    """Serve MCP over standard input and output: search, facts, cases and the demand queue."""
    try:
        from lastro.server.mcp import serve_stdio
    except ModuleNotFoundError as error:
        raise MISSING_EXTRA(extra="server") from error
    lastro = session.acting(by, as_role)
    with redirect_stdout(session.stdout):
        serve_stdio(lastro, session.language)
