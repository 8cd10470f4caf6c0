import io
import re

import pytest
from argon2 import PasswordHasher

from lastro.server.access import users
from lastro.server.config import Config
from tests.conftest import db as on_both_stores  # noqa: F401

PASSWORD = "três tigres tristes"
ACCOUNT = "/account/password"


@pytest.fixture(autouse=True)
def _cheap_hashes(monkeypatch):
    monkeypatch.setattr(users, "_hasher", lambda: PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))


@pytest.fixture
def ana(site):
    return site.users("default").add("Ana", "auditor", password=PASSWORD)


def sign_in(client, name="ana", password=PASSWORD, **more):
    return client.post("/sign-in", data={"name": name, "password": password, **more})


def hidden(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return dict(found)


def is_in(client):
    return client.get(ACCOUNT).status_code == 200


class TestOnBothStores:
    @pytest.fixture
    def db(self, on_both_stores):  # noqa: F811
        return on_both_stores

    def test_a_new_user_follows_a_link_chooses_a_password_and_comes_back(self, cli, site, anonymous, new_client):
        cli("user add Ana --role auditor")
        page = anonymous.get(site.users("default").link("ana", to_password=True))
        assert not is_in(anonymous)
        assert anonymous.post("/sign-in/link", data=hidden(page)).headers["location"] == ACCOUNT
        assert new_client().post("/sign-in/link", data=hidden(page)).status_code == 401

        anonymous.post(ACCOUNT, data={**hidden(anonymous.get(ACCOUNT)), "new": PASSWORD, "again": PASSWORD})
        stolen = dict(anonymous.cookies)
        anonymous.post("/sign-out", data=hidden(anonymous.get(ACCOUNT)))
        assert not is_in(new_client(Cookie=f"lastro_session={stolen['lastro_session']}"))
        assert sign_in(anonymous, " ANA ").status_code == 303
        assert is_in(anonymous)
        assert PASSWORD not in str(site.database.query("SELECT * FROM users", {}))

    def test_disabling_ends_sessions_for_good(self, cli, ana, anonymous):
        sign_in(anonymous)
        cli("user disable ana")
        assert not is_in(anonymous)
        assert sign_in(anonymous).status_code == 401
        cli("user enable ana")
        assert not is_in(anonymous)
        assert sign_in(anonymous).status_code == 303

    def test_new_roles_hold_from_the_next_request(self, cli, ana, anonymous):
        sign_in(anonymous)
        assert anonymous.get("/metrics").status_code == 403
        cli("user change ana --role monitor")
        assert anonymous.get("/metrics").status_code == 200


def test_sessions_and_links_expire(site, ana, anonymous, clock):
    link = site.users("default").link("ana")
    sign_in(anonymous)
    clock.advance(hours=12)
    assert not is_in(anonymous)
    assert anonymous.get(link).status_code == 200
    clock.advance(hours=12)
    assert anonymous.get(link).status_code == 401


def test_a_secret_serves_only_as_what_it_is(site, ana, new_client):
    code = site.users("default").link("ana").partition("=")[2]
    token, _ = site.tokens("default").create("ana", "admin")
    assert new_client(Authorization=f"Bearer {code}").get("/metrics").status_code == 401
    assert new_client(Cookie=f"lastro_session={code}").get("/metrics").status_code == 401
    namesake = new_client(Authorization=f"Bearer {token}")
    assert namesake.post(ACCOUNT, data={"new": PASSWORD, "again": PASSWORD}).json()["code"] == "not_a_user"


def test_a_wrong_name_looks_like_a_wrong_password(ana, anonymous):
    known, unknown = sign_in(anonymous, "ana", "wrong"), sign_in(anonymous, "zed", "wrong")
    assert (known.status_code, known.text.replace('"ana"', '"zed"')) == (401, unknown.text)


def test_guessing_is_slowed_and_signing_in_is_not(ana, anonymous, clock):
    assert {sign_in(anonymous).status_code for _ in range(12)} == {303}
    assert {sign_in(anonymous, password="wrong").status_code for _ in range(10)} == {401}
    refused = sign_in(anonymous)
    assert refused.status_code == 429
    clock.advance(seconds=int(refused.headers["retry-after"]))
    assert sign_in(anonymous).status_code == 303


def test_changing_a_password_needs_the_current_one_and_ends_other_sessions(ana, anonymous, new_client):
    sign_in(anonymous)
    sign_in(elsewhere := new_client())
    change = {**hidden(anonymous.get(ACCOUNT)), "new": "another long phrase", "again": "another long phrase"}
    assert anonymous.post(ACCOUNT, data=change).status_code == 401
    assert anonymous.post(ACCOUNT, data=change | {"current": PASSWORD, "again": "?"}).status_code == 422
    assert anonymous.post(ACCOUNT, data=change | {"current": PASSWORD}).status_code == 303
    assert (is_in(anonymous), is_in(elsewhere)) == (True, False)


def test_the_operator_sets_or_resets_a_password(cli, ana, anonymous, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("short\nset by the operator\n"))
    assert cli("user password ana --json", 2)["error"]["code"] == "password_weak"
    cli("user password ana")
    assert sign_in(anonymous, password="set by the operator").status_code == 303
    assert cli("user link ana --reset --json")["link"].endswith(ACCOUNT)
    assert not is_in(anonymous)
    assert sign_in(anonymous, password="set by the operator").status_code == 401


def test_users_belong_to_one_tenant(cli, ana):
    assert cli("user disable ana --tenant other --json", 2)["error"]["code"] == "user_not_found"
    assert cli("user add ana --role admin --tenant other --json", 2)["error"]["code"] == "user_exists"
    assert cli("user list --tenant other --json") == {"users": []}


def test_signing_in_leads_only_to_this_server(ana, anonymous):
    asked = ["/cases?status=waiting", "//elsewhere.invalid", "/\\elsewhere.invalid", "/\t/x", "https://x.invalid"]
    assert [sign_in(anonymous, next=each).headers["location"] for each in asked] == [asked[0], *"////"]


@pytest.mark.parametrize("config", [Config.model_validate({"server": {"url": "https://lastro.example"}})])
def test_behind_tls_the_cookie_is_kept_from_scripts_and_from_plain_http(ana, anonymous):
    reply = sign_in(anonymous)
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(reply.headers["set-cookie"].split("; "))
    assert "strict-transport-security" in reply.headers
