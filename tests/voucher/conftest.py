import json
import uuid
from decimal import Decimal

import pytest

from lastro import Lastro
from lastro.cli import main
from lastro.flows import voucher
from lastro.flows.voucher.stages import in_pieces
from lastro.formats import exact_json
from tests.voucher.servers import Erp, Provider


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def erp():
    with Erp() as server:
        yield server


@pytest.fixture
def config(tmp_path, provider, erp):
    """Write the configuration, and give its path. `provedor` and `erp` are added to those of the two servers."""

    def write(**settings):
        usual = {"provedor": {"url": f"{provider.url}/transacoes"}, "erp": {"tipo": "http", "url": erp.url}}
        if "arquivos" in settings.get("provedor", {}):
            usual["provedor"] = {}
        document = {"competencia": "2025-11", **settings} | {
            name: usual[name] | settings.get(name, {}) for name in usual
        }
        (tmp_path / "config.json").write_text(exact_json.dumps(document))
        return tmp_path / "config.json"

    return write


@pytest.fixture(scope="session")
def _one_store(tmp_path_factory):
    return tmp_path_factory.mktemp("voucher") / "lastro.db"


@pytest.fixture
def lastro(request, _one_store, clock):
    """On both stores in a test that takes `db`. The others have a tenant each in one file."""
    store = request.getfixturevalue("db") if "db" in request.fixturenames else _one_store
    with Lastro(store, tenant=uuid.uuid4().hex, clock=clock, principal="clerk") as workspace:
        yield workspace


class Outcome(dict):
    """What `--json` prints. Making one checks that the run lost nothing."""

    def __init__(self, case):
        self.case, self.stages = case, voucher.Stages(case)
        super().__init__(case.to_json() | self.stage(8))
        for fates in self["conservacao"].values():
            received, *others = fates.values()
            assert received == {name: sum(each[name] for each in others) for name in ("quantidade", "valor")}

    def stage(self, number):
        return json.loads("".join(in_pieces(self.stages[number])), parse_float=Decimal)

    @property
    def held(self):
        return {item["id_origem"]: item["motivo"] for item in self["itens_humanos"]}

    @property
    def counts(self):
        return {fate: each["quantidade"] for fate, each in self["conservacao"]["BRL"].items() if each["quantidade"]}

    @property
    def states(self):
        return [each["estado"] for each in self["retornos"]]


@pytest.fixture
def run(lastro, config):
    return lambda **settings: Outcome(voucher.run(lastro, voucher.read_config(lastro, config(**settings))))


@pytest.fixture
def decide(lastro):
    def choose(outcome, choice="approve"):
        [review] = outcome["reviews"]
        lastro.reviews.decide(review, choice, by="controller", reason="Checked.")

    return choose


@pytest.fixture
def command(capsys, tmp_path):
    """Run `lastro`, and give its exit code and its output, parsed if it is JSON."""

    def invoke(*arguments):
        code = main([*map(str, arguments), "--db", str(tmp_path / "lastro.db")])
        printed = capsys.readouterr().out
        return code, json.loads(printed, parse_float=Decimal) if {"--json", "--stage"} & {*arguments} else printed

    return invoke
