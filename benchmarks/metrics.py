"""`lastro metrics` on many cases, against one bare read of their log. The cases are copies of a few synthetic ones."""

import argparse
import json
import tempfile
import time
from pathlib import Path

from lastro import CannotTell, Flow, Lastro, Step, role
from lastro.quality.metrics.service import measure
from lastro.quality.runs import store_of
from lastro.testing import FakeClock

KINDS = 10
YEAR = 365 * 86_400 * 10**6


@role(never="judge")
def reader(number: int, step: Step) -> float:
    return -1.0 if number == 0 and step.attempt == 1 else float(number)


@reader.accept
def is_not_negative(amount: float):
    if amount < 0:
        yield "It is negative."


@role(never="read")
def analyst(amount: float) -> bool | CannotTell:
    return CannotTell("It is too near the limit.") if amount == 5 else amount > 5


@role(never="judge")
def writer(is_above: bool) -> str:
    return f"Above the limit: {is_above}."


flow = Flow("limits", roles=[reader, analyst, writer], goal=str)


def fill(lastro, count):
    """Spread over the past year. A copy's hashes do not chain, which the metrics do not check."""
    originals = [lastro.run(flow, number).id for number in range(KINDS)]
    copies = [
        {"id": f"{number * 2654435761 % 2**32:08x}", "of": originals[number % KINDS], "age": YEAR * number // count}
        for number in range(KINDS, count)
    ]
    with store_of(lastro).transaction() as transaction:
        transaction.query_many(
            "INSERT INTO cases SELECT tenant, :id, flow, intake_key, note, opened_at - :age, status, seq, head,"
            " superseded_by, holder, wake_at, deadline FROM cases WHERE tenant = :tenant AND id = :of",
            copies,
        )
        transaction.query_many(
            "INSERT INTO events SELECT tenant, :id, seq, body, hash FROM events"
            " WHERE tenant = :tenant AND case_id = :of",
            copies,
        )


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--quick", action="store_true", help="10,000 cases in place of 100,000")
    options = parser.parse_args()
    count = 10_000 if options.quick else 100_000
    with tempfile.TemporaryDirectory() as folder, Lastro(Path(folder, "lastro.db"), clock=FakeClock()) as lastro:
        fill(lastro, count)
        bare, rows = timed(lambda: store_of(lastro).query("SELECT body FROM events WHERE tenant = :tenant"))
        events = len(rows)
        del rows
        first, found = timed(lambda: measure(lastro).to_json())
        assert found["flows"][0]["declared_partial"] == {"count": count // KINDS, "of": count, "rate": 1 / KINDS}
        lastro.run(flow, KINDS)
        later, _ = timed(lambda: measure(lastro).to_json())
    figures = {"cases": count, "events": events, "first_seconds": first, "later_seconds": later}
    figures |= {"first_ratio": first / bare, "later_ratio": later / bare}
    rounded = {name: round(value, 2) for name, value in figures.items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name}: {value:,}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
