import gzip
import shutil
import threading
from contextlib import closing
from pathlib import Path

import pytest

from lastro import InputError, Lastro, LastroError
from lastro.store import backup_file, connect, open_database
from lastro.store.backup import back_up, restore
from lastro.testing import Crash
from tests.cases.shop import Order
from tests.cases.test_effects import Bank, paying
from tests.operations.site import JOAO, SOURCES, STATUS, Inquiry, fact, research

AWKWARD = {"TEXT": 'ação\t"\\N"\r\n\U0001f9fe', "BLOB": bytes(range(256)), "BIGINT": -(2**63), "INTEGER": 41}


@pytest.fixture(params=["sqlite", "postgres"])
def target(request, tmp_path):
    """The address of a second empty store."""
    return str(tmp_path / "new" / "new.db") if request.param == "sqlite" else request.getfixturevalue("new_postgres")()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backups" / "lastro.backup"


@pytest.fixture
def small_backup(tmp_path, file):
    with closing(open_database(tmp_path / "small.db")) as database:
        database.salt("ours")
    back_up(str(tmp_path / "small.db"), file)
    return file


def rows_of(address):
    """By the database's own catalogue, so that a table which a backup missed would show."""
    with closing(connect(address)) as database:
        tables = [table for table in database.tables() if not table.startswith("procrastinate_")]
        return {table: set(database.query(f"SELECT * FROM {table}", {})) for table in tables}


def test_every_table_and_every_kind_of_value_comes_back(db, database, target, file, tmp_path):
    with closing(open_database(tmp_path / "model.db")) as model, database.transaction() as connection:
        for table in model.tables() - {"store_format"}:
            columns = model.query("SELECT name, type FROM pragma_table_info(:table)", {"table": table})
            values = {name: AWKWARD[kind] for name, kind in columns}
            connection.run(f"INSERT INTO {table} VALUES ({', '.join(f':{name}' for name in values)})", values)
    written = back_up(db, file)

    assert restore(file, target) == written
    assert rows_of(target) == rows_of(db)
    assert all(rows_of(target).values())
    with closing(open_database(target)) as restored, restored.transaction() as connection:
        assert connection.run("INSERT INTO outbox (tenant, topic, body) VALUES ('', '', '') RETURNING id", {}) == [
            (42,)
        ]


def test_cases_go_on_in_the_restored_store(db, target, file, clock, tmp_path):
    bank = Bank(clock, (True, Crash()))
    flows = [research, payments := paying(bank)]
    (tmp_path / "rule.txt").write_text("A harness is required above two metres.")
    with Lastro(db, clock=clock, flows=flows, principal="ana") as old:
        old.documents.add(tmp_path / "rule.txt", owner="sst")
        old.sources.add(SOURCES)
        old.facts.add([fact(JOAO, STATUS, "VALID")])
        finished = old.run(research, Inquiry(question="harness"))
        waiting = old.run(research, Inquiry(question="harness", needs_approval=True))
        queued = old.acting_as("bia", tenant="other").cases.submit(payments, Order(id="B-2"))
        in_doubt = old.cases.submit(payments, Order(id="A-1"))
        with pytest.raises(Crash):
            old.cases.resume(in_doubt.id)
        back_up(db, file)
        restore(file, target)

    clock.advance(minutes=1)
    with Lastro(target, clock=clock, flows=flows) as new:
        new.reviews.decide(waiting.reviews[0].id, "approve", by="caio", reason="It is.")
        assert new.work(until_idle=True) == []
        other = new.acting_as("bia", tenant="other")
        for home, case in ((new, finished), (new, waiting), (new, in_doubt), (other, queued)):
            assert home.cases.get(case.id).status == "completed"
            assert home.cases.verify(case.id).payloads
        assert [key for key, _ in bank.payments] == ["pay:A-1", "pay:B-2"]
        assert new.facts.get(JOAO, STATUS).value == "VALID"
        assert new.search("harness").hits[0].citation == finished.result.citations[0]


def test_a_backup_is_one_instant_and_holds_up_no_writer(db, file, tmp_path, monkeypatch):
    """Another thread runs a whole case before each table is read."""
    line, seen = backup_file._line, set()

    def after_more_work(record):
        if isinstance(record, tuple) and record[0] not in seen:
            seen.add(record[0])
            writer = threading.Thread(target=busy.run, args=(research, Inquiry(question=record[0])))
            writer.start()
            writer.join()
        return line(record)

    with Lastro(db) as busy:
        first = busy.run(research, Inquiry(question="first"))
        before = rows_of(db)
        monkeypatch.setattr(backup_file, "_line", after_more_work)
        back_up(db, file)
        assert len(busy.cases.list()) == 1 + len(seen) > 4
    restore(file, copy := str(tmp_path / "copy.db"))
    assert rows_of(copy) == before
    with Lastro(copy) as restored:
        assert restored.cases.verify(first.id).payloads


def repacked(change):
    return lambda data: gzip.compress(b"".join(change(gzip.decompress(data).splitlines(keepends=True))))


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda data: data[:-1], "backup_damaged"),
        (lambda data: data[: len(data) // 2], "backup_damaged"),
        (lambda data: data[:-90] + bytes([data[-90] ^ 1]) + data[-89:], "backup_damaged"),
        (lambda data: data + data, "backup_damaged"),
        (repacked(lambda lines: lines[:-1]), "backup_damaged"),
        (repacked(lambda lines: lines[:-2] + lines[-1:]), "backup_damaged"),
        (repacked(lambda lines: [line.replace(b"ours", b"mine") for line in lines]), "backup_damaged"),
        (lambda data: b"", "not_a_backup"),
        (lambda data: b"SQLite format 3\0", "not_a_backup"),
    ],
)
def test_a_damaged_backup_is_refused_and_creates_nothing(small_backup, tmp_path, damage, code):
    small_backup.write_bytes(damage(small_backup.read_bytes()))
    with pytest.raises(InputError, match=code):
        restore(small_backup, str(tmp_path / "new" / "new.db"))
    assert not (tmp_path / "new").exists()


def test_a_restore_that_fails_midway_can_be_run_again(small_backup, target, tmp_path):
    heading, row = backup_file.read(small_backup)
    backup_file.write(unfit := tmp_path / "unfit.backup", [heading, row, ["payloads", "ours", None, None]])
    with pytest.raises(LastroError, match="store_failed"):
        restore(unfit, target)
    assert rows_of(target) == {}
    assert restore(small_backup, target).rows == {"tenants": 1}


def test_a_store_in_use_is_not_restored_over(small_backup, db, database):
    database.salt("theirs")
    before = rows_of(db)
    with pytest.raises(InputError, match="restore_not_empty"):
        restore(small_backup, db)
    assert rows_of(db) == before


def test_an_older_store_is_backed_up_as_it_is_and_migrated_on_restoring(db, database, target, file, upgrade):
    salt, before = database.salt("ours"), rows_of(db)
    upgrade("ALTER TABLE tenants ADD COLUMN name TEXT; UPDATE tenants SET name = tenant")
    back_up(db, file)
    restore(file, target)
    assert (rows_of(db), rows_of(target)["tenants"]) == (before, {("ours", salt, "ours")})


def test_a_newer_store_or_backup_is_refused(tmp_path, file, upgrade, monkeypatch):
    upgrade("CREATE TABLE later (id BIGINT)")
    open_database(newer := str(tmp_path / "newer.db")).close()
    back_up(newer, file)
    monkeypatch.undo()
    for attempt in (lambda: back_up(newer, tmp_path / "b"), lambda: restore(file, str(tmp_path / "c"))):
        with pytest.raises(InputError, match="store_too_new"):
            attempt()
    assert not (tmp_path / "b").exists()
    assert not (tmp_path / "c").exists()


def test_a_newer_store_whose_process_was_killed_is_left_byte_for_byte(tmp_path, file):
    with closing(open_database(tmp_path / "running" / "lastro.db")) as database:
        with database.transaction() as connection:
            connection.run_script("INSERT INTO store_format VALUES (9999)")
        killed = shutil.copytree(tmp_path / "running", tmp_path / "killed")
    before = {path: path.read_bytes() for path in (killed / "lastro.db", killed / "lastro.db-wal")}
    for attempt in (open_database, lambda address: back_up(address, file)):
        with pytest.raises(InputError, match="store_too_new"):
            attempt(str(killed / "lastro.db"))
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("mishap", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_backup_that_is_cut_off_leaves_no_file(db, database, file, monkeypatch, mishap):
    line = backup_file._line

    def until_the_first_row(record):
        if isinstance(record, tuple):
            raise mishap
        return line(record)

    database.salt("ours"), database.salt("theirs")
    monkeypatch.setattr(backup_file, "_line", until_the_first_row)
    with pytest.raises(InputError if isinstance(mishap, OSError) else KeyboardInterrupt):
        back_up(db, file)
    assert list(file.parent.iterdir()) == []


def test_the_commands(cli, tmp_path):
    assert cli("backup first.backup --json", 2)["error"]["code"] == "store_missing"
    assert list(tmp_path.iterdir()) == []
    cli("settings zone America/Manaus")
    written = cli("backup first.backup --json")
    assert cli("backup first.backup --json", 2)["error"]["code"] == "backup_exists"
    assert cli("restore first.backup --check --db new.db --json") == written
    assert not Path("new.db").exists()
    assert "tokens revogados funcionam" in cli("restore first.backup --db new.db --lang pt")
    assert "America/Manaus" in cli("settings zone --db new.db")
    assert cli("restore absent --db other.db --json", 2)["error"]["code"] == "backup_unreadable"
