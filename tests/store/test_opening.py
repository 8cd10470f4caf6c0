import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

from lastro import InputError, LastroError
from lastro.store import connect, open_database

migrate = import_module("lastro.store.migrate")
CURRENT = len(list(migrate.MIGRATIONS.glob("*.sql")))


def formats(database):
    return [version for (version,) in database.query("SELECT version FROM store_format ORDER BY version", {})]


def contents(db):
    with closing(connect(db)) as database:
        rows = {table: database.query(f"SELECT * FROM {table}", {}) for table in database.tables()}
    return rows, db.startswith("postgres") or Path(db).read_bytes()


def test_an_empty_store_gets_every_migration(database):
    assert formats(database) == list(range(1, CURRENT + 1))
    assert database.tables() >= {"cases", "events", "payloads", "effects", "reviews", "outbox"}


def test_many_may_be_the_first_to_open_a_store(db):
    together = threading.Barrier(6)

    def first_open(_):
        together.wait()
        with closing(open_database(db)) as database:
            return len(formats(database)), database.salt("ours")

    with ThreadPoolExecutor(together.parties) as pool:
        [(found, _)] = set(pool.map(first_open, range(together.parties)))
    assert found == CURRENT


def test_an_older_store_is_migrated_and_keeps_its_rows(db, database, upgrade):
    salt = database.salt("ours")
    upgrade("ALTER TABLE tenants ADD COLUMN name TEXT")
    with closing(open_database(db)) as newer:
        assert newer.query("SELECT salt, name FROM tenants", {}) == [(salt, None)]
        assert formats(newer)[-1] == CURRENT + 1


def test_a_migration_that_fails_undoes_those_before_it(db, database, upgrade):
    upgrade("CREATE TABLE fine (id BIGINT)", "ALTER TABLE absent ADD COLUMN name TEXT")
    with pytest.raises(LastroError, match="store_failed"):
        open_database(db)
    assert (formats(database)[-1], "fine" in database.tables()) == (CURRENT, False)


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("CREATE TABLE store_format (version BIGINT); INSERT INTO store_format VALUES (9999)", "store_too_new"),
        ("CREATE TABLE customers (name TEXT); INSERT INTO customers VALUES ('Ana')", "not_a_store"),
    ],
)
def test_a_newer_store_or_someone_elses_database_is_refused_untouched(db, script, code):
    with closing(connect(db)) as database, database.transaction() as connection:
        connection.run_script(script)
    before = contents(db)
    with pytest.raises(InputError, match=code):
        open_database(db)
    assert contents(db) == before


@pytest.mark.parametrize("address", ["", ":memory:", "mysql://ana:secret@127.0.0.1/db", ".", "file/below.db"])
def test_a_place_that_cannot_hold_a_store_is_refused(tmp_path, monkeypatch, address):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(InputError, match="store_address") as raised:
        open_database(address)
    assert "secret" not in str(raised.value)


def test_an_error_never_quotes_the_password(postgres_url):
    separator = "&" if "?" in postgres_url else "?"
    with pytest.raises(LastroError, match="store_failed") as raised:
        open_database(f"{postgres_url}{separator}dbname=absent&password=secret")
    assert "secret" not in str(raised.value)
