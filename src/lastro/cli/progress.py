"""Progress on standard error, which stays silent on a run that is over quickly."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lastro.cli.session import printable

_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def reporter() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda what, done, total: bar.update(task, description=printable(what), completed=done, total=total or 1)


def _lines() -> Callable[[str, int, int], None]:
    last = time.monotonic()

    def report(what: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(printable(f"{what}: {done}/{total}" if total else what), file=sys.stderr, flush=True)

    return report
