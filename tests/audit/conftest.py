import itertools
import json

import pytest

from lastro import File, Lastro
from lastro.cli import main
from lastro.flows.audit import Request, audit
from tests.audit import builders

BILL, PRICES, CHART = (
    builders.bill(builders.expense()),
    builders.prices(builders.price()),
    builders.events(builders.event()),
)


def _files(given, name):
    named = given if isinstance(given, dict) else {name: given}
    return tuple(File.of(name, data if isinstance(data, bytes) else data.encode()) for name, data in named.items())


@pytest.fixture(scope="session")
def request_of():
    """Each document is its content, or a dict of contents by file name."""

    def build(bill=BILL, contract=PRICES, chart=CHART, **options):
        [bill] = _files(bill, "bill.xml")
        return Request(bill=bill, contract=_files(contract, "prices.csv"), chart=_files(chart, "chart.csv"), **options)

    return build


@pytest.fixture(scope="session")
def run(tmp_path_factory, request_of):
    """Audit through the engine, and give the fields that --json prints. Each audit has a tenant of its own."""
    with Lastro(tmp_path_factory.mktemp("audit") / "lastro.db") as lastro:
        tenants = map(str, itertools.count())

        def audited(*documents, **options):
            case = lastro.acting_as("auditor", tenant=next(tenants)).run(audit, request_of(*documents, **options))
            assert case.result, case.open_points
            points = [str(matter.reason) for matter in case.result.matters]
            return {"status": case.status, "open_points": points, **case.result.to_json()}

        yield audited


@pytest.fixture
def command(capsys, tmp_path):
    """Run `lastro`, and give its exit code and its output, parsed if it is JSON."""

    def invoke(*arguments, db=tmp_path / "lastro.db"):
        code = main([*map(str, arguments), "--db", str(db)])
        printed = capsys.readouterr().out
        return code, json.loads(printed) if "--json" in arguments else printed

    return invoke
