"""The arguments and options that several commands take, each declared once so that it means one thing."""

from typing import Annotated, Any

import typer


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


CaseId = Annotated[str, typer.Argument(metavar="ID")]
FlowName = Annotated[str, typer.Argument(metavar="FLOW", help="A flow's name, or MODULE:NAME.")]
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")]

By = Annotated[str | None, option("NAME", "Who does it. By default, LASTRO_USER or the login name.")]
SignedBy = Annotated[str, option("NAME", "The person who answers for it.")]
Why = Annotated[str, option("TEXT", "Why. It is kept in the record.")]
AsRole = Annotated[list[str] | None, typer.Option("--as-role", metavar="ROLE", help="Read as this role. Repeatable.")]
At = Annotated[str | None, option("DATE", "What held then. By default, now.")]
KnownAt = Annotated[str | None, option("DATE", "What had been recorded by then.")]
Collections = Annotated[list[str] | None, typer.Option("--collection", metavar="NAME", help="Only these. Repeatable.")]
Detach = Annotated[bool, typer.Option("--detach", help="Only queue it, for a worker or `case resume`.")]
