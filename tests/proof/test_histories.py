from tests.proof.machine import explore


def test_whatever_happens_each_case_ends_or_waits_for_a_named_reason_and_no_effect_repeats(world):
    explore(world, 15 if world.db.startswith("postgres") else 60)
