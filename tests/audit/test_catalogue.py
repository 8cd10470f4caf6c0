import csv
import re
from collections import defaultdict

import pytest

from lastro.flows.audit.bill import Kind
from lastro.flows.audit.catalogue import CODES, TITLES
from lastro.flows.audit.exchange.schema import read_schemas
from lastro.flows.audit.rules import RULES
from tests.audit.builders import bill, expense


def codes_of(rule, version):
    return {code.pick(version, kind) for code in CODES[rule] for kind in Kind}


def test_every_rule_of_the_catalogue_has_a_title_and_runs():
    assert sorted(RULES) == sorted(TITLES) == [f"R{number:02}" for number in range(1, 35)]


@pytest.mark.parametrize("version", ["3.05.00", "4.01.00", "4.02.00", "4.03.00"])
def test_each_rule_gives_its_own_codes_and_the_schema_of_the_version_has_them(shared_data, version):
    official = defaultdict(set)
    with (shared_data / "tuss/regras-glosa.csv").open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows):
            official[row["regra"], row["uso"] == "4.03.00"].add(row["codigo"])
    schema = "".join(path.read_text("latin-1") for path in (shared_data / "tiss-xsd" / version).glob("tissSimple*"))
    accepted = set(re.findall(r'value="(\d{4})"', re.search(r'(?s)name="dm_tipoGlosa".*?simpleType>', schema)[0]))

    for rule in CODES:
        borrowed = {"1811"} if rule == "R28" else set()  # nurses do not check a procedure
        assert codes_of(rule, version) <= official[rule, version == "4.03.00"] | borrowed, rule
        assert codes_of(rule, version) <= accepted, rule


def test_with_only_prices_and_a_chart_every_rule_has_passed_or_is_listed_or_concerns_other_items(run):
    result = run()

    not_run = {each["rule"]: each["reason"] for each in result["rules_not_run"]}
    passed = {*result["items"][0]["passed"], *result["file_passed"]}
    assert passed == {"R02", "R06", "R07", "R08", "R26", "R28", "R29", "R30", "R31", "R34"}
    assert set(RULES) - passed - set(not_run) <= {"R16"}
    assert not_run["R03"] == not_run["R04"] == not_run["R10"] == "No earlier lot was given."


def test_a_wrong_hash_is_reported_with_its_code_and_holds_no_money(run):
    result = run(bill(expense()).replace("<numeroLote>7", "<numeroLote>8"))

    assert [(each["rule"], each["code"]) for each in result["findings"]] == [("R02", "5014")]
    assert result["totals"]["due"] == "100.00"


def test_a_file_that_fails_its_schema_is_reported_with_its_code_and_holds_no_money(run, shared_data):
    result = run(xsd=read_schemas(shared_data / "tiss-xsd", "4.01.00"))

    [finding] = result["findings"]
    assert (finding["rule"], finding["code"]) == ("R01", "5001")
    assert "identificacaoTransacao" in finding["reason"]
    assert result["totals"]["due"] == "100.00"


def test_a_valid_file_passes_its_schema(command, shared_data):
    lot = shared_data / "tiss-samples/synthetic/honorarios-4.03.00.xml"

    _, result = command("audit", lot, "--xsd", shared_data / "tiss-xsd", "--json")

    assert (result["findings"], result["file_passed"]) == ([], ["R01", "R02"])
