"""Against a real Tryton on PostgreSQL, reached through a proxy that loses replies. `.ci/tryton` starts one."""

import json
import os
import subprocess
import sys
import uuid
from base64 import urlsafe_b64encode
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path

import httpx
import pytest

from lastro.flows.voucher import Batch, Erp, Line
from lastro.flows.voucher.config import ErpConfig
from tests.voucher.servers import HANG_UP, Server, lunch, refund

LOCAL = {
    "colaboradores": [
        {"id_externo": "ana", "centro_custo": "5678"},
        {"id_externo": "bia", "rateio": [{"centro_custo": code, "peso": 1} for code in ("5678", "5679", "5680")]},
    ],
    "parametros": {"conta_despesa": "1234", "conta_contrapartida": "4321"},
}


class Tryton(Server):
    def __init__(self, client, url, company, key):
        super().__init__()
        self._client, self._target, self.key = client, url, key
        self._context = urlsafe_b64encode(json.dumps({"company": company}).encode()).decode()
        self.settings = {
            "tipo": "tryton",
            "url": self.url,
            "empresa": company,
            "diario": "VR",
            "token_env": "TRYTON_KEY",
        }
        self.mark = uuid.uuid4().hex
        """In this test's transactions, since the ledger is shared."""

    def answer(self, request):
        names = ("Authorization", "X-Tryton-Context", "Content-Type")
        headers = {name: request.headers[name] for name in names if name in request.headers}
        reply = self._client.request(
            request.command, self._target + request.path, content=request.body, headers=headers
        )
        return reply.status_code, reply.content

    def loses_the_reply(self, request):
        self.answer(request)
        return HANG_UP

    def lines(self):
        domain = urlsafe_b64encode(json.dumps([["description", "like", f"%{self.mark}%"]]).encode()).decode()
        fields = ["description", "debit", "credit", "account.code", "move.state", "analytic_lines.account.code"]
        headers = {"Authorization": f"Bearer {self.key}", "X-Tryton-Context": self._context}
        url = f"{self._target}/rest/model/account.move.line"
        return self._client.get(url, params={"d": domain, "f": fields}, headers=headers).raise_for_status().json()

    def expense(self):
        """By transaction and cost centre. No draft may be left."""
        found = Counter()
        for line in self.lines():
            assert line["move"]["state"] == "posted"
            if line["account"]["code"] == "1234":
                [centre] = line["analytic_lines"]
                name = line["description"].rpartition("[")[2].rstrip("]")
                found[name, centre["account"]["code"]] += Decimal(line["debit"]["decimal"]) - Decimal(
                    line["credit"]["decimal"]
                )
        return found


@pytest.fixture
def tryton(monkeypatch):
    if not (path := os.environ.get("LASTRO_TEST_TRYTON")):
        pytest.skip("set LASTRO_TEST_TRYTON to the erp.json that .ci/tryton writes")
    with (
        httpx.Client(timeout=120, trust_env=False) as client,
        Tryton(client, **json.loads(Path(path).read_text())) as proxy,
    ):
        monkeypatch.setenv("TRYTON_KEY", proxy.key)
        yield proxy


def test_a_month_reaches_the_ledger_once_through_kills_and_lost_replies(tryton, config, provider, tmp_path):
    lunches = [lunch(f"t{n}", f"{20 + n}.{n:02}", day=1 + n % 6 * 5, estabelecimento=tryton.mark) for n in range(30)]
    shared = lunch("shared", "100.00", day=30, colaborador_id="bia", estabelecimento=tryton.mark)
    provider.transactions = [*lunches, shared, refund("back", "t1", "1.01", estabelecimento=tryton.mark)]
    path = config(erp=tryton.settings | {"prazo": 12, "acomodacao": 3}, cadastros=LOCAL, provedor={"nome": tryton.mark})

    def start():
        command = [sys.executable, "-m", "lastro", "voucher", "run", path, "--db", tmp_path / "lastro.db", "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def kills(request):
        tryton.answer(request)
        victim.kill()

    def arrives_twice(request):
        tryton.answer(request)
        return tryton.answer(request)

    for faults in ([kills], [tryton.loses_the_reply, arrives_twice, tryton.answer, kills]):
        tryton.faults["POST"] = faults
        with start() as victim:
            assert victim.wait() != 0
    tryton.faults["POST"] = [lambda _: HANG_UP, tryton.loses_the_reply, tryton.answer, tryton.loses_the_reply]
    with start() as last:
        result = json.loads(last.communicate()[0])
    assert (result["status"], result["resumo"]["qtd_lancadas"]) == ("completed", 32), result["open_points"]
    thirds = {("shared", "5678"): "33.34", ("shared", "5679"): "33.33", ("shared", "5680"): "33.33"}
    expected = {(each["id"], "5678"): each["valor"] for each in lunches} | thirds | {("back", "5678"): "-1.01"}
    assert tryton.expense() == {key: Decimal(amount) for key, amount in expected.items()}


def test_a_second_draft_is_swept_and_only_one_move_is_posted(tryton, run, provider):
    provider.transactions = [lunch("t1", estabelecimento=tryton.mark)]
    tryton.faults["POST"] = [lambda request: tryton.answer(request) and tryton.answer(request)]
    assert run(erp=tryton.settings, cadastros=LOCAL, provedor={"nome": tryton.mark}).states == ["lancado"]
    assert tryton.expense() == {("t1", "5678"): 30}


def test_its_closed_periods_and_its_headings_hold_transactions(tryton, run, provider):
    provider.transactions = [lunch("t1", data="2025-02-10"), lunch("t2")]
    closed = run(competencia="2025-02", erp=tryton.settings, cadastros=LOCAL)
    assert (closed.held, closed["propostas_correcao"][0]["detalhes"]["para"]) == ({"t1": "periodo_fechado"}, "2025-03")
    heading = LOCAL | {"parametros": {"conta_despesa": "1", "conta_contrapartida": "4321"}}
    assert run(erp=tryton.settings, cadastros=heading).held == {"t2": "conta_invalida"}


@pytest.mark.parametrize(
    ("day", "account"), [(date(2025, 2, 10), "1234"), (date(2025, 5, 5), "0"), (date(2030, 1, 1), "1234")]
)
def test_what_it_refuses_leaves_nothing_behind(tryton, day, account):
    batch = Batch(tryton.mark, f"{day:%Y-%m}", day, [Line(tryton.mark, account, "4321", "5678", 100, "t1", day, False)])
    assert Erp.of(ErpConfig(**tryton.settings)).send(batch).erros
    assert tryton.lines() == []
