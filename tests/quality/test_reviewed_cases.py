"""The specialist's sample, and reviewed cases exported as cases with known answers."""

from pathlib import Path

import pytest
import yaml

from lastro import Citation, Effect, Flow, InputError, Lastro, Value, role
from lastro.flows.audit import Audits, Selection
from lastro.quality.evaluation import sets
from lastro.quality.evaluation.export import export
from lastro.quality.evaluation.service import Version, evaluate
from tests.quality import claims
from tests.quality.claims import Claim, judging, paying

on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
def lastro(db, clock, tmp_path):
    claims.write_policy(tmp_path / "policy")
    with Lastro(db, clock=clock, principal="clerk") as workspace:
        workspace.documents.add(tmp_path / "policy", owner="finance", collection="policy")
        yield workspace
    claims.PAID.clear()


def taxi(amount):
    return Claim(item="taxi", amount=amount)


def decide(lastro, case, choice):
    lastro.reviews.decide(case.reviews[0].id, choice, by="Bia", reason="Checked.")
    return lastro.cases.resume(case.id)


def agree_with_all(lastro, flow):
    lastro.samples.plan(flow, to="specialist", size=100)
    for each in lastro.samples.draw(flow):
        lastro.reviews.decide(each.review, "agree", by="Bia", reason="Right.")


def test_the_duty_sends_a_specialist_each_intervals_sample_and_keeps_the_verdict(lastro, clock):
    finished = {lastro.run(judging, taxi(amount)).id for amount in range(1, 5)}
    lastro.run(judging, taxi(5000))  # it waits
    lastro.samples.plan("judging", to="specialist", size=2, days=7)
    clock.advance(hours=1)

    assert lastro.duties.run("sample")[0].counts == {"drawn": 2}
    first, second = lastro.reviews.list(to="specialist")
    assert {first.case, second.case} < finished
    with pytest.raises(InputError):
        lastro.reviews.decide(first.id, "agree", by="clerk", reason="It is mine.")
    length = lastro.cases.length(first.case)
    lastro.reviews.decide(first.id, "disagree", by="Bia", reason="It is 2.00.")
    assert [each.verdict for each in lastro.samples.verdicts("judging")] == ["disagree", None]
    assert lastro.cases.length(first.case) == length

    clock.advance(days=1)
    later = lastro.run(judging, taxi(9))
    assert lastro.duties.run("sample")[0].counts == {"drawn": 0}
    clock.advance(days=6)
    lastro.duties.run("sample")
    assert [each.case for each in lastro.samples.verdicts()[2:]] == [later.id]


@on_sqlite
def test_the_sample_commands(cli, lastro):
    case, flow = lastro.run(judging, taxi(1)), "tests.quality.claims:judging"
    assert "sample_unplanned" in cli(f"sample draw {flow}", code=2)
    assert "up to 3 finished cases every 7 days" in cli(f"sample plan {flow} --to doctor --size 3")
    [drawn] = cli(f"sample draw {flow} --json")["samples"]
    cli(f"review decide {drawn['review']} --choice agree --reason Right --by Bia")
    assert "none has finished since the last draw" in cli(f"sample draw {drawn['flow']}")
    cli(f"sample plan {flow} --off")

    assert cli("sample list --json") == {"plans": [], "samples": [drawn | {"case": case.id, "verdict": "agree"}]}


def test_the_persons_final_decision_is_the_known_answer(cli, lastro):
    flow = "tests.quality.claims:judging"
    right, unknown = lastro.run(judging, taxi(95)), lastro.run(judging, Claim(item="hotel", amount=1))
    agree_with_all(lastro, "judging")
    lastro.run(judging, taxi(96))  # nobody looked at it
    settled = decide(lastro, lastro.run(judging, taxi(5000)), "limit")
    refused = decide(lastro, lastro.run(judging, taxi(6000)), "reject")

    done = cli(f"case export {flow} --out set --json")

    assert (set(done["answered"]), done["unanswered"]) == ({right.id, unknown.id, settled.id}, [refused.id])
    assert "real data" in done["warning"]
    expected = Path("set", settled.id, "expected.yaml")
    assert yaml.safe_load(expected.read_text())["result"] == {"due": "80.00", "label": "part"}
    marks = cli(f"eval {flow} set --json", code=1)["cases"]
    assert {each["name"]: each["blamed"] for each in marks} == {right.id: None, unknown.id: None, settled.id: "analyst"}

    expected.write_text("edited")
    assert len(cli(f"case export {flow} --out set --json")["kept"]) == 4
    assert expected.read_text() == "edited"


@on_sqlite
def test_an_exported_approval_is_replayed_and_its_effect_is_not(cli, lastro):
    assert "export_none_reviewed" in cli("case export tests.quality.claims:paying --out set", code=2)
    decide(lastro, lastro.run(paying, taxi(95)), "approve")

    assert "real data" in cli("case export tests.quality.claims:paying --out set")
    assert cli("eval tests.quality.claims:paying set --json")["passed"] == 1
    assert claims.PAID == ["80.00"]


class Cited(Value):
    citation: Citation


@role(effect=Effect(gated=False), never="decide")
def citing_payer(verdict: claims.Verdict, limit: claims.Limit) -> Cited:
    return Cited(citation=limit.citation)


@role(never="pay")
def thanker(receipt: claims.Receipt | None, cited: Cited | None) -> bool:
    return bool(receipt or cited)


@on_sqlite
@pytest.mark.parametrize(
    ("last", "goal"),
    [([claims.payer], claims.Receipt), ([citing_payer], Cited), ([claims.payer, thanker], bool)],
    ids=["plain", "citing", "midway"],
)
def test_an_exported_effect_is_judged_by_what_went_into_it(lastro, tmp_path, last, goal):
    flow = Flow("paying", roles=[claims.researcher, claims.analyst, *last], goal=goal)
    if (case := lastro.run(flow, taxi(95))).reviews:
        decide(lastro, case, "approve")
    agree_with_all(lastro, "paying")
    export(lastro, flow, tmp_path / "set")

    cheap = claims.with_bug(flow, "analyst", lambda verdict: verdict.model_copy(update={"due": 1}))
    blamed = [evaluate(lastro, Version(each), tmp_path / "set").evaluation.blamed for each in (flow, cheap)]
    assert blamed == [{}, {"analyst": 1}]


@on_sqlite
@pytest.mark.parametrize(("flow", "name"), [("permit", "sources-disagree"), ("factcheck", "one-wrong-number")])
def test_an_exported_case_carries_its_files_and_its_facts(cli, lastro, flow, name):
    cases = sets.beside(lastro.cases.flow(flow))
    if flow == "permit":
        lastro.sources.add(cases / "knowledge/sources.json")
        for folder in (cases, cases / name):
            lastro.facts.add(folder / "knowledge/facts.jsonl")
    lastro.run(flow, named=lastro.cases.read_inputs(flow, cases / name / "input.json"))
    agree_with_all(lastro, flow)

    cli(f"case export {flow} --out set")

    assert cli(f"eval {flow} set --json")["passed"] == 1


@on_sqlite
def test_an_auditors_ruling_is_the_answer_and_no_part_of_the_input(cli, lastro):
    file = sets.beside(lastro.cases.flow("audit")) / "not-in-the-chart/input.json"
    audits = Audits(lastro)
    case = audits.run(lastro.cases.read_inputs("audit", file)["Request"])
    audits.decide(case.id, "pay", Selection(all_open=True), by="Bia", reason="Seen on the ward.")

    cli("case export audit --out set")

    [mark] = cli("eval audit set --json", code=1)["cases"]
    assert "result.totals.due: expected 90.00, found 0.00" in mark["faults"]


@on_sqlite
def test_a_verdict_on_a_result_that_has_since_changed_is_not_exported(cli, lastro, clock):
    case = lastro.run(judging, taxi(1))
    agree_with_all(lastro, "judging")
    clock.advance(hours=1)
    lastro.cases.resume(lastro.cases.supply(case.id, taxi(2)).id)

    assert "export_none_reviewed" in cli("case export tests.quality.claims:judging --out set", code=2)
