"""A false glosa is the worst error, so what is missing or unclear holds a line and never refuses it."""

import re

import pytest

from lastro import InputError
from tests.audit.builders import amounts, bill, event, events, expense, guide, lot, price, prices, procedure

CHEAPER, FEWER = prices(price("90,00")), events(event(3))


@pytest.mark.parametrize(
    ("contract", "chart", "said"),
    [
        (CHEAPER, {}, "no chart row"),
        (CHEAPER, events(event(3, day="2026-09-18")), "no chart row"),
        (CHEAPER, events(event(3, guide="0002")), "no chart row"),
        (CHEAPER, events(event(4), event(1, "a confirmar")), "does not say whether"),
        (CHEAPER, events(event(3, "")), "does not say whether"),
        (CHEAPER, events(event(4), event(-1)), "does not say whether"),
        (CHEAPER, events(event("")), "no quantity in the chart"),
        ({}, FEWER, "no price in force"),
        (prices(price("90,00", last="16/09/2026")), FEWER, "no price in force"),
        (prices(price("90,00", table="20")), FEWER, "no price in force"),
        (prices(price("90,00"), price("95,00", first="01/09/2026")), FEWER, "conflicting prices"),
        (prices(price("0,00")), FEWER, "price of zero"),
    ],
)
def test_a_gap_leaves_the_whole_line_pending_with_an_open_point(run, contract, chart, said):
    result = run(bill(expense(4)), contract, chart)

    [item], [point] = result["items"], result["open_points"]
    assert (item["verdict"], amounts(item), item["glosa_codes"]) == ("inconclusivo", (0, 0, 400), [])
    assert result["status"] == "waiting"
    assert said in point


def test_open_points_are_grouped_by_cause(run):
    lines = [expense(code=code) for code in "123"]
    result = run(bill(*lines), prices(price(code="1"), price(code="2")), events(event(code="9")))
    assert [point.partition(".00")[0] for point in result["open_points"]] == ["Items 1, 2, 3 (R$ 300", "Item 3 (R$ 100"]


def test_a_complete_chart_makes_absence_proof(run):
    [item] = run(chart=events(event(code="9")), chart_complete=True)["items"]
    assert (amounts(item), item["glosa_codes"]) == ((0, 100, 0), ["1811"])


def test_a_complete_contract_makes_absence_proof(run):
    [item] = run(contract=prices(price(last="31/08/2026")), contract_complete=True)["items"]
    assert (amounts(item), item["glosa_codes"]) == ((0, 100, 0), ["3142"])
    assert "31/08/2026" in item["citations"][1]["quote"]


@pytest.mark.parametrize(
    "documents", [{"contract": prices(price(), price("90,00"))}, {"chart": events(event(1, "talvez"))}]
)
def test_completeness_does_not_settle_what_is_unclear(run, documents):
    [item] = run(**documents, chart_complete=True, contract_complete=True)["items"]
    assert item["verdict"] == "inconclusivo"


def test_a_chart_that_is_not_there_cannot_be_declared_complete(run):
    with pytest.raises(InputError, match="would refuse the whole bill"):
        run(chart={}, chart_complete=True)
    assert run(chart={"notes.md": "Paciente estável."}, chart_complete=True)["totals"]["pending"] == "100.00"


def test_an_empty_table_that_is_declared_complete_is_proof_of_absence(run):
    assert run(chart=events(), chart_complete=True)["items"][0]["verdict"] == "indevido"


@pytest.mark.parametrize(
    "documents",
    [
        {"chart": {"chart.csv": events(event(code="9")), "other.pdf": b"%PDF-1.4 cut short"}},
        {"contract": {"prices.csv": prices(price(code="9")), "other.pdf": b"%PDF-1.4 cut short"}},
    ],
)
def test_absence_proves_nothing_while_a_file_is_unread(run, documents):
    [item] = run(**documents, chart_complete=True, contract_complete=True)["items"]
    assert item["verdict"] == "inconclusivo"
    assert re.search(r"other\.\w+(, which)? was not read", item["reason"])


def test_a_chart_with_no_status_says_so(run):
    [item] = run(chart="codigo;data;quantidade\n70000001;17/09/2026;1\n")["items"]
    assert item["reason"] == "The chart's row has no situacao to say whether it was done."


def test_a_damaged_chart_table_is_an_error_and_not_a_chart_with_fewer_rows(run):
    with pytest.raises(InputError, match=r"night\.xlsx is damaged"):
        run(bill(expense(2)), chart={"day.csv": events(event()), "night.xlsx": b"PK\x03\x04 cut short"})


def test_a_guide_that_does_not_add_up_is_held_while_the_others_go_on(run):
    held, sound = guide(expense(4), expense(), number="A", total="500.01"), guide(expense(), number="B")
    result = run(lot(held, sound), chart=events(event(guide="A"), event(guide="B")))

    assert [amounts(item) for item in result["items"]] == [(0, 0, 400), (0, 0, 100), (100, 0, 0)]
    [point] = result["open_points"]
    assert "guide A add up to R$ 500.00, and its total is R$ 500.01" in point


@pytest.mark.parametrize("broken", [{"day": "2026-02-30"}, {"day": None}, {"quantity": "x"}, {"quantity": 0}])
def test_an_unreadable_field_holds_its_own_line_only(run, broken):
    items = run(bill(expense(total="100.00", **broken), expense()), chart_complete=True)["items"]
    assert [item["verdict"] for item in items] == ["inconclusivo", "devido"]


def test_a_reversal_holds_the_lines_that_it_may_cancel(run):
    items = run(bill(expense(4), expense(-1)), chart=FEWER)["items"]
    assert [amounts(item) for item in items] == [(0, 0, 400), (0, 0, -100)]


@pytest.mark.parametrize(("second", "verdict"), [("30.00", "inconclusivo"), ("100.00", "indevido")])
def test_a_cheaper_repeat_of_a_surgery_may_be_an_assistants_fee(run, second, verdict):
    code = "31005497"
    lines = procedure(code=code), procedure(1, second, code=code)
    items = run(bill(*lines), prices(price(code=code)), events(event(code=code)))["items"]
    assert [item["verdict"] for item in items] == ["devido", verdict]


def test_daily_rates_billed_on_one_date_are_not_refused_against_one_day(run):
    chart = events(*(event(day=f"2026-09-{day}") for day in (17, 18, 19)))
    [item] = run(bill(expense(3, kind="05")), chart=chart)["items"]
    assert item["verdict"] == "inconclusivo"


@pytest.mark.parametrize(
    ("code", "description", "day"),
    [("60000554", "", 17), ("APT", "Diária de apartamento", 17), ("60000554", "", 19)],
)
def test_a_daily_rate_is_known_without_its_expense_code(run, code, description, day):
    flat = f"codigo;descricao;data;quantidade;valor_total\n{code};{description};{day}/09/2026;3;300,00\n"
    chart = events(*(event(code=code, day=f"2026-09-{day}") for day in (17, 18, 19)))
    [item] = run({"bill.csv": flat}, prices(price(code=code)), chart)["items"]
    assert (item["verdict"], len(item["citations"])) == ("inconclusivo", 5)


@pytest.mark.parametrize(("billed_next_day", "told"), [(0, "2 on 2026-09-18"), (1, "1 on 2026-09-18"), (2, None)])
def test_an_unbilled_row_of_the_next_day_is_pointed_out_and_changes_no_verdict(run, billed_next_day, told):
    lines = [expense(3)] + [expense(day="2026-09-18")] * billed_next_day
    first, *others = run(bill(*lines), chart=events(event(2), event(2, day="2026-09-18")))["items"]

    assert (amounts(first), {item["verdict"] for item in others} - {"devido"}) == ((200, 100, 0), set())
    assert f"{told} that no line bills (chart.csv:3)" in first["reason"] if told else "also" not in first["reason"]


@pytest.mark.parametrize(("recorded", "verdict"), [(2, "devido"), (1, "inconclusivo")])
@pytest.mark.parametrize(("numbers", "named"), [("AB", ""), ("AA", "A")], ids=["unnamed guide", "repeated number"])
def test_rows_that_could_be_either_guides_refuse_neither(run, numbers, named, recorded, verdict):
    guides = (guide(expense(), number=number) for number in numbers)
    items = run(lot(*guides), chart=events(event(recorded, guide=named)))["items"]
    assert [item["verdict"] for item in items] == [verdict, verdict]


def test_one_guides_surplus_does_not_cover_another(run):
    guides = guide(expense(), number="A"), guide(expense(2), number="B")
    items = run(lot(*guides), chart=events(event(2, guide="A"), event(1, guide="B")))["items"]
    assert [amounts(item) for item in items] == [(100, 0, 0), (100, 100, 0)]


def test_the_optional_columns_may_be_left_out(run):
    chart = "codigo;data;quantidade;situacao\n70000001;17/09/2026;3;utilizado\n"
    [item] = run(bill(expense(4)), "codigo;valor\n70000001;90,00\n", chart)["items"]
    assert amounts(item) == (270, 130, 0)


def test_a_file_given_twice_counts_once(run):
    result = run(bill(expense(4)), {"a.csv": CHEAPER, "b.csv": CHEAPER}, {"a.csv": FEWER, "copy.csv": FEWER})
    assert amounts(result["items"][0]) == (270, 130, 0)
    assert "copy.csv is a copy of a.csv, and counts once." in result["notes"]


def test_a_guide_or_table_number_that_lost_its_zeros_still_matches(run):
    [item] = run(bill(expense(4, table="00")), prices(price("90,00", table="0")), events(event(3, guide="1")))["items"]
    assert amounts(item) == (270, 130, 0)


@pytest.mark.parametrize(
    ("value", "recorded", "verdict"),
    [("100,00", 4, "devido"), ("90,00", 4, "inconclusivo"), ("100,00", 3, "inconclusivo")],
)
def test_a_code_that_lost_its_zeros_can_back_a_line_and_never_refuses_one(run, value, recorded, verdict):
    contract, chart = prices(price(value, code="71630")), events(event(recorded, code="71630"))
    result = run(bill(expense(4, code="0000071630")), contract, chart, chart_complete=True, contract_complete=True)
    assert result["items"][0]["verdict"] == verdict


def test_codes_that_differ_only_in_zeros_stay_apart_when_both_exist(run):
    contract = prices(price("90,00", code="007"), price("10,00", code="7"))
    chart = events(event(1, code="007"), event(5, code="7"))
    items = run(bill(expense(2, code="007"), expense(1, "10.00", code="7")), contract, chart)["items"]
    assert [amounts(item) for item in items] == [(90, 110, 0), (10, 0, 0)]
