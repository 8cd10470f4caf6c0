"""Delivering cases to a worker through Procrastinate, on PostgreSQL."""

import asyncio
import threading
from contextlib import suppress

import procrastinate

from lastro.cases.leases import LEASE_SECONDS
from lastro.cases.worker import GRACE_SECONDS, Worker
from lastro.store.postgres import ADVANCE, QUEUE, Postgres

_SWEEP_SECONDS = 1.0


def serve(worker: Worker) -> None:
    """Run until told to stop, starting afresh whenever the server goes away."""
    database = worker.database
    assert isinstance(database, Postgres)
    while not worker.stop.is_set():
        # psycopg cannot use the event loop that Windows picks by default.
        with worker.surviving(), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(_serve(worker, database))


async def _serve(worker: Worker, database: Postgres) -> None:
    app = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=database.url, min_size=1, max_size=4))

    @app.task(name=ADVANCE, queue=QUEUE)
    async def advance(tenant: str, case: str) -> None:
        await _on_own_thread(worker, tenant, case)

    async with app.open_async():
        jobs = asyncio.create_task(
            app.run_worker_async(
                queues=[QUEUE],
                concurrency=worker.concurrency,
                install_signal_handlers=False,
                delete_jobs="always",
                fetch_job_polling_interval=_SWEEP_SECONDS,
                update_heartbeat_interval=LEASE_SECONDS / 4,
                stalled_worker_timeout=LEASE_SECONDS,
                shutdown_graceful_timeout=GRACE_SECONDS,
            )
        )
        try:
            while not (jobs.done() or worker.stop.is_set()):
                await _retry_stalled(app)
                await asyncio.to_thread(_sweep, worker, database)
        finally:
            jobs.cancel()
            with suppress(asyncio.CancelledError):
                await jobs


async def _retry_stalled(app: procrastinate.App) -> None:
    for job in await app.job_manager.get_stalled_jobs(queue=QUEUE, seconds_since_heartbeat=LEASE_SECONDS):
        with suppress(procrastinate.exceptions.ConnectorException):  # another worker retried it first
            await app.job_manager.retry_job(job)


def _sweep(worker: Worker, database: Postgres) -> None:
    worker.tend()
    database.announce_due(worker.clock.micros())
    if worker.until_idle and worker.is_idle():
        worker.stop.set()
    worker.stop.wait(_SWEEP_SECONDS)


async def _on_own_thread(worker: Worker, tenant: str, case: str) -> None:
    """The event loop's own pool is small, and a thread of it that hangs would keep the process from ending."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def run() -> None:
        try:
            worker.advance(tenant, case)
        finally:
            with suppress(RuntimeError):  # the loop has closed meanwhile
                loop.call_soon_threadsafe(done.set)

    threading.Thread(target=run, daemon=True).start()
    await done.wait()
