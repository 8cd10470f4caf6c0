from contextlib import closing

import pytest

from lastro.store import Store, open_database


@pytest.fixture
def database(db):
    with closing(open_database(db)) as opened:
        yield opened


@pytest.fixture
def store(database):
    return Store(database, "ours")


@pytest.fixture
def theirs(database):
    return Store(database, "theirs")
