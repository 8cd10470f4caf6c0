"""Group commit: the writes of many threads behind one sync to disk, each thread waiting for its own."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

from lastro.store.database import Connection

T = TypeVar("T")

_SMALL_GROUP = 8  # up to here, sharing a sync gains more than taking turns does
_LARGEST_GROUP = 64
_LOOK_AGAIN_SECONDS = 0.5  # the thread that was to lead next may have been interrupted, or held up


class _Write:
    __slots__ = ("bell", "done", "error", "result", "work")

    def __init__(self, work: Callable[[Connection], Any]) -> None:
        self.work = work
        self.result: Any = None
        self.error: BaseException | None = None
        self.done = False
        self.bell: SimpleQueue[None] = SimpleQueue()


class GroupCommit:
    """There is no writer thread. Whichever caller finds nobody leading commits what is queued.

    Many writers take turns in two halves, so that one half works while the other's commit goes to disk.
    """

    def __init__(self, transaction: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._transaction = transaction
        self._queue: deque[_Write] = deque()
        self._leading = threading.Lock()
        self._unwoken: list[_Write] = []
        """Those that are done. Woken at once, they would take the interpreter from the next group's statements."""

    def write(self, work: Callable[[Connection], T]) -> T:
        mine = _Write(work)
        self._queue.append(mine)
        while not mine.done:
            if self._leading.acquire(blocking=False):
                try:
                    if self._queue:
                        self._commit([self._queue.popleft()], _LARGEST_GROUP)
                    if not self._queue:
                        self._wake()
                finally:
                    self._leading.release()
                    with suppress(IndexError):
                        self._queue[0].bell.put(None)
            else:
                with suppress(Empty):
                    mine.bell.get(timeout=_LOOK_AGAIN_SECONDS)
        if mine.error:
            raise mine.error
        return cast(T, mine.result)

    def _commit(self, group: list[_Write], room: int) -> None:
        try:
            with self._transaction() as connection:
                for write in group:
                    write.result = write.work(connection)
                    # Each statement lets other threads run and queue their own, so the group fills as it is written.
                    others = len(self._queue) + len(self._unwoken)
                    if self._queue and len(group) < min(room, max(others, _SMALL_GROUP)):
                        group.append(self._queue.popleft())
                self._wake()
        except BaseException as error:  # noqa: BLE001 - each caller raises its own error
            if len(group) > 1 and isinstance(error, Exception):
                # Failures are rare, so finding the culprit costs less than a savepoint for every write.
                for write in group:
                    self._commit([write], 1)
                return
            for write in group:
                write.error = error
        for write in group:
            write.done = True
        self._unwoken += group

    def _wake(self) -> None:
        while self._unwoken:
            self._unwoken.pop(0).bell.put(None)
