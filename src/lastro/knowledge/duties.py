"""Work that only the clock calls for. Each duty is a row for each tenant, and whoever claims the row does it."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from lastro.core.clock import Clock, from_micros, to_micros
from lastro.core.errors import LastroError, Problem
from lastro.store import Database, Store

W = TypeVar("W")
Counts = Mapping[str, int]

LOOK_SECONDS = 10.0

_logger = logging.getLogger("lastro")

_UNKNOWN = Problem(
    "duty_not_found",
    en=("There is no duty {name}.", "Name one of {known}."),
    pt=("Não existe a rotina {name}.", "Informe uma destas: {known}."),
)


@dataclass(frozen=True)
class Duty(Generic[W]):
    """`work` gets one tenant's workspace and counts what it did. It must tolerate being run again after a crash."""

    name: str
    every: timedelta
    work: Callable[[W], Counts | None]
    _: KW_ONLY
    takes_at_most: timedelta = timedelta(minutes=15)
    """After this, a run that has not ended is taken for dead."""
    rest: float = 0
    """Private. Wait this many times the processor time of a run, so that a scan of a large base stays a small cost."""


@dataclass(frozen=True)
class DutyStatus:
    """How a duty last went."""

    name: str
    every: timedelta
    running: bool = False
    finished_at: datetime | None = None
    counts: Counts = field(default_factory=dict)
    error: str | None = None
    """Only a code is kept, since a message may quote personal data."""

    def to_json(self) -> dict[str, Any]:
        finished = self.finished_at and self.finished_at.isoformat()
        return vars(self) | {"every": self.every.total_seconds(), "finished_at": finished}


class Duties(Generic[W]):
    """One tenant's duties."""

    def __init__(
        self, store: Store, clock: Clock, duties: Mapping[str, Duty[W]], workspace: W, then: Callable[[], None]
    ) -> None:
        """`then` passes on the news that duties leave."""
        self._then = then
        self._store, self._clock, self._duties, self._workspace = store, clock, duties, workspace

    def run(self, *names: str, only_due: bool = False) -> list[DutyStatus]:
        """Do these duties now, or all of them. One that is under way elsewhere is left to whoever has it."""
        if unknown := [name for name in names if name not in self._duties]:
            raise _UNKNOWN(name=unknown[0], known=list(self._duties))
        for duty in map(self._duties.__getitem__, names or self._duties):
            if started := self._claim(duty, only_due):
                began = time.thread_time()
                outcome = self._attempt(duty)
                rest = timedelta(seconds=duty.rest * (time.thread_time() - began))
                self._finish(duty, started, max(duty.every, rest), outcome)
        self._then()
        return [each for each in self.statuses() if not names or each.name in names]

    def statuses(self) -> list[DutyStatus]:
        found = {name: DutyStatus(name, duty.every) for name, duty in self._duties.items()}
        for name, due_at, started_at, finished_at, outcome in self._store.query(
            "SELECT name, due_at, started_at, finished_at, outcome FROM duties WHERE tenant = :tenant"
        ):
            if name in found:
                running = started_at is not None and due_at > self._clock.micros()
                finished = finished_at and from_micros(finished_at)
                found[name] = DutyStatus(name, found[name].every, running, finished, **json.loads(outcome or "{}"))
        return list(found.values())

    def _claim(self, duty: Duty[W], only_due: bool) -> int | None:
        now = self._clock.micros()
        with self._store.transaction() as transaction:
            won = transaction.query(
                "INSERT INTO duties (tenant, name, due_at, started_at) VALUES (:tenant, :name, :given_up, :now)"
                " ON CONFLICT (tenant, name) DO UPDATE SET due_at = :given_up, started_at = :now"
                f" WHERE duties.due_at <= :now{'' if only_due else ' OR duties.started_at IS NULL'} RETURNING name",
                name=duty.name,
                now=now,
                given_up=now + to_micros(duty.takes_at_most),
            )
        return now if won else None

    def _attempt(self, duty: Duty[W]) -> dict[str, object]:
        try:
            return {"counts": dict(duty.work(self._workspace) or {})}
        except Exception as error:  # recorded, so that one duty does not keep the others from running
            is_explained = isinstance(error, LastroError)
            _logger.warning("The duty %s failed: %s", duty.name, error, exc_info=not is_explained)
            return {"error": error.code if isinstance(error, LastroError) else type(error).__name__}

    def _finish(self, duty: Duty[W], started: int, pause: timedelta, outcome: Mapping[str, object]) -> None:
        now = self._clock.micros()
        with self._store.transaction() as transaction:
            transaction.query(
                "UPDATE duties SET due_at = :next, started_at = NULL, finished_at = :now, outcome = :outcome"
                " WHERE tenant = :tenant AND name = :name AND started_at = :started",
                name=duty.name,
                started=started,
                now=now,
                next=now + to_micros(pause),
                outcome=json.dumps(outcome),
            )


class Rota:
    """A worker's watch over the duties of every tenant that holds knowledge: one query every few seconds."""

    def __init__(
        self, database: Database, clock: Clock, names: Collection[str], duties_of: Callable[[str], Duties[Any]]
    ) -> None:
        self._database, self._clock, self._names, self._duties_of = database, clock, names, duties_of
        self._looked = -math.inf
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def look(self) -> None:
        """Start what is due, on a thread, since a slow source must not hold up the worker's cases."""
        if self.busy or time.monotonic() - self._looked < LOOK_SECONDS:
            return
        self._looked = time.monotonic()
        if tenants := self._due():
            self._thread = threading.Thread(target=self._run, args=(tenants,), daemon=True)
            self._thread.start()

    def finish(self, seconds: float) -> None:
        """Give a run that is under way some time to end, or it will be taken for dead only much later."""
        if self._thread:
            self._thread.join(seconds)

    def _due(self) -> list[str]:
        """A duty that has never run has no row, so the due ones are those that are not known to be ahead."""
        names = {f"n{place}": name for place, name in enumerate(self._names)}
        rows = self._database.query(
            "SELECT tenant FROM knowledge_heads WHERE :count > (SELECT COUNT(*) FROM duties"
            f" WHERE duties.tenant = knowledge_heads.tenant AND due_at > :now AND name IN (:{', :'.join(names)}))",
            {"count": len(names), "now": self._clock.micros(), **names},
        )
        return [tenant for (tenant,) in rows]

    def _run(self, tenants: list[str]) -> None:
        for tenant in tenants:
            try:
                self._duties_of(tenant).run(only_due=True)
            except LastroError as error:  # the store failed; the rows are still due
                _logger.warning("%s", error)
