"""Runs a script in a process of its own that has Lastro imported already, where the system can fork one."""

import io
import multiprocessing
import os
import runpy
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout


def printed_by(script):
    """What it prints when run from its own folder. What it raises is raised here."""
    if "forkserver" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["pytest", "lastro.workspace", "lastro.flows.audit", "lastro.patterns"])
    else:
        context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_run, script).result()


def _run(script):
    os.chdir(script.parent)
    with redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(script), run_name="__main__")
    return output.getvalue()
