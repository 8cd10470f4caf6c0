"""Timing a Python program in a process of its own."""

import json
import statistics
import subprocess
import sys
from pathlib import Path

LASTRO = "import sys; from lastro.cli import main; sys.exit(main())"
# A child's peak memory starts from its parent's, so a small process stands between this one and the measured one.
_LAUNCHER = """
import json, os, subprocess, sys, time
output, *command = sys.argv[1:]
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", *command], stdout=open(output, "wb")).pid, 0)
peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
times = {"seconds": time.perf_counter() - started, "cpu_seconds": usage.ru_utime + usage.ru_stime}
print(json.dumps({**times, "peak_mb": peak}))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(program: str, *arguments: object, output: Path) -> dict[str, float]:
    command = [sys.executable, "-c", _LAUNCHER, str(output), program, *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def median(runs: list[dict[str, float]]) -> dict[str, float]:
    return {name: round(statistics.median(run[name] for run in runs), 3) for name in runs[0]}
