import json
from base64 import b64encode
from hashlib import sha256
from typing import Annotated

import httpx
import pytest

from lastro import Flow, role
from lastro.server.config import Config
from lastro.server.forms.form import form_of
from lastro.server.running import in_background
from lastro.server.uploads import Entered
from tests.server.orders import Order, Paid, Priced, orders

START = "/v1/flows/orders/cases"


@pytest.fixture
def config():
    return Config.model_validate({"flows": {"orders": {"warehouse": "north"}}})


@pytest.fixture
def finish(lastro):
    lastro.cases.flow(orders)

    def run(reply):
        assert reply.status_code == 202, reply.text
        return lastro.cases.resume(reply.json()["case"]).id

    return run


def events_in(reply):
    blocks = (dict(line.split(": ", 1) for line in block.splitlines()) for block in reply.text.split("\n\n") if block)
    return [(block["event"], block.get("id")) for block in blocks]


def test_a_flow_describes_its_fields_but_not_the_operators_or_those_that_name_a_place(client, finish):
    [form] = [each for each in client.get("/v1/flows").json()["flows"] if each["flow"] == "orders"]
    assert [(each["name"], each["kind"], each["required"], each["choices"]) for each in form["fields"]] == [
        ("amount", "decimal", True, []),
        ("urgency", "choice", False, ["low", "high"]),
        ("papers", "files", False, []),
    ]


def test_json_and_an_upload_of_the_same_inputs_are_the_same_case(client, finish):
    paper = {"name": "note.txt", "base64": b64encode(b"signed").decode()}
    first = client.post(START, json={"amount": "10.50", "papers": [paper]})
    case = finish(first)
    again = client.post(START, data={"amount": "10.50", "urgency": ""}, files={"papers": ("../note.txt", b"signed")})

    assert first.headers["Location"] == f"/v1/cases/{case}"
    assert (again.json()["case"], again.json()["repeated"]) == (case, True)
    assert again.json()["result"] == {"text": "10.50 north signed"}
    assert again.json()["requester"] == "ana"


@pytest.mark.parametrize(
    "given",
    [
        {"warehouse": "south"},
        {"export_to": "out"},
        {"hooks": [{"url": "http://localhost/"}]},
        {"papers": ["note.txt"]},
        {"papers": [{"name": "note.txt", "sha256": sha256(b"kept").hexdigest(), "kind": "papers"}]},
    ],
)
def test_a_request_names_no_setting_path_url_or_stored_file(client, finish, given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "note.txt").write_bytes(b"kept")
    finish(client.post(START, data={"amount": "1"}, files={"papers": ("note.txt", b"kept")}))
    reply = client.post(START, json={"amount": "2", **given})
    assert (reply.status_code, reply.json()["code"]) == (422, "input_invalid")


def test_only_an_offered_flow_starts(client):
    for flow in ("tests.server.orders:orders", "permit-watch", "voucher"):
        reply = client.post(f"/v1/flows/{flow}/cases", json={})
        assert (reply.status_code, reply.json()["code"]) == (404, "flow_not_offered")


def test_a_fact_check_cannot_name_its_model(client):
    reply = client.post("/v1/flows/factcheck/cases", data={"entailer": "model"}, files={"draft": ("a.md", b"Text.")})
    assert "cannot set entailer" in reply.json()["detail"]


def test_a_case_is_shown_as_the_command_shows_it(client, cli, finish):
    case = finish(client.post(START, json={"amount": "500"}))
    [review] = client.get("/v1/reviews").json()["reviews"]
    assert client.get(f"/v1/cases/{case}").json() == cli(f"case show {case} --json")
    assert client.get(f"/v1/cases/{case}/verification").json() == cli(f"case verify {case} --json")
    assert client.get(f"/v1/cases/{case}/replay").json() == cli(f"case replay {case} --json")
    assert client.get(f"/v1/cases/{case}/reproduction").json() == cli(f"case reproduce {case} --json")
    assert client.get("/v1/cases").json() == cli("case list --json") | {"next": None}
    assert review == cli(f"review show {review['id']} --json")


def test_an_error_is_a_problem_with_the_commands_code(client, cli):
    reply, error = client.get("/v1/cases/nothing"), cli("case show nothing --json", 2)["error"]
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert (reply.status_code, reply.json()["code"], reply.json()["detail"]) == (404, error["code"], error["message"])


def test_late_files_join_those_that_a_case_has_and_all_can_be_downloaded(client, finish):
    case = finish(client.post(START, data={"amount": "1"}, files={"papers": ("página.html", b"one")}))
    finish(client.post(f"/v1/cases/{case}/supply", files={"papers": ("b.txt", b"two")}))
    files = client.get(f"/v1/cases/{case}/files").json()["files"]
    page = client.get(f"/v1/cases/{case}/files/{files[0]['sha256']}")

    assert client.get(f"/v1/cases/{case}/result").json()["result"] == {"text": "1.00 north one two"}
    assert page.content == b"one"
    assert page.headers["Content-Disposition"] == "attachment; filename*=UTF-8''p%C3%A1gina.html"


def test_a_file_is_reached_only_through_a_case_that_has_it(client, finish):
    finish(client.post(START, data={"amount": "1"}, files={"papers": ("a.txt", b"one")}))
    other = finish(client.post(START, json={"amount": "2"}))
    assert client.get(f"/v1/cases/{other}/files/{sha256(b'one').hexdigest()}").status_code == 404


def test_a_case_that_read_with_a_role_is_closed_to_those_without_it(client_as, finish):
    upload = {"data": {"owner": "rh", "readers": "rh"}, "files": {"files": ("pay.md", b"The discount is secret.")}}
    assert client_as("curator", "rh").post("/v1/documents", **upload).status_code == 200
    case = finish(client_as("operator", "rh").post(START, json={"amount": "500"}))
    insider, outsider = client_as("finance", "rh", name="bia"), client_as("operator", "finance", name="caio")
    [review] = insider.get("/v1/reviews").json()["reviews"]

    assert "secret" in review["question"]
    for part in ("", "/result", "/events", "/files", "/outputs/report.html", "/replay", "/evidence", "/reproduction"):
        assert outsider.get(f"/v1/cases/{case}{part}").json()["code"] == "case_restricted"
    for part in ("resume", "cancel", "fork", "supply"):
        assert outsider.post(f"/v1/cases/{case}/{part}").json()["code"] == "case_restricted"
    assert outsider.get("/v1/reviews").json()["reviews"] == []
    assert outsider.get(f"/v1/reviews/{review['id']}").status_code == 403
    decision = {"choice": "approve", "reason": "Fine."}
    assert outsider.post(f"/v1/reviews/{review['id']}/decide", json=decision).status_code == 403


def test_a_role_that_opens_nothing_closes_no_case(client_as, finish):
    case = finish(client_as("operator", "night-shift").post(START, json={"amount": "1"}))
    assert client_as("viewer").get(f"/v1/cases/{case}").status_code == 200


def test_roles_can_only_be_narrowed(client_as, finish):
    assert client_as("operator").post(f"{START}?as_role=rh", json={"amount": "1"}).json()["code"] == "role_not_held"
    assert client_as("operator").post(f"{START}?as_role=", json={"amount": "1"}).status_code == 422


def test_the_credential_signs_a_decision_and_a_second_one_is_told_who_did(client, client_as, finish):
    finish(client.post(START, json={"amount": "500"}))
    [review] = client.get("/v1/reviews").json()["reviews"]
    path, decision = f"/v1/reviews/{review['id']}/decide", {"choice": "approve", "reason": "Fine."}
    bia = client_as("finance", name="bia")

    assert client_as("sales").post(path, json=decision).status_code == 403
    assert bia.post(path, json=decision | {"by": "someone"}).status_code == 422
    assert bia.post(path, json=decision).json()["decision"]["by"] == "bia"
    late = client_as("finance", name="caio").post(path, json=decision)
    assert (late.status_code, late.json()["code"]) == (409, "review_decided")
    assert "bia" in late.json()["detail"]


def test_in_a_bulk_decision_each_review_stands_or_falls_alone(client, client_as, finish):
    for amount in ("500", "600"):
        finish(client.post(START, json={"amount": amount}))
    first, second = (each["id"] for each in client.get("/v1/reviews").json()["reviews"])
    decisions = {"reviews": [first, "nothing", second], "choice": "approve", "reason": "Fine."}
    reply = client_as("finance", name="bia").post("/v1/reviews/decide", json=decisions)

    assert reply.status_code == 207
    assert [each.get("error", {}).get("code") for each in reply.json()["outcomes"]] == [None, "review_not_found", None]
    assert client.get("/v1/reviews").json()["reviews"] == []


def test_a_flow_of_several_inputs_has_a_field_for_each(lastro):
    @role(never="guess")
    def joiner(first: Annotated[str, "first"], count: int, rest: dict[str, Priced]) -> Paid:
        return Paid(text=first * count + "".join(each.text for each in rest.values()))

    flow = Flow("join", roles=[joiner], goal=Paid)
    form = form_of("join", flow, {"int": 2})
    case = form.start(lastro, {"str:first": Entered(["a"]), "Priced": Entered(['{"x": {"text": "b"}}'])})

    assert [(each.name, each.kind) for each in form.fields] == [("str:first", "text"), ("Priced", "json")]
    assert lastro.cases.resume(case.id).result == Paid(text="aab")


@pytest.mark.parametrize(
    ("flow", "closed"),
    [("factcheck", {"entailer"}), ("audit", {"Decisions"}), ("voucher", {"provedor", "erp", "origem"})],
)
def test_a_flow_that_holds_one_of_lastros_offers_none_of_its_closed_inputs(lastro, flow, closed):
    inner = lastro.cases.flow(flow)
    fields = {each.name for each in form_of("own", Flow("own", roles=[inner], goal=inner.goal[0].base), {}).fields}
    assert fields
    assert not fields & closed


def test_a_sample_of_finished_cases_goes_to_the_specialists_inbox(client, cli, finish):
    client.put("/v1/samples/orders", json={"to": "expert", "size": 1})
    case = finish(client.post(START, json={"amount": "1"}))
    assert client.post("/v1/samples/orders/draw").json() == cli("sample list --json")
    assert [each["case"] for each in client.get("/v1/reviews?to=expert").json()["reviews"]] == [case]
    assert client.delete("/v1/samples/orders").json()["plans"] == []


def test_a_stream_resumes_after_its_last_event_and_ends_with_the_case(client, finish):
    case = finish(client.post(START, json={"amount": "1"}))
    count = len(client.get(f"/v1/cases/{case}").json()["timeline"])
    reply = client.get(f"/v1/cases/{case}/events", headers={"Last-Event-ID": "2"})

    assert reply.headers["Content-Type"].startswith("text/event-stream")
    assert events_in(reply) == [*(("entry", str(seq)) for seq in range(3, count + 1)), ("end", None)]


def test_a_stream_that_closes_before_the_case_ends_does_not_say_that_it_ended(client, finish):
    case = client.post(START, json={"amount": "1"}).json()["case"]
    assert events_in(client.get(f"/v1/cases/{case}/events?wait=0")) == [("entry", "1")]


def test_a_stream_ends_when_its_token_expires(client, finish, site, clock, monkeypatch):
    case, identify = client.post(START, json={"amount": "1"}).json()["case"], site.identify
    monkeypatch.setattr(site, "identify", lambda *credential: (identify(*credential), clock.advance(days=50))[0])
    assert events_in(client.get(f"/v1/cases/{case}/events")) == []


def test_more_streams_than_threads_follow_a_case_as_it_is_decided(site, lastro, client, finish):
    case = finish(client.post(START, json={"amount": "500"}))
    [review] = lastro.reviews.list()
    headers = {"Authorization": client.headers["Authorization"], "Last-Event-ID": str(lastro.cases.length(case))}
    with in_background(site, concurrency=0) as url, httpx.Client(base_url=url, headers=headers, timeout=30) as http:
        request = http.build_request("GET", f"/v1/cases/{case}/events")
        streams = [http.send(request, stream=True) for _ in range(45)]  # the framework has 40 threads
        lastro.reviews.decide(review.id, "approve", by="bia", reason="Fine.")
        assert http.post(f"/v1/cases/{case}/resume").json()["status"] == "completed"
        for stream in streams:
            assert json.loads(stream.read().decode().split("data: ")[-1])["status"] == "completed"


def test_a_body_that_cannot_be_read_or_kept_is_refused(client, finish):
    for body in (b"{", b"[]", b'{"amount": NaN}', b'{"amount": "\\u0000"}', b"[" * 5000):
        reply = client.post(START, content=body, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.json()["code"]) == (422, "request_invalid")


def test_a_case_in_full_has_its_large_values_and_only_an_admin_gets_tracebacks(client, client_as, lastro):
    @role(never="succeed")
    def breaker(order: Order) -> int:
        raise KeyError(order.urgency)

    text = "far " * 20_000
    case = lastro.run(Flow("broken", roles=[breaker], goal=int), Order(amount=1, warehouse=text)).id
    brief, whole = (client_as("viewer").get(f"/v1/cases/{case}?full={full}").text for full in ("false", "true"))

    assert (text in brief, text in whole, "Traceback" in whole) == (False, True, False)
    assert "Traceback" in client.get(f"/v1/cases/{case}?full=true").text
