from decimal import Decimal

import pytest

from lastro import CannotTell, Flow, Lastro, Step, role
from lastro.patterns import Prices
from lastro.quality.figures import Rate
from lastro.quality.metrics import tallies
from lastro.quality.metrics.service import measure
from lastro.testing import ScriptedModel
from tests.conftest import ROOT
from tests.patterns.desk import QUESTION, YES, desk
from tests.quality.refunds import decide, run


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock) as workspace:
        yield workspace


def measured(lastro, **options):
    [flow] = measure(lastro, **options).to_json()["flows"]
    return flow | {"roles": {each["role"]: each for each in flow["roles"]}}


def share(rate):
    return rate["count"], rate["of"]


def test_figures_match_what_the_cases_were_made_to_do(lastro, clock, cli):
    run(lastro, "straight", "straight", "misquote", "send_back", "no_price")
    granted, refused, _ = run(lastro, "ask", "ask", "ask")
    clock.advance(hours=2)
    decide(lastro, granted, "approve")
    decide(lastro, refused, "reject")

    flow = measured(lastro)
    finder, [approvals] = flow["roles"]["finder"], flow["approvals"]
    assert [flow["cases"], *(flow["statuses"][each] for each in ("completed", "partial", "waiting"))] == [8, 5, 2, 1]
    assert share(flow["finished_with_no_person"]) == (4, 8)
    assert share(flow["declared_partial"]) == (2, 7)
    assert share(flow["overruled_by_a_person"]) == (1, 2)
    assert share(finder["accepted_first_time"]) == (5, 7)
    assert share(finder["claims_without_evidence"]) == (1, 9)
    assert finder["rounds"] == {"mean": 9 / 7, "of": 7}
    assert share(flow["roles"]["judge"]["accepted_first_time"]) == (4, 4)
    assert (share(approvals["granted"]), approvals["seconds_to_decide"]["mean"]) == ((1, 2), 7200)
    assert (approvals["could_relax"], approvals["refusals_at_most"]) == (False, None)
    assert cli("metrics --json") == measure(lastro).to_json()
    assert "71,4% (5 de 7)" in cli("metrics --flow refunds --every month --lang pt")


def test_no_data_is_neither_none_nor_all(lastro, cli):
    assert "No data" in cli("metrics")
    assert cli("metrics --flow audit --json")["flows"][0]["declared_partial"] == {"count": 0, "of": 0, "rate": None}
    run(lastro, "no_price")
    assert measured(lastro)["roles"]["finder"]["accepted_first_time"]["rate"] is None
    assert [str(Rate(count, 10_000).words)[:5] for count in (1, 9999)] == ["0.1% ", "99.9%"]
    assert cli("metrics --flow refnuds --json", 2)["error"]["code"] == "flow_not_found"
    assert cli("metrics --since 2026-02-01 --until 2026-01-01 --json", 2)["error"]["code"] == "metrics_bad_period"


def test_a_case_belongs_to_the_day_on_which_it_opened_in_the_tenants_zone(lastro, clock):
    clock.advance(hours=14, minutes=59)  # 23:59 in São Paulo, and the next day in UTC
    run(lastro, "straight")
    clock.advance(minutes=1)
    run(lastro, "no_price", "no_price")
    clock.advance(days=3)
    run(lastro, "straight")

    def series(**options):
        return [(each["from"], each["cases"]) for each in measured(lastro, **options)["series"]]

    assert series() == [("2026-01-01", 1), ("2026-01-02", 2), ("2026-01-05", 1)]
    assert series(every="week") == [("2025-12-29", 3), ("2026-01-05", 1)]
    assert series(since="02/01/2026", until="2026-01-02") == [("2026-01-02", 2)]
    assert measure(lastro.acting_as("eve", tenant="other")).flows == []


def test_only_logs_that_changed_are_read_again(lastro, clock, monkeypatch):
    run(lastro, "straight", "straight")
    clock.advance(days=1)
    [waiting] = run(lastro, "ask")
    before, read, read_runs = measured(lastro), [], tallies.read_runs
    monkeypatch.setattr(tallies, "read_runs", lambda store, cases: read.extend(cases) or read_runs(store, cases))

    assert (measured(lastro), read) == (before, [])
    decide(lastro, waiting, "reject")
    assert share(measured(lastro)["overruled_by_a_person"]) == (1, 1)
    assert [each.case for each in read] == [waiting.id]


def test_a_fork_does_not_count_the_work_that_it_inherits(lastro):
    [case] = run(lastro, "straight")
    lastro.cases.resume(lastro.cases.fork(case.id, step="judge").id)
    roles = measured(lastro)["roles"]
    assert [roles[name]["accepted_first_time"]["of"] for name in ("finder", "judge")] == [1, 2]


def test_approvals_could_be_relaxed_only_once_the_count_proves_enough(tmp_path, clock):
    with Lastro(tmp_path / "lastro.db", clock=clock) as lastro:
        *first, last = run(lastro, *["ask"] * 59)
        for case in first:
            decide(lastro, case, "approve")
        [early] = measured(lastro)["approvals"]
        decide(lastro, last, "approve")
        [late] = measured(lastro)["approvals"]
    assert (early["could_relax"], late["could_relax"]) == (False, True)
    assert (early["refusals_at_most"], late["refusals_at_most"]) == pytest.approx((0.05034, 0.04951), abs=1e-5)
    assert "up to 5.1%" in early["advice"]


def test_a_conflict_recurs_by_its_scope_and_is_quoted_only_to_who_may_see_it(lastro):
    run(lastro, "rule", "rule", "rule", "send_back", "straight")
    [conflict] = measured(lastro)["conflicts"]
    assert (conflict["role"], conflict["origin"], share(conflict["cases"])) == ("judge", "rule", (3, 5))
    assert conflict["text"].startswith("Does clause 7 cover")
    assert measured(lastro, may_see=lambda case: False)["conflicts"] == [conflict | {"text": None, "example": None}]


def test_specialists_verdicts_count_apart_from_the_cases(lastro):
    run(lastro, *["straight"] * 4)
    lastro.samples.plan("refunds", to="expert", size=4)
    for drawn, verdict in zip(lastro.samples.draw("refunds"), ["agree", "disagree", "cannot_tell"], strict=False):
        lastro.reviews.decide(drawn.review, verdict, by="rui", reason="Read it.")
    flow = measured(lastro)
    assert (share(flow["disputed_by_a_specialist"]), share(flow["finished_with_no_person"])) == ((1, 2), (4, 4))


def test_time_and_failures_are_each_calls(lastro, clock):
    @role(never="hurry")
    def slow(number: int, step: Step) -> str | CannotTell:
        clock.advance(seconds=step.attempt * 2)
        return str(1 // (step.attempt - 1))

    lastro.run(Flow("slow", roles=[slow], goal=str), 1)
    figures = measured(lastro)["roles"]["slow"]
    assert (figures["seconds_a_call"], share(figures["failed_calls"])) == ({"mean": 3, "of": 2}, (1, 2))


@pytest.mark.parametrize("prices", [Prices(input=2, output=10), None])
def test_cost_is_the_cases_own_and_unknown_without_prices(tmp_path, prices):
    with Lastro(tmp_path / "lastro.db", model=ScriptedModel(YES, prices=prices)) as lastro:
        spent, cost = lastro.run(desk, QUESTION).to_json()["spent"], measured(lastro)["cost_a_case"]
    assert cost["tokens"] == spent["tokens"] > 0
    assert Decimal(cost["mean"]) == Decimal(spent["cost"]) > 0 if prices else cost["mean"] is None


@pytest.mark.parametrize(("choice", "overruled"), [("confirm", 0), ("pay", 1)])
@pytest.mark.parametrize("db", ["lastro.db"])
def test_an_audit_is_overruled_when_the_auditor_departs_from_what_it_proposed(cli, choice, overruled):
    home = (ROOT / "examples" / "hospital").as_posix()
    case = cli(f"audit {home}/bill.xml --contract {home}/contract --chart {home}/chart --json")["case"]
    cli(f"bill decide {case} --cause no_record --choice {choice} --by Ana --reason Checked")
    cli(f"bill decide {case} --all --choice hold --by Ana --reason Later")
    assert share(cli("metrics --json")["flows"][0]["overruled_by_a_person"]) == (overruled, 1)
