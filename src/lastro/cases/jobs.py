"""Bringing cases to a worker through Procrastinate, on PostgreSQL.

A job only says "look at this case". The case's row is the truth, so a job that is lost or repeated does no harm.
"""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException

from lastro.cases.worker import GRACE_SECONDS, TEND_SECONDS, Worker
from lastro.store.database import STORE_FAILED
from lastro.store.postgres import ADVANCE, QUEUE, Postgres

_FORGET_WORKER_SECONDS = 86_400.0  # a frozen worker that was forgotten could fetch no job on waking
_logger = logging.getLogger("lastro")


def serve(worker: Worker) -> None:
    """Run until told to stop, starting afresh whenever the server goes away."""
    database = worker.database
    assert isinstance(database, Postgres)
    while not worker.stop.is_set():
        # psycopg cannot use the event loop that Windows picks by default.
        with worker.surviving(), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            database.probe()
            runner.get_loop().set_exception_handler(_on_stray_error)
            try:
                runner.run(_serve(worker, database))
            except (ConnectorException, psycopg.Error) as error:
                raise STORE_FAILED(store=database.name, cause=type(error.__cause__ or error).__name__) from error


async def _serve(worker: Worker, database: Postgres) -> None:
    connector = procrastinate.PsycopgConnector(conninfo=database.url, min_size=1, max_size=4, configure=_configure)
    app = procrastinate.App(connector=connector)
    loop = asyncio.get_running_loop()

    @app.task(name=ADVANCE, queue=QUEUE)
    async def advance(tenant: str, case: str) -> None:
        done = asyncio.Event()

        def finish() -> None:
            with suppress(RuntimeError):  # the loop has closed meanwhile
                loop.call_soon_threadsafe(done.set)

        worker.start((tenant, case), finish)
        await done.wait()

    async with app.open_async():
        jobs = asyncio.create_task(
            app.run_worker_async(
                queues=[QUEUE],
                concurrency=worker.concurrency,
                install_signal_handlers=False,
                delete_jobs="always",
                fetch_job_polling_interval=TEND_SECONDS,
                stalled_worker_timeout=_FORGET_WORKER_SECONDS,
                shutdown_graceful_timeout=GRACE_SECONDS,
            )
        )
        try:
            while not (jobs.done() or worker.stop.is_set()):
                await asyncio.to_thread(_sweep, worker, database)
        finally:
            jobs.cancel()
            with suppress(asyncio.CancelledError):
                await jobs


async def _configure(connection: psycopg.AsyncConnection[Any]) -> None:
    # A worker frozen between fetching a job and committing would keep that job, and its case, from all the others.
    await connection.set_autocommit(True)


def _sweep(worker: Worker, database: Postgres) -> None:
    with worker.surviving():
        worker.tend()
        database.announce_due(worker.clock.micros())
        if worker.is_done():
            worker.stop.set()
        worker.stop.wait(TEND_SECONDS)


def _on_stray_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if isinstance(context.get("exception"), ConnectorException):
        _logger.debug("A job could not be marked as done. If it is still there, it will be retried.")
    else:
        loop.default_exception_handler(context)
