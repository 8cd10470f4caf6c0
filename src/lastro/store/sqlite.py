"""The SQLite store: one writing connection that commits in groups, and readers beside it."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import apsw

from lastro.core.errors import Problem
from lastro.store.database import BUSY_SECONDS, STORE_FAILED, Connection, Database, Duplicate, Parameters, Row, Select
from lastro.store.groups import GroupCommit
from lastro.store.migrate import NOT_A_STORE, SQLITE_TABLES

T = TypeVar("T")

_BAD_ADDRESS = Problem(
    "store_address",
    en=("A store cannot be kept at {store}.", "Give the path of a file in a writable folder, or a postgresql:// URL."),
    pt=(
        "Não é possível manter um banco em {store}.",
        "Informe o caminho de um arquivo em uma pasta gravável, ou uma URL postgresql://.",
    ),
)
_UNIQUE = (apsw.SQLITE_CONSTRAINT_PRIMARYKEY, apsw.SQLITE_CONSTRAINT_UNIQUE)


class _Connection:
    def __init__(self, path: str) -> None:
        self.raw = apsw.Connection(path)
        self.raw.set_busy_timeout(BUSY_SECONDS * 1000)
        self._cursor = self.raw.cursor()

    def run(self, sql: str, parameters: Parameters) -> list[Row]:
        return self._cursor.execute(sql, parameters).fetchall()

    def run_many(self, sql: str, parameters: Iterable[Parameters]) -> None:
        self._cursor.executemany(sql, parameters)

    def run_script(self, sql: str) -> None:
        self._cursor.execute(sql).fetchall()

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        places = ", ".join("?" * len(columns))
        self._cursor.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})", map(tuple, rows))

    def announce(self, tenant: str, case: str) -> None:
        """Workers of a file poll an index of due cases, so there is nobody to tell."""


class SQLite(Database):
    def __init__(self, address: str) -> None:
        super().__init__()
        if "://" in address or address in ("", ":memory:"):
            raise _BAD_ADDRESS(store=address.partition("://")[0] or '""')
        self.name = str(Path(address).expanduser().absolute())
        try:
            Path(self.name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):  # SQLite gives the -wal and -shm files the same permissions
                Path(self.name).touch(0o600, exist_ok=False)
            self._writer = _Connection(self.name)
        except (OSError, apsw.CantOpenError) as error:
            raise _BAD_ADDRESS(store=address) from error
        self._writing = threading.RLock()
        self._readers: list[_Connection] = []
        self._groups = GroupCommit(self.transaction)

    def query(self, sql: str, parameters: Parameters) -> list[Row]:
        try:
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = _Connection(self.name)
            rows = reader.run(sql, parameters)
        except apsw.Error as error:
            raise self._explain(error) from error
        self._readers.append(reader)
        return rows

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self._writing:
            try:
                self._writer.run_script("BEGIN IMMEDIATE")
                yield self._writer
                self._writer.run_script("COMMIT")
            except apsw.Error as error:
                raise self._explain(error) from error
            finally:
                if self._writer.raw.in_transaction:
                    self._writer.run_script("ROLLBACK")

    def write(self, work: Callable[[Connection], T], *, sync: bool = True) -> T:
        if sync or not self._writing.acquire(blocking=False):  # where others are writing, their sync is shared
            return self._groups.write(work)
        try:
            self._writer.run_script("PRAGMA synchronous = NORMAL")
            return super().write(work)
        finally:
            self._writer.run_script("PRAGMA synchronous = FULL")
            self._writing.release()

    def migrating(self) -> AbstractContextManager[Connection]:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._writer.run_script("PRAGMA journal_mode = WAL")
                return self.transaction()
            except apsw.Error as error:
                # Entering WAL mode ignores the busy timeout, and two first commands can race for it.
                if not isinstance(error, apsw.BusyError) or time.monotonic() > deadline:
                    raise self._explain(error) from error
                time.sleep(0.01)

    @contextmanager
    def snapshot(self) -> Iterator[Select]:
        try:
            with closing(_Connection(self.name).raw) as reader:
                reader.execute("BEGIN")
                yield reader.execute
        except apsw.Error as error:
            raise self._explain(error) from error

    def tables(self) -> set[str]:
        return {name for (name,) in self.query(SQLITE_TABLES, {})}

    def close(self) -> None:
        with self._writing:
            while self._readers:
                self._readers.pop().raw.close()
            self._writer.raw.close()

    def leave(self) -> None:
        with suppress(OSError):
            if Path(f"{self.name}-wal").stat().st_size:  # the last to close would fold this log into the file
                for connection in (self._writer, *self._readers):
                    connection.raw.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        self.close()

    def _explain(self, error: apsw.Error) -> Exception:
        if getattr(error, "extendedresult", None) in _UNIQUE:
            return Duplicate()
        if isinstance(error, apsw.NotADBError):
            return NOT_A_STORE(store=self.name)
        return STORE_FAILED(store=self.name, cause=error)
