import shutil
from contextlib import closing
from importlib import import_module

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


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Become a later version of Lastro, which has these further migrations."""

    migrate = import_module("lastro.store.migrate")

    def add(*scripts):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        for number, script in enumerate(scripts):
            (folder / f"999{number}.sql").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return add
