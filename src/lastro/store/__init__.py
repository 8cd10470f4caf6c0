"""Private. One SQL on two stores: SQLite for one machine, PostgreSQL for several."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lastro.core.errors import MISSING_EXTRA
from lastro.store.database import Database as Database
from lastro.store.database import Duplicate as Duplicate
from lastro.store.database import Store as Store
from lastro.store.database import Transaction as Transaction
from lastro.store.migrate import migrate

DEFAULT_DB = ".lastro/lastro.db"


def address_of(given: str | os.PathLike[str] | None) -> str:
    return os.fspath(given or os.environ.get("LASTRO_DB") or DEFAULT_DB)


def open_database(address: str | os.PathLike[str]) -> Database:
    """Open a file path or a `postgresql://` URL, creating or migrating its tables as needed."""
    database = connect(os.fspath(address))
    try:
        migrate(database)
    except BaseException:
        database.leave()
        raise
    return database


@contextmanager
def existing(address: str) -> Iterator[Database | None]:
    """The database as it is, to be read. None where the file is not there."""
    if "://" not in address and not Path(address).expanduser().exists():
        yield None
        return
    database = connect(address)
    try:
        yield database
    finally:
        database.leave()


def connect(address: str) -> Database:
    """Open it without looking at its tables."""
    if not address.startswith(("postgresql://", "postgres://")):
        from lastro.store.sqlite import SQLite

        return SQLite(address)
    try:
        from lastro.store.postgres import Postgres
    except ModuleNotFoundError as error:
        raise MISSING_EXTRA(extra="postgres") from error
    return Postgres(address)
