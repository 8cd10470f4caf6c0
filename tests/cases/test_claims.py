from concurrent.futures import ThreadPoolExecutor

import pytest

from lastro import Chunks, Flow, Step, Value, role
from lastro.store import open_database
from lastro.testing import Crash


class Owner(Value):
    name: str
    notes: Chunks[str] = Chunks()


class Wish(Value):
    name: str
    keys: tuple[str, ...]
    release: bool = False


class Outcome(Value):
    won: bool
    holders: dict[str, str]
    notes: set[str]


def try_for(wish: Wish, step: Step) -> Outcome:
    owner = Owner(name=wish.name, notes=step.chunk(str, [f"by {wish.name}"]))
    won = step.release(owner, wish.keys) if wish.release else step.claim([(owner, wish.keys)])
    found = step.claimed(Owner, wish.keys)
    notes = {note for each in set(found.values()) for note in step.read(each.notes)}
    return Outcome(won=bool(won), holders={key: each.name for key, each in found.items()}, notes=notes)


claiming = Flow("claiming", roles=[role(never="share a key")(try_for)], goal=Outcome)


def test_the_first_writer_wins_and_the_loser_takes_nothing(lastro):
    assert lastro.run(claiming, Wish(name="ana", keys=("a", "b"))).result.won
    many = tuple(f"key {number}" for number in range(600))
    late = lastro.run(claiming, Wish(name="bia", keys=(*many, "b"))).result
    assert (late.won, late.holders, late.notes) == (False, {"b": "ana"}, {"by ana"})
    assert len(lastro.run(claiming, Wish(name="bia", keys=many)).result.holders) == 600


def test_a_step_that_runs_again_after_a_crash_finds_its_keys_its_own(lastro):
    crashes = [Crash()]

    @role(never="share a key")
    def mortal(wish: Wish, step: Step) -> Outcome:
        outcome = try_for(wish, step)
        if crashes:
            raise crashes.pop()
        return outcome

    flow, wish = Flow("mortal", roles=[mortal], goal=Outcome), Wish(name="ana", keys=("a",))
    with pytest.raises(Crash):
        lastro.run(flow, wish)
    assert not lastro.run(claiming, Wish(name="bia", keys=("a",))).result.won
    assert lastro.run(flow, wish).result.won


def test_of_overlapping_claims_at_once_exactly_one_wins(lastro):
    wishes = [Wish(name=f"n{n}", keys=tuple(map(str, range(n * 100, 900 + n * 100)))) for n in range(4)]
    with ThreadPoolExecutor(4) as threads:
        outcomes = list(threads.map(lambda wish: lastro.run(claiming, wish).result, wishes))
    [winner] = [wish.name for wish, outcome in zip(wishes, outcomes, strict=True) if outcome.won]
    assert {name for outcome in outcomes for name in outcome.holders.values()} == {winner}


def test_only_the_holder_frees_a_key(lastro):
    lastro.run(claiming, Wish(name="ana", keys=("a",)))
    assert lastro.run(claiming, Wish(name="bia", keys=("a",), release=True)).result.holders == {"a": "ana"}
    assert lastro.run(claiming, Wish(name="ana", keys=("a",), release=True)).result.holders == {}
    assert lastro.run(claiming, Wish(name="bia", keys=("a",))).result.won


def test_two_values_cannot_take_one_key_in_one_call(lastro):
    @role(never="share a key")
    def greedy(key: str, step: Step) -> bool:
        return step.claim([(Owner(name="ana"), [key]), (Owner(name="bia"), [key])]) or bool(step.claimed(Owner, [key]))

    assert lastro.run(Flow("greedy", roles=[greedy], goal=bool), "a").result is False


def test_keys_are_salted_hashes_and_belong_to_one_tenant(lastro, db):
    for tenant in ("one", "two"):
        assert lastro.acting_as("clerk", tenant=tenant).run(claiming, Wish(name=tenant, keys=("cpf 123",))).result.won
    database = open_database(db)
    keys = {bytes(key) for (key,) in database.query("SELECT key FROM claims", {})}
    database.close()
    assert len(keys) == 2
    assert not any(b"cpf" in key for key in keys)
