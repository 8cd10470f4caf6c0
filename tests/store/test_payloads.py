from contextlib import closing
from hashlib import sha256

import pytest

from lastro import LastroError
from lastro.store import Store, open_database
from lastro.store.payloads import Payloads


def keep(store, *contents):
    payloads = Payloads(store)
    refs = [payloads.stage(content) for content in contents]
    store.write(payloads.save)
    return refs


def test_equal_content_is_stored_once(store, database):
    first, again, _ = keep(store, b"same", b"same", b"other")
    assert keep(store, b"same") == [first] == [again]
    assert database.query("SELECT COUNT(*) FROM payloads", {}) == [(2,)]
    assert Payloads(store)[first] == b"same"


def test_a_name_tells_nothing_of_the_content_to_another_tenant(store, theirs):
    [ours] = keep(store, b"secret")
    assert ours not in sha256(b"secret").hexdigest()
    assert keep(theirs, b"secret") != [ours]
    assert Payloads(theirs).find(ours) is None
    with pytest.raises(LastroError, match="payload_missing"):
        Payloads(theirs)[ours]


def test_a_name_is_the_same_in_every_process(db, store):
    with closing(open_database(db)) as other:
        assert keep(Store(other, store.tenant), b"same") == keep(store, b"same")


def test_what_an_undone_transaction_held_is_written_by_the_next(store):
    payloads = Payloads(store)
    ref = payloads.stage(b"")
    with pytest.raises(ZeroDivisionError):
        store.write(lambda transaction: payloads.save(transaction) or 1 / 0)
    assert Payloads(store).find(ref) is None
    store.write(payloads.save)
    assert Payloads(store)[ref] == b""
