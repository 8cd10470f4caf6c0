"""What both stores offer, and the view of them that is bound to one tenant."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, Protocol, TypeVar

from lastro.core.errors import LastroError, Problem

T = TypeVar("T")
Row = tuple[Any, ...]
Parameters = dict[str, Any]
Select = Callable[[str], Iterator[Row]]

BUSY_SECONDS = 60

STORE_FAILED = Problem(
    "store_failed",
    en=(
        "The store {store} failed: {cause}.",
        "Nothing was half written. Check that it is reachable, writable and not full, then run the command again.",
    ),
    pt=(
        "O banco {store} falhou: {cause}.",
        "Nada ficou gravado pela metade. Veja se ele está acessível, gravável e com espaço livre, e repita o comando.",
    ),
    kind=LastroError,
)


class Duplicate(Exception):
    """A row with this key exists: another writer came first, and the whole transaction was undone."""


class Connection(Protocol):
    """An open transaction. SQL names its parameters as `:name`."""

    def run(self, sql: str, parameters: Parameters) -> list[Row]: ...

    def run_many(self, sql: str, parameters: Iterable[Parameters]) -> None: ...

    def run_script(self, sql: str) -> None: ...

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Fill a new table from a stream of any length. Ids that it generates afterwards follow those given."""

    def announce(self, tenant: str, case: str) -> None:
        """Tell workers, when this transaction commits, that the case can advance."""


class Database(ABC):
    """A whole store, across tenants, safe to share between threads."""

    name: str
    """Its address, without any password."""

    def __init__(self) -> None:
        self._salts: dict[str, bytes] = {}

    @abstractmethod
    def query(self, sql: str, parameters: Parameters) -> list[Row]:
        """Read what is committed."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Connection]:
        """Commit to disk on leaving the block, or undo everything if it raises. Transactions do not nest."""

    @abstractmethod
    def migrating(self) -> AbstractContextManager[Connection]:
        """A transaction that no other migration overlaps."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[Select]:
        """Queries that stream their rows, all as they were at the first query, and hold up no writer."""

    @abstractmethod
    def tables(self) -> set[str]: ...

    @abstractmethod
    def close(self) -> None: ...

    def leave(self) -> None:
        """Close without any tidying of its files, as befits a store that was only looked at."""
        self.close()

    def write(self, work: Callable[[Connection], T], *, sync: bool = True) -> T:
        """Like `transaction`, for short work that may run on another thread and share its commit with others.

        Without `sync`, a power cut may undo it until the next commit that has it.
        """
        with self.transaction() as connection:
            return work(connection)

    def salt(self, tenant: str) -> bytes:
        """The secret behind the tenant's hashes, so that a hash in the log cannot be matched against a guess."""
        if tenant not in self._salts:
            values = {"tenant": tenant, "salt": secrets.token_bytes(32)}
            select = "SELECT salt FROM tenants WHERE tenant = :tenant"
            if not self.query(select, values):
                with self.transaction() as connection:
                    connection.run("INSERT INTO tenants VALUES (:tenant, :salt) ON CONFLICT DO NOTHING", values)
            self._salts[tenant] = self.query(select, values)[0][0]
        return self._salts[tenant]


class Transaction:
    """An open transaction of one tenant."""

    def __init__(self, connection: Connection, tenant: str) -> None:
        self._connection = connection
        self._tenant = tenant

    def query(self, sql: str, /, **parameters: Any) -> list[Row]:
        """Run any statement, and give the rows that it selects or returns."""
        parameters["tenant"] = self._tenant
        return self._connection.run(_scoped(sql), parameters)

    def query_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self._connection.run_many(_scoped(sql), ({**row, "tenant": self._tenant} for row in rows))

    def lock(self, table: str) -> None:
        """On PostgreSQL, make every other writer of a table wait for this transaction, whatever its tenant."""
        self._connection.run_script(f"LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE")

    def announce(self, case: str) -> None:
        self._connection.announce(self._tenant, case)


class Store:
    """One tenant's part of a database. It supplies `:tenant`, and refuses a statement that does not use it."""

    def __init__(self, database: Database, tenant: str) -> None:
        self.database = database
        self.tenant = tenant

    def query(self, sql: str, /, **parameters: Any) -> list[Row]:
        parameters["tenant"] = self.tenant
        return self.database.query(_scoped(sql), parameters)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.database.transaction() as connection:
            yield Transaction(connection, self.tenant)

    def write(self, work: Callable[[Transaction], T], *, sync: bool = True) -> T:
        return self.database.write(lambda connection: work(Transaction(connection, self.tenant)), sync=sync)


@cache
def _scoped(sql: str) -> str:
    if ":tenant" not in sql:
        raise ValueError(f"This statement would reach across tenants: {sql}")
    return sql
