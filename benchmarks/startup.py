"""`lastro --help` against importing LangGraph's graph, each in a new process. The target is under a quarter."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

PROGRAMS = {"lastro": ["-m", "lastro", "--help"], "langgraph": ["-c", "from langgraph.graph import StateGraph"]}


def seconds(arguments, environment):
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--quick", action="store_true", help="3 rounds in place of 11")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as bytecode:  # a first round compiles both into it, as installing would
        environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        _, *rounds = (
            [seconds(arguments, environment) for arguments in PROGRAMS.values()]
            for _ in range(1 + (3 if options.quick else 11))
        )
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    figures = {"help_seconds": ours, "langgraph_seconds": theirs, "ratio": ours / theirs}
    rounded = {name: round(value, 3) for name, value in figures.items()}
    print(json.dumps(rounded) if options.json else "\n".join(f"{name}: {value}" for name, value in rounded.items()))


if __name__ == "__main__":
    main()
