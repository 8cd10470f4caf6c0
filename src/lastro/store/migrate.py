"""Numbered migrations. A store's format is the number of the last one applied.

They are written in SQLite's words; the PostgreSQL store translates the few that differ.
"""

from contextlib import closing
from pathlib import Path

from lastro.core.errors import Problem
from lastro.store.database import Connection, Database

MIGRATIONS = Path(__file__).with_name("migrations")

NOT_A_STORE = Problem(
    "not_a_store",
    en=("{store} is not a Lastro store, and was left untouched.", "Name a new file or an empty database."),
    pt=("{store} não é um banco do Lastro, e não foi alterado.", "Informe um arquivo novo ou um banco vazio."),
)
_TOO_NEW = Problem(
    "store_too_new",
    en=("{store} has format {found}, and this version of Lastro knows up to {known}.", "Upgrade Lastro to open it."),
    pt=(
        "{store} tem o formato {found}, e esta versão do Lastro conhece até o {known}.",
        "Atualize o Lastro para abri-lo.",
    ),
)
SQLITE_TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence' ORDER BY rowid"
FORMAT = "SELECT COALESCE(MAX(version), 0) FROM store_format"


def migrate(database: Database) -> None:
    """Bring the store to the current format in one transaction."""
    if format_of(database) < latest_format():
        with database.migrating() as connection:
            advance(connection, latest_format())


def advance(connection: Connection, target: int) -> int:
    """Apply the migrations up to `target`. Gives the format found, which another process may just have raised."""
    connection.run_script("CREATE TABLE IF NOT EXISTS store_format (version BIGINT PRIMARY KEY)")
    [(found,)] = connection.run(FORMAT, {})
    for version, script in enumerate(_scripts()[found:target], start=found + 1):
        connection.run_script(script.read_text(encoding="utf-8"))
        connection.run("INSERT INTO store_format VALUES (:version)", {"version": version})
    return int(found)


def format_of(database: Database) -> int:
    """0 for an empty database. Raises for a newer store, and for someone else's tables."""
    tables = database.tables()
    if not tables:
        return 0
    if "store_format" not in tables:
        raise NOT_A_STORE(store=database.name)
    [(found,)] = database.query(FORMAT, {})
    require_known(found, database.name)
    return int(found)


def latest_format() -> int:
    return len(_scripts())


def require_known(found: int, name: str) -> None:
    if found > latest_format():
        raise _TOO_NEW(store=name, found=found, known=latest_format())


def schema(format: int) -> dict[str, list[str]]:
    """The columns of each table that a store of this format has, found by making one in memory."""
    import apsw

    with closing(apsw.Connection(":memory:")) as model:
        for script in _scripts()[:format]:
            model.execute(script.read_text(encoding="utf-8")).fetchall()
        tables = model.execute(SQLITE_TABLES).fetchall()
        columns = "SELECT name FROM pragma_table_info(?) ORDER BY cid"
        return {str(table): [name for (name,) in model.execute(columns, (table,))] for (table,) in tables}


def _scripts() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))
