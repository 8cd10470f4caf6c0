"""A decision on one line reaches the lines whose verdicts rest on it."""

import io
import itertools
from decimal import Decimal

import openpyxl
import pytest

from lastro import File, InputError, Lastro
from lastro.flows.audit import Audits
from lastro.flows.audit.export import outputs
from tests.audit import backgrounds as bg
from tests.audit import builders as b
from tests.audit.contract_cases import MAIN, SECOND, THIRD, Item, documents
from tests.audit.test_paying_pending import (
    ALL,
    GLOVE,
    INCLUDES_GLOVES,
    NO_DISCHARGE_DAY,
    PACKAGE,
    ROOM,
    Desk,
    glove,
    item,
    room,
    senhas,
)

LADDER = {"tipo": "escalonamento", "itens": ["3*"], "percentuais": [100, 50, 30]}
ACCESS = {"tipo": "via_de_acesso", "itens": ["3*"], "mesma_via": "50%", "via_diferente": "70%"}
IN_PACKAGE = {"tipo": "pacote", "codigo": PACKAGE, "inclui": [GLOVE]}
PART_OF = {"tipo": "parte_de_procedimento", "itens": [MAIN], "inclui": [SECOND]}
DONE = "realizado"


def surgery(code, price, status=DONE, **changes):
    return Item(code, price, status=status, hours=("08:00:00", "10:00:00"), **changes)


def pair(main=DONE, second=DONE, **changes):
    return surgery(MAIN, "1000.00", main), surgery(SECOND, "600.00", second, **changes)


def icu(status=None, price="900.00"):
    return Item("60001038", price, unit="900.00", expense=("18", "05"), status=status)


def days(*statuses):
    return [room(15 + n, status) for n, status in enumerate(statuses)]


def units(*lines):
    return [Item(quantity=n, status=status, day=f"2026-09-{15 + at}") for at, (n, status) in enumerate(lines)]


THREE_UNITS, TWO_DAYS = f"0001;S;{MAIN};3;;autorizado", "0001;S;;;2;autorizado"
CASES = {
    "R14 main paid": ([LADDER], pair(None), "", "pay 1", ["1000", "300 R14"]),
    "R14 pending main refused": ([LADDER], pair(None), "", "refuse 1", ["0 R34", "600"]),
    "R14 both paid": ([LADDER], pair(None, None), "", "pay 1, pay 2", ["1000", "300 R14"]),
    "R14 main refused": ([LADDER], pair(), "", "refuse 1", ["0 auditor", "600"]),
    "R14 main unpriced": (
        [LADDER], [surgery(MAIN, None, unit="1000.00"), pair()[1]], "", "pay 1", ["1000", "300 R14"]
    ),
    "R14 third": (
        [LADDER], [*pair(None, None), surgery(THIRD, "100.00")], "", "pay 1, pay 2", ["1000", "300 R14", "30 R14"]
    ),
    "R15": ([ACCESS], pair(None, access="3"), "", "pay 1", ["1000", "420 R15"]),
    "R25 dearer paid": ([NO_DISCHARGE_DAY], [room(status=DONE), icu()], "", "pay 2", ["0 R25", "900"]),
    "R25 both paid": ([NO_DISCHARGE_DAY], [room(), icu()], "", "pay 1, pay 2", ["0 R25", "900"]),
    "R25 unpriced": ([NO_DISCHARGE_DAY], [room(status=DONE), icu(DONE, None)], "", "pay 2", ["0 R25", "900"]),
    "R25 dearer refused": ([NO_DISCHARGE_DAY], [room(status=DONE), icu(DONE)], "", "refuse 2", ["600", "0 auditor"]),
    "R25 hands over its day": (
        [NO_DISCHARGE_DAY], [room(status=DONE), icu()], "0001;S;;;1;autorizado", "pay 2", ["0 R25", "900"]
    ),
    "R11": ([IN_PACKAGE], [Item(PACKAGE), glove()], "", "refuse 1", ["0 auditor", "10"]),
    "R12": ([INCLUDES_GLOVES], [room(status=DONE), glove(unit="12.00")], "", "refuse 1", ["0 auditor", "10 R07"]),
    "R12 pending rate": ([INCLUDES_GLOVES], [room(), glove(unit="12.00")], "", "refuse 1", ["0 R34", "10 R07"]),
    "R12 paid early": ([INCLUDES_GLOVES], [room(), glove(unit="12.00")], "", "pay 2, refuse 1", ["0 R34", "10 R07"]),
    "R12 unrecorded": (
        [INCLUDES_GLOVES], [room(status=DONE), glove(status=None)], "", "refuse 1", ["0 auditor", "? no_record"]
    ),
    "R12 rate in a package": (
        [INCLUDES_GLOVES, {**IN_PACKAGE, "inclui": [ROOM]}],
        [Item(PACKAGE, status=None), room(status=DONE), glove()], "", "pay 1", ["1000", "0 R11", "0 R12"],
    ),
    "R13": ([PART_OF], pair(), "", "refuse 1", ["0 auditor", "600"]),
    "R22 to pending lines": (
        [], units((2, None), (2, None), (1, DONE)), THREE_UNITS, "refuse 3, pay 1, pay 2",
        ["2000", "1000 R22", "0 auditor"],
    ),
    "R22 to a judged line": (
        [], units((1, DONE), (2, DONE), (2, DONE)), THREE_UNITS, "refuse 1", ["0 auditor", "2000", "1000 R22"]
    ),
    "R22 above its share": (
        [], units((2, None), (2, None), (1, DONE)), THREE_UNITS, "part 2 2000, pay 1", ["0 R22", "2000", "1000"]
    ),
    "R23": ([NO_DISCHARGE_DAY], days(*[DONE] * 6), "", "refuse 1", ["0 auditor", *["600"] * 5]),
    "R24": ([], days(*[DONE] * 4), TWO_DAYS, "refuse 1", ["0 auditor", "600", "600", "0 R24"]),
    "R29": ([], [glove(), glove(), glove()], "", "refuse 1", ["0 auditor", "10", "0 R29"]),
    "R29 twice": ([], [glove(), glove(), glove()], "", "refuse 1, refuse 2", ["0", "0", "10"]),
}  # fmt: skip


@pytest.fixture(scope="module")
def desk(tmp_path_factory, request_of):
    with Lastro(tmp_path_factory.mktemp("consequences") / "lastro.db") as lastro:
        tenants = map(str, itertools.count())

        def opened(*given, **options):
            own = lastro.acting_as("auditor", tenant=next(tenants))
            found = Desk(own, request_of(*given, **options))
            found.lastro = own
            return found

        yield opened


@pytest.mark.parametrize(("terms", "lines", "granted", "decisions", "expected"), CASES.values(), ids=CASES)
def test_the_other_line_is_judged_given_the_decision_in_either_order(desk, terms, lines, granted, decisions, expected):
    steps = [step.split() for step in decisions.split(", ")]
    for order in [steps, steps[::-1]][: len(steps)]:
        audit = desk(*documents(terms, *lines), authorisations=senhas(granted) if granted else ())
        for choice, number, *due in order:
            audit.decide(choice, item(number), due=Decimal(*due) if due else None)
        assert [
            each.split()[0] if want == "0" else each for each, want in zip(audit.outcome, expected, strict=True)
        ] == expected


def test_the_line_says_why_it_changed_and_changes_back(desk):
    audit = desk(*documents([LADDER], *pair(None)))
    audit.decide("pay", ALL)
    assert audit.items[1]["reason"].startswith("Item 1 is now paid. As number 2 by price")
    assert audit.decide("refuse", item(1)) == ["0 R34", "600"]


def test_a_person_can_overrule_the_consequence(desk):
    audit = desk(*documents([LADDER], *pair(None)))
    audit.decide("pay", item(1))
    assert audit.decide("pay", item(2)) == ["1000", "600"]


def test_a_confirmation_of_the_earlier_verdict_lapses(desk):
    audit = desk(*documents([LADDER], *pair(None)), review_above=Decimal(500))
    audit.decide("confirm", item(2))
    assert audit.decide("pay", item(1)) == ["1000", "300 R14"]
    assert "no longer holds" in audit.items[1]["reason"]
    assert audit.approvals == ["Refuses R$ 300.00 under 2605, and pays R$ 300.00."]


def test_what_an_earlier_guide_left_goes_to_the_next_line(desk):
    history = bg.files("lot.xml", bg.numbered(6, bg.admission(b.expense(), number="0000", billing="3")))
    bill = b.lot(bg.admission(b.expense(), b.expense()))
    audit = desk(bill, chart=b.events(b.event(guide=""), b.event(guide="")), history=history)
    assert audit.outcome == ["100", "0 R10"]
    assert audit.decide("refuse", item(1)) == ["0 auditor", "100"]


def test_a_team_member_is_judged_by_the_report_whatever_becomes_of_the_surgeon(desk):
    limit = {"tipo": "auxiliares", "itens": [MAIN], "quantidade": 1}
    audit = desk(*documents([limit], Item(team=(("00", "1"),)), Item(team=(("02", "2"),))))
    assert audit.decide("refuse", item(1)) == ["0 auditor", "0 R19"]


def test_what_was_not_worked_out_waits_for_a_person_and_stops_the_signature(desk):
    audit = desk(*documents([], *[glove(done=9)] * 10))
    assert audit.decide("refuse", item(1))[-1] == "? other_line_decided"
    assert audit.items[-1]["reason"].startswith("Item 1 is not paid. What that changes under R29 could not be")
    audits = Audits(audit.lastro)
    with pytest.raises(InputError, match="cannot be signed"):
        audits.sign(audit.case.id, by="Ana")
    [review] = audit.case.reviews
    audit.lastro.reviews.decide(review.id, "edit", by="Ana", reason="Seen.", answer={"due": "10.00"})
    audits.sign(audit.case.id, by="Ana")
    assert audit.outcome[-1] == "10"


def test_a_review_that_undoes_another_leaves_the_case_open(desk):
    audit = desk(*documents([LADDER], *pair(None)), review_above=Decimal(500))
    for review in audit.case.reviews:
        audit.lastro.reviews.decide(review.id, "approve", by="Ana", reason="Seen.")
    case = audit.lastro.cases.resume(audit.case.id)
    assert (case.status, audit.outcome) == ("partial", ["1000", "300 R14"])
    assert "item 2" in str(case.open_points[0].reason)


def test_what_a_protocol_allows_goes_to_the_next_line(desk):
    chart = b.events(*[b.event(code=bg.DRUG)] * 2)
    protocol = bg.files("protocolo.txt", "Cefazolina: no máximo 1 frasco por dia.")
    audit = desk(b.bill(bg.drug(), bg.drug()), bg.PRICES, chart, protocol=protocol)
    assert audit.outcome == ["100", "? clinical_question"]
    assert audit.decide("refuse", item(1)) == ["0 auditor", "100"]


def test_a_sheet_whose_decisions_change_each_other_can_be_handed_back_twice(desk):
    audit = desk(*documents([INCLUDES_GLOVES], room(), glove(unit="12.00")))
    audits, case = Audits(audit.lastro), audit.case.id
    book = openpyxl.load_workbook(io.BytesIO(outputs(audits.report(case), case=case)["report.xlsx"]()))
    for row, choice in ((2, "refuse"), (3, "pay")):
        book["Review"][f"H{row}"], book["Review"][f"K{row}"] = choice, "Seen."
    book.save(filled := io.BytesIO())
    for _ in range(2):
        audits.hand_back(case, File.of("report.xlsx", filled.getvalue()), by="Ana")
        assert audit.outcome == ["0 R34", "10 R07"]
