"""Clients of a server on loopback, each with one connection that it keeps, and the crowd that they make."""

import json
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

from serving.flows import LIMIT
from serving.stores import TOPICS

PATIENCE_SECONDS = 30
FOLLOWERS = 5


class Unexpected(Exception):
    pass


class Client:
    """The standard library's connection, since the clients share the processors with the server."""

    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.connection, self._headers = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS), headers

    def send(self, path: str, body: dict | None = None, *, expect=(200,), **headers: str) -> tuple[int, bytes]:
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, text, self._headers | headers | {"Content-Type": "application/json"})
        reply = self.connection.getresponse()
        data = reply.read()
        if reply.status not in expect:
            raise Unexpected(f"{method} {path}: {reply.status} {data[:200]!r}")
        return reply.status, data

    def json(self, path: str) -> dict:
        return json.loads(self.send(path)[1])


class Crowd:
    """No client pauses between requests. A few only follow the event streams of cases that are about to be decided."""

    def __init__(self, new_client) -> None:
        self._new_client = new_client
        self.seconds, self.errors = defaultdict(list), []
        self.started, self.won, self.lost, self.entries = [], [], [], []
        self._known = [each["case"] for each in new_client("manager").json("/v1/cases?limit=1000")["cases"]]

    def run(self, clients: int, seconds: float) -> None:
        ends = time.monotonic() + seconds
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(lambda number: self._work(number, ends), range(clients)))

    def faults(self) -> list[str]:
        """What the store shows to have gone wrong, once the worker has had time to catch up."""
        client, ends = self._new_client("manager"), time.monotonic() + PATIENCE_SECONDS * 2
        while time.monotonic() < ends and any(
            client.json(f"/v1/cases?status={status}&limit=1")["cases"] for status in ("queued", "running")
        ):
            time.sleep(0.2)
        wins = Counter(review["id"] for review in self.won)
        faults = [f"{review} was decided {count} times" for review, count in wins.items() if count > 1]
        faults += [f"{review} was refused, and nobody had decided it" for review in {*self.lost} - wins.keys()]
        for case, status in (dict(self.started) | {review["case"]: "completed" for review in self.won}).items():
            if (found := client.json(f"/v1/cases/{case}/result")["status"]) != status:
                faults.append(f"{case} is {found}, and should be {status}")
        return faults

    def _work(self, number: int, ends: float) -> None:
        chance, api, browser = random.Random(number), self._new_client("manager"), self._new_client("manager's browser")
        clerk = self._new_client("clerk's browser")
        mix = {
            "search": (20, lambda: self._search(api, chance)),
            "list": (20, lambda: api.send(chance.choice(["/v1/cases", "/v1/cases?status=waiting", "/v1/reviews"]))),
            "case": (20, lambda: api.send(f"/v1/cases/{chance.choice(self._known)}")),
            "start": (8, lambda: self._start(api, chance)),
            "decide": (8, lambda: self._decide(api)),
            "console list": (16, lambda: chance.choice([browser, clerk]).send(chance.choice(["/inbox", "/cases"]))),
            "console case": (8, lambda: self._case_page(browser, chance)),
        }
        if number < FOLLOWERS:
            mix = {"stream": (1, lambda: self._follow(api, chance))}
        while (began := time.monotonic()) < ends:
            [kind] = chance.choices(list(mix), [weight for weight, _ in mix.values()])
            try:
                mix[kind][1]()
            except (Unexpected, OSError, HTTPException) as error:
                self.errors.append(f"{kind}: {error!r}")
                for client in (api, browser, clerk):
                    client.connection.close()
            self.seconds[kind].append(time.monotonic() - began)

    def _search(self, client: Client, chance: random.Random) -> None:
        query = urlencode({"q": f"approval of {chance.choice(TOPICS)} at level {chance.randint(1, 50)}"})
        if not client.json(f"/v1/search?{query}")["hits"]:
            raise Unexpected(f"nothing for {query}")

    def _case_page(self, browser: Client, chance: random.Random) -> None:
        browser.send(f"/cases/{chance.choice(self._known)}" + chance.choice(["", "/timeline"]))

    def _start(self, client: Client, chance: random.Random) -> None:
        number, amount = f"new-{chance.getrandbits(64):x}", chance.randint(1, LIMIT * 2)
        order = {"number": number, "amount": str(amount), "desk": "finance"}
        _, reply = client.send("/v1/flows/orders/cases", order, expect=(202,), **{"Idempotency-Key": number})
        self.started.append((json.loads(reply)["case"], "waiting" if amount > LIMIT else "completed"))

    def _decide(self, client: Client) -> None:
        """Everyone reaches for the head of the queue."""
        for review in client.json("/v1/reviews?limit=1")["reviews"]:
            decision = {"choice": "approve", "reason": "Within the budget."}
            status, reply = client.send(f"/v1/reviews/{review['id']}/decide", decision, expect=(200, 409))
            if status == 200:
                self.won.append(review)
            elif json.loads(reply)["code"] == "review_decided":
                self.lost.append(review["id"])
            else:
                raise Unexpected(reply)

    def _follow(self, client: Client, chance: random.Random) -> None:
        review = chance.choice(client.json("/v1/reviews?limit=10")["reviews"])
        lines = client.send(f"/v1/cases/{review['case']}/events?wait=5")[1].decode().splitlines()
        numbers = [int(line.removeprefix("id: ")) for line in lines if line.startswith("id: ")]
        if not numbers or numbers != list(range(1, len(numbers) + 1)):
            raise Unexpected(f"the stream of {review['case']} gave {numbers}")
        self.entries.append(len(numbers))
