"""Leases keep two live processes off one case, and let a third take over from a dead one."""

import itertools
import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from lastro.core.clock import Clock
from lastro.store import Database, Store

LEASE_SECONDS = 12.0
RECLAIMED = 0
"""The `wake_at` of a case whose holder is gone, which puts it ahead of any backlog."""

_MOVE = "UPDATE cases SET wake_at = :until WHERE tenant = :tenant AND id = :id AND holder = :holder"

_logger = logging.getLogger("lastro")
_serial = itertools.count(int.from_bytes(os.urandom(5)))
_alive: set[str] = set()
"""This process's holders, across every store that it has open."""


class Leases:
    """The leases of one open database. One thread renews them all, and only while there are any."""

    def __init__(self, database: Database, clock: Clock, seconds: float = LEASE_SECONDS) -> None:
        if not seconds > 0:
            raise ValueError("A lease must last more than 0 seconds.")
        self.seconds = seconds
        self._database = database
        self._clock = clock
        self._held: dict[str, tuple[str, str]] = {}
        self._lock = threading.Lock()
        self._renewing = False
        self._reclaimed_until = RECLAIMED

    def expiry(self) -> int:
        return self._clock.micros() + int(self.seconds * 1e6)

    def is_free(self, store: Store, case: str) -> bool:
        [(holder, until)] = store.query(
            "SELECT holder, wake_at FROM cases WHERE tenant = :tenant AND id = :id", id=case
        )
        return holder is None or until <= self._clock.micros() or _is_dead(holder)

    def reclaim(self) -> None:
        """Make due, in every tenant, each case whose holder has died or let its lease run out."""
        now = self._clock.micros()
        # The bounds keep the search off the backlog, which is earlier, and off long pauses, which are later.
        leases = self._database.query(
            "SELECT tenant, id, holder, wake_at FROM cases"
            " WHERE wake_at > :since AND wake_at <= :until AND holder IS NOT NULL",
            {"since": self._reclaimed_until, "until": self.expiry()},
        )
        for tenant, case, holder, until in leases:
            if holder not in _alive and (until <= now or _is_dead(holder)):
                with self._database.transaction() as connection:
                    connection.run(
                        f"{_MOVE} AND wake_at = :was",
                        {"tenant": tenant, "id": case, "holder": holder, "until": RECLAIMED, "was": until},
                    )
        self._reclaimed_until = now

    @contextmanager
    def holding(self, tenant: str, case: str) -> Iterator[str]:
        """A new holder's name. Any lease taken in that name is renewed until the block ends."""
        holder = f"{_machine()}:{os.getpid()}:{next(_serial)}"
        _alive.add(holder)
        with self._lock:
            self._held[holder] = tenant, case
            if not self._renewing:
                self._renewing = True
                threading.Thread(target=self._renew, name="lastro-leases", daemon=True).start()
        try:
            yield holder
        finally:
            with self._lock:
                del self._held[holder]
            _alive.discard(holder)

    def _renew(self) -> None:
        while True:
            threading.Event().wait(self.seconds / 4)
            with self._lock:
                held = [
                    {"holder": holder, "tenant": tenant, "id": case} for holder, (tenant, case) in self._held.items()
                ]
                self._renewing = bool(held)
            if not held:
                return
            try:
                with self._database.transaction() as connection:
                    for row in held:
                        connection.run(_MOVE, {**row, "until": self.expiry()})
            except Exception as error:  # noqa: BLE001 - no other thread would take over the renewing
                _logger.warning("Leases were not renewed, and will be tried again: %s", error)


def _is_dead(holder: str) -> bool:
    machine, pid, _ = holder.split(":")
    if machine != _machine():
        return False
    if int(pid) == os.getpid():
        return holder not in _alive
    import psutil

    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error:  # another user's process may exist and be hidden
        return not psutil.pid_exists(int(pid))


@cache
def _machine() -> str:
    """Names the space in which process ids mean something: containers and cloned machines may share a host name."""
    name = socket.gethostname()
    with suppress(OSError):
        name += Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii")
    with suppress(OSError):
        name += str(Path("/proc/self/ns/pid").readlink())
    return sha256(name.encode()).hexdigest()[:12]
