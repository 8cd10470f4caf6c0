from contextlib import closing

import pytest

from tests.proof.world import World


@pytest.fixture
def world(db):
    with closing(World(db)) as made:
        yield made
