"""One SQL on two stores: SQLite for one machine, PostgreSQL for several."""

import os

from lastro.core.errors import MISSING_EXTRA
from lastro.store.database import Database, Duplicate, Store, Transaction
from lastro.store.migrate import migrate

__all__ = ["Database", "Duplicate", "Store", "Transaction", "open_database"]


def open_database(address: str | os.PathLike[str]) -> Database:
    """Open a file path or a `postgresql://` URL, creating or migrating its tables as needed."""
    database = _connect(os.fspath(address))
    try:
        migrate(database)
    except BaseException:
        database.close()
        raise
    return database


def _connect(address: str) -> Database:
    if not address.startswith(("postgresql://", "postgres://")):
        from lastro.store.sqlite import SQLite

        return SQLite(address)
    try:
        from lastro.store.postgres import Postgres
    except ModuleNotFoundError as error:
        raise MISSING_EXTRA(extra="postgres") from error
    return Postgres(address)
