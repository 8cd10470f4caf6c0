import json
import tempfile

import pytest

from lastro.capabilities import capability
from lastro.capabilities.registry import Registry
from tests.conftest import ROOT

PERMITS = ROOT / "examples" / "permits"
POLICY = b"# Leave\n\n## 1. Holidays\n\nHolidays last thirty days.\n"


def example(name):
    return json.loads((PERMITS / name).read_text("utf-8"))


def add(client, name="leave.md", text=POLICY, **options):
    return client.post("/v1/documents", data={"owner": "rh", **options}, files={"files": (name, text)})


@pytest.fixture
def site_facts(client):
    client.post("/v1/sources", json={"sources": example("sources.json")})
    assert client.post("/v1/facts", files={"file": ("facts.jsonl", (PERMITS / "facts.jsonl").read_bytes())}).is_success


def test_an_uploaded_document_is_searched_opened_and_revoked(client, cli):
    [added] = add(client, id="rh/leave").json()["documents"]
    found = client.get("/v1/search", params={"q": "holidays", "mode": "lexical"}).json()
    version = f"/v1/documents/rh/leave/versions/{added['version']}"
    citation = found["hits"][0]["citation"]

    assert found == cli("search holidays --mode lexical --json")
    assert client.get("/v1/documents/rh/leave").json() == cli("docs show rh/leave --json")
    assert client.get(version, params={"locator": citation["locator"]}).json()["passages"] == [citation]
    assert client.get(f"{version}/file").content == POLICY
    assert client.post("/v1/documents/rh/leave/revoke", json={"reason": "Old."}).json()["status"] == "revoked"
    assert client.get("/v1/search?q=holidays").json()["hits"] == []


def test_the_same_upload_changes_nothing_and_a_refusal_names_no_folder_of_the_server(client):
    add(client)
    files = [("files", ("leave.md", POLICY)), ("files", ("broken.pdf", b"%PDF-1.4 no"))]
    reply = client.post("/v1/documents", data={"owner": "rh"}, files=files)

    assert (reply.status_code, reply.json()["error"]["code"]) == (207, "documents_refused")
    assert (reply.json()["counts"]["unchanged"], reply.json()["refused"][0]["file"]) == (1, "broken.pdf")
    assert "lastro-" not in reply.text + client.post("/v1/facts", files={"file": ("empty.jsonl", b" ")}).text
    assert tempfile.gettempdir() not in reply.text


def test_a_restricted_document_is_neither_seen_nor_replaced_nor_revoked_without_its_role(client_as):
    add(client_as("curator", "rh"), readers="rh")
    curator = client_as("curator")

    assert add(curator, text=b"Mine now.", readers="*").json()["refused"][0]["code"] == "document_restricted"
    assert curator.post("/v1/documents/leave.md/revoke", json={"reason": "No."}).status_code == 404
    assert curator.get("/v1/documents").json()["documents"] == curator.get("/v1/search?q=holidays").json()["hits"] == []
    assert client_as("viewer", "rh").get("/v1/search?q=holidays").json()["hits"]
    assert client_as("viewer", "rh").get("/v1/search?q=holidays&as_role=viewer").json()["hits"] == []


def test_a_tenant_cannot_change_a_global_document(client, lastro, tmp_path):
    (tmp_path / "norm.md").write_bytes(POLICY)
    lastro.knowledge.shared.documents.add(tmp_path / "norm.md", owner="law")
    assert client.post("/v1/documents/norm.md/revoke", json={"reason": "No."}).status_code == 404
    assert client.get("/v1/documents/norm.md").json()["status"] == "in_force"


def test_a_text_where_a_service_would_take_a_path_is_refused(client):
    for path, field in map(
        str.split, ("sources sources", "policies policies", "facts records", "facts file", "facts mapping")
    ):
        sheet = {"file": {"name": "a.csv", "base64": "YQ=="}} if field == "mapping" else {}
        reply = client.post(f"/v1/{path}", json={field: str(PERMITS / "sources.json"), **sheet})
        assert reply.json()["code"] in ("request_invalid", "input_invalid")


def test_an_event_that_is_a_text_is_not_read_as_a_path(client):
    assert client.post("/v1/events", json=str(PERMITS / "training-expired.json")).json()["code"] == "events_refused"


def test_a_correction_counts_once_someone_else_validates_it(client, client_as, site_facts):
    about = {"subject": "employee:EMP-104", "predicate": "shift"}
    made = client.post("/v1/facts/correct", json=about | {"value": "night", "reason": "I saw it."}).json()
    validate = f"/v1/records/{made['knowledgeId']}/validate"

    assert client.post(validate, json={"reason": "Mine."}).status_code == 403
    assert client.get("/v1/facts", params=about).json()["status"] == "unknown"
    assert client_as("curator", name="bia").post(validate, json={"reason": "So did I."}).is_success
    assert client.get("/v1/facts", params=about).json()["value"] == "night"


def test_a_permit_is_released_by_two_people_and_an_event_then_raises_a_notice(client, client_as, site_facts):
    sign = {"url": "/v1/permits/WP-10232/sign", "json": {"reason": "Site inspected."}}
    assert client.post("/v1/permits/WP-10232/check").json()["decision"] == "releasable"
    assert client.post("/v1/permits/WP-10232/release").json()["status"] == "waiting"
    assert client.post(**sign).json()["code"] == "review_own_request"
    assert client_as("sales", name="caio").post(**sign).status_code == 403
    assert client_as("safety", name="bia").post(**sign).json()["release"]["signed_by"] == "bia"

    client.post("/v1/permits/watch")
    mappings = example("lms-mapping.json")
    client.post("/v1/events/mappings", json={"mappings": mappings if isinstance(mappings, list) else [mappings]})
    assert client_as("feeder").post("/v1/events", json=example("training-expired.json")).json()["counts"]["applied"]
    assert "WP-10232" in client.get("/v1/permits/notices").json()["notices"][0]["text"]


def test_a_site_with_only_spreadsheets_uploads_them(client):
    files = [("files", (each.name, each.read_bytes())) for each in (PERMITS / "planilhas").iterdir()]
    loaded = client.post("/v1/permits/sheets", data={"verified": "true"}, files=files).json()
    assert (loaded["verified_by"], loaded["files"][0]["file"]) == ("ana", "pessoas.csv")
    assert client.post("/v1/permits/PT-1/check?at=2026-09-01").json()["decision"] == "releasable"


def test_an_event_counts_once_in_any_mode_of_the_binding(client):
    event = {"specversion": "1.0", "id": "1", "source": "urn:erp", "type": "Paid"}
    headers = {f"ce-{name}": value for name, value in event.items()}
    whole = event | {"datacontenttype": "application/json", "data": {"amount": 1}}
    batch = {"content": json.dumps([whole, {}]), "headers": {"Content-Type": "application/cloudevents-batch+json"}}

    assert client.post("/v1/events", json={"amount": 1}, headers=headers).json()["counts"]["unmapped"] == 1
    reply = client.post("/v1/events", **batch)
    assert (reply.status_code, reply.json()["counts"]["duplicate"], reply.json()["counts"]["refused"]) == (207, 1, 1)
    assert client.post("/v1/events", json={"id": "2"}).status_code == 422


def test_a_tenant_is_not_shown_the_capabilities_of_another(site, client, client_as):
    @capability("lms.refresh", version="1", effect=False, refreshes="lms", tenant="other")
    def refresh(subject: str, predicate: str) -> list:
        return []

    site.lastro.capabilities = Registry([refresh])
    assert client.get("/v1/capabilities").json() == {"capabilities": []}
    assert len(client_as("admin", tenant="other").get("/v1/capabilities").json()["capabilities"]) == 1


def test_outgoing_events_come_some_revisions_at_a_time(client, cli, site_facts):
    found, page = [], {"more": True, "next": 0}
    while page["more"]:
        page = client.get(f"/v1/events/out?limit=1&after={page['next']}").json()
        found += page["events"]
    assert [each["id"] for each in found] == [each["id"] for each in cli("events out --json")["events"]] != []


def test_a_rollback_brings_back_what_a_bundle_said(client):
    add(client)
    assert client.post("/v1/knowledge/bundles", json={"name": "v1"}).status_code == 201
    add(client, text=POLICY.replace(b"thirty", b"twenty"))
    assert client.post("/v1/knowledge/snapshots/v1/rollback", json={"reason": "A typo."}).is_success
    assert "thirty" in client.get("/v1/search?q=holidays").json()["hits"][0]["citation"]["quote"]


def test_a_demand_is_for_its_recipient_to_answer_and_its_sender_to_withdraw(client_as):
    sender, lawyer = client_as("agent", name="bot"), client_as("agent", "legal", name="bia")
    demand = sender.post("/v1/demands", json={"to": "legal", "request": "Read it.", "expects": "An opinion."}).json()
    path = f"/v1/demands/{demand['id']}"

    assert sender.post(f"{path}/take").json()["code"] == "role_not_held"
    assert lawyer.post(f"{path}/withdraw", json={"reason": "No."}).json()["code"] == "demand_not_sent_by_you"
    assert lawyer.post(f"{path}/take").json()["taken_by"] == "bia"
    answered = lawyer.post(f"{path}/answer", data={"result": "Fine."}, files={"artefacts": ("a.txt", b"why")}).json()
    assert (answered["status"], answered["result"]) == ("answered", "Fine.")
    assert sender.get(f"{path}/files/{answered['artefacts'][0]['sha256']}").content == b"why"


def test_an_uploaded_inventory_declares_each_file_and_names_no_path(client, client_as):
    def send(file):
        sheet = f"arquivo;owner;readers\n{file};Bia;rh\n".encode()
        return client.post("/v1/documents", files={"files": ("leave.md", POLICY), "inventory": ("list.csv", sheet)})

    for path in ("../leave.md", "..", "/srv/leave.md", "C:leave.md", "rh\\leave.md"):
        assert "without a folder" in send(path).text
    assert client.get("/v1/documents").json()["documents"] == []
    assert send("leave.md").status_code == 200
    assert client_as("viewer", "rh").get("/v1/documents/leave.md").json()["owner"] == "Bia"
    assert client_as("viewer").get("/v1/documents/leave.md").status_code == 404


@pytest.mark.parametrize("path", ["flows/permit", "collections/contract/acme"])
def test_a_retention_rule_is_put_and_deleted(client, path):
    [rule] = client.put(f"/v1/privacy/retention/{path}", json={"keep": "5y"}).json()["rules"]
    assert (rule["name"], rule["keep"]) == (path.partition("/")[2], "5y")
    assert client.delete(f"/v1/privacy/retention/{path}").json() == {"rules": [], "notes": []}
