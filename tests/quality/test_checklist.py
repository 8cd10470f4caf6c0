"""Each check is seen to pass on a sound flow, and to fail once its fault is planted."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import pytest

from lastro import Budget, CannotTell, Citation, Flow, Lastro, Rounds, SendBack, Step, Value, role
from lastro.flows.voucher.reconciliation import Reconciliation
from lastro.patterns import model_role
from lastro.quality.checklist.service import check
from lastro.quality.evaluation.records import Record, code_of, keep
from lastro.testing import ScriptedModel, tool_call
from tests.conftest import ROOT
from tests.quality.refunds import Price, Refund, Request, finder, judge, refunds, run


class Found(Value):
    citations: tuple[Citation, ...] = ()


@pytest.fixture
def db(tmp_path):
    return str(tmp_path / "lastro.db")


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock) as workspace:
        yield workspace


def status(lastro, flow, name):
    return next(each.status for each in check(lastro, flow).checks if each.name == name)


def varied(**changes):
    return Flow("refunds", roles=[replace(finder, **changes), judge], goal=Refund)


@role(never="add two")
def plus_one(number: int) -> int:
    return number + 1


@role(never="add")
def twice(number: int) -> int:
    return number * 2


def test_what_nothing_establishes_is_unknown_and_says_what_to_do(cli):
    checks = cli("check tests.quality.refunds:refunds --strict --json")["checks"]
    assert len(checks) == 12
    assert [each["name"] for each in checks if each["status"] == "unknown"] == [
        *("bottleneck_measured", "known_answers", "precedence_declared"),
        *("sources_owned", "answers_cite", "sources_reviewed"),
    ]
    assert all(each["evidence"] and bool(each["action"]) == (each["status"] != "pass") for each in checks)
    assert "[não se sabe] Há casos com resposta conhecida" in cli("check tests.quality.refunds:refunds --lang pt")


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("steps_have_criteria", {"criteria": []}),
        ("roles_declare_limits", {"never": "N/A"}),
        ("iterations_limited", {"rounds": Rounds(limit=10**6)}),
        ("iterations_limited", {"rounds": Rounds(to="nobody")}),
    ],
)
def test_a_fault_in_a_roles_declaration_fails(lastro, name, fault):
    assert (status(lastro, refunds, name), status(lastro, varied(**fault), name)) == ("pass", "fail")


def test_a_role_that_may_read_anything_is_not_known_to_be_narrow(lastro):
    assert status(lastro, varied(reads=frozenset("*")), "roles_declare_limits") == "unknown"


class Blob(Value):
    data: dict[str, Any]


class Loose(Value, extra="allow"):
    pass


class Annex(Found):
    blobs: tuple[Blob, ...]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(Found, "pass"), (Annex, "unknown"), *((each, "fail") for each in (str, dict[str, Any], Blob, Loose, list[Blob]))],
)
def test_a_handoff_with_no_schema_fails(lastro, kind, expected):
    @role(never="read")
    def sender(number: int) -> kind: ...

    @role(never="write")
    def receiver(message: kind) -> Refund: ...

    assert status(lastro, Flow("loose", roles=[sender, receiver], goal=Refund), "messages_validated") == expected


def test_a_log_that_shows_no_wait_does_not_measure_the_bottleneck(lastro, cli):
    Path("volume.csv").write_text("case,step,start,end\nA,All,2026-03-02,2026-03-03\n")
    cli("bottlenecks volume.csv --flow tests.quality.refunds:refunds")
    assert status(lastro, refunds, "bottleneck_measured") == "fail"
    cli("check tests.quality.refunds:refunds --strict", 1)
    Path("one.csv").write_text("case,step,start,end\nA,In,2026-03-02,2026-03-02\nA,Out,2026-03-03,2026-03-03\n")
    cli("bottlenecks one.csv --flow tests.quality.refunds:refunds")
    assert status(lastro, refunds, "bottleneck_measured") == "unknown"
    cli(f"bottlenecks {(ROOT / 'examples/process/eventos.csv').as_posix()} --flow tests.quality.refunds:refunds")
    assert status(lastro, refunds, "bottleneck_measured") == "pass"


def test_a_router_that_always_takes_one_route_fails(lastro):
    @role(delegates=[plus_one, twice], never="do the work")
    def chief(number: int, step: Step) -> str:
        more = step.delegate(plus_one, number).result()
        return str(step.delegate(twice, more).result() if number < 10 else more)

    flow, seen = Flow("chief", roles=[chief], goal=str), []
    for number in range(11):
        lastro.run(flow, number)
        seen.append(status(lastro, flow, "tightest_topology"))
    assert seen[-3:] == ["unknown", "fail", "pass"]


def test_a_model_that_always_takes_one_route_fails(db):
    @model_role(never="guess", tools=[plus_one, twice])
    def chief(number: int) -> Found | CannotTell:
        """Add one, and double it."""

    flow, turn = Flow("chief", roles=[chief], goal=Found), [tool_call(name, number=1) for name in ("plus_one", "twice")]
    with Lastro(db, model=ScriptedModel(*[*turn, Found()] * 10)) as lastro:
        assert status(lastro, flow, "routing_in_code") == "unknown"
        for number in range(10):
            lastro.run(flow, number)
        assert (status(lastro, refunds, "routing_in_code"), status(lastro, flow, "routing_in_code")) == ("pass", "fail")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, "pass"),
        ({"passed": 2}, "fail"),
        ({"passed": 0, "threshold": 0}, "fail"),
        ({"passed": 2, "threshold": 0}, "unknown"),
        ({"total": 20, "passed": 19, "threshold": 0.9}, "pass"),
        ({"kinds": {"typical": 3}}, "unknown"),
        ({"flow_version": "0"}, "unknown"),
    ],
)
def test_known_answers_count_only_if_this_version_gives_them(lastro, change, expected):
    sound = {"id": "1", "flow": "refunds", "flow_version": "1", "role": None, "model": None, "at": lastro.now()}
    sound |= {"total": 3, "passed": 3, "threshold": 1, "kinds": {"typical": 1, "edge": 1, "no_answer": 1}}
    keep(lastro, Record(**sound | change, code=code_of(refunds), checked={}, blamed={}, compared=False))
    assert status(lastro, refunds, "known_answers") == expected


@pytest.mark.parametrize(("goals", "expected"), [(["compliance", "cost"], "pass"), (["cost"], "fail"), ([], "fail")])
def test_goals_that_conflict_with_no_precedence_fail(lastro, goals, expected):
    flow = Flow("refunds", roles=[finder, judge], goal=Refund, precedence=goals)
    run(lastro, "goals", flow=flow)
    assert status(lastro, flow, "precedence_declared") == expected


@role(reads=["facts", "policies"], never="conclude")
def reader(number: int) -> Found:
    return Found()


reading = Flow("reading", roles=[reader], goal=Found)


def test_a_source_with_no_owner_fails(lastro):
    source = {"sourceId": "erp", "sourceType": "DATABASE", "authorityLevel": "VERIFIED"}
    lastro.sources.add([source])
    assert (status(lastro, reading, "sources_owned"), status(lastro, refunds, "sources_owned")) == ("fail", "unknown")
    lastro.sources.add([source | {"owner": "finance"}])
    assert (status(lastro, reading, "sources_owned"), status(lastro, reading, "sources_reviewed")) == ("pass", "fail")


def test_a_document_with_no_review_or_a_late_one_fails(lastro, clock, tmp_path):
    (policy := tmp_path / "policy.md").write_text("# Travel\n\n1. Taxi fares are refunded up to 80.00 a day.\n")
    lastro.documents.add(policy, owner="finance", collection="policies", embed=False)
    assert status(lastro, reading, "sources_reviewed") == "fail"
    lastro.documents.add(policy, owner="finance", collection="policies", review_every="90d", embed=False)
    assert status(lastro, reading, "sources_reviewed") == "pass"
    clock.advance(days=91)
    assert status(lastro, reading, "sources_reviewed") == "fail"


def test_results_that_cannot_cite_or_never_do_fail(lastro):
    @role(never="cite")
    def mute(price: Price) -> bool: ...

    run(lastro, "straight", "no_price")
    for number in range(10):
        lastro.run(reading, number)
    flows = refunds, Flow("mute", roles=[finder, mute], goal=bool), reading
    assert [status(lastro, flow, "answers_cite") for flow in flows] == ["pass", "fail", "fail"]


def test_needless_splits_are_warned_of(lastro):
    @role(never="change it")
    def copier(given: float) -> Annotated[float, "copy"]:
        return given

    @role(never="hurry")
    def guesser(copy: Annotated[float, "copy"], step: Step) -> int:
        return step.attempt

    @guesser.accept
    def is_second(guess: int):
        yield from ["Again."] * (guess == 1)

    flow = Flow("split", roles=[copier, guesser], goal=int)
    for number in range(10):
        lastro.run(flow, number + 0.5)
    assert [(each["name"], each["roles"]) for each in check(lastro, flow).to_json()["warnings"]] == [
        ("only_organises_code", ["copier", "guesser"]),
        ("recopies", ["copier"]),
        ("unclear_instruction", ["guesser"]),
    ]
    assert check(lastro, refunds).warnings == []


def test_a_role_whose_work_can_be_sent_back_is_no_needless_split(lastro):
    @role(never="check")
    def drafter(number: int) -> Found: ...

    @role(never="mend")
    def reviewer(found: Found) -> bool | SendBack: ...

    warned = check(lastro, Flow("reviewed", roles=[drafter, reviewer], goal=bool)).warnings
    assert [each.roles for each in warned] == [("reviewer",)]


def test_an_evaluation_says_nothing_of_code_that_has_changed_since(cli):
    def answer():
        return next(each for each in cli("check edited.flow:flow --json")["checks"] if each["name"] == "known_answers")

    cli("new edited")
    cli("eval edited.flow:flow")
    assert (answer()["status"], "threshold of 100%" in answer()["evidence"]) == ("pass", True)
    source = Path("edited/flow.py")
    source.write_text(source.read_text("utf-8").replace("min(", "max("), "utf-8")
    assert (answer()["status"], "has changed" in answer()["evidence"]) == ("unknown", True)


@pytest.mark.parametrize(("calls", "expected"), [(500, "pass"), (10**12, "unknown")])
def test_only_the_budget_limits_a_role_that_hands_out_work(lastro, calls, expected):
    @role(delegates=[twice], never="stop")
    def spinner(number: int, step: Step) -> str: ...

    flow = Flow("spinning", roles=[spinner], goal=str, budget=Budget(calls=calls))
    assert status(lastro, flow, "iterations_limited") == expected


def test_declaring_no_source_or_an_idle_precedence_establishes_nothing(lastro):
    flow = Flow("bare", roles=[replace(finder, reads=frozenset())], goal=Price, precedence=["x"])
    names = "sources_owned", "sources_reviewed", "precedence_declared"
    assert [status(lastro, flow, name) for name in names] == ["unknown"] * 3


def test_open_points_do_not_excuse_a_flow_that_seldom_cites(lastro):
    @role(never="explain")
    def mute(request: Request, price: Price, step: Step) -> Found:
        if request.number:
            step.leave_open("The printer is out of paper.")
        return Found(citations=() if request.number else (price.citation,))

    flow = Flow("mute", roles=[finder, mute], goal=Found)
    run(lastro, "straight", flow=flow)
    assert status(lastro, flow, "answers_cite") == "pass"
    run(lastro, "straight", "straight", flow=flow)
    assert status(lastro, flow, "answers_cite") == "unknown"


def test_a_voucher_cites_the_totals_that_its_configuration_lists(lastro, tmp_path):
    shutil.copytree(ROOT / "examples/voucher", folder := tmp_path / "examples/voucher")
    config = json.loads((folder / "config.json").read_text("utf-8"))
    config["totais_esperados"] = [{"data": "2025-11-03", "valor": "1234.50"}] * 2
    config["simulacao"] = True
    (folder / "config.json").write_text(json.dumps(config))

    case = lastro.run("voucher", named=lastro.cases.read_inputs("voucher", folder / "config.json"))

    [citation] = [day.citacao for day in case.get(Reconciliation).por_dia if day.citacao]
    [table] = [file for file in case.files if file.name == citation.source]
    assert "1234.50" in citation.quote
    assert citation.is_quoted_in(case.open(table).text_at(citation))


def test_the_four_flows_fail_nothing_once_their_examples_have_run(cli):
    shutil.copytree(ROOT / "examples", "examples")
    for line in """
        audit E/hospital/bill.xml --contract E/hospital/contract --chart E/hospital/chart
        contract propose E/hospital/pdf/contrato.pdf
        contract confirm E/hospital/pdf/contrato.pdf --by Rui --reason Checked
        voucher run E/voucher/config.json --out out
        sources add E/permits/sources.json
        facts add E/permits/facts.jsonl
        permit load E/permits/planilhas --verified-by Bia
        permit check WP-10231 --at 2026-09-01
        factcheck E/agenda/pauta.md --source E/agenda/nota.md
    """.strip().splitlines():
        cli(line.replace("E/", "examples/"))
    for flow in ("audit", "voucher", "permit", "factcheck"):
        found = cli(f"check {flow} --strict --json")
        assert (found["cases_read"], found["warnings"]) == (1, [])
