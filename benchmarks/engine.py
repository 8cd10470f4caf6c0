"""What durability costs: one small case on Lastro, LangGraph and DBOS, on SQLite, with every step synced to disk.

A case is 8 steps over 2 KB of JSON state. Each cell runs in its own process on a new store. Rounds are interleaved,
and each engine's median is reported.
"""

import argparse
import base64
import itertools
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, TypedDict

STEPS = 8
WIDTH = 16
LARGE = 5_000_000
NO_TELEMETRY = {"LANGSMITH_TRACING": "false", "DO_NOT_TRACK": "1"}

Run = Callable[[str, bool], int]
"""Runs a case with this name, with or without the large payload, and gives the number of steps taken."""


def noise(size: int) -> str:
    return base64.b64encode(random.Random(size).randbytes(size * 3 // 4)).decode()


FACTS = {f"fact_{index:02}": noise(88 + index)[:88] for index in range(20)}


def first_facts(name: str) -> dict[str, Any]:
    # The name keeps every case's payloads distinct. Lastro stores equal ones once, which would flatter it.
    return {**FACTS, "case": name}


def lastro_engine(path: Path) -> Run:
    from lastro import Flow, Lastro, Value, role

    class State(Value):
        n: int
        facts: dict[str, Any]

    def stage(index: int) -> Any:
        return Annotated[State, str(index)]

    def worker(index: int) -> Any:
        def step(state: stage(index), attachment: str | None) -> stage(index + 1):
            return State(n=state.n + 1, facts={**state.facts, "at": state.n})

        return role(name=f"step{index}", never="skip a step")(step)

    @role(never="skip a step")
    def attach(state: stage(0)) -> str:
        return noise(LARGE)

    steps = [worker(index) for index in range(STEPS)]
    flows = {
        False: Flow("small", roles=steps, goal=stage(STEPS)),
        True: Flow("large", roles=[attach, *steps], goal=stage(STEPS)),
    }
    lastro = Lastro(path)
    return lambda name, large: lastro.run(flows[large], State(n=0, facts=first_facts(name))).result.n


class PeerState(TypedDict, total=False):
    n: int
    facts: dict[str, Any]
    large: bool
    attachment: dict[str, str]


def peer_step(state: PeerState) -> PeerState:
    change: PeerState = {"n": state["n"] + 1, "facts": {**state["facts"], "at": state["n"]}}
    if state["n"] == 0 and state["large"]:
        change["attachment"] = {"text": noise(LARGE)}
    return change


def langgraph_engine(path: Path) -> Run:
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, StateGraph

    saver = SqliteSaver(sqlite3.connect(path, check_same_thread=False))
    saver.setup()
    steps = StateGraph(PeerState).add_sequence([(f"step{index}", peer_step) for index in range(STEPS)])
    graph = steps.add_edge(START, "step0").compile(checkpointer=saver)

    def run(name: str, large: bool) -> int:
        state = {"n": 0, "facts": first_facts(name), "large": large}
        return graph.invoke(state, {"configurable": {"thread_id": name}}, durability="sync")["n"]

    return run


def dbos_engine(path: Path) -> Run:
    from dbos import DBOS, SetWorkflowID

    DBOS(config={"name": "benchmark", "log_level": "ERROR", "system_database_url": f"sqlite:///{path}"})
    step = DBOS.step()(peer_step)

    @DBOS.workflow()
    def case(state: PeerState) -> int:
        for _ in range(STEPS):
            state = state | step(state)
        return state["n"]

    DBOS.launch()

    def run(name: str, large: bool) -> int:
        with SetWorkflowID(name):
            return case({"n": 0, "facts": first_facts(name), "large": large})

    return run


ENGINES = {"lastro": lastro_engine, "langgraph": langgraph_engine, "dbos": dbos_engine}


def cases_per_second(run: Run, width: int, seconds: float) -> float:
    began = time.perf_counter()

    def lane(number: int) -> int:
        done = 0
        while time.perf_counter() - began < seconds:
            if run(f"{width}-{number}-{done}", False) != STEPS:
                raise RuntimeError("a case did not take all its steps")
            done += 1
        return done

    with ThreadPoolExecutor(width) as pool:
        return sum(pool.map(lane, range(width))) / (time.perf_counter() - began)


def stored_megabytes(path: Path) -> float:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchone()[0] / 1e6


def measure_engine(name: str, folder: Path, seconds: float) -> dict[str, float]:
    run = ENGINES[name](folder / "speed.db")
    run("warm-up", False)
    return {"serial": cases_per_second(run, 1, seconds), "concurrent": cases_per_second(run, WIDTH, seconds)}


def measure_large(name: str, folder: Path, _: float) -> dict[str, float]:
    return {"steps": ENGINES[name](folder / "large.db")("large", True)}


def idle_worker_share(folder: Path, waiting: int, seconds: float) -> float:
    """The share of one core that `lastro worker` uses beside that many cases which wait for a person."""
    import psutil

    from lastro import Flow, Lastro, role
    from lastro.reviews import Ask

    @role(never="decide")
    def asker(number: int) -> str | Ask:
        return Ask(f"Is {number} right?")

    path, flow = folder / "idle.db", Flow("idle", roles=[asker], goal=str)
    with Lastro(path) as lastro, ThreadPoolExecutor(WIDTH) as pool:
        if set(pool.map(lambda number: lastro.run(flow, number).status, range(waiting))) != {"waiting"}:
            raise RuntimeError("a case is not waiting")
    with subprocess.Popen([sys.executable, "-m", "lastro", "worker", "--db", str(path)]) as worker:
        try:
            process = psutil.Process(worker.pid)
            while all(Path(file.path).name != path.name for file in process.open_files()):  # still importing
                if worker.poll() is not None:
                    raise RuntimeError("the worker did not start")
                time.sleep(0.1)
            time.sleep(2)  # its first round of duties
            return process.cpu_percent(seconds) / 100
        finally:
            worker.terminate()


def in_own_process(cell: str, engine: str, folder: Path, seconds: float) -> dict[str, float]:
    command = [sys.executable, __file__, "--cell", cell, engine, str(folder), str(seconds)]
    done = subprocess.run(command, env=os.environ | NO_TELEMETRY, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def compare(*, quick: bool, parent: str | None) -> dict[str, Any]:
    rounds, seconds, waiting = (1, 1.5, 2_000) if quick else (5, 3.0, 100_000)
    speeds: dict[str, list[dict[str, float]]] = {name: [] for name in ENGINES}
    for _, name in itertools.product(range(rounds), ENGINES):
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            speeds[name].append(in_own_process("speed", name, Path(folder), seconds))
        print(name, speeds[name][-1], file=sys.stderr)
    rates = {
        mode: {name: round(statistics.median(each[mode] for each in runs), 1) for name, runs in speeds.items()}
        for mode in ("serial", "concurrent")
    }
    stored = {}
    for name in ("lastro", "langgraph"):
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            in_own_process("large", name, Path(folder), 0)
            stored[name] = round(stored_megabytes(Path(folder, "large.db")), 1)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        idle = idle_worker_share(Path(folder), waiting, 3 if quick else 20)
    return {
        "serial_ratio": round(rates["serial"]["lastro"] / rates["serial"]["langgraph"], 2),
        "concurrent_ratio": round(rates["concurrent"]["lastro"] / rates["concurrent"]["langgraph"], 2),
        "serial_cases_per_second": rates["serial"],
        "concurrent_cases_per_second": rates["concurrent"],
        "megabytes_stored_for_5_mb_payload": stored,
        "idle_worker": {"waiting_cases": waiting, "percent_of_a_core": round(idle * 100, 2)},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one short round, and fewer waiting cases")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--dir", help="where to keep the stores; a RAM disk would hide the cost of syncing")
    parser.add_argument("--cell", nargs=4, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.cell:
        cell, engine, folder, seconds = options.cell
        measure = measure_engine if cell == "speed" else measure_large
        print(json.dumps(measure(engine, Path(folder), float(seconds))), flush=True)
        os._exit(0)  # DBOS takes seconds to shut down, which is not what is measured
    report = compare(quick=options.quick, parent=options.dir)
    print(json.dumps(report) if options.json else "\n".join(f"{name}: {value}" for name, value in report.items()))


if __name__ == "__main__":
    main()
