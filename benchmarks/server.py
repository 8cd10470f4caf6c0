"""The real `lastro serve`, on loopback: its lists in a large store against a small one, and then a crowd of clients.

It exits with 1 if a request fails, the server logs a warning, or a list is over twice as slow in the large store.
"""

import argparse
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from facts import database_on
from serving.clients import Client, Crowd
from serving.stores import CLERK, MANAGER, REFUNDS, fill

from lastro import Lastro
from lastro.server.gate import SESSION_COOKIE
from lastro.server.site import Site

CLIENTS = 50
SMALL = 1000
MOST_RATIO = 2
LISTS = {
    "browser": (
        *("/inbox", "/inbox?to=sales", "/inbox?to=finance"),
        *("/cases", "/cases?status=waiting", "/cases?flow=refunds", "/cases?flow=refunds&status=completed"),
    ),
    "token": (
        *("/v1/reviews", "/v1/reviews?to=sales", "/v1/reviews?to=finance"),
        *("/v1/cases", "/v1/cases?status=waiting", "/v1/cases?flow=refunds", "/v1/cases?flow=refunds&status=completed"),
    ),
}
CONFIG = """
[flows]
orders.code = "serving.flows:orders"
refunds.code = "serving.flows:refunds"

[[tenants.default.webhooks]]
name = "erp"
url = "http://127.0.0.1:{port}/"
secret_env = "WEBHOOK_SECRET"
"""


class Receiver(BaseHTTPRequestHandler):
    """Takes the webhooks, so that the server looks for news as it would in use."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.taken += 1
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


class Server:
    def __init__(self, process: subprocess.Popen, headers: dict[str, dict[str, str]], log: Path) -> None:
        if not (line := process.stdout.readline()):
            sys.exit(log.read_text("utf-8"))
        self._port, self._headers, self._log = urlsplit(json.loads(line)["address"]).port, headers, log
        self.process = psutil.Process(process.pid)

    def client(self, who: str) -> Client:
        return Client(self._port, self._headers[who])

    def processor_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def complaints(self) -> list[str]:
        lines = self._log.read_text("utf-8").splitlines()
        return [line for line in lines if any(word in line for word in ("WARNING", "ERROR", "Traceback"))]


@contextmanager
def serving(db: str, config: Path, log: Path) -> Iterator[Server]:
    headers = {}
    with Lastro(db) as lastro:
        site = Site(lastro)
        for name, roles in {"admin": ("admin",), "manager": MANAGER, "clerk": CLERK}.items():
            session = site.sessions.open(site.users("default").add(name, roles))
            headers[f"{name}'s browser"] = {"Cookie": f"{SESSION_COOKIE}={session}", "Accept": "text/html"}
            headers[name] = {"Authorization": f"Bearer {site.tokens('default').create(name, roles)[0]}"}
    command = [sys.executable, "-m", "lastro", "serve", "--port=0", f"--db={db}", f"--config={config}", "--json"]
    environment = os.environ | {"WEBHOOK_SECRET": secrets.token_hex(16), "PYTHONPATH": str(Path(__file__).parent)}
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as process,
    ):
        try:
            yield Server(process, headers, log)
        finally:
            process.terminate()


def compare(small: Server, large: Server, rounds: int) -> dict[str, dict[str, float]]:
    """Each request goes to one server and then the other, in turns, so that a busy machine slows both."""
    figures = {}
    for name in ("admin", "clerk"):
        for kind, paths in LISTS.items():
            clients = [each.client(name if kind == "token" else f"{name}'s browser") for each in (small, large)]
            for path in paths:
                seconds = {client: [] for client in clients}
                for turn in range(rounds + 1):
                    for client in clients[:: 1 if turn % 2 else -1]:
                        began = time.perf_counter()
                        client.send(path)
                        seconds[client].append(time.perf_counter() - began)
                few, many = (statistics.median(each[1:]) * 1000 for each in seconds.values())
                figures[f"{name} {path}"] = {
                    "small_ms": round(few, 1),
                    "large_ms": round(many, 1),
                    "ratio": round(many / few, 2),
                }
    return figures


def hidden_from_the_clerk(server: Server) -> list[str]:
    """A list would also be fast if it gave up looking."""
    found = len(server.client("clerk").json("/v1/reviews")["reviews"])
    return [] if found == REFUNDS else [f"the clerk's first page has {found} of their {REFUNDS} reviews"]


def at_rest(servers: dict[str, Server], seconds: float) -> dict[str, float]:
    """The percentage of a core that the worker, the duties and the webhook take when nothing happens."""
    before = {name: each.processor_seconds() for name, each in servers.items()}
    time.sleep(seconds)
    return {name: round((each.processor_seconds() - before[name]) / seconds * 100, 1) for name, each in servers.items()}


def load(server: Server, seconds: float) -> tuple[dict[str, object], list[str]]:
    crowd, before = Crowd(server.client), server.processor_seconds()
    crowd.run(CLIENTS, seconds)
    spent, actions = server.processor_seconds() - before, sum(map(len, crowd.seconds.values()))
    figures = {
        "clients": CLIENTS,
        "seconds": seconds,
        "actions": actions,
        "processor_ms_an_action": round(spent / actions * 1000, 1),
        "memory_mb": server.process.memory_info().rss // 2**20,
        "cases_started": len(crowd.started),
        "decisions": len(crowd.won),
        "races_lost": len(crowd.lost),
        "entries_streamed": sum(crowd.entries),
        "latency": {kind: _spread(each) for kind, each in sorted(crowd.seconds.items())},
    }
    return figures, crowd.errors + crowd.faults()


def _spread(seconds: list[float]) -> dict[str, int]:
    ordered = sorted(seconds)
    places = {"median_ms": len(ordered) // 2, "p99_ms": len(ordered) * 99 // 100}
    return {"count": len(ordered)} | {name: round(ordered[place] * 1000) for name, place in places.items()}


def measure(postgres: str | None, *, size: int, rounds: int, seconds: float) -> dict:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        receiver = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        receiver.taken = 0
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        stack.callback(receiver.shutdown)
        (config := folder / "lastro.toml").write_text(CONFIG.format(port=receiver.server_port), "utf-8")
        servers = {}
        for name, cases in {"small": SMALL, "large": size}.items():
            db = database_on(postgres, stack) if postgres else str(folder / f"{name}.db")
            fill(db, folder, cases)
            servers[name] = stack.enter_context(serving(db, config, folder / f"{name}.log"))
        errors = [error for each in servers.values() for error in hidden_from_the_clerk(each)]
        lists, idle = compare(*servers.values(), rounds), at_rest(servers, seconds / 3)
        crowd, failed = load(servers["large"], seconds)
        errors += [*failed, *(line for each in servers.values() for line in each.complaints())]
        return {
            "store": "postgres" if postgres else "sqlite",
            "cases": [SMALL, size],
            "lists": lists,
            "worst_ratio": max(each["ratio"] for each in lists.values()),
            "idle_percent_of_a_core": idle,
            "load": crowd | {"webhooks": receiver.taken},
            "errors": len(errors),
            "first_errors": errors[:10],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--quick", action="store_true", help="10,000 cases in place of 100,000, and 5 seconds of load")
    parser.add_argument("--postgres", metavar="URL", help="a server on which to create the stores, in place of SQLite")
    options = parser.parse_args()
    os.environ.update(LASTRO_EMBEDDER="none", LASTRO_RERANKER="none", LASTRO_MODEL="none", LASTRO_TENANT="default")
    size, rounds, seconds = (10_000, 21, 5) if options.quick else (100_000, 21, 60)
    results = measure(options.postgres, size=size, rounds=rounds, seconds=seconds)
    if options.json:
        print(json.dumps(results))
    else:
        for name, figures in (*results["lists"].items(), *results["load"].pop("latency").items()):
            print(f"{name:48}", *(f"{figure} {value:<7,}" for figure, value in figures.items()))
        print(", ".join(f"{figure} {value:,}" for figure, value in results["load"].items()))
        print(f"idle, in % of a core: {results['idle_percent_of_a_core']}")
        print(f"worst_ratio {results['worst_ratio']} (target {MOST_RATIO}), errors {results['errors']} (target 0)")
        print(*results["first_errors"], sep="\n")
    sys.exit(bool(results["errors"]) or results["worst_ratio"] > MOST_RATIO)


if __name__ == "__main__":
    main()
