"""People's part in an audit, through the commands."""

import threading
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from lastro import File, InputError, Lastro
from lastro.flows.audit import Audits, Selection
from tests.audit import builders as b

NO_RECORD, NO_PRICE, OVERPRICED, FINE = "70000001", "70000002", "70000003", "70000004"
BILL = b.lot(
    b.guide(
        b.expense(unit="50.00", code=NO_RECORD),
        b.expense(unit="700.00", code=NO_PRICE),
        b.expense(unit="130.00", code=OVERPRICED),
        b.expense(code=FINE),
    ),
    provider="1234",
)
PRICES = b.prices(b.price("50,00", code=NO_RECORD), b.price(code=OVERPRICED), b.price(code=FINE))
CHART = b.events(*(b.event(code=code) for code in (NO_PRICE, OVERPRICED, FINE)))
AUDIT = "audit bill.xml --contract prices.csv --chart chart.csv"
ANA = "--by Ana --reason Conferido"


@pytest.fixture
def case(cli):
    for name, text in {"bill.xml": BILL, "prices.csv": PRICES, "chart.csv": CHART}.items():
        Path(name).write_text(text, encoding="utf-8")
    return cli(f"{AUDIT} --json")["case"]


on_a_file = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


def outcome(result):
    """Each line's (due, refused, pending), which must add up."""
    assert all(sum(b.amounts(item)) == Decimal(item["billed"]) for item in result["items"])
    return [tuple(map(int, b.amounts(item))) for item in result["items"]]


def reviews(cli):
    return cli("review list --json")["reviews"]


def error(cli, line):
    return cli(f"{line} --json", code=2)["error"]["code"]


def test_pending_lines_wait_as_reviews_and_the_case_completes_once_they_are_decided(cli, case):
    larger, smaller = reviews(cli)
    assert (larger["amount"], smaller["amount"]) == ("700.00", "50.00")
    assert "Ask for the price table" in larger["question"]
    assert larger["consequences"]["reject"] == "Refuses R$ 700.00 under 3018, and pays R$ 0.00."
    assert {each["source"] for each in larger["evidence"]} == {"bill.xml", "chart.csv"}

    cli(f"review decide {larger['id']} --choice reject {ANA}")
    assert cli(f"case resume {case} --json")["status"] == "waiting"
    assert outcome(cli(f"{AUDIT} --json"))[:2] == [(0, 0, 50), (0, 700, 0)]

    cli(f"review decide {smaller['id']} --choice approve --by Rui --reason 'Visto em papel'")
    assert cli(f"case resume {case} --json")["status"] == "completed"
    result = cli(f"{AUDIT} --json")
    assert outcome(result) == [(50, 0, 0), (0, 700, 0), (100, 30, 0), (100, 0, 0)]
    assert result["items"][0]["reason"].startswith("Paid by Rui on ")
    assert result["items"][0]["decision"]["reason"] == "Visto em papel"
    cli(f"case verify {case}")


@on_a_file
def test_an_answer_takes_an_amount_as_the_options_do(cli, case):
    larger, _ = reviews(cli)
    cli(f"""review decide {larger["id"]} --choice edit --answer '{{"due": "1.200"}}' {ANA}""", code=2)
    cli(f"""review decide {larger["id"]} --choice edit --answer '{{"due": "R$ 600,50"}}' {ANA}""")
    assert cli(f"bill show {case} --json")["items"][1]["due"] == "600.50"


@on_a_file
def test_a_limit_for_review_cannot_be_negative(cli, case):
    assert error(cli, f"{AUDIT} --review-above -1") == "usage"


@on_a_file
def test_a_share_above_the_line_is_refused_and_a_held_line_ends_as_an_open_point(cli, case):
    larger, smaller = reviews(cli)
    cli(f"review decide {smaller['id']} --choice hold {ANA}")
    cli(f"""review decide {larger["id"]} --choice edit --answer '{{"due": "701.00"}}' {ANA}""", code=2)
    cli(f"case resume {case}")
    assert outcome(cli(f"bill show {case} --json"))[1] == (0, 0, 700)

    [again] = reviews(cli)
    cli(f"""review decide {again["id"]} --choice edit --answer '{{"due": "600.00", "code": "1705"}}' {ANA}""")
    cli("worker --until-idle")
    result = cli(f"bill show {case} --json")
    assert (result["status"], [point["to"] for point in result["open_points"]]) == ("partial", ["medical_records"])
    assert (outcome(result)[:2], result["items"][1]["glosa_codes"]) == ([(0, 0, 50), (600, 100, 0)], ["1705"])
    assert error(cli, f"bill sign {case} --by Ana") == "audit_still_open"


@on_a_file
def test_a_line_above_the_limit_keeps_its_verdict_and_waits(cli, case):
    result = cli(f"{AUDIT} --review-above 100,00 --json")
    assert (result["above_limit"], outcome(result)[2]) == (["3"], (100, 30, 0))
    cli(f"bill decide {result['case']} --cause no_price --cause no_record --choice pay {ANA}")
    assert error(cli, f"bill sign {result['case']} --by Ana") == "audit_still_open"

    cli(f"review decide {reviews(cli)[0]['id']} --choice approve {ANA}")
    assert outcome(cli(f"bill sign {result['case']} --by Ana --json"))[2] == (100, 30, 0)


@on_a_file
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--cause no_record --choice refuse --glosa 1811", {0: (0, 50, 0)}),
        ("--rule r07 --choice pay", {2: (130, 0, 0)}),
        ("--item 0001/4 --choice part --due 40,00", {3: (40, 60, 0)}),
        ("--item 4 --choice hold", {3: (0, 0, 100)}),
        ("--guide 0001 --choice pay", {0: (50, 0, 0), 1: (700, 0, 0)}),
        (f"--code {FINE} --overrule --choice refuse", {3: (0, 100, 0)}),
    ],
)
def test_a_decision_in_bulk_changes_the_lines_that_it_names_and_no_others(cli, case, options, expected):
    before = [(0, 0, 50), (0, 0, 700), (100, 30, 0), (100, 0, 0)]
    result = cli(f"bill decide {case} {options} {ANA} --json")
    assert outcome(result) == [expected.get(index, line) for index, line in enumerate(before)]


@on_a_file
def test_a_bad_decision_records_nothing(cli, case):
    events = len(cli(f"case show {case} --json")["timeline"])
    for options, code in [
        ("--choice pay", "audit_no_selection"),
        ("--item 1 --item 9 --choice pay", "audit_no_such_line"),
        (f"--code {FINE} --choice refuse", "audit_nothing_open"),
        ("--item 1 --choice part --due 51", "audit_bad_decision"),
        ("--item 1 --choice refuse --glosa 17", "audit_bad_decision"),
        ("--all --choice confirm", "audit_bad_decision"),
        ("--all --choice part --due 1", "audit_part_of_several"),
    ]:
        assert error(cli, f"bill decide {case} {options} {ANA}") == code
    assert error(cli, f"bill decide {case} --all --choice pay --by Ana") == "audit_no_reason"
    assert len(cli(f"case show {case} --json")["timeline"]) == events


@pytest.mark.parametrize("command", ["bill supply {case} --chart late.csv", AUDIT + " --chart late.csv"])
def test_a_late_document_reopens_only_the_lines_that_it_touches(cli, case, command):
    larger, _ = reviews(cli)
    cli(f"review decide {larger['id']} --choice approve {ANA}")
    cli(f"bill decide {case} --item 1 --choice pay {ANA}")
    Path("late.csv").write_text(b.events(b.event(status="suspenso", code=NO_RECORD)), encoding="utf-8")

    result = cli(command.format(case=case) + " --json")

    assert (result["status"], outcome(result)[:2]) == ("completed", [(0, 50, 0), (700, 0, 0)])
    assert "The decision of Ana" in result["items"][0]["reason"]
    assert result["items"][1]["decision"]["by"] == "Ana"


@on_a_file
def test_a_late_document_leaves_other_reviews_as_they_were_and_a_bad_one_is_refused(cli, case):
    larger, _ = reviews(cli)
    Path("late.csv").write_text(b.events(b.event(day="yesterday")), encoding="utf-8")
    cli(f"bill supply {case} --chart late.csv", code=2)
    Path("chart.csv").write_text(CHART + b.event(code=NO_RECORD), encoding="utf-8")
    assert error(cli, f"bill supply {case} --chart chart.csv") == "audit_file_name_taken"

    Path("late.csv").write_text(b.events(b.event(code=NO_RECORD)), encoding="utf-8")
    assert outcome(cli(f"bill supply {case} --chart late.csv --json"))[0] == (50, 0, 0)
    assert [each["id"] for each in reviews(cli)] == [larger["id"]]
    Path("late.csv").write_text(b.events(b.event(status="suspenso", code=NO_RECORD)), encoding="utf-8")
    assert outcome(cli(f"bill supply {case} --chart late.csv --replace --json"))[0] == (0, 50, 0)


@on_a_file
def test_a_signature_holds_until_the_case_is_reopened_or_its_lines_change(cli, case):
    cli(f"bill decide {case} --all --choice pay {ANA}")
    assert cli(f"bill sign {case} --by 'Dra. Lia' --out out --json")["signature"]["by"] == "Dra. Lia"
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "Signed off by Dra. Lia" in page
    assert " -0300." in page  # the tenant's zone, whatever the machine's
    assert error(cli, f"bill decide {case} --item 1 --choice refuse {ANA}") == "audit_signed"

    reopened = cli(f"bill reopen {case} --by Rui --reason Recurso --json")
    assert (reopened["signature"], "reopened by Rui" in reopened["notes"][0]) == (None, True)

    cli(f"bill sign {case} --by Rui")
    Path("prices.csv").write_text(PRICES + b.price("650,00", code=NO_PRICE), encoding="utf-8")
    later = cli(f"{AUDIT} --json")
    assert (later["signature"], outcome(later)[:2]) == (None, [(50, 0, 0), (650, 50, 0)])
    assert error(cli, f"bill sign {case} --by Rui") == "audit_superseded"


@on_a_file
def test_a_reopened_case_is_judged_by_the_contract_of_its_days(cli, case):
    add = "docs add prices.csv --owner Contratos --collection contract/1234 --no-embed"
    cli(f"{add} --valid-from 2026-01-01")
    case = cli("audit bill.xml --chart chart.csv --json")["case"]
    cli(f"bill decide {case} --all --choice pay {ANA}")
    cli(f"bill sign {case} --by Ana")
    Path("prices.csv").write_text(b.prices(*(b.price("1,00", code=code) for code in (NO_RECORD, FINE))), "utf-8")
    cli(f"{add} --valid-from 2026-10-01")
    Path("late.csv").write_text(b.events(b.event(code=NO_RECORD)), encoding="utf-8")

    cli(f"bill reopen {case} {ANA}")
    result = cli(f"bill supply {case} --chart late.csv --json")

    assert outcome(result) == [(50, 0, 0), (700, 0, 0), (100, 30, 0), (100, 0, 0)]
    assert error(cli, f"bill supply {case} --contract prices.csv") == "audit_reads_collection"


def test_a_precedent_is_shown_and_cited_for_that_provider_and_decides_nothing(cli, case):
    cli(f"bill decide {case} --cause no_price --choice pay --precedent --by Ana --reason 'Aditivo verbal'")
    for provider, shown in (("1234", True), ("9999", False)):
        later = b.lot(b.guide(b.expense(unit="700.00", code=NO_PRICE), number="0002"), provider=provider)
        Path("bill.xml").write_text(later, encoding="utf-8")
        [item] = cli(f"{AUDIT} --json")["items"]
        assert item["verdict"] == "inconclusivo"
        assert ("Precedent: Paid by Ana" in item["reason"]) == shown
        assert any("precedent" in str(citation) for citation in item["citations"]) == shown


def filled(*decisions, language="en"):
    """out/report.xlsx as another program saves it: with its rows reversed, one hidden, and decisions by item."""
    book = openpyxl.load_workbook("out/report.xlsx")
    sheet = book["Review" if language == "en" else "Revisão"]
    rows = [list(row) for row in sheet.iter_rows(min_row=2, values_only=True)]
    assert [row[1] for row in rows] == [2, 1, 3, 4], "what waits comes first, by its amount"
    for item, *cells in decisions:
        next(row for row in rows if row[1] == item)[7:11] = cells
    for number, row in enumerate(reversed(rows), 2):
        for column, value in enumerate(row, 1):
            sheet.cell(number, column).value = value
    sheet.row_dimensions[5].hidden = True
    book.save("filled.xlsx")
    return "--sheet filled.xlsx --by Ana"


@on_a_file
def test_a_filled_sheet_is_taken_whole_and_only_once(cli, case):
    cli(f"bill show {case} --out out --lang pt")
    decisions = [(1, "Pagar", None, None, "=visto"), (2, "pagar em parte", 612.3, 1705, "Tabela antiga")]
    sheet = filled(
        *decisions, (4, "glosar", "12,00", None, "Errado"), (3, None, None, None, "Sem decisão"), language="pt"
    )
    message = cli(f"bill decide {case} {sheet} --json", code=2)["error"]["message"]
    assert "Row 2: An amount goes only" in message
    assert "Row 3: The decision must be" in message
    assert len(reviews(cli)) == 2

    sheet = filled(*decisions, language="pt")
    result = cli(f"bill decide {case} {sheet} --json")
    assert (result["status"], result["totals"]["refused"]) == ("completed", "117.70")
    assert result["items"][1]["glosa_codes"] == ["1705"]
    assert cli(f"bill decide {case} {sheet} --json") == result


@on_a_file
@pytest.mark.parametrize(
    ("meanwhile", "code"),
    [
        ("bill supply {case} --chart late.csv", "audit_sheet_outdated"),
        ("bill decide {case} --item 2 --choice refuse --by Rui --reason Antes", "audit_sheet_outdated"),
        (AUDIT + " --chart late.csv", "audit_sheet_of_another_case"),
    ],
)
def test_a_sheet_that_is_out_of_date_or_of_another_case_is_refused(cli, case, meanwhile, code):
    cli(f"bill show {case} --out out")
    Path("late.csv").write_text(b.events(b.event(code=NO_RECORD)), encoding="utf-8")
    current = cli(meanwhile.format(case=case) + " --json")["case"]
    assert error(cli, f"bill decide {current} {filled((2, 'pay', None, None, 'Visto'))}") == code


def test_many_pending_lines_share_few_reviews(db, request_of):
    lines = [b.expense(unit=f"{number}.00", code=str(70000000 + number)) for number in range(1, 201)]
    with Lastro(db) as lastro:
        audits = Audits(lastro)
        case = audits.run(request_of(b.bill(*lines), chart={}, contract={}))
        amounts = [review.question.amount for review in case.reviews]
        assert amounts == [sum(range(176)), *range(200, 175, -1)]

        lastro.reviews.decide(case.reviews[0].id, "reject", by="Ana", reason="Sem documentos")
        totals = audits.report(case.id).totals
        assert (totals.refused, totals.pending) == (amounts[0], sum(amounts[1:]))
        with pytest.raises(InputError, match="audit_unsigned"):
            audits.signed(case.id)


def test_decisions_taken_at_once_are_all_kept(db, request_of):
    with Lastro(db) as lastro:
        case = Audits(lastro).run(request_of(b.bill(*[b.expense()] * 4), chart={})).id

        def pay(item):
            Audits(lastro, detach=True).decide(case, "pay", Selection(items=(item,)), by="Ana", reason="Visto")

        threads = [threading.Thread(target=pay, args=(item,)) for item in "1234"]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert lastro.cases.resume(case).result.totals.due == 400


@on_a_file
def test_whoever_pays_a_line_with_no_price_is_told_that_its_price_was_not_checked(db, request_of):
    with Lastro(db) as lastro:
        case = Audits(lastro).run(request_of(b.bill(b.expense(unit="130.00")), b.prices(b.price(code=FINE))))
        [review] = case.reviews
        approval, _, rejection, _ = review.to_json()["consequences"].values()
        assert approval == "Pays R$ 130.00. That is the price billed, which was not checked against the contract."
        assert rejection == "Refuses R$ 130.00 under 3018, and pays R$ 0.00."


@on_a_file
def test_paying_all_that_is_open_keeps_a_firm_glosa_that_only_waited_for_the_limit(cli, case):
    case = cli(f"{AUDIT} --review-above 100,00 --json")["case"]
    cli(f"bill decide {case} --all --choice pay {ANA}")
    assert outcome(cli(f"bill sign {case} --by Ana --json"))[:3] == [(50, 0, 0), (700, 0, 0), (100, 30, 0)]


@on_a_file
def test_paying_a_line_that_lacked_its_record_holds_it_to_the_contracts_price(cli, case):
    Path("prices.csv").write_text(b.prices(b.price("40,00", code=NO_RECORD)), encoding="utf-8")
    result = cli(f"{AUDIT} --json")
    assert "R$ 10.00 is still not due" in result["items"][0]["reason"]
    assert "Refuses R$ 10.00" in reviews(cli)[-1]["consequences"]["approve"]
    cli(f"bill decide {result['case']} --item 1 --choice pay {ANA}")
    assert outcome(cli(f"bill show {result['case']} --json"))[0] == (40, 10, 0)


@on_a_file
def test_a_later_audit_of_the_lot_keeps_the_documents_that_were_supplied(cli, case):
    Path("late.csv").write_text(b.events(b.event(code=NO_RECORD)), encoding="utf-8")
    cli(f"bill supply {case} --chart late.csv")
    cli(f"bill decide {case} --all --choice pay {ANA}")
    cli(f"bill sign {case} --by Ana")
    Path("other.csv").write_text(b.events(b.event(code="70000009")), encoding="utf-8")
    for _ in range(2):
        later = cli(f"{AUDIT} --chart other.csv --json")
        assert later["case"] != case
        assert (outcome(later)[0], later["signature"]["by"]) == ((50, 0, 0), "Ana")


@on_a_file
def test_a_glosa_code_that_the_audit_does_not_know_is_pointed_out_before_signing(cli, case):
    cli(f"bill decide {case} --all --choice refuse --glosa 9999 {ANA}")
    assert "glosa code 9999" in cli(f"bill show {case} --json")["notes"][0]


def test_late_files_under_a_misspelt_name_are_refused_with_the_right_ones(tmp_path):
    with Lastro(tmp_path / "lastro.db") as lastro, pytest.raises(TypeError, match=r"contract, chart, .* not as charts"):
        Audits(lastro).supply("any", charts=[File.of("chart.csv", b"codigo;data")])
