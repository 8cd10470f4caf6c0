import base64
import email
import email.policy
import hmac
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from lastro import Principal
from lastro.server.config import Config, FlowEntry
from lastro.server.notices import tell_now
from lastro.server.site import Site
from tests.conftest import db  # noqa: F401
from tests.server.orders import Order, orders
from tests.server.samples import Patient, discharge

KEY = b"a key that is only for this test"


def ask(lastro, name="Maria Souza"):
    return lastro.run(discharge, Patient(name=name))


def disagree(lastro):
    """Two sources on one fact, which raises an alert."""
    sources = [{"sourceId": each, "sourceType": "DATABASE", "authorityLevel": "VERIFIED"} for each in ("lms", "rh")]
    lastro.sources.add([sources[0], sources[1] | {"readers": ["rh"]}])
    fact = {"type": "FACT", "subjectId": "employee:Maria", "predicate": "ward"}
    lastro.facts.add([fact | {"object": each, "provenance": {"sourceId": each}} for each in ("lms", "rh")])


@pytest.fixture
def receiver():
    seen = SimpleNamespace(status=204, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(seen.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        seen.url = f"http://127.0.0.1:{server.server_port}/hook"
        seen.events = lambda: [json.loads(body) for _, body in seen.requests]
        yield seen
        server.shutdown()


@pytest.fixture
def hooked(lastro, receiver, monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", f"whsec_{base64.b64encode(KEY).decode()}")

    def make(**more):
        hook = {"name": "erp", "url": receiver.url, "secret_env": "HOOK_SECRET", **more}
        site = Site(lastro, Config.model_validate({"tenants": {"default": {"webhooks": [hook]}}}))
        tell_now(site)
        return site

    return make


def test_a_webhook_is_told_once_signed_and_only_what_is_new_in_its_tenant(lastro, hooked, receiver):
    ask(lastro, "Before")
    site = hooked()
    case = ask(lastro)
    ask(lastro.acting_as("bia", tenant="other"))
    tell_now(site)
    tell_now(site)
    told = sorted((each["type"], each["data"]["case"]) for each in receiver.events())
    assert told == [("case.waiting", case.id), ("review.opened", case.id)]
    for headers, body in receiver.requests:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        assert headers["webhook-signature"] == f"v1,{base64.b64encode(hmac.digest(KEY, signed, 'sha256')).decode()}"
        assert b"Maria" not in body


@pytest.mark.parametrize("failure", [500, 307])
def test_a_refused_event_is_sent_again_later_by_any_process(lastro, hooked, receiver, clock, failure):
    site, receiver.status = hooked(events=["case.*"]), failure
    ask(lastro)
    tell_now(site)
    tell_now(site)
    assert len(receiver.requests) == 1
    receiver.status = 200
    for _ in range(2):
        clock.advance(minutes=1)
        hooked(events=["case.*"])
    first, second = receiver.events()
    assert first == second


def test_an_event_is_given_up_after_three_days_and_counted(lastro, hooked, receiver, clock, client):
    site, receiver.status = hooked(events=["case.*"]), 500
    ask(lastro)
    for _ in range(3):
        tell_now(site)
        clock.advance(days=3)
    assert len(receiver.requests) == 2
    figures = client.get("/metrics").text
    assert 'lastro_webhooks_lost{channel="webhook:erp"} 1.0' in figures
    assert 'lastro_cases{flow="discharge",status="waiting"} 1.0' in figures


def test_a_webhook_hears_only_of_facts_that_its_roles_read(lastro, hooked, receiver):
    site = hooked(events=["fact.changed", "alert.raised"])
    disagree(lastro)
    tell_now(site)
    events = receiver.events()
    assert {each["data"].get("sourceId") or each["data"]["kind"] for each in events} == {"lms", "KNOWLEDGE_CONFLICT"}
    assert "Maria" not in json.dumps(events)


def test_a_webhook_hears_only_of_documents_that_its_roles_read(lastro, hooked, receiver, tmp_path):
    site = hooked(events=["document.changed"])
    for name, readers in (("instrução.md", "*"), ("pay.md", "board")):
        (tmp_path / name).write_text(f"The text of {name}.", "utf-8")
        assert not lastro.documents.add(tmp_path / name, owner="sst", readers=readers).refused
    tell_now(site)
    assert [(each["type"], each["data"]["documentId"]) for each in receiver.events()] == [
        ("document.changed", "instrução.md")
    ]


@pytest.fixture
def mailbox():
    seen = SimpleNamespace(refuses=set(), messages=[])

    class Handler:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            if seen.refuses & set(envelope.rcpt_tos) or not session.authenticated:
                return "451 Not now"
            seen.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"hunter2", handled=False)

    with socket.create_server(("127.0.0.1", 0)) as free:
        seen.port = free.getsockname()[1]
    options = {"server_hostname": "localhost", "authenticator": check, "auth_require_tls": False}
    controller = Controller(Handler(), hostname="127.0.0.1", port=seen.port, **options)
    controller.start()
    yield seen
    controller.stop()


@pytest.fixture
def mailing(lastro, mailbox, monkeypatch):
    monkeypatch.setenv("SMTP_PASSWORD", "hunter2")

    def make(security="none"):
        where = {"host": "127.0.0.1", "port": mailbox.port, "security": security}
        mail = where | {"sender": "Lastro <lastro@example.com>", "user": "lastro", "password_env": "SMTP_PASSWORD"}
        return Site(lastro, Config.model_validate({"mail": mail, "server": {"url": "https://lastro.example"}}))

    return make


def test_people_are_mailed_once_about_their_own_work_and_nothing_from_it(lastro, mailing, mailbox):
    site = mailing()
    for name, roles in {
        "ana": "auditor",
        "bia": "curator",
        "caio": "safety",
        "dora": "auditor",
        "eva": "viewer",
    }.items():
        site.users("default").add(name, roles, email=f"{name}@example.com", language="pt" if name == "ana" else "en")
    site.users("default").disable("dora")
    site.users("other").add("fabio", "admin", email="fabio@example.com")
    ask(lastro)
    ask(lastro, "Maria Lima")
    disagree(lastro)
    tell_now(site)
    tell_now(site)
    bodies = {each["To"]: each.get_content().splitlines() for each in mailbox.messages}
    assert len(mailbox.messages) == 2
    assert bodies["ana@example.com"] == ["Revisões a decidir: 2", "", "Veja em https://lastro.example/"]
    assert "Alerts: 1" in bodies["bia@example.com"]
    assert not any("Maria" in each.as_string() for each in mailbox.messages)


def test_a_mail_counts_no_review_that_its_reader_cannot_open(lastro, mailing, mailbox):
    site = mailing()
    site.users("default").add("ana", "finance", email="ana@example.com", language="en")
    disagree(lastro)
    lastro.run(orders, Order(amount=500))
    lastro.acting_as(Principal("rita", frozenset({"rh"}))).run(orders, Order(amount=600))
    tell_now(site)
    assert "Reviews to decide: 1" in mailbox.messages[0].get_content()


def test_a_mail_counts_no_review_of_a_flow_that_is_closed_to_its_reader(lastro, mailing, mailbox):
    site = mailing()
    site.config = site.config.model_copy(update={"flows": {"orders": FlowEntry(open_to=("treasury",))}})
    for name, roles in (("ana", "finance"), ("bia", "finance,treasury")):
        site.users("default").add(name, roles, email=f"{name}@example.com")
    lastro.run(orders, Order(amount=500))
    tell_now(site)
    assert [each["To"] for each in mailbox.messages] == ["bia@example.com"]


def test_a_refused_mail_is_sent_later_and_holds_up_nobody(lastro, mailing, mailbox):
    site, mailbox.refuses = mailing(), {"ana@example.com"}
    for name in ("ana", "bia"):
        site.users("default").add(name, "auditor", email=f"{name}@example.com")
    ask(lastro)
    tell_now(site)
    mailbox.refuses = set()
    tell_now(site)
    assert [each["To"] for each in mailbox.messages] == ["bia@example.com", "ana@example.com"]


def test_no_mail_goes_in_the_clear_to_a_server_without_starttls(lastro, mailing, mailbox, client):
    site = mailing("starttls")
    site.users("default").add("ana", "auditor", email="ana@example.com")
    ask(lastro)
    tell_now(site)
    assert mailbox.messages == []
    assert 'lastro_duties_failing{name="mail"} 1.0' in client.get("/metrics").text
