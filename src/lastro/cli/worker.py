"""`lastro worker`."""

from typing import Annotated

import typer

from lastro.cli.service import ConfigFile, start_logging, stop_on_signal
from lastro.cli.session import Session
from lastro.core.errors import LastroError, Problem

_LEFT = Problem(
    "cases_left",
    en=(
        "This worker could not run: {cases}.",
        "Start it in the folder of their flow's module, or name that with --flow.",
    ),
    pt=("Este worker não pôde executar: {cases}.", "Inicie-o na pasta do módulo do fluxo, ou informe-o com --flow."),
    kind=LastroError,
)


def worker(
    session: Session,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Cases at once.")] = 4,
    flow: Annotated[
        list[str] | None, typer.Option(metavar="MODULE:NAME", help="Use this code for the cases of that flow.")
    ] = None,
    until_idle: Annotated[
        bool,
        typer.Option("--until-idle", help="Stop once nothing it can run is left. Exits with 1 if other cases are."),
    ] = False,
    lease: Annotated[
        float,
        typer.Option(min=1, max=3600, metavar="SECONDS", help="How long others wait for this worker if it freezes."),
    ] = 12,
    config: ConfigFile = None,
) -> None:
    """Advance the queued cases of every tenant. On SIGTERM or Ctrl-C it finishes the steps under way, then stops."""
    from lastro.server import notices
    from lastro.server.opening import open_site

    stop = stop_on_signal(session)
    start_logging()
    with (
        open_site(config, session.db, model=session.model, flows=flow or (), lease=lease) as site,
    ):
        with notices.telling(site):
            left = site.lastro.work(concurrency=concurrency, until_idle=until_idle, stop=stop)
        if until_idle:
            notices.tell_now(site)
    if left and until_idle:
        raise _LEFT(cases=left[:10])
    if session.json:
        session.print_json({"stopped": True})
