"""One story, told again for each of its writes to the store, with that write failing."""

from lastro import InputError, LastroError
from lastro.store.database import STORE_FAILED
from lastro.testing import Crash
from tests.proof.world import Order, store_failure

FAILURES = {
    "refused": ("before commit", store_failure),
    "reply lost": ("after commit", store_failure),
    "process dies": ("after commit", Crash),
}


def fail_each_write(world, failure):
    """Gives the number of writes in the story."""
    for nth in range(1000):
        world.empty()
        world.mishap = fuse = Fuse(nth, *FAILURES[failure])
        tell_story(world)
        world.finish()
        assert {key for key, _ in world.arrivals} > {"pay:revised", "tell:revised"}
        statuses = [world.lastro.cases.get(case).status for case in world.cases()]
        assert statuses[:2] == ["cancelled", "completed"]
        if fuse.left >= 0:
            return nth
    raise AssertionError("the story never ends")


class Fuse:
    def __init__(self, left, point, error):
        self.left, self.point, self.error = left, point, error

    def __call__(self, point):
        self.left -= point == self.point
        if point == self.point and self.left == -1:
            raise self.error()


def tell_story(world):
    def do(command):
        """As a user would: if it fails, open the store afresh and give the same command again."""
        try:
            return command(world.lastro.cases)
        except (Crash, LastroError) as error:
            if not (isinstance(error, Crash) or STORE_FAILED.describes(error)):
                raise
        world.reopen()
        try:
            return command(world.lastro.cases)
        except InputError as error:
            if error.code != "review_decided":
                raise

    def decide(choice, **answer):
        do(lambda _: world.work())
        reviews = [review for review in world.reviews() if choice in review.choices]
        assert reviews, f"nobody is asked to {choice}"
        do(lambda _: world.decide(reviews[0], choice, **answer))

    do(lambda cases: cases.submit("payment", Order(id="revised", amount=800)))
    case = do(lambda cases: cases.submit("payment", Order(id="revised", amount=700))).id
    do(lambda cases: cases.supply(case, Order(id="revised", amount=900)))
    decide("edit", amount=300)
    decide("approve")
    do(lambda cases: cases.resume(case))
    fork = do(lambda cases: cases.fork(case, step="payer")).id
    do(lambda cases: cases.resume(fork))
    other = do(lambda cases: cases.submit("payment", Order(id="plain", amount=50))).id
    do(lambda cases: cases.cancel(other))
