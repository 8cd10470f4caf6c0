import pytest

from tests.conftest import db  # noqa: F401


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def test_a_token_opens_the_server_until_it_is_revoked(cli, anonymous):
    made = cli("token create --name erp --role admin --json")
    assert anonymous.get("/v1/nowhere", headers=bearer(made["token"])).status_code == 404
    cli(f"token revoke {made['id']}")
    assert anonymous.get("/v1/nowhere", headers=bearer(made["token"])).status_code == 401
    assert [(each["name"], each["status"]) for each in cli("token list --json")["tokens"]] == [("erp", "revoked")]


def test_a_token_expires(client, clock):
    clock.advance(days=89)
    assert client.get("/v1/nowhere").status_code == 404
    clock.advance(days=1)
    assert client.get("/v1/nowhere").status_code == 401


@pytest.mark.parametrize("db", ["lastro.db"])
@pytest.mark.parametrize("command", ["token create --name erp", "user add bia"])
def test_no_credential_is_made_for_a_tenant_that_the_server_would_refuse(cli, command, tmp_path):
    (file := tmp_path / "lastro.toml").write_text("[tenants.a]")
    command += f" --role viewer --config {file.as_posix()} --json"
    assert cli(f"{command} --tenant c", 2)["error"]["code"] == "tenant_undeclared"
    assert cli(f"{command} --tenant a")["roles"] == ["viewer"]


def test_a_token_is_not_kept_or_listed(cli, site):
    secret = cli("token create --name erp --role viewer --json")["token"]
    assert secret not in cli("token list") + str(site.database.query("SELECT * FROM credentials", {}))


def test_a_tenant_neither_sees_nor_revokes_the_tokens_of_another(cli):
    made = cli("token create --name erp --role admin --tenant other --json")
    assert cli("token list --json") == {"tokens": []}
    assert cli(f"token revoke {made['token']} --json", 2)["error"]["code"] == "token_not_found"


@pytest.mark.parametrize("db", ["lastro.db"])
@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("--name erp --role admin --tenant *", "access_tenant"),
        ("--name ' ' --role admin", "access_name"),
        ("--name erp --role ,", "access_roles"),
        ("--name erp --role *", "access_roles"),
    ],
)
def test_a_token_that_should_not_exist_is_refused(cli, options, code):
    assert cli(f"token create {options} --json", 2)["error"]["code"] == code
