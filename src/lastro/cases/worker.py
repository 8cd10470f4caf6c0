"""A worker: it advances the due cases of every tenant, and keeps going through failures of the store."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lastro.cases import controls
from lastro.cases.engine import Engine
from lastro.cases.leases import RECLAIMED, Leases
from lastro.cases.recipients import tenants_to_start
from lastro.cases.shown import PinnedFiles
from lastro.core.clock import Clock
from lastro.core.errors import LastroError
from lastro.knowledge.duties import Rota
from lastro.store import Database, outbox
from lastro.store.database import STORE_FAILED
from lastro.store.sqlite import SQLite

POLL_SECONDS = 0.25
TEND_SECONDS = 1.0
GRACE_SECONDS = 30.0

_POSTPONE_MICROS = 10_000_000
_logger = logging.getLogger("lastro")

Job = tuple[str, str]
"""A tenant and a case."""


@dataclass
class Worker:
    database: Database
    clock: Clock
    leases: Leases
    engine_for: Callable[[str], Engine]
    concurrency: int
    until_idle: bool
    stop: threading.Event
    start_demands: Callable[[str], None]
    """Queues the cases of a tenant's recipients that start by themselves."""
    rota: Rota
    _busy: dict[Job, threading.Thread] = field(default_factory=dict)
    _unable: set[Job] = field(default_factory=set)
    """Cases that this process cannot run, most often for want of their flow."""

    def run(self) -> list[str]:
        if isinstance(self.database, SQLite):
            self._poll()
        else:
            from lastro.cases.jobs import serve

            serve(self)
        self.rota.finish(GRACE_SECONDS)
        return sorted(case for _, case in self._unable)

    def start(self, job: Job, then: Callable[[], object]) -> None:
        """Advance a case on a thread of its own, unless one is at it already, and call `then` in either event."""

        def run() -> None:
            try:
                with self.surviving():
                    self._advance(job)
            finally:
                del self._busy[job]
                then()

        if job in self._busy:
            then()
        else:
            # A daemon, unlike a pool's thread, lets the process end while a role hangs.
            thread = self._busy[job] = threading.Thread(target=run, daemon=True)
            thread.start()

    def tend(self) -> None:
        """Pick up after processes that died: their cases, and the decisions that they had yet to pass on."""
        self.leases.reclaim()
        self._pass_on()
        self.rota.look()

    def _pass_on(self) -> None:
        # The concatenation keeps the planner on the index of deadlines, and off a walk of every case.
        late = self.database.query(
            "SELECT DISTINCT tenant || '' FROM cases WHERE deadline <= :now", {"now": self.clock.micros()}
        )
        for tenant in {*outbox.tenants_with_news(self.database), *(tenant for (tenant,) in late)}:
            with self.surviving():
                self.engine_for(tenant).catch_up()
        for tenant in tenants_to_start(self.database):
            with self.surviving():
                self.start_demands(tenant)

    def is_done(self) -> bool:
        """It was to stop once idle, and nothing that it could do is queued, pausing or running anywhere."""
        if not self.until_idle or self._busy or self.rota.busy:
            return False
        if outbox.tenants_with_news(self.database) or tenants_to_start(self.database):
            self._pass_on()  # the last case may have left work for another
        rows = self.database.query(
            "SELECT tenant, id FROM cases WHERE wake_at IS NOT NULL LIMIT :limit", {"limit": len(self._unable) + 1}
        )
        return self._unable.issuperset(rows)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Log a failure and pause. Whatever was being done comes back, since its row is still due."""
        try:
            yield
        except LastroError as error:
            _logger.warning("%s", error)
            self.stop.wait(1)
        except Exception:
            _logger.exception("The worker met an unexpected error, and goes on")
            self.stop.wait(1)

    def _advance(self, job: Job) -> None:
        tenant, case = job
        engine = self.engine_for(tenant)
        due = "SELECT 1 FROM cases WHERE tenant = :tenant AND id = :id AND wake_at <= :now"
        if self.stop.is_set() or not engine.store.query(due, id=case, now=self.clock.micros()):
            return
        try:
            log = controls.load(engine.store, self.clock, case)
            engine.advance(log, PinnedFiles(log.payloads))
        except Exception as error:
            if STORE_FAILED.describes(error):
                raise
            self._postpone(engine, case, error)
        except BaseException as error:  # noqa: BLE001 - the lease is left behind, so the case counts it as a crash
            _logger.warning("Case %s was interrupted by %s", case, type(error).__name__)
        else:
            self._unable.discard(job)

    def _poll(self) -> None:
        """Serve a store that has no queue of its own, from its index of due cases."""
        freed, tended = threading.Event(), -math.inf
        try:
            while not self.stop.is_set():
                freed.clear()
                with self.surviving():
                    if time.monotonic() - tended >= TEND_SECONDS:
                        tended = time.monotonic()
                        self.tend()
                    for job in self._due():
                        self.start(job, freed.set)
                    if self.is_done():
                        return
                freed.wait(POLL_SECONDS)
        finally:
            self.stop.set()
            give_up = time.monotonic() + GRACE_SECONDS
            for thread in self._busy.copy().values():
                thread.join(max(give_up - time.monotonic(), 0))

    def _due(self) -> list[Job]:
        """As many of the longest due as there is room for, those of dead workers first."""
        busy = self._busy.copy()
        rows = self.database.query(
            "SELECT tenant, id, wake_at FROM cases WHERE wake_at <= :now ORDER BY wake_at LIMIT :limit",
            {"now": self.clock.micros(), "limit": self.concurrency * 4},
        )
        random.shuffle(rows)  # other workers read the same rows, and would all reach for the first
        rows.sort(key=lambda row: row[2] != RECLAIMED)
        return [(tenant, case) for tenant, case, _ in rows if (tenant, case) not in busy][
            : self.concurrency - len(busy)
        ]

    def _postpone(self, engine: Engine, case: str, error: Exception) -> None:
        """Leave the case for a worker that can run it. If none does, its deadline takes it to a person."""
        if (engine.store.tenant, case) not in self._unable:
            self._unable.add((engine.store.tenant, case))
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
