"""A proof that cannot fail proves nothing."""

from contextlib import closing

import pytest

from lastro import LastroError
from tests.proof import ordeals
from tests.proof.bugs import BUGS
from tests.proof.each_write import fail_each_write
from tests.proof.machine import explore
from tests.proof.world import World

REPEATED = "an effect was repeated"


@pytest.mark.parametrize(
    ("bug", "finding"),
    [("blind resend", REPEATED), ("no approval", "without its approval"), ("no wake-up", "nothing will wake it")],
)
def test_the_state_machine_finds(file, bug, finding):
    with closing(World(file)) as world, BUGS[bug], pytest.raises(AssertionError, match=finding):
        explore(world, 60, shrink=False)


def test_failing_each_write_finds_a_decision_that_is_lost_with_one(file):
    with closing(World(file)) as world, BUGS["lost decision"], pytest.raises(AssertionError, match="nobody is asked"):
        fail_each_write(world, "refused")


def test_killing_workers_finds_a_blind_resend(file, fleet_on):
    with pytest.raises(AssertionError, match=REPEATED):
        ordeals.kill_workers_around_an_approval(fleet_on(file, bug="blind resend"))


def test_freezing_a_worker_finds_a_late_send(postgres_url, fleet_on):
    with pytest.raises(AssertionError, match=REPEATED):
        ordeals.freeze_a_worker_about_to_pay(fleet_on(postgres_url, bug="no send deadline"))


def test_restarting_the_server_finds_a_blind_resend(server, fleet_on):
    with pytest.raises(AssertionError, match=REPEATED):
        ordeals.restart_the_server_during_a_payment(fleet_on(server.url, bug="blind resend"), server)


def test_filling_the_disk_finds_a_half_written_step(file_on_small_disk, fleet_on):
    with pytest.raises(LastroError, match=r"payload|damaged"):
        ordeals.fill_the_disk_under_a_run(fleet_on(file_on_small_disk, bug="no transactions"))
