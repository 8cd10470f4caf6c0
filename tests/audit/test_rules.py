from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.audit.builders import amounts, bill, event, events, expense, guide, lot, price, prices, procedure


def test_quantity_is_cut_and_what_is_left_is_repriced(run):
    result = run(bill(expense(4)), prices(price("90,00")), events(event(3)))

    assert (result["status"], result["open_points"]) == ("completed", [])
    assert result["totals"] == {"billed": "400.00", "due": "270.00", "refused": "130.00", "pending": "0.00"}
    [item] = result["items"]
    expected = {"guide": "0001", "sequence": 1, "table": "19", "code": "70000001", "date": "2026-09-17"}
    assert item.items() >= {**expected, "verdict": "indevido", "glosa_codes": ["2516", "1705"]}.items()
    assert [glosa["amount"] for glosa in item["glosas"]] == ["100.00", "30.00"]


def test_a_verdict_cites_the_line_the_price_the_clause_and_the_chart(run):
    contract = {"prices.csv": prices(price(code="1"), price(clause="Cláusula 7.2")), "contract.md": CLAUSES}
    [item] = run(bill(expense(2)), contract, events(event(), event(code="1"), event()))["items"]

    line, row, clause, *chart = item["citations"]
    assert "<valorTotal>200.00</valorTotal>" in line["quote"]
    assert (row["source"], row["row"]) == ("prices.csv", 3)
    assert (clause["clause"], "por unidade" in clause["quote"]) == ("7.2", True)
    assert [(each["source"], each["row"]) for each in chart] == [("chart.csv", 2), ("chart.csv", 4)]


CLAUSES = "# Contrato\n\n7.1 As diárias são pagas por dia.\n\n7.2 Os materiais são pagos por unidade.\n"


@pytest.mark.parametrize(
    ("line", "contract", "due", "codes"),
    [
        pytest.param(expense(1, "80.00"), "100,00", "80.00", [], id="below the contract"),
        pytest.param(expense(1, "100.01"), "100,00", "100.00", ["1705"], id="a centavo above"),
        pytest.param(expense(100, "0.03", total="3.63"), "0,0363", "3.63", [], id="unit price cut to two decimals"),
        pytest.param(expense(100, "0.04", total="3.63"), "0,0363", "3.63", [], id="unit price rounded up"),
        pytest.param(expense(100, "0.03", total="3.63"), "0,03", "3.63", [], id="contract price rounded too"),
        pytest.param(expense(100, "0.04"), "0,0363", "3.63", ["1705"], id="rounded price multiplied"),
        pytest.param(expense(2, total="200.03"), "200,00", "200.03", [], id="total at the tolerance"),
        pytest.param(expense(2, total="200.04"), "200,00", "200.00", ["1805"], id="total past the tolerance"),
        pytest.param(expense(2, total="250.00"), "90,00", "180.00", ["1805", "1705"], id="wrong total and price"),
        pytest.param(expense(2, total="140.00"), "100,00", "140.00", [], id="total below the product"),
        pytest.param(expense(1, factor="0.50"), "100,00", "50.00", [], id="reduction multiplied"),
        pytest.param(expense(1, "50.00", factor="0.50", total="50.00"), "50,00", "50.00", [], id="reduction in price"),
        pytest.param(expense(1, "120.00", factor="0.50"), "100,00", "50.00", ["1705"], id="reduction of a high price"),
        pytest.param(expense(1, factor="1.30"), "100,00", "130.00", [], id="surcharge multiplied"),
        pytest.param(
            expense(9, "43.33", factor="1.30", total="389.97"), "33,33", "389.97", [], id="surcharge in price"
        ),
        pytest.param(expense(1, factor="0.00", total="100.00"), "100,00", "100.00", [], id="zero for no factor"),
    ],
)
def test_amounts(run, line, contract, due, codes):
    [item] = run(bill(line), prices(price(contract)), events(event(100)))["items"]
    assert (item["due"], item["pending"], item["glosa_codes"]) == (due, "0.00", codes)


@pytest.mark.parametrize(("day", "due"), [("2026-09-16", 80), ("2026-09-17", 80), ("2026-09-18", 90)])
def test_both_ends_of_a_price_period_are_included(run, day, due):
    contract = prices(price("80,00", first="16/09/2026", last="17/09/2026"), price("90,00", first="18/09/2026"))
    [item] = run(bill(expense(day=day)), contract, events(event(day=day)))["items"]
    assert amounts(item) == (due, 100 - due, 0)


def test_repeated_lines_share_the_record_in_sequence(run):
    lines = expense(2, sequence=3), expense(2, sequence=1), expense(2, sequence=2)
    items = run(bill(*lines), chart=events(event(2), event(1), event(1, "recusado")))["items"]
    assert [(amounts(item), item["glosa_codes"]) for item in items] == [
        ((0, 200, 0), ["2516"]),
        ((200, 0, 0), []),
        ((100, 100, 0), ["2516"]),
    ]


def test_a_long_record_is_not_cited_whole_by_every_line(run):
    items = run(bill(*[expense()] * 101), chart=events(*[event()] * 100))["items"]
    assert [item["verdict"] for item in items] == ["devido"] * 100 + ["indevido"]
    assert len(items[0]["citations"]) == 102
    assert sum(len(item["citations"]) for item in items) < 3000


def test_each_team_member_bills_the_one_surgery_once(run):
    surgeon, assistant = procedure(member=("00", "11")), procedure(factor="0.30", member=("01", "22"))
    result = run(bill(surgeon, assistant, surgeon), chart=events(event(1, "realizado")))
    assert [item["verdict"] for item in result["items"]] == ["devido", "devido", "indevido"]
    assert "R16" in [rule["rule"] for rule in result["rules_not_run"]]
    assert "the bill's own factor of 0.3. Whether that factor was agreed was not" in result["items"][1]["reason"]


@pytest.mark.parametrize("status", ["administrado", "REALIZADO", "Utilizada"])
def test_what_counts_as_done(run, status):
    assert run(chart=events(event(1, status)))["items"][0]["verdict"] == "devido"


@pytest.mark.parametrize(
    ("line", "status", "version", "code"),
    [
        (expense(kind="02"), "não administrado", "4.01.00", "2114"),
        (expense(kind="03"), "NAO ADMINISTRADO", "3.05.00", "2014"),
        (expense(kind="08"), "não utilizado", "4.02.00", "2207"),
        (expense(kind="02"), "suspenso", "4.03.00", "3197"),
        (procedure(), "recusado", "4.03.00", "1809"),
        (expense(kind="02"), "prescrito", "4.03.00", "1710"),
    ],
)
def test_what_was_not_done_is_refused_under_the_code_of_its_version_and_kind(run, line, status, version, code):
    [item] = run(bill(line, version=version), chart=events(event(1, status)))["items"]
    assert (amounts(item), item["glosa_codes"]) == ((0, 100, 0), [code])


@pytest.mark.parametrize(
    ("day", "of_the_guide", "codes"),
    [
        ("2026-09-14", {}, ["1605"]),
        ("2026-09-14", {"version": "4.03.00"}, ["3225"]),
        ("2026-09-21", {}, ["1607"]),
        ("2026-09-15", {}, []),
        ("2026-09-20", {}, []),
        ("2026-09-14", {"billing": "1"}, []),
        ("2026-09-21", {"billing": "1"}, []),
        ("2026-09-21", {"billing": "3"}, []),
        ("2026-09-14", {"billing": "2"}, []),
        ("2026-09-21", {"billing": "2"}, ["1607"]),
        ("2026-09-21", {"closing": "21"}, []),
        ("2026-09-17", {"stay": ("2026-09-20", "2026-09-15")}, []),
    ],
)
def test_only_a_known_admission_or_discharge_refuses_a_date(run, day, of_the_guide, codes):
    [item] = run(bill(expense(day=day), **of_the_guide), chart=events(event(day=day)))["items"]
    assert (item["glosa_codes"], item["refused"]) == (codes, "100.00" if codes else "0.00")


def test_a_rule_without_its_input_is_listed_and_holds_no_money(run):
    result = run(bill(expense(), billing="1"))
    assert (result["status"], result["totals"]["due"]) == ("completed", "100.00")
    assert {"R26", "R33"} <= {rule["rule"] for rule in result["rules_not_run"]}
    assert result["notes"] == ["No clinical protocol was given."]


LINES = st.builds(
    expense,
    st.integers(1, 5),
    st.sampled_from(["0.03", "33.33", "100.00"]),
    total=st.sampled_from([None, None, "0.00", "0.16", "99.99", "1000.00"]),
    factor=st.sampled_from(["1.00", "0.70", "1.30"]),
    code=st.sampled_from(["01", "1", "2"]),
    day=st.sampled_from(["2026-09-17", "2026-09-21"]),
    sequence=st.sampled_from([None, 1, 2]),
)
PRICES = st.builds(price, st.sampled_from(["0,0363", "33,33", "90,00"]), code=st.sampled_from(["1", "2"]))
EVENTS = st.builds(
    event,
    st.sampled_from([1, 2, "0,5", ""]),
    st.sampled_from(["administrado", "administrado", "administrado", "suspenso", "prescrito", "?"]),
    code=st.sampled_from(["1", "2"]),
    day=st.sampled_from(["2026-09-17", "2026-09-21"]),
    guide=st.sampled_from(["A", "B", ""]),
)


@settings(max_examples=60)
@given(
    st.lists(LINES, min_size=1, max_size=6),
    st.lists(LINES, max_size=3),
    st.lists(PRICES, min_size=1, max_size=2),
    st.lists(EVENTS, min_size=1, max_size=6),
    st.booleans(),
)
def test_every_real_is_counted_once_and_the_reviewer_agrees(run, first, second, contract, chart, complete):
    result = run(
        lot(guide(*first, number="A"), guide(*second, number="B")),
        prices(*contract),
        events(*chart),
        chart_complete=complete,
        contract_complete=complete,
    )
    for item in result["items"]:
        due, refused, pending = amounts(item)
        assert "second reading" not in item["reason"]
        assert min(due, refused, pending) >= 0
        assert due + refused + pending == Decimal(item["billed"])
        assert refused == sum(Decimal(glosa["amount"]) for glosa in item["glosas"])
        assert item["verdict"] == ("indevido" if refused else "inconclusivo" if pending else "devido")
    assert (result["status"] == "waiting") == (result["totals"]["pending"] != "0.00")
