"""A synthetic safety system and LMS on loopback, for the connectors in examples/connectors."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

EXAMPLE = Path(__file__).parents[2] / "examples" / "connectors"
JOAO, PERMIT = "employee:EMP-104", "workPermit:WP-10231"
TOKEN = "synthetic-token"
PAGE = 2


def permit(id, team=("EMP-104",), status="SUBMITTED", updated="2025-12-01T10:00:00Z", **more):
    return {
        "id": id,
        "status": status,
        "risk": "MEDIUM",
        "team": [*team],
        "requires": ["NR10"],
        "updatedAt": updated,
    } | more


def person(id, name, account, **valid_until):
    trainings = [{"course": course, "validUntil": day} for course, day in valid_until.items()]
    return {"id": id, "name": name, "lmsAccount": account, "trainings": trainings}


def statement(id, day, course="nr10", verb="passed", account="worker-99281", **more):
    return {
        "id": id,
        "actor": {"account": {"homePage": "https://lms.example", "name": account}},
        "verb": {"id": f"http://adlnet.gov/expapi/verbs/{verb}"},
        "object": {"id": f"https://lms.example/courses/{course}"},
        "timestamp": f"{day}T15:00:00Z",
        "stored": f"{day}T15:00:01Z",
    } | more


def voiding(id, target, day):
    return statement(id, day, verb="voided", object={"objectType": "StatementRef", "id": target})


class Systems(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.employees = [person("EMP-104", "João da Silva", "worker-99281")]
        self.permits, self.statements, self.events, self.seen = [], [], [], []
        self.override = lambda path, query: None

    def connectors(self, *names, **changes):
        text = (EXAMPLE / "connectors.json").read_text("utf-8")
        declared = json.loads(
            text.replace("http://127.0.0.1:8001", self.url).replace("http://127.0.0.1:8002", self.url)
        )
        return [each | {"attempts": 1} | changes for each in declared if each["name"] in names]

    def answer(self, path, query, headers):
        if not headers.get("Authorization", "").endswith(TOKEN):
            return 401, {}
        if path == "/events":
            ids = [each["id"] for each in self.events]
            return 200, self.events[ids.index(query["after"]) + 1 if "after" in query else 0 :]
        if path.startswith("/permits/"):
            return next(((200, each) for each in self.permits if path == f"/permits/{each['id']}"), (404, {}))
        start = int(query.get("cursor", 0))
        if path == "/xapi/statements":
            since = query.get("since", "")
            found = [each for each in self.statements if each["stored"] > since]
            more = f"{path}?cursor={start + PAGE}&since={since}" if found[start + PAGE :] else ""
            return 200 if "X-Experience-API-Version" in headers else 400, {
                "statements": found[start:][:PAGE],
                "more": more,
            }
        found = [
            each for each in getattr(self, path[1:]) if each.get("updatedAt", "") >= query.get("updated_since", "")
        ]
        return 200, {"data": found[start:][:PAGE], "next": start + PAGE if found[start + PAGE :] else None}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        asked = address.path, dict(parse_qsl(address.query))
        self.server.seen.append(asked)
        status, body, headers = (*(self.server.override(*asked) or self.server.answer(*asked, self.headers)), {})[:3]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def alerts(lastro):
    return [notice.alert.kind for notice in lastro.knowledge.alerts.open()]
