"""To pay a pending line settles its doubt and no more."""

import itertools
from typing import get_args, get_type_hints

import pytest

from lastro import File, Lastro
from lastro.flows.audit import Audits, Selection, bill, evidence, verdicts
from tests.audit import builders as b
from tests.audit.contract_cases import MAIN, Item, documents

ROOM, GLOVE, PACKAGE = "60000651", "70000012", "98000001"
NO_DISCHARGE_DAY = {"tipo": "diaria_de_alta", "paga": False}
INCLUDES_GLOVES = {"tipo": "inclusao", "itens": [ROOM], "inclui": [GLOVE]}
ALL = Selection(all_open=True)


def room(day=17, status=None, **changes):
    return Item(ROOM, "600.00", expense=("18", "05"), day=f"2026-09-{day}", status=status, **changes)


def glove(**changes):
    return Item(GLOVE, "10.00", expense=("19", "03"), **changes)


def item(*numbers):
    return Selection(items=tuple(map(str, numbers)))


def senhas(*rows):
    return (File.of("senhas.csv", "\n".join(("guia;senha;codigo;quantidade;diarias;situacao", *rows)).encode()),)


class Desk:
    def __init__(self, lastro, request):
        self._audits = Audits(lastro)
        self.case = self._audits.run(request)

    def decide(self, choice, lines, **options):
        self.case = self._audits.decide(self.case.id, choice, lines, by="Ana", reason="Seen.", **options)
        return self.outcome

    @property
    def items(self):
        return self._audits.report(self.case.id).to_json()["items"]

    @property
    def outcome(self):
        """What is due of each line, with the rules that refuse the rest, or `?` and what keeps it pending."""
        assert all(sum(b.amounts(each)) == float(each["billed"]) for each in self.items)
        return [
            " ".join(
                ("?", *each["causes"])
                if each["causes"]
                else (each["due"].removesuffix(".00"), *(glosa["rule"] for glosa in each["glosas"]))
            )
            for each in self.items
        ]

    @property
    def approvals(self):
        return [review.to_json()["consequences"]["approve"] for review in self.case.reviews]


@pytest.fixture(scope="module")
def desk(tmp_path_factory, request_of):
    with Lastro(tmp_path_factory.mktemp("paying") / "lastro.db") as lastro:
        tenants = map(str, itertools.count())
        yield lambda *given, **options: Desk(
            lastro.acting_as("auditor", tenant=next(tenants)), request_of(*given, **options)
        )


def test_the_days_of_the_stay_still_limit_the_daily_rates(desk):
    audit = desk(*documents([NO_DISCHARGE_DAY], *map(room, range(15, 21))))
    assert "R$ 600.00 of this one is above the limit" in audit.items[5]["reason"]
    assert audit.approvals.count("Pays R$ 600.00.") == 5
    assert audit.decide("pay", ALL) == [*["600"] * 5, "0 R23"]


def test_a_refused_line_leaves_its_share_to_the_next(desk):
    audit = desk(*documents([], room(15), room(16), room(17)), authorisations=senhas("0001;S;;;2;autorizado"))
    assert audit.decide("pay", item(3)) == ["? no_record", "? no_record", "0 R24"]
    assert audit.decide("refuse", item(1)) == ["0 R34", "? no_record", "600"]
    assert audit.decide("pay", ALL) == ["0 R34", "600", "600"]


def test_a_pending_line_takes_no_allowance_from_a_recorded_one(desk):
    lines = Item(quantity=5, status=None, day="2026-09-16"), Item(quantity=1)
    audit = desk(*documents([], *lines), authorisations=senhas(f"0001;S;{MAIN};3;;autorizado"))
    assert audit.outcome == ["? no_record", "1000"]
    assert audit.decide("pay", ALL) == ["2000 R22", "1000"]


def test_settling_the_price_does_not_pay_what_the_chart_lacks(desk):
    audit = desk(*documents([], Item(price=None, quantity=3, done=1)))
    assert audit.decide("pay", ALL) == ["10 R29"]


def test_settling_a_guides_total_does_not_pay_an_overprice(desk):
    audit = desk(b.bill(b.expense(unit="130.00"), total="999.00"))
    assert audit.decide("pay", ALL) == ["100 R07"]


def test_a_doubt_behind_the_missing_record_is_told_and_stays(desk):
    rows = f"0001;S;{MAIN};1;;autorizado", f"0001;S;{MAIN};1;;em análise"
    audit = desk(*documents([], Item(quantity=2, status=None)), authorisations=senhas(*rows))
    assert audit.outcome == ["? no_record under_analysis"]
    assert audit.decide("pay", Selection(causes=("no_record",))) == ["? under_analysis"]
    assert len(audit.case.reviews) == 1
    assert audit.decide("pay", Selection(causes=("under_analysis",))) == ["2000"]


def test_a_dearer_room_with_no_record_is_not_said_to_be_the_cheaper(desk):
    other = Item("60000700", "300.00", expense=("18", "05"))
    assert desk(*documents([NO_DISCHARGE_DAY], room(), other)).outcome == ["? no_record another_room", "300"]


@pytest.mark.parametrize("lines", [ALL, item(1)])
def test_paying_an_item_refuses_what_it_includes(desk, lines):
    audit = desk(*documents([INCLUDES_GLOVES], room(), glove()))
    assert "paid only if that item is not" in audit.approvals[1]
    assert audit.decide("pay", lines) == ["600", "0 R12"]
    assert audit.case.status == "completed"


@pytest.mark.parametrize(("choice", "expected"), [("pay", ["600", "0 R12"]), ("refuse", ["0 R34", "10"])])
def test_an_included_line_that_is_paid_first_waits_for_its_container(desk, choice, expected):
    audit = desk(*documents([INCLUDES_GLOVES], room(), glove()))
    assert audit.decide("pay", item(2)) == ["? no_record", "? container_in_doubt"]
    assert audit.decide(choice, item(1)) == expected


def test_any_of_the_items_that_include_a_line_pays_for_it(desk):
    terms = [{"tipo": "pacote", "codigo": PACKAGE, "inclui": [GLOVE]}, INCLUDES_GLOVES]
    audit = desk(*documents(terms, Item(PACKAGE, status=None), room(), glove()))
    audit.decide("refuse", item(1))
    assert audit.decide("pay", ALL) == ["0 R34", "600", "0 R12"]


def test_a_price_that_was_checked_is_not_said_to_be_unchecked(desk):
    assert desk(*documents([], Item(status=None))).approvals == ["Pays R$ 1,000.00."]


def test_the_check_before_sending_counts_what_no_record_would_save(tmp_path, request_of):
    with Lastro(tmp_path / "lastro.db") as lastro:
        checkup = lastro.run("tiss-check", request_of(*documents([], Item(unit="1300.00", status=None)))).result
    shown = checkup.to_json()
    assert (shown["totals"]["would_be_refused"], shown["totals"]["unproven"]) == ("300.00", "1000.00")
    assert shown["would_be_refused"][0]["fix"] == "Bill R$ 1,000.00 on this line."


def test_no_field_that_is_left_out_when_empty_has_two_empty_values():
    kinds = [each for module in (bill, evidence, verdicts) for each in vars(module).values() if isinstance(each, type)]
    hints = [hint for kind in kinds for hint in get_type_hints(kind, include_extras=True).values()]
    sparse = [hint.__origin__ for hint in hints if getattr(hint, "__metadata__", ()) == bill.Sparse.__metadata__]
    optional = [get_args(each) for each in sparse if type(None) in get_args(each)]
    assert optional
    assert not [each for members in optional for each in members if hasattr(each, "__len__")]
