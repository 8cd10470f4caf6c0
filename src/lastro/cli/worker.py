"""`lastro worker`."""

import logging
import signal
import sys
import threading
from contextlib import redirect_stdout
from typing import Annotated

import typer

from lastro.cli.session import Session
from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Wording

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_STOPPING = Wording(
    "worker_stopping",
    en="Stopping once the steps under way have finished. A second signal stops at once, and loses nothing.",
    pt="Parando assim que as etapas em curso terminarem. Um segundo sinal para na hora, sem perder nada.",
)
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
) -> None:
    """Advance the queued cases of every tenant. On SIGTERM or Ctrl-C it finishes the steps under way, then stops."""
    from lastro.workspace import Lastro

    stop = threading.Event()

    def wind_down() -> None:
        stop.set()
        logging.getLogger("lastro").info("%s", session.text(_STOPPING()))

    def on_signal(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once, which is safe too
        threading.Thread(target=wind_down).start()  # the interrupted code may hold the event's lock

    for number in _SIGNALS:
        session.closing.callback(signal.signal, number, signal.signal(number, on_signal))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("lastro").setLevel(logging.INFO)
    logging.getLogger("psycopg").setLevel(logging.ERROR)  # it repeats, for every connection, what the worker says once
    with redirect_stdout(sys.stderr), Lastro(session.db, flows=flow or (), lease=lease) as lastro:
        left = lastro.work(concurrency=concurrency, until_idle=until_idle, stop=stop)
    if left and until_idle:
        raise _LEFT(cases=left[:10])
    if session.json:
        session.print_json({"stopped": True})
