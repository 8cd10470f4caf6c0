import logging

import pytest
from fastapi import APIRouter, UploadFile

from lastro import LastroError
from lastro.server.access.roles import ROLES, Permission, decides_for, permissions_of
from lastro.server.callers import Reader
from lastro.server.config import Config
from lastro.store.database import STORE_FAILED
from tests.conftest import ROOT


@pytest.fixture
def config():
    limits = {"max_body_mb": 1, "max_upload_mb": 2, "requests_per_minute": 60, "hosts": ["lastro.example"]}
    return Config.model_validate({"server": limits, "tenants": {"default": {}, "other": {}}})


@pytest.fixture
def app(app):
    router = APIRouter()

    @router.post("/echo/{name}")
    def echo(caller: Reader, name: str, body: dict):
        return {"tenant": caller.lastro.tenant, "by": caller.lastro.principal.name}

    @router.post("/upload")
    def upload(caller: Reader, file: UploadFile):
        return file.size

    @router.get("/broken")
    def broken(caller: Reader, explained: bool):
        raise STORE_FAILED(store="/srv/secret.db", cause="full") if explained else KeyError("/srv/secret.db")

    app.include_router(router, prefix="/v1/trial")
    return app


ECHO = "/v1/trial/echo/x"


def test_without_a_credential_nothing_is_looked_up_or_read(anonymous):
    for path in ("/v1", "/v1/nowhere", ECHO, "/metrics", "/mcp", "/docs", "/static/a.js", "/static/public/%2e%2e/a.js"):
        malformed = anonymous.post(path, content=b"{" * 20_000, headers={"Authorization": "Bearer"})
        for reply in (anonymous.get(path), malformed):
            assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer"), path
            assert reply.headers["content-type"] == "application/problem+json"
            assert reply.json()["code"] == "unauthenticated"


def test_a_browser_is_sent_to_sign_in_and_back(anonymous):
    reply = anonymous.get("/cases?status=waiting", headers={"Accept": "text/html"})
    assert reply.headers["location"] == "/sign-in?next=%2Fcases%3Fstatus%3Dwaiting"
    assert "default-src 'none'" in reply.headers["content-security-policy"]


def test_tenant_and_name_come_from_the_credential(client_as):
    reply = client_as("viewer", tenant="other", name="bia").post(f"{ECHO}?tenant=default", json={"by": "ana"})
    assert reply.json() == {"tenant": "other", "by": "bia"}
    assert client_as("admin", tenant="undeclared").post(ECHO, json={}).status_code == 401


def test_only_known_host_names_are_served(client):
    hosts = ["lastro.example", "LOCALHOST:8000", "[::1]:8000", "rebound.invalid", "localhost.invalid"]
    assert [client.post(ECHO, json={}, headers={"Host": each}).status_code for each in hosts] == [200] * 3 + [400] * 2
    assert client.get("/healthz", headers={"Host": "pod.invalid"}).json() == {"status": "ok"}


def test_a_browser_changes_things_only_from_the_console_s_own_pages(signed_in, anonymous):
    browser = signed_in("admin")
    assert browser.post(ECHO, json={}, headers={"Origin": "http://localhost"}).status_code == 200
    for headers in (
        {"X-CSRF-Token": ""},
        {"X-CSRF-Token": "guess"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert browser.post(ECHO, json={}, headers=headers).json()["code"] == "csrf", headers
    assert anonymous.post("/sign-in", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_size_is_limited_whether_declared_or_streamed(client, anonymous):
    body, as_json = b'{"a": "' + b"x" * 1_500_000 + b'"}', {"Content-Type": "application/json"}
    for content in (body, iter([body])):
        assert client.post(ECHO, content=content, headers=as_json).json()["code"] == "request_too_large"
    assert client.post("/v1/trial/upload", files={"file": body}).json() == len(body)
    assert client.post("/v1/trial/upload", files={"file": body * 2}).status_code == 413
    assert anonymous.post("/sign-in", data={"name": "x" * 20_000}).status_code == 413


def test_one_credential_s_haste_slows_no_other(client, client_as, clock):
    assert [client.post(ECHO, json={}).status_code for _ in range(61)] == [200] * 60 + [429]
    assert client_as("viewer").post(ECHO, json={}).status_code == 200
    clock.advance(seconds=1)
    assert client.post(ECHO, json={}).status_code == 200


def test_a_problem_is_in_the_reader_s_language(client):
    problem = client.post(ECHO, json=[], headers={"Accept-Language": "de, pt-BR;q=0.8"}).json()
    assert (problem["status"], problem["code"]) == (422, "request_invalid")
    assert problem["detail"].startswith("Não foi possível")


@pytest.mark.parametrize("explained", [True, False])
def test_a_failure_of_the_server_is_told_only_to_its_log(client, caplog, explained):
    reply = client.get("/v1/trial/broken", params={"explained": explained})
    assert reply.status_code == (503 if explained else 500)
    assert "secret.db" not in reply.text
    assert "secret.db" in caplog.text
    [failure] = [each for each in caplog.records if each.levelname == "ERROR"]
    assert failure.args[0] in reply.json()["hint"]


def test_the_log_and_the_metrics_hold_patterns_and_one_tenant(client, client_as, anonymous, caplog):
    with caplog.at_level(logging.INFO, "lastro"):
        client.post("/v1/trial/echo/maria?q=maria", json={"q": "maria"})
        anonymous.get("/sign-in/link?code=maria")
        client.get("/v1/maria")
    logged = "\n".join(each.getMessage() for each in caplog.records if each.name.startswith("lastro"))
    own, other = client.get("/metrics").text, client_as("monitor", tenant="other").get("/metrics").text
    assert "POST /v1/trial/echo/{name} 200" in logged
    assert 'lastro_http_requests_total{method="POST",route="/v1/trial/echo/{name}",status="200"} 1.0' in own
    assert "maria" not in logged + own
    assert "trial" not in other


def test_an_unknown_role_is_a_member_and_adds_nothing_to_a_known_one():
    assert permissions_of(["marketing"]) == {"read", "demand", "decide"}
    assert permissions_of(["viewer", "marketing"]) == {"read"}
    holders = [{"safety"}, {"reviewer"}, {"admin"}, {"auditor"}]
    assert [decides_for(frozenset(each), "Safety") for each in holders] == [True, True, True, False]
    assert not decides_for(frozenset({"agent", "marketing"}), "marketing")


def test_roles_may_be_narrowed_and_never_widened(site):
    caller = site.identify("token", site.tokens("default").create("ana", "viewer,rh,sst")[0])
    assert caller.narrowed(["RH"]) == {"rh"}
    with pytest.raises(LastroError, match="role_not_held"):
        caller.narrowed(["rh", "board"])


def test_the_manual_has_the_table_of_roles():
    page = (ROOT / "docs" / "server.md").read_text("utf-8")
    for role, allowed in ROLES.items():
        assert f"| `{role}` | {' | '.join('yes' if each in allowed else '-' for each in Permission)} |" in page
