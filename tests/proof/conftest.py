import os
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.proof.fleet import Fleet
from tests.proof.server import AVAILABLE, Server
from tests.proof.world import World


@pytest.fixture
def world(db):
    with closing(World(db)) as made:
        yield made


@pytest.fixture
def fleet_on(tmp_path):
    if os.name != "posix":
        pytest.skip("needs POSIX signals")
    with ExitStack() as stack:
        yield lambda db, **options: stack.enter_context(closing(Fleet(db, tmp_path, **options)))


@pytest.fixture
def fleet(db, fleet_on):
    return fleet_on(db)


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.fixture
def file_on_small_disk(file):
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("this system cannot limit the files of a running process")
    return file


@pytest.fixture
def server():
    if not AVAILABLE:
        pytest.skip("needs PostgreSQL's initdb, and the postgres extra")
    with closing(Server()) as made:
        yield made
