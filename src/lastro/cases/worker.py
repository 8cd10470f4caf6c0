"""A worker: it advances the due cases of every tenant, and keeps going through failures of the store."""

import logging
import queue
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lastro.cases import controls
from lastro.cases.desk import Shelf
from lastro.cases.engine import Engine
from lastro.core.clock import Clock
from lastro.core.errors import LastroError
from lastro.store import Database, outbox
from lastro.store.database import STORE_FAILED
from lastro.store.sqlite import SQLite

POLL_SECONDS = 0.25
GRACE_SECONDS = 30.0

_POSTPONE_MICROS = 10_000_000
_logger = logging.getLogger("lastro")

Job = tuple[str, str]
"""A tenant and a case."""


@dataclass
class Worker:
    database: Database
    clock: Clock
    engine_for: Callable[[str], Engine]
    concurrency: int
    until_idle: bool
    stop: threading.Event
    unable: set[Job] = field(default_factory=set)
    """Cases that this process cannot run, most often for want of their flow."""

    def run(self) -> None:
        if isinstance(self.database, SQLite):
            self._poll()
        else:
            from lastro.cases.delivery import serve

            serve(self)

    def advance(self, tenant: str, case: str) -> None:
        """Do what is due in one case. It never raises: the case's row brings it back."""
        with self.surviving():
            engine = self.engine_for(tenant)
            try:
                log = controls.load(engine.store, self.clock, case)
                engine.advance(log, Shelf(log.payloads))
            except Exception as error:
                if STORE_FAILED.describes(error):
                    raise
                self._postpone(engine, case, error)

    def tend(self) -> None:
        """Pass on decisions whose process died before it could, and escalate what is overdue."""
        late = self.database.query(
            "SELECT DISTINCT tenant FROM cases WHERE deadline <= :now", {"now": self.clock.micros()}
        )
        for tenant in {*outbox.tenants_with_news(self.database), *(tenant for (tenant,) in late)}:
            with self.surviving():
                self.engine_for(tenant).catch_up()

    def is_idle(self) -> bool:
        """Nothing that this worker could do is queued, pausing or running anywhere."""
        rows = self.database.query(
            "SELECT tenant, id FROM cases WHERE wake_at IS NOT NULL LIMIT :limit", {"limit": len(self.unable) + 1}
        )
        return self.unable.issuperset(rows)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        try:
            yield
        except LastroError as error:
            _logger.warning("%s", error)
            self.stop.wait(1)
        except Exception:
            _logger.exception("The worker met an unexpected error, and goes on")
            self.stop.wait(1)

    def _poll(self) -> None:
        """Serve a store that has no queue of its own, from its index of due cases."""
        jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        taken: set[Job] = set()
        hungry = threading.Event()

        def serve() -> None:
            while (job := jobs.get()) and not self.stop.is_set():
                self.advance(*job)
                taken.discard(job)
                if jobs.empty():
                    hungry.set()

        threads = [threading.Thread(target=serve, daemon=True) for _ in range(self.concurrency)]
        for thread in threads:
            thread.start()
        try:
            while not self.stop.is_set():
                hungry.clear()
                with self.surviving():
                    self.tend()
                    for job in self._due(set(taken)) if jobs.empty() else ():
                        taken.add(job)
                        jobs.put(job)
                    if self.until_idle and not taken and self.is_idle():
                        break
                hungry.wait(POLL_SECONDS)
        finally:
            self.stop.set()
            give_up = time.monotonic() + GRACE_SECONDS
            for _ in threads:
                jobs.put(None)
            for thread in threads:
                thread.join(max(give_up - time.monotonic(), 0))

    def _due(self, taken: set[Job]) -> list[Job]:
        rows = self.database.query(
            "SELECT tenant, id FROM cases WHERE wake_at <= :now ORDER BY wake_at LIMIT :limit",
            {"now": self.clock.micros(), "limit": self.concurrency * 8},
        )
        random.shuffle(rows)  # other workers read the same rows, and would all reach for the first
        return [(tenant, case) for tenant, case in rows if (tenant, case) not in taken]

    def _postpone(self, engine: Engine, case: str, error: Exception) -> None:
        """Leave the case for a worker that can run it. If none does, its deadline takes it to a person."""
        if (engine.store.tenant, case) not in self.unable:
            self.unable.add((engine.store.tenant, case))
            _logger.warning(
                "Case %s is left for another worker: %s", case, error, exc_info=not isinstance(error, LastroError)
            )
        now = self.clock.micros()
        with engine.store.transaction() as transaction:
            transaction.query(
                "UPDATE cases SET holder = NULL, wake_at = :later"
                " WHERE tenant = :tenant AND id = :id AND wake_at <= :now",
                id=case,
                now=now,
                later=now + _POSTPONE_MICROS,
            )
