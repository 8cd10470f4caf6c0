"""What killing workers costs: real `lastro worker` processes pay a bank on loopback, which counts what arrives.

Every tenth case needs an approval. The same work is timed with no kills, as the baseline. PostgreSQL is a server that
this script starts for itself. It exits with 1 if a case is lost, an effect repeats or a takeover is late.
"""

import argparse
import json
import signal
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))  # the tests' own harness

from tests.proof.fleet import Command, Fleet
from tests.proof.payments import LIMIT
from tests.proof.server import AVAILABLE, Server

WORKERS = 3
BANK_SECONDS = 0.02
TAKEOVER_SECONDS = 20


@contextmanager
def new_fleet(server: Server | None) -> Iterator[Fleet]:
    with tempfile.TemporaryDirectory() as folder:
        db = str(Path(folder, "lastro.db"))
        if server:
            import psycopg

            name = f"failover_{uuid.uuid4().hex}"
            with psycopg.connect(server.url, autocommit=True) as admin:
                admin.execute(f"CREATE DATABASE {name}")
            db = f"{server.url.rpartition('/')[0]}/{name}"
        with closing(Fleet(db, Path(folder), latency=BANK_SECONDS)) as fleet:
            yield fleet


def storm(fleet: Fleet, cases: int, kills: int) -> dict[str, float]:
    """Kills are spread evenly over the payments. Each takes the worker that last called the bank, which is replaced."""
    invoices = [str(number) for number in range(cases)]
    ids = [fleet.submit(invoice, amount=LIMIT + invoice.endswith("0")) for invoice in invoices]
    bank, reviews, killed = fleet.bank, fleet.lastro.reviews, 0
    began = time.monotonic()
    for _ in range(WORKERS):
        fleet.start("worker")

    def approve_and_reach(payments: float) -> bool:
        for review in reviews.list():
            if "approve" in review.choices:
                reviews.decide(review.id, "approve", by="controller", reason="It is due.")
        return len(bank.payments) >= payments

    while killed < kills:
        fleet.until(partial(approve_and_reach, cases * (killed + 1) / (kills + 1)))
        alive = (process for call in reversed(bank.calls) if (process := fleet.process(call.pid)).returncode is None)
        fleet.until(partial(next, alive, None)).end()
        fleet.start("worker")
        killed += 1
    fleet.until(partial(approve_and_reach, cases))
    fleet.until(lambda: not any(fleet.lastro.cases.list(status=each, limit=1) for each in ("queued", "running")))
    seconds = time.monotonic() - began
    for case in ids:
        fleet.lastro.cases.verify(case)
    calls = Counter((call.step, call.invoice) for call in bank.calls)
    return {
        "cases": cases,
        "kills": killed,
        "lost": sum(fleet.status(case) != "completed" for case in ids),
        "effects_repeated": bank.payments.total() - len(bank.payments),
        "effects_in_doubt": sum(step == "look" for step, _ in calls),
        "plain_steps_run_again": sum(times - 1 for (step, _), times in calls.items() if step in ("check", "file")),
        "seconds": round(seconds, 1),
    }


def kill(_: Fleet, worker: Command) -> None:
    worker.end()


def freeze(_: Fleet, worker: Command) -> None:
    worker.send_signal(signal.SIGSTOP)


def freeze_in_a_write(fleet: Fleet, worker: Command) -> None:
    """Make it wait for its case's row, and freeze it there: it then gets the row's lock, and keeps it."""
    import psycopg

    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    with psycopg.connect(fleet.db) as connection:
        connection.execute("SELECT 1 FROM cases WHERE holder LIKE %s FOR UPDATE", [f"%:{worker.pid}:%"])
        fleet.until(lambda: connection.execute(waiting).fetchone())
        freeze(fleet, worker)


def takeover(server: Server | None, strike: Callable[[Fleet, Command], None]) -> float:
    """Seconds until a second worker runs the step again. The lease has just begun, which is the worst moment."""
    with new_fleet(server) as fleet:
        busy, taken = fleet.bank.hold("check", "first"), fleet.bank.hold("check", "second")
        fleet.submit("first")
        fleet.start("worker", "--concurrency", 1)
        survivor = fleet.caught(busy)  # so that the next case goes to the victim
        fleet.submit("second")
        fleet.start("worker")
        strike(fleet, fleet.caught(taken))
        began = time.monotonic()
        busy.released.set()
        fleet.until(lambda: survivor.pid in fleet.bank.callers("check", "second"))
        return round(time.monotonic() - began, 1)


def measure(server: Server | None, *, quick: bool) -> dict[str, Any]:
    strikes = [kill, freeze, *([freeze_in_a_write] if server else [])]
    cases, kills = (100, 3) if quick else (1000, 20)
    with ThreadPoolExecutor() as pool:
        waits = {strike.__name__: pool.submit(takeover, server, strike) for strike in strikes}
        if not quick:
            wait(waits.values())
        with new_fleet(server) as fleet:
            calm = storm(fleet, cases, 0)
        with new_fleet(server) as fleet:
            stormy = storm(fleet, cases, kills)
    return {
        **stormy,
        "time_ratio_to_no_kills": round(stormy["seconds"] / calm["seconds"], 2),
        "takeover_seconds": {name: each.result() for name, each in waits.items()},
    }


def holds(figures: dict[str, Any]) -> bool:
    slowest = max(figures["takeover_seconds"].values())
    return figures["lost"] == figures["effects_repeated"] == 0 and slowest <= TAKEOVER_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="100 cases and 3 kills, with everything at once")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if not AVAILABLE:
        parser.error("it needs PostgreSQL's initdb, and the postgres extra")
    with closing(Server()) as server, ThreadPoolExecutor(2 if options.quick else 1) as pool:
        results = pool.map(partial(measure, quick=options.quick), (None, server))
        report = dict(zip(("sqlite", "postgresql"), results, strict=True))
    print(json.dumps(report) if options.json else "\n".join(f"{name}: {value}" for name, value in report.items()))
    return 0 if all(map(holds, report.values())) else 1


if __name__ == "__main__":
    sys.exit(main())
