"""Nobody changes, opens to others or is told of what their roles may not read. On both stores."""

import pytest

from lastro import Flow, InputError, Principal, Retry, role
from tests.conftest import db  # noqa: F401
from tests.server.orders import Order, Paid, orders

SECRET = "Zuleica"
WHY = {"reason": "Because."}
MAPPING = {
    "name": "copy",
    "type": "Paid",
    "source": "*",
    "sourceId": "open",
    "facts": [{"subjectId": "employee:2", "predicate": "copy", "object": "{data.name}"}],
}


def source(id, **more):
    return {"sourceId": id, "sourceType": "DATABASE", "authorityLevel": "VERIFIED", **more}


def fact(source, predicate, value=SECRET, **more):
    said = {"type": "FACT", "subjectId": "employee:1", "predicate": predicate, "object": value}
    return said | {"provenance": {"sourceId": source}} | more


def event(id="1", **data):
    return {"specversion": "1.0", "id": id, "source": "/hr", "type": "Paid", "data": data}


@pytest.fixture
def secrets(lastro):
    """One kept by its source, one by a policy and one by itself."""
    lastro.sources.add([source("hr", readers=["rh"]), source("clinic"), source("notes"), source("open")])
    lastro.sources.set_policies([{"predicate": "medical:", "readers": ["rh"]}])
    said = [fact("hr", "salary"), fact("clinic", "medical:cid"), fact("notes", "note", readers=["rh"])]
    assert not lastro.facts.add(said).refused


@pytest.fixture
def curator(client_as):
    return client_as("curator", name="caio")


@pytest.fixture
def insider(client_as):
    return client_as("curator", "rh", name="rita")


def history(client):
    return client.get("/v1/facts/history?subject=employee:1").text


def test_a_source_or_policy_is_changed_only_by_who_reads_all_that_it_holds(secrets, curator, insider):
    changes = [
        ("sources", {"sources": [source("hr")]}),
        ("sources", {"sources": [source("notes", authorityLevel="UNVERIFIED")]}),
        *((f"sources/{id}/revoke", WHY) for id in ("hr", "clinic", "notes")),
        ("policies", {"policies": [{"predicate": "medical:"}]}),
        ("policies", {"policies": [{"predicate": "Medical:cid", "freshness": "1d"}]}),
    ]
    for path, body in changes:
        reply = curator.post(f"/v1/{path}", json=body)
        assert (reply.status_code, reply.json()["code"]) == (403, "knowledge_restricted"), path
    assert SECRET not in history(curator)
    assert curator.post("/v1/sources", json={"sources": [source("open", owner="Caio"), source("new")]}).is_success
    assert curator.post("/v1/policies", json={"policies": [{"predicate": "ward", "freshness": "1d"}]}).is_success
    assert all(insider.post(f"/v1/{path}", json=body).is_success for path, body in changes)


def test_a_record_is_replaced_or_deleted_only_by_who_reads_it(secrets, curator, insider):
    before = history(insider)
    over = [fact(*each, "x", readers="*") for each in (("hr", "salary"), ("clinic", "medical:cid"), ("notes", "note"))]
    assert curator.post("/v1/facts", json={"records": over}).json()["counts"]["refused"] == 3
    another = fact("notes", "note", "x", subjectId="employee:2")
    counts = curator.post("/v1/facts", json={"records": [another], "complete": "source"}).json()["counts"]
    assert (counts["added"], counts["deleted"]) == (1, 0)
    assert history(insider) == before
    assert insider.post("/v1/facts", json={"records": over}).json()["counts"]["updated"] == 3


def test_a_correction_of_a_hidden_record_is_validated_only_by_who_reads_it(secrets, curator, insider, client_as):
    denial = {"subject": "employee:1", "predicate": "salary", "value": SECRET, "deny": True} | WHY
    path = f"/v1/records/{curator.post('/v1/facts/correct', json=denial).json()['knowledgeId']}/validate"
    [review], accomplice = insider.get("/v1/reviews").json()["reviews"], client_as("curator", "reviewer")
    assert accomplice.post(path, json=WHY).status_code == 404  # it is as hidden as what it corrects
    assert accomplice.post(f"/v1/reviews/{review['id']}/decide", json={"choice": "approve"} | WHY).status_code == 403
    assert insider.post(path, json=WHY).is_success


def test_events_are_mapped_only_by_who_reads_every_fact_and_fed_by_anyone(secrets, curator, insider, client_as):
    feeder = client_as("feeder")
    feeder.post("/v1/events", json=event(name=SECRET))
    assert curator.post("/v1/events/mappings", json={"mappings": [MAPPING]}).status_code == 403
    assert insider.post("/v1/events/mappings", json={"mappings": [MAPPING | {"sourceId": "hr"}]}).is_success
    assert curator.post("/v1/events/apply").status_code == curator.delete("/v1/events/mappings/copy").status_code == 403
    assert insider.post("/v1/events/apply").json()["facts"] == {"added": 1}
    assert feeder.post("/v1/events", json=event("2", name="Bia")).json()["facts"] == {"updated": 1}
    kept = feeder.post("/v1/events", json=event("3"))
    assert (kept.status_code, kept.json()["refused"][0]["code"]) == (207, "event_not_applied")


def test_a_document_is_superseded_or_revoked_only_by_who_reads_it_in_full(curator, insider):
    def add(client, edition, **card):
        text = f"---\nversion: {edition}\n---\n# Pay scale\n\nSalário: {edition}000\n".encode()
        files = {"files": (f"scale-v{edition}.md", text)}
        return client.post("/v1/documents", data={"owner": "rh", "embed": False, **card}, files=files)

    assert add(insider, 1, readers="rh").status_code == 200
    assert "document_ends_restricted" in add(curator, 2, readers="rh").text
    assert insider.get("/v1/documents/scale-v1.md").json()["status"] == "in_force"
    assert add(insider, 3, sensitive="salário", cleared="rh").status_code == 200
    assert curator.post("/v1/documents/scale-v3.md/revoke", json=WHY).status_code == 403
    assert insider.post("/v1/documents/scale-v3.md/revoke", json=WHY).is_success


def test_a_rollback_opens_nothing_that_was_restricted_since(lastro, client, curator, tmp_path):
    def add(text, readers):
        (tmp_path / "memo.md").write_text(text)
        lastro.documents.add(tmp_path / "memo.md", owner="ana", readers=readers, embed=False)
        lastro.facts.add([fact("notes", "note", text, readers=readers)])

    lastro.sources.add([source("notes")])
    add(SECRET, "*")
    snapshot = lastro.knowledge.versions.snapshot().id
    add("Later.", "rh")
    with pytest.raises(InputError, match="knowledge_restricted"):
        lastro.acting_as(Principal("caio", trusted=False)).knowledge.versions.rollback(snapshot, reason="Because.")
    done = client.post(f"/v1/knowledge/snapshots/{snapshot}/rollback", json=WHY).json()
    assert (done["documents"], done["facts"]) == (1, 1)
    assert SECRET not in history(curator)
    assert curator.get("/v1/documents").json()["documents"] == []


def test_a_conflict_is_told_only_to_who_reads_a_side(secrets, lastro, curator, insider):
    lastro.facts.add([fact("open", "medical:cid", "other")])
    [alert] = insider.get("/v1/alerts").json()["alerts"]
    assert alert["id"] in insider.get("/v1/events/out").text
    assert curator.get("/v1/alerts").json()["alerts"] == curator.get("/v1/events/out").json()["events"] == []
    assert curator.post(f"/v1/alerts/{alert['id']}/acknowledge").status_code == 404


def test_a_demand_is_for_its_sender_its_recipient_and_an_admin(client_as):
    sender, stranger = client_as("operator", name="bia"), client_as("agent", "plan", name="bot")
    fields, files = {"to": "Jurídico", "request": SECRET, "expects": "Yes.", "key": "k"}, {"sources": ("a.txt", b"a")}
    demand = sender.post("/v1/demands", data=fields, files=files).json()
    paths = [f"/v1/demands/{demand['id']}", f"/v1/demands/{demand['id']}/files/{demand['sources'][0]['sha256']}"]
    for party in (sender, client_as("viewer", "juridico"), client_as("admin")):
        assert SECRET in party.get("/v1/demands").text
        assert all(party.get(path).is_success for path in paths)
    assert stranger.get("/v1/demands").json()["demands"] == []
    assert {stranger.get(path).json()["code"] for path in paths} == {"demand_restricted"}
    assert stranger.post("/v1/demands", data=fields, files=files).status_code == 403


def test_a_recipient_too_long_for_an_index_is_bad_input(client):
    reply = client.post("/v1/demands", json={"to": "x" * 10_000, "request": "Read it."})
    assert (reply.status_code, reply.json()["code"]) == (422, "demand_recipient_too_long")


def test_a_review_is_decided_only_in_its_role_by_who_sees_its_case(secrets, lastro, client_as):
    [review] = lastro.acting_as(Principal("rita", frozenset({"rh"}))).run(orders, Order(amount=500)).reviews
    path, approval = f"/v1/reviews/{review.id}/decide", {"choice": "approve"} | WHY
    refused = {
        "finance": "case_restricted",
        "reviewer": "case_restricted",
        "operator rh": "role_not_held",
        "agent finance rh": "forbidden",
        "viewer finance rh": "forbidden",
    }
    for roles, code in refused.items():
        client = client_as(*roles.split())
        assert client.post(path, json=approval).json()["code"] == code
        assert code in client.post("/v1/reviews/decide", json=approval | {"reviews": [review.id]}).text
    assert client_as("finance", "rh").post(path, json=approval).is_success


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_what_a_role_raised_is_read_only_by_an_admin(lastro, client, client_as):
    @role(never="work", retry=Retry(attempts=1))
    def broken(order: Order) -> Paid:
        raise OSError(f"password={SECRET}")

    case, viewer = lastro.run(Flow("broken", roles=[broken], goal=Paid), Order(amount=1)).id, client_as("viewer")
    for path in (f"/v1/cases/{case}?full=true", f"/v1/cases/{case}/result", f"/v1/cases/{case}/events?wait=0"):
        assert SECRET in client.get(path).text
        assert "OSError" in (seen := viewer.get(path).text)
        assert SECRET not in seen


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_an_error_names_fields_and_no_command(client):
    assert "--" not in client.get("/v1/demands/d-0").text
    hint = client.get("/v1/records/k-0").json()["hint"]
    assert hint == "A restricted one needs `as_role`."
