"""With no --contract, the contract and the protocol come from the knowledge base."""

import pytest

from tests.audit.builders import event, events, expense, guide, lot, price, prices

DAYS = ("2026-09-16", "2026-09-17", "2026-09-18")


@pytest.fixture
def add(command, db, tmp_path):
    def added(name, content, *options, collection="contract"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        given = ("--owner", "Contratos", "--collection", collection, "--no-embed", "--json")
        code, result = command("docs", "add", tmp_path / name, *given, *options, db=db)
        assert code == 0, result

    return added


@pytest.fixture
def audited(command, db, tmp_path):
    """One unit at R$ 100,00 on each of three days, from the provider 0042."""
    bill, chart = tmp_path / "bill.xml", tmp_path / "chart.csv"
    bill.write_text(lot(guide(*(expense(day=day) for day in DAYS)), provider="0042"), encoding="utf-8")
    chart.write_text(events(*(event(day=day) for day in DAYS)), encoding="utf-8")
    return lambda *options: command("audit", bill, "--chart", chart, *options, "--json", db=db)[1]


def due(result):
    return [None if item["verdict"] == "inconclusivo" else float(item["due"]) for item in result["items"]]


def test_each_line_is_priced_and_quoted_by_the_edition_of_its_day(add, audited):
    one_day = ("--valid-from", DAYS[1], "--valid-until", DAYS[1])
    for value, words, period in (("80,00", "antiga", ()), ("90,00", "nova", one_day)):
        add("precos.csv", prices(price(value, clause="7.1")), *period)
        add("contrato.md", f"# Contrato\n\n7.1 Vale a tabela {words}.\n", *period)
    add("protocolo.md", "# Protocolo\n\nDose única.\n", collection="protocol")

    result = audited()

    assert due(result) == [80, 90, 80]
    quotes = [[each["quote"] for each in item["citations"] if "clause" in each] for item in result["items"]]
    assert quotes == [[f"7.1 Vale a tabela {words}."] for words in ("antiga", "nova", "antiga")]
    used = [(each["source"], each["valid_from"], each["valid_until"]) for each in result["documents"]]
    assert {("precos.csv", DAYS[1], DAYS[1]), ("precos.csv", DAYS[2], None), ("protocolo.md", None, None)} < set(used)


def test_a_rows_own_dates_narrow_its_edition_and_never_widen_it(add, audited):
    add("precos.csv", prices(price("90,00", first="01/01/2026", last="17/09/2026")), "--valid-from", DAYS[1])
    assert due(audited()) == [None, 90, None]


def test_the_providers_contract_comes_first_and_another_providers_never(add, audited):
    add("outro.csv", prices(price("10,00")), collection="contract/7")
    nothing = audited()
    assert due(nothing) == [None] * 3
    assert "lastro docs add FILE --owner NAME --collection contract" in nothing["hints"][0]

    add("geral.csv", prices(price("80,00")))
    assert due(audited()) == [80] * 3
    add("proprio.csv", prices(price("90,00")), collection="contract/42")
    assert due(audited()) == [90] * 3
    assert due(audited("--contract-from", "contract/7")) == [10] * 3


def test_files_given_take_the_place_of_the_base(add, audited, tmp_path):
    add("precos.csv", prices(price("80,00")))
    (tmp_path / "given.csv").write_text(prices(price("90,00")), encoding="utf-8")

    assert due(audited("--contract", tmp_path / "given.csv")) == [90] * 3
    both = audited("--contract", tmp_path / "given.csv", "--contract-from", "contract")
    assert both["error"]["code"] == "audit_two_contracts"


def test_a_replaced_or_revoked_edition_prices_nothing_and_its_case_is_superseded(add, audited, command, db):
    add("precos.csv", prices(price("80,00")))
    first = audited()
    assert audited()["case"] == first["case"]

    add("precos.csv", prices(price("90,00")))
    second = audited()
    assert due(second) == [90] * 3
    assert command("case", "show", first["case"], "--json", db=db)[1]["superseded_by"] == second["case"]

    command("docs", "revoke", "precos.csv", "--reason", "Engano", db=db)
    assert due(audited()) == [None] * 3


def test_a_restricted_contract_needs_its_role(add, audited):
    add("precos.csv", prices(price("80,00")), "--readers", "auditor")
    assert (due(audited()), due(audited("--as-role", "auditor"))) == ([None] * 3, [80] * 3)


@pytest.mark.parametrize(
    ("name", "code"), [("contract/9", "audit_empty_collection"), ("rh", "audit_not_a_contract_collection")]
)
def test_a_collection_that_cannot_hold_the_contract_is_an_error(audited, name, code):
    assert audited("--contract-from", name)["error"]["code"] == code
