import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from lastro import LastroError
from lastro.store import Duplicate, Store, open_database
from lastro.store.groups import GroupCommit

PUT = "INSERT INTO payloads VALUES (:tenant, :ref, :content)"


def put(transaction, *refs):
    transaction.query_many(PUT, [{"ref": ref, "content": b""} for ref in refs])
    return refs


def refs(store):
    return sorted(ref for (ref,) in store.query("SELECT ref FROM payloads WHERE tenant = :tenant"))


def test_a_store_supplies_its_own_tenant_whatever_the_caller_passes(store, theirs):
    with store.transaction() as transaction:
        transaction.query(PUT, tenant="theirs", ref="one", content=b"")
        transaction.query_many(PUT, [{"tenant": "theirs", "ref": "many", "content": b""}])
    assert (refs(store), refs(theirs)) == (["many", "one"], [])
    assert theirs.query("SELECT ref FROM payloads WHERE tenant = :tenant", tenant="ours") == []


def test_a_statement_that_names_no_tenant_is_refused(store):
    with pytest.raises(ValueError, match="across tenants"):
        store.query("SELECT ref FROM payloads")
    with pytest.raises(ValueError, match="across tenants"):
        store.write(lambda transaction: transaction.query("DELETE FROM payloads"))
    with pytest.raises(ValueError, match="across tenants"):
        store.write(lambda transaction: transaction.query_many("DELETE FROM payloads", [{}]))


def test_values_come_back_as_they_went_in(store):
    text, content = "ação'; -- :tenant %s 100% \U0001f4c4", bytes(range(256))
    store.write(lambda transaction: transaction.query(PUT, ref=text, content=content))
    found = store.query("SELECT ref, content FROM payloads WHERE tenant = :tenant AND ref LIKE 'a%'")
    assert found == [(text, content)]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_transaction_that_raises_leaves_nothing(store, error):
    def fail(transaction):
        put(transaction, "undone")
        raise error

    with pytest.raises(error):
        store.write(fail)
    with pytest.raises(error), store.transaction() as transaction:
        fail(transaction)
    store.write(lambda transaction: put(transaction, "kept"))
    assert refs(store) == ["kept"]


def test_a_taken_key_undoes_the_whole_transaction(store):
    store.write(lambda transaction: put(transaction, "taken"))
    with pytest.raises(Duplicate):
        store.write(lambda transaction: put(transaction, "free", "taken"))
    assert refs(store) == ["taken"]


def test_any_other_failure_names_the_store(store, database):
    with pytest.raises(LastroError, match="store_failed") as raised:
        store.write(lambda transaction: transaction.query(PUT, ref="empty", content=None))
    assert database.name in str(raised.value)


def test_readers_see_only_what_is_committed_and_do_not_wait_for_it(store):
    with store.transaction() as transaction:
        put(transaction, "new")
        assert refs(store) == []
    assert refs(store) == ["new"]


def test_of_many_writers_at_once_each_gets_its_own_result_or_its_own_failure(store):
    together = threading.Barrier(16)

    def write(number):
        together.wait()
        return store.write(lambda transaction: put(transaction, f"own {number}", f"pair {number // 2}"))[0]

    with ThreadPoolExecutor(together.parties) as pool:
        writes = {f"own {number}": pool.submit(write, number) for number in range(together.parties)}
    won = sorted(ref for ref, each in writes.items() if not each.exception() and each.result() == ref)
    assert sum(isinstance(each.exception(), Duplicate) for each in writes.values()) == len(won) == 8
    assert [ref for ref in refs(store) if ref.startswith("own")] == won


def held_until_all_queue(database, writers):
    """A group commit whose first transaction waits for every writer, and a list that grows with each transaction."""
    commits = []

    @contextmanager
    def transaction():
        while not commits and len(groups._queue) < len(writers) - 1:
            threading.Event().wait(0.001)
        commits.append(True)
        with database.transaction() as connection:
            yield connection

    groups = GroupCommit(transaction)
    return groups, commits


@pytest.mark.parametrize("failing", [None, 0, 2, 4])
def test_a_group_shares_one_commit_and_a_failing_writer_takes_no_other_with_it(database, store, failing):
    writers = range(5)
    groups, commits = held_until_all_queue(database, writers)

    def write(number):
        def work(connection):
            connection.run(PUT, {"tenant": store.tenant, "ref": str(number), "content": b""})
            if number == failing:
                raise RuntimeError

        groups.write(work)

    with ThreadPoolExecutor(len(writers)) as pool:
        writes = [pool.submit(write, number) for number in writers]
    assert [bool(each.exception()) for each in writes] == [number == failing for number in writers]
    assert refs(store) == [str(number) for number in writers if number != failing]
    assert failing is not None or len(commits) == 1


@pytest.mark.parametrize("failing", [None, 0, 23])
def test_many_writers_take_turns_and_each_is_woken_once_its_write_is_committed(database, store, monkeypatch, failing):
    monkeypatch.setattr("lastro.store.groups._LOOK_AGAIN_SECONDS", 30)
    writers = range(24)
    groups, commits = held_until_all_queue(database, writers)

    def write(number):
        content = None if number == failing else b""
        groups.write(lambda each: each.run(PUT, {"tenant": store.tenant, "ref": str(number), "content": content}))
        return str(number) in refs(store)

    with ThreadPoolExecutor(len(writers)) as pool:
        writes = [pool.submit(write, number) for number in writers]
        committed = [not each.exception(15) and each.result() for each in writes]
    assert committed == [number != failing for number in writers]
    assert failing is not None or len(commits) == 2


def test_a_writer_waits_for_another_that_holds_the_store(db, store):
    with closing(open_database(db)) as other, ThreadPoolExecutor(1) as pool:
        with store.transaction() as transaction:
            put(transaction, "first")
            rename = "UPDATE payloads SET ref = 'second' WHERE tenant = :tenant"
            same_key = f"{PUT} ON CONFLICT DO NOTHING"
            waiting = pool.submit(
                Store(other, store.tenant).write,
                lambda later: (later.query(same_key, ref="first", content=b""), later.query(rename)),
            )
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
        waiting.result()
    assert refs(store) == ["second"]


def test_the_write_after_an_unsynced_one_is_synced_even_if_that_failed(tmp_path):
    with closing(open_database(str(tmp_path / "lastro.db"))) as database:
        with pytest.raises(ZeroDivisionError):
            database.write(lambda connection: 1 / 0, sync=False)
        levels = [
            database.write(lambda each: each.run("PRAGMA synchronous", {}), sync=sync) for sync in (False, True) * 2
        ]
    assert levels == [[(1,)], [(2,)]] * 2
