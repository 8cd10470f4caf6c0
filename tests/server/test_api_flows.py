"""Lastro's own flows, from an upload to their outputs."""

import io
import json
from decimal import Decimal
from zipfile import ZipFile

import pytest

from lastro.server.config import Config
from tests.conftest import ROOT

HOSPITAL, VOUCHER = ROOT / "examples" / "hospital", ROOT / "examples" / "voucher"
ISSUE = {
    "number": "1",
    "payer_name": "Saúde",
    "payer_cnpj": "11222333000181",
    "protocol": "7",
    "received": "2026-10-01",
}


@pytest.fixture
def config(tmp_path):
    voucher = json.loads((VOUCHER / "config.json").read_text("utf-8"))
    del voucher["competencia"], voucher["provedor"]["arquivos"], voucher["totais_esperados"]
    voucher["erp"]["pasta"] = str(tmp_path / "erp")
    voucher["cadastros"]["colaboradores"] = str(VOUCHER / "colaboradores.csv")
    return Config.model_validate({"flows": {"voucher": voucher}})


@pytest.fixture
def finished(client):
    def resume(reply):
        assert reply.status_code == 202, reply.text
        return json.loads(client.post(f"/v1/cases/{reply.json()['case']}/resume").text, parse_float=Decimal)

    return resume


def uploads(*parts):
    papers = [(part, (each.name, each.read_bytes())) for part in parts for each in sorted((HOSPITAL / part).iterdir())]
    return [("bill", ("bill.xml", (HOSPITAL / "bill.xml").read_bytes())), *papers]


def test_a_bill_goes_from_its_upload_to_a_demonstrativo_and_an_appeal(client, client_as, finished):
    early = finished(client.post("/v1/flows/audit/cases", files=uploads("contract")))
    case, auditor = early["case"], client_as("auditor", name="bia")
    audited = finished(client.post(f"/v1/cases/{case}/supply", files=uploads("chart")[1:]))
    assert 0 < Decimal(audited["totals"]["pending"]) < Decimal(early["totals"]["pending"])

    sheet = client.get(f"/v1/cases/{case}/outputs/report.xlsx").content
    assert auditor.post(f"/v1/audits/{case}/sheet", files={"sheet": ("report.xlsx", sheet)}).status_code == 422
    assert auditor.post(f"/v1/audits/{case}/sign").status_code == 422
    assert auditor.post(f"/v1/audits/{case}/demonstrativo", json=ISSUE).status_code == 422
    ruling = {"choice": "pay", "lines": {"all_open": True}, "reason": "Seen on the ward."}
    assert client_as("sales").post(f"/v1/audits/{case}/decide", json=ruling).status_code == 403
    assert finished(auditor.post(f"/v1/audits/{case}/decide", json=ruling))["totals"]["pending"] == "0.00"
    assert finished(auditor.post(f"/v1/audits/{case}/sign"))["signature"]["by"] == "bia"
    assert "Seen on the ward." in client.get(f"/v1/cases/{case}/outputs/report.html").text

    statement = auditor.post(f"/v1/audits/{case}/demonstrativo", json=ISSUE)
    assert b"demonstrativoAnaliseConta" in statement.content, statement.text
    files = [("demonstrativo", ("demonstrativo.xml", statement.content)), *uploads("contract", "chart")]
    changes = json.dumps([{"glosa": "2026091501/4/1605", "words": "The fee was agreed."}])
    appeal = finished(client.post("/v1/flows/tiss-appeal/cases", data={"days": "30", "changes": changes}, files=files))
    assert client.get(f"/v1/cases/{appeal['case']}/outputs/recurso.xlsx").content.startswith(b"PK")
    assert b"The fee was agreed." in client.post(f"/v1/appeals/{appeal['case']}/recurso", json={"number": "1"}).content

    def day_filed(zone):
        client.put("/v1/settings/zone", json={"zone": zone})
        filed = client.post(f"/v1/appeals/{appeal['case']}/recurso", json={"number": "1"}).text
        return filed.partition("dataRegistroTransacao>")[2][:10]

    assert day_filed("Etc/GMT+12") < day_filed("Etc/GMT-14")  # the tenant's day, wherever the server is


def test_a_hospital_checks_a_bill_before_sending_it(client, finished):
    checked = finished(client.post("/v1/flows/tiss-check/cases", files=uploads("contract", "chart")))
    assert "1705" in client.get(f"/v1/cases/{checked['case']}/outputs/check.html").text


def test_a_month_in_a_zip_queues_its_lots_and_later_gives_their_totals(client, lastro):
    with ZipFile(month := io.BytesIO(), "w") as archive:
        for part, (name, data) in uploads("contract", "chart"):
            archive.writestr(name if part == "bill" else f"{part}/{name}", data)
    files = {"month": ("month.zip", month.getvalue())}
    [lot] = client.post("/v1/audits/months", files=files).json()["lots"]
    totals = client.post(f"/v1/cases/{lot['case']}/resume").json()["totals"]
    assert client.post("/v1/audits/months", files=files).json()["totals"] == totals


def test_a_contracts_terms_are_proposed_and_then_confirmed(client, client_as):
    text = "# Contrato\n\n1. Os recursos de glosa serão apresentados em até 30 dias do recebimento do demonstrativo.\n"
    files = {"documents": ("contrato.md", text.encode())}
    confirm = {"url": "/v1/contracts/confirm", "data": {"reason": "Read."}, "files": files}

    assert client.post("/v1/flows/contract/cases", files=files).json()["status"] == "waiting"
    assert client.post("/v1/contracts/terms", files=files).json()["standing"] == "proposed"
    assert client_as("sales").post(**confirm).status_code == 403
    assert client_as("reviewer", name="bia").post(**confirm).json()["confirmed"]["by"] == "bia"


def test_an_audit_uses_the_operators_contract_and_schemas(site, client, finished, shared_data):
    settings = {"contract": str(HOSPITAL / "contract"), "xsd": str(shared_data / "tiss-xsd")}
    site.config = Config.model_validate({"flows": {"audit": settings}})
    assert "cannot set contract" in client.post("/v1/flows/audit/cases", files=uploads("contract")).text

    case = finished(client.post("/v1/flows/audit/cases", files=uploads("chart")))["case"]
    assert {"contract", "xsd"} <= {each["kind"] for each in client.get(f"/v1/cases/{case}/files").json()["files"]}
    assert client.post("/v1/tiss/validate", files={"file": uploads()[0][1]}).json()["valid"]


def test_an_upload_sets_no_schema_rule_or_decision(client):
    for field in ("xsd", "rules", "Decisions"):
        assert f"cannot set {field}" in client.post("/v1/flows/audit/cases", data={field: "x"}, files=uploads()).text


def test_a_month_of_vouchers_takes_only_its_exports_and_keeps_money_exact(client, finished):
    files = {"arquivos": ("transacoes.csv", (VOUCHER / "transacoes.csv").read_bytes())}
    start = {"url": "/v1/flows/voucher/cases", "files": files}
    assert "cannot set erp" in client.post(**start, data={"competencia": "2025-11", "erp": "{}"}).text

    run = finished(client.post(**start, data={"competencia": "2025-11", "simulacao": "true"}))
    assert run["resumo"]["valor_lancado"].as_tuple().exponent == -2
    assert (
        run["lotes"]
        == json.loads(client.get(f"/v1/vouchers/{run['case']}/stages/6").text, parse_float=Decimal)["lotes"]
    )
    assert client.get(f"/v1/cases/{run['case']}/outputs/report.xlsx").content.startswith(b"PK")
    applied = finished(client.post(f"/v1/vouchers/{run['case']}/apply"))
    assert applied["resumo"]["qtd_pendentes_humanas"] < run["resumo"]["qtd_pendentes_humanas"]


def test_a_draft_is_checked_against_its_uploaded_source(client, finished):
    files = {"draft": ("draft.md", b"The fee is R$ 20."), "sources": ("source.md", b"The fee is R$ 30.")}
    checked = finished(client.post("/v1/flows/factcheck/cases", files=files))
    assert checked["claims"][0]["verdict"] == "contradicted"
    assert client.get(f"/v1/cases/{checked['case']}/outputs/revised.md").text == checked["revised"]


def test_pairs_are_checked_unless_the_operator_turned_checking_off(site, client, finished):
    def send(text):
        return client.post("/v1/factchecks/pairs", files={"pairs": ("pairs.jsonl", text.encode())})

    pair = json.dumps({"premise": "The fee is R$ 30.", "hypothesis": "The fee is R$ 20."})
    assert [each["verdict"] for each in finished(send(pair))["claims"]] == ["contradicted"]
    assert send(f"{pair}\n[]").json()["detail"] == "pairs.jsonl, line 2, is not a pair."
    site.config = Config.model_validate({"flows": {"factcheck": {"enabled": False}}})
    assert send(pair).json()["code"] == "flow_not_offered"


def test_a_lot_is_audited_again_only_with_the_roles_of_its_earlier_case(client, client_as, finished):
    upload = {"data": {"owner": "rh", "readers": "icu"}, "files": {"files": ("icu.md", b"Only for the ward.")}}
    client_as("curator", "icu").post("/v1/documents", **upload)
    insider, outsider, start = client_as("auditor", "icu", name="bia"), client_as("auditor"), "/v1/flows/audit/cases"
    earlier = finished(insider.post(start, files=uploads("contract", "chart")))["case"]
    ruling = {"choice": "pay", "lines": {"all_open": True}, "reason": "A secret of the ward."}
    finished(insider.post(f"/v1/audits/{earlier}/decide", json=ruling))

    for uploader in (outsider, client):
        refused = uploader.post(start, files=uploads("contract", "chart"))
        assert (refused.status_code, refused.json()["code"]) == (403, "earlier_case_restricted")
    assert insider.post(f"{start}?as_role=auditor", files=uploads()).json()["code"] == "earlier_case_restricted"
    assert [(each["case"], each["superseded_by"]) for each in client.get("/v1/cases").json()["cases"]] == [
        (earlier, None)
    ]

    later = finished(client.post(f"{start}?as_role=icu", files=uploads("contract", "chart")))["case"]
    assert insider.get(f"/v1/cases/{earlier}").json()["superseded_by"] == later
    assert ruling["reason"] in insider.get(f"/v1/cases/{later}/result").text
    assert outsider.get(f"/v1/cases/{later}/result").json()["code"] == "case_restricted"
