"""As-of lookups among many versions against few, and bulk loading against bare inserts. The data is synthetic."""

import argparse
import json
import random
import resource
import tempfile
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from lastro import Lastro
from lastro.core.clock import from_micros
from lastro.knowledge.facts.uploads import BATCH

FEW = 10_000
PREDICATES = ("training:NR10.validUntil", "training:NR35.validUntil", "aso.validUntil", "leave.days", "shift")
SOURCES = [
    {"sourceId": name, "sourceType": "EXTERNAL_API", "authorityLevel": "VERIFIED", "freshness": "24h"}
    for name in ("lms", "sst")
]
FIRST_DAY = date(2020, 1, 1)


def key_of(fact):
    return f"employee:EMP-{fact // len(PREDICATES):06}", PREDICATES[fact % len(PREDICATES)]


def write_file(path, facts, depth):
    """Each day every fact gets a new value, as from a daily export. A second source agrees on one in twenty."""
    with path.open("w") as file:
        for version in range(depth):
            day = FIRST_DAY + timedelta(version)
            for fact in range(facts):
                subject, predicate = key_of(fact - 1 if fact % 20 == 1 else fact)
                values = {"leave.days": version, "shift": f"turno {version}"}
                record = {
                    "type": "FACT",
                    "subjectId": subject,
                    "predicate": predicate,
                    "object": values.get(predicate, str(day + timedelta(730))),
                    "validFrom": str(day),
                    "observedAt": f"{day}T12:{fact % 60:02}:{fact // 60 % 60:02}Z",
                    "provenance": {"sourceId": "sst" if fact % 20 == 1 else "lms"},
                }
                print(json.dumps(record), file=file)


def clocks():
    """Elapsed time, and this process's processor time."""
    return np.array([time.perf_counter(), time.process_time()])


def load(db, path):
    """Runs in a process of its own, so that the peak memory is the load's."""
    with Lastro(db) as lastro:
        lastro.sources.add(SOURCES)
        start = clocks()
        report = lastro.facts.add(path)
        seconds = clocks() - start
    assert (report.refused, report.conflicts) == ([], 0)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def bare_inserts(db, count):
    """The stored statements again, through the driver alone, into a table with no index, with as many commits."""
    if "://" in db:
        import psycopg

        connection, mark = psycopg.connect(db, autocommit=True), "%s"
    else:
        import apsw

        connection, mark = apsw.Connection(db), "?"
    cursor, seconds = connection.cursor(), np.zeros(2)
    cursor.execute("CREATE TABLE bare AS SELECT * FROM fact_statements WHERE 1 = 0")
    for first in range(0, count, BATCH):
        sql = f"SELECT * FROM fact_statements WHERE number > {first} AND number <= {first + BATCH}"
        rows = cursor.execute(sql).fetchall()
        start = clocks()
        cursor.execute("BEGIN")
        cursor.executemany(f"INSERT INTO bare VALUES ({', '.join([mark] * len(rows[0]))})", rows)
        cursor.execute("COMMIT")
        seconds += clocks() - start
    cursor.execute("DROP TABLE bare")
    connection.close()
    return seconds


def asker(lastro, facts, depth):
    """Asks of a random fact, on a random day, as it was known at a random revision."""
    store, chance = lastro.knowledge.desk.own.store, random.Random(5)
    writes = store.query("SELECT recorded_at FROM fact_writes WHERE tenant = :tenant AND last_statement >= :n", n=facts)
    known = [from_micros(at) for (at,) in writes]

    def ask():
        fact = chance.randrange(facts)
        key, at = key_of(fact - 1 if fact % 20 == 1 else fact), FIRST_DAY + timedelta(chance.randrange(depth))
        known_at, start = chance.choice(known), time.perf_counter()
        answer = lastro.facts.get(*key, at=at, known_at=known_at)
        seconds = time.perf_counter() - start
        assert answer.status != "unknown"
        return seconds

    return ask


def warm(db):
    """Few versions are always in the system's file cache, so many get the same chance."""
    if "://" not in db:
        with Path(db).open("rb") as file:
            while file.read(1 << 20):
                pass


def measure(new_db, folder, many, lookups):
    shapes = {"few": (FEW // 10, 10), "wide": (many // 10, 10), "deep": (FEW // 10, many * 10 // FEW)}
    results, askers = {}, {}
    with ExitStack() as stack:
        for name, (facts, depth) in shapes.items():
            db, path = new_db(name), folder / f"{name}.jsonl"
            write_file(path, facts, depth)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds, memory = process.submit(load, db, path).result()
            path.unlink()
            warm(db)
            askers[name] = asker(stack.enter_context(Lastro(db)), facts, depth)
            # In turns, so that whatever else the machine does falls on both alike.
            among_few, among_these = np.median([(askers["few"](), askers[name]()) for _ in range(lookups)], axis=0)
            elapsed, processor = (seconds / bare_inserts(db, facts * depth)).round(1).tolist()
            results[name] = {
                "facts": facts,
                "versions": facts * depth,
                "lookup_us": round(among_these * 1e6),
                "lookup_ratio": round(float(among_these / among_few), 2),
                "rows_a_second": round(facts * depth / seconds[0]),
                "load_ratio": elapsed,
                "load_processor_ratio": processor,
                "peak_mb": round(memory),
            }
    worst = {name: max(results[shape][name] for shape in ("wide", "deep")) for name in ("lookup_ratio", "load_ratio")}
    return worst | {"shapes": results}


def database_on(server, stack):
    import psycopg

    admin, name = stack.enter_context(psycopg.connect(server, autocommit=True)), f"bench_{uuid.uuid4().hex}"
    admin.execute(f"CREATE DATABASE {name}")
    stack.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--quick", action="store_true", help="50,000 versions in place of 1,000,000")
    parser.add_argument("--postgres", metavar="URL", help="a server on which to create the stores, in place of SQLite")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def new_db(name):
            return database_on(options.postgres, stack) if options.postgres else str(folder / f"{name}.db")

        results = measure(new_db, folder, *((50_000, 1000) if options.quick else (1_000_000, 5000)))
    if options.json:
        print(json.dumps(results))
        return
    for name, figures in results.pop("shapes").items():
        print(f"{name}: " + ", ".join(f"{figure} {value:,}" for figure, value in figures.items()))
    print(f"lookup_ratio {results['lookup_ratio']} (target 2), load_ratio {results['load_ratio']} (target 20)")


if __name__ == "__main__":
    main()
