"""Whoever decides a line is told what the audit could not read, and what the chart has against it."""

import pytest

from lastro import InputError, Lastro
from lastro.flows.audit import Audits
from tests.audit.builders import bill, event, events, expense, price, prices

BROKEN = {"broken.pdf": b"%PDF-1.7\nnot really"}


@pytest.fixture
def lastro(tmp_path):
    with Lastro(tmp_path / "lastro.db") as workspace:
        yield workspace


@pytest.mark.parametrize("readable", [{}, {"chart.csv": events(event(code="9"))}])
def test_an_unreadable_chart_is_named_on_the_line_and_first_of_all_and_proposes_no_glosa(run, readable):
    result = run(chart=BROKEN | readable)
    [item], [warning] = result["items"], result["warnings"]
    assert (item["verdict"], item["proposed"], item["causes"]) == ("inconclusivo", [], ["unread_record"])
    assert "broken.pdf was not read" in item["reason"]
    assert "no row" not in item["reason"]
    assert "broken.pdf" in warning


def test_a_line_that_the_table_falls_short_of_names_the_unreadable_file_too(run):
    [item] = run(bill(expense(4)), chart=BROKEN | {"chart.csv": events(event(3))})["items"]
    assert (item["refused"], "broken.pdf" in item["reason"]) == ("100.00", True)


@pytest.mark.parametrize(
    ("row", "said", "approval"),
    [
        (event(4, "suspenso"), 'records it as "suspenso"', "Refuses R$ 400.00 under 2014, and pays R$ 0.00."),
        (event(3), "records 3 on", "Refuses R$ 100.00 under 2516, and pays R$ 300.00."),
    ],
)
def test_a_line_with_no_price_still_says_what_the_chart_has_against_it(lastro, request_of, row, said, approval):
    case = Audits(lastro).run(request_of(bill(expense(4)), prices(price(code="9")), events(row)))
    asked = case.reviews[0].to_json()
    assert said in asked["question"]
    assert asked["consequences"]["approve"].startswith(approval)


def test_with_no_contract_a_line_does_not_say_what_the_contract_lacks(run):
    [item] = run(contract={})["items"]
    assert (item["causes"], item["reason"].startswith("No price table was found")) == (["no_price"], True)


def test_an_amount_above_what_was_billed_is_refused_when_it_is_given(lastro, request_of):
    [review] = Audits(lastro).run(request_of(contract={})).reviews
    with pytest.raises(InputError, match="between zero and"):
        lastro.reviews.decide(review.id, "edit", by="rui", reason="Agreed.", answer={"due": "1000.00"})
    assert lastro.reviews.list() == [review]


def test_the_command_says_that_it_replaces_a_signed_audit(command, tmp_path):
    for name, content in {"bill.xml": bill(expense()), "p.csv": prices(price()), "c.csv": events(event())}.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    audit = ["audit", tmp_path / "bill.xml", "--contract", tmp_path / "p.csv"]
    _, first = command(*audit, "--chart", tmp_path / "c.csv", "--json")
    command("bill", "sign", first["case"], "--by", "rui")
    assert first["replaced"] == []
    last_line = command(*audit)[1].splitlines()[-1]
    assert f"REPLACES an earlier one of the same bill. Case {first['case']} was signed by rui" in last_line
