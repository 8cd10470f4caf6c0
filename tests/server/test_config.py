import json
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from starlette.testclient import TestClient

from lastro import InputError, Lastro
from lastro.knowledge.revisions import last_revision
from lastro.server.app import create_app
from lastro.server.opening import open_site
from tests.conftest import ROOT
from tests.conftest import db as on_both_stores  # noqa: F401
from tests.server.test_api_flows import uploads

FLOW = """
from lastro import Flow, Value, role

class Note(Value):
    text: str
    signature: str = ""

@role(never="read")
def counter(note: Note) -> int:
    return len(note.text)

count = Flow("count", roles=[counter], goal=int)
"""
SOURCE = {"sourceId": "lms", "sourceType": "DATABASE", "authorityLevel": "VERIFIED"}
HOOK = "[[tenants.a.webhooks]]\nname = 'erp'\nurl = 'http://127.0.0.1/'\n"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def test_with_no_file_the_built_in_flows_are_served(db):
    with open_site(db=db) as site:
        assert {"audit", "permit", "factcheck"} <= set(site.config.flows_of("anyone"))


def test_the_manual_s_file_opens_twice_and_writes_once(db, tmp_path, monkeypatch):
    folder = tmp_path / "etc"
    (folder / "tiss").mkdir(parents=True)
    [text] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/reference/server.md").read_text("utf-8"), re.DOTALL)
    voucher = {"provedor": {"url": "http://127.0.0.1/"}, "erp": {"tipo": "csv", "pasta": "out"}}
    connector = {"name": "sheet", "kind": "trainings", "sourceId": "lms", "path": "trainings.csv"}
    files = {"voucher.json": voucher, "sources.json": [SOURCE], "connectors.json": [connector]}
    for name, content in {"lastro.toml": text, "our_flows.py": FLOW, "tiss/a.xsd": "<a/>", **files}.items():
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    for name in ("SMTP_PASSWORD", "ERP_WEBHOOK_SECRET"):
        monkeypatch.setenv(name, "x" * 32)

    with open_site(folder / "lastro.toml", db) as site:
        settings = site.config.flow_settings("hospital", "voucher")
        assert (settings["erp"]["pasta"], settings["aprovacao_acima_de"]) == (str(folder / "out"), "50000.00")
        assert site.config.flow_settings("clinic", "audit") == {"xsd": str(folder / "tiss")}
        assert {"voucher", "permit", "permit-release"} & set(site.config.flows_of("clinic")) == set()
        assert site.lastro.cases.flow("count").name in site.config.flows_of("clinic")
        hospital = site.lastro.acting_as("ana", tenant="hospital")
        assert [each.name for each in hospital.connectors.all()] == ["sheet"]
        assert hospital.settings.zone().key == "America/Manaus"
        hospital.sources.revoke("lms", reason="It was wrong.")
        revision = last_revision(site.store("hospital"))
    with open_site(folder / "lastro.toml", db) as site:
        assert last_revision(site.store("hospital")) == revision


@pytest.mark.parametrize(
    ("text", "key", "fix"),
    [
        ("[server\n", "line 1", "Mend it"),
        ("[sever]", "sever", "`server`"),
        ("flows = 3", "flows", "dictionary"),
        ("[server]\nurl = 'https://a.example/lastro'", "server.url", "no path"),
        ("[server]\nmax_upload_mb = 0", "server.max_upload_mb", "greater than"),
        ("[tenants.'*']", "tenants.*", "letters"),
        ("[tenants.a]\nzone = 'Brasil'", "tenants.a.zone", "America/Sao_Paulo"),
        ("[tenants.a]\nconnectors = 'none.json'", "tenants.a.connectors", "none.json"),
        ("[flows.audti]", "flows.audti", "audit"),
        ("[flows.audit]\nxds = 'a'", "flows.audit.xds", "`xsd`"),
        ("[flows.audit]\nxsd = 'nowhere'", "flows.audit.xsd", ""),
        ("[flows.audit]\nrules = ['no_such_module']", "flows.audit.rules", "without .py"),
        ("[flows.mine]\ncode = 'no_such_module:mine'", "flows.mine", "without .py"),
        ("[flows.mine]\ncode = 'lastro.flows.audit:audit'", "flows.mine", "[flows.audit]"),
        ("[tenants.a.flows.voucher]\nprovedor.url = 'http://127.0.0.1/'", "tenants.a.flows.voucher.erp", "Add it"),
        ("[mail]\nhost = 'a'\nsender = 'a@b.c'\npassword = 'hunter2'", "mail.password", "`password_env`"),
        (f"{HOOK}secret_env = 'hunter2'", "tenants.a.webhooks.1.secret_env", "not the secret"),
        (f"{HOOK}secret_env = 'NOT_SET'", "tenants.a.webhooks.1.secret_env", "NOT_SET"),
        (f"{HOOK}secret_env = 'LASTRO_LANG'", "tenants.a.webhooks.1", "24 bytes"),
        ("[models.language]\nname = 'a'\nurl = 'http://a:hunter2@127.0.0.1'", "models", "key_env"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(cli, text, key, fix):
    Path("lastro.toml").write_text(text, "utf-8")
    error = cli("worker --until-idle --json", 2)["error"]
    assert error["message"].startswith("lastro.toml")
    assert key in error["message"]
    assert fix in error["hint"]
    assert "hunter2" not in str(error)


def test_no_link_is_printed_for_a_tenant_that_is_not_served(cli):
    Path("lastro.toml").write_text("[tenants.hospital]", "utf-8")
    assert cli("serve --port 0 --sign-in ana --json", 2)["error"]["code"] == "tenant_undeclared"


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli(f"serve --port {taken.getsockname()[1]} --json", 2)["error"]["code"] == "port_unavailable"


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_serve_answers_works_and_stops_on_ctrl_c(on_both_stores, tmp_path):  # noqa: F811
    (tmp_path / "our_flows.py").write_text(FLOW, "utf-8")
    (tmp_path / "lastro.toml").write_text("[flows.count]\ncode = 'our_flows:count'", "utf-8")
    (tmp_path / "note.json").write_text('{"text": "four"}', "utf-8")
    command = [sys.executable, "-m", "lastro", "serve", "--port=0", "--sign-in=ana", f"--db={on_both_stores}", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = json.loads(server.stdout.readline())["sign_in"]
            assert httpx.get(link, trust_env=False).status_code == 200
            with Lastro(on_both_stores) as lastro:
                case = lastro.cases.submit(
                    "our_flows:count", named=lastro.cases.read_inputs("our_flows:count", "note.json")
                )
                for _ in range(600):
                    if lastro.cases.get(case.id).status == "completed":
                        break
                    time.sleep(0.05)
                assert lastro.cases.get(case.id).result == 4
            server.send_signal(signal.SIGINT)
            log = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == 0
    assert "Traceback" not in log
    assert link.partition("=")[2] not in log


RULES = """
from lastro.flows.audit import Objection, own_rule

@own_rule("H01", "Teto", code="1705")
def ceiling(billed):
    return Objection(billed.amount, "Above our ceiling.", [billed.line.citation]) if billed.amount > 500 else None
"""


def test_the_operator_s_rules_reach_an_uploaded_bill_and_a_worker_of_its_own(db, tmp_path):
    (folder := tmp_path / "etc").mkdir()
    (folder / "ceilings.py").write_text(RULES, "utf-8")
    (file := folder / "lastro.toml").write_text("[flows.audit]\nrules = ['ceilings']", "utf-8")
    with open_site(file, db) as site, TestClient(create_app(site), base_url="http://localhost") as client:
        client.headers["Authorization"] = f"Bearer {site.tokens('default').create('ana', 'auditor')[0]}"
        case = client.post("/v1/flows/audit/cases", files=uploads("contract", "chart")).json()["case"]
        worker = [sys.executable, "-m", "lastro", "worker", "--until-idle", f"--config={file}", f"--db={db}"]
        subprocess.run(worker, check=True, capture_output=True, timeout=120)
        assert "Above our ceiling." in client.get(f"/v1/cases/{case}/result").text


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("flows = 3", "Escreva uma [tabela], com as suas chaves."),
        (
            "[flows.voucher]\nprovedor.url = 'http://127.0.0.1/'\n"
            "erp = {tipo = 'csv', pasta = 'a'}\ncompetencia = 'maio'",
            "Corrija o valor. O motivo: escreva o ano e depois o mês, como 2025-11.",
        ),
        ("server = 3", "Escreva uma [tabela], com as suas chaves."),
        ("server.hosts = 'a'", "Escreva uma lista, entre [ ]."),
        ("server.max_body_mb = '3'", "Escreva um número inteiro, sem aspas."),
        ("server.max_body_mb = 0", "Informe um número maior ou igual a 1."),
        ("server.url = 'http://a:b'", "Escreva http(s)://HOST/CAMINHO, sem usuário nem senha."),
        ("server.proxies = ['a']", "Escreva um endereço ou uma rede, como 10.0.0.0/8."),
        ("mail = {host = 'a', sender = 'a@b.c', security = 'ssl'}", "Escreva um destes: 'starttls', 'tls', 'none'."),
        (f"{HOOK}secret_env = 'NOT_SET'", "Defina a variável de ambiente NOT_SET."),
        (f"{HOOK}secret_env = 'LASTRO_LANG'", "Ponha em LASTRO_LANG um segredo de 24 bytes ou mais."),
    ],
)
def test_a_fix_is_worded_in_portuguese(db, text, fix):
    Path("lastro.toml").write_text(text, "utf-8")
    with pytest.raises(InputError) as refused, open_site(db=db):
        pass
    assert refused.value.hint.say("pt") == fix
