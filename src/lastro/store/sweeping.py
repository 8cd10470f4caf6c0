"""What erasure needs of a store beyond SQL that both speak: its schema, a lock, and freed space that is truly blank."""

from lastro.core.errors import LastroError, Problem
from lastro.store.database import Database, Transaction
from lastro.store.sqlite import SQLite

_SQLITE_COLUMNS = """
    SELECT tables.name, columns.name, columns.type = 'TEXT'
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'
"""
_POSTGRES_COLUMNS = """
    SELECT table_name::text, column_name::text, data_type = 'text'
    FROM information_schema.columns WHERE table_schema = current_schema()
"""

_NOT_SCRUBBED = Problem(
    "store_not_scrubbed",
    en=(
        "The content was erased, but the files of {store} may still hold traces of it: {cause}.",
        "Run the same command again once other processes are done and the disk has room for a copy of the store.",
    ),
    pt=(
        "O conteúdo foi apagado, mas os arquivos de {store} ainda podem ter vestígios dele: {cause}.",
        "Repita o comando quando os outros processos terminarem e houver espaço em disco para uma cópia do banco.",
    ),
    kind=LastroError,
)


def tenant_tables(database: Database) -> dict[str, list[str]]:
    """Every table with a `tenant` column, as the store itself lists them, with its other text columns."""
    columns = database.query(_SQLITE_COLUMNS if isinstance(database, SQLite) else _POSTGRES_COLUMNS, {})
    tables: dict[str, list[str]] = {table: [] for table, column, _ in columns if column == "tenant"}
    for table, column, is_text in columns:
        if table in tables and is_text and column != "tenant":
            tables[table].append(column)
    return tables


def hold_payloads(database: Database, transaction: Transaction) -> None:
    """Until this transaction ends, nobody can come to need a payload that it is about to remove."""
    if not isinstance(database, SQLite):  # which has one writer anyway
        transaction.lock("payloads")


def keep_alive(transaction: Transaction) -> None:
    """For long work between statements: PostgreSQL ends a transaction that falls silent."""
    transaction.query("SELECT 1 FROM knowledge_heads WHERE tenant = :tenant")


def scrub(database: Database) -> None:
    """Rewrite a SQLite file and empty its log. PostgreSQL only frees the space, to be written over in time."""
    try:
        database.query("VACUUM", {})
        is_blocked = isinstance(database, SQLite) and database.query("PRAGMA wal_checkpoint(TRUNCATE)", {})[0][0]
    except LastroError as error:
        raise _NOT_SCRUBBED(store=database.name, cause=error.message.values.get("cause")) from error
    if is_blocked:
        raise _NOT_SCRUBBED(store=database.name, cause="another process is reading")
