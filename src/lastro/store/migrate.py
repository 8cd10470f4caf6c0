"""Numbered migrations. A store's format is the number of the last one applied.

They are written in SQLite's words; the PostgreSQL store translates the few that differ.
"""

from pathlib import Path

from lastro.core.errors import Problem
from lastro.store.database import Database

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
_FORMAT = "SELECT COALESCE(MAX(version), 0) FROM store_format"


def migrate(database: Database) -> None:
    """Bring the store to the current format in one transaction."""
    scripts = sorted(MIGRATIONS.glob("*.sql"))
    found = _format(database)
    if found > len(scripts):
        raise _TOO_NEW(store=database.name, found=found, known=len(scripts))
    if found == len(scripts):
        return
    with database.migrating() as connection:
        connection.run_script("CREATE TABLE IF NOT EXISTS store_format (version BIGINT PRIMARY KEY)")
        [(found,)] = connection.run(_FORMAT, {})  # another process may have come first
        for version, script in enumerate(scripts[found:], start=found + 1):
            connection.run_script(script.read_text(encoding="utf-8"))
            connection.run("INSERT INTO store_format VALUES (:version)", {"version": version})


def _format(database: Database) -> int:
    tables = database.tables()
    if "store_format" in tables:
        return int(database.query(_FORMAT, {})[0][0])
    if tables:
        raise NOT_A_STORE(store=database.name)
    return 0
