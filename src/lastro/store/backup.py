"""Copying a whole store to a file and back. The file is the same for both kinds, so it also moves one to the other.

Its records are a heading, and then each row as `[table, value, ...]`. The tables are whatever the migrations create.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from lastro.core.clock import Clock
from lastro.core.errors import Problem
from lastro.store import backup_file, connect, existing
from lastro.store.backup_file import DAMAGED
from lastro.store.database import Select
from lastro.store.migrate import FORMAT, advance, format_of, latest_format, require_known, schema

_NO_STORE = Problem(
    "store_missing",
    en=("There is no store at {store}.", "Name the store with --db or LASTRO_DB."),
    pt=("Não há banco em {store}.", "Informe o banco em --db ou LASTRO_DB."),
)
_NOT_EMPTY = Problem(
    "restore_not_empty",
    en=(
        "{store} already has tables, and was left untouched.",
        "Give --db a new file or a newly created database. If a restore into it was interrupted, it had finished.",
    ),
    pt=(
        "{store} já tem tabelas, e não foi alterado.",
        "Informe em --db um arquivo novo ou um banco recém-criado. Se uma restauração nele foi interrompida, ela já"
        " havia terminado.",
    ),
)


@dataclass(frozen=True, slots=True)
class Backup:
    """What a backup holds."""

    taken_at: datetime
    format: int
    rows: Counter[str]
    """By table."""


def back_up(address: str, path: Path, clock: Clock | None = None) -> Backup:
    """Write every tenant's rows as they were at one instant. The store is not created, migrated or held up."""
    with existing(address) as database:
        if database is None:
            raise _NO_STORE(store=address)
        if not format_of(database):
            raise _NO_STORE(store=database.name)
        with database.snapshot() as select:
            [(found,)] = select(FORMAT)
            require_known(found, database.name)
            backup = Backup((clock or Clock()).now(), found, Counter())
            with closing(_records(select, backup)) as records:
                backup_file.write(path, records)
    return backup


def examine(path: Path) -> Backup:
    """Read a backup to its end, and raise unless it is whole and this version can restore it."""
    backup, rows = _read(path)
    backup.rows.update(map(itemgetter(0), rows))
    return backup


def restore(path: Path, address: str) -> Backup:
    """Fill a new file or an empty database, and bring it to the current format, in one transaction."""
    with existing(address) as database:
        if database and database.tables():
            raise _NOT_EMPTY(store=database.name)
    backup = examine(path)  # first, so that a bad file leaves not even an empty store behind
    again, rows = _read(path)
    tables = schema(again.format)
    with closing(connect(address)) as database, database.migrating() as connection:
        if advance(connection, again.format):  # another process has come first
            raise _NOT_EMPTY(store=database.name)
        for table, records in groupby(rows, key=itemgetter(0)):
            connection.load(table, tables[table], (record[1:] for record in records))
        advance(connection, latest_format())
    return backup


def _records(select: Select, backup: Backup) -> Generator[object]:
    tables = schema(backup.format)
    yield {"format": backup.format, "taken_at": backup.taken_at.isoformat(), "tables": tables}
    for table, columns in tables.items():
        for row in select(f"SELECT {', '.join(columns)} FROM {table}"):
            backup.rows[table] += 1
            yield table, *row


def _read(path: Path) -> tuple[Backup, Iterator[list[Any]]]:
    """The heading, and the rows. No name from the file reaches SQL unless the migrations have it too."""
    records = backup_file.read(path)
    match next(records, None):
        case {"format": int(found), "taken_at": str(taken_at), "tables": declared} if found > 0:
            require_known(found, str(path))
        case _:
            raise DAMAGED(file=path)
    tables = schema(found)
    if declared != tables:
        raise DAMAGED(file=path)

    def rows() -> Iterator[list[Any]]:
        for record in records:
            match record:
                case [str(table), *values] if table in tables and len(values) == len(tables[table]):
                    yield record
                case _:
                    raise DAMAGED(file=path)

    try:
        return Backup(datetime.fromisoformat(taken_at), found, Counter()), rows()
    except ValueError as error:
        raise DAMAGED(file=path) from error
