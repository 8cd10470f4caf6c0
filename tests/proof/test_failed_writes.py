from contextlib import closing

import pytest

from tests.proof.each_write import FAILURES, fail_each_write
from tests.proof.world import World


@pytest.mark.parametrize("failure", FAILURES)
def test_whichever_write_fails_the_same_commands_again_reach_the_same_end(db, failure):
    with closing(World(db, parallel=8)) as world:
        assert fail_each_write(world, failure) > 25
