"""What `lastro serve` and `lastro worker` share: their configuration, their log, and how they stop."""

import logging
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from lastro.cli.session import Session
from lastro.core.wording import Wording

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", envvar="LASTRO_CONFIG", metavar="FILE", help="[default: lastro.toml, if there is one]"),
]

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_STOPPING = Wording(
    "worker_stopping",
    en="Stopping once the steps under way have finished. A second signal stops at once, and loses nothing.",
    pt="Parando assim que as etapas em curso terminarem. Um segundo sinal para na hora, sem perder nada.",
)


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("lastro").setLevel(logging.INFO)
    logging.getLogger("psycopg").setLevel(logging.ERROR)  # it repeats, for every connection, what the worker says once


def stop_on_signal(session: Session) -> threading.Event:
    """An event that SIGTERM or Ctrl-C sets."""
    stop = threading.Event()

    def wind_down() -> None:
        logging.getLogger("lastro").info("%s", session.text(_STOPPING()))
        stop.set()

    def on_signal(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once, which is safe too
        threading.Thread(target=wind_down).start()  # the interrupted code may hold the event's lock

    for number in _SIGNALS:
        session.closing.callback(signal.signal, number, signal.signal(number, on_signal))
    return stop
