import re
import runpy
import threading
from datetime import date, time
from decimal import Decimal
from pathlib import Path

import pytest
from pydantic import ValidationError, create_model

from lastro import CannotTell, Effect, Flow, Lastro, LastroError, Value, role
from lastro import patterns as p
from lastro.testing import Crash, ScriptedModel, scripted
from tests.patterns.desk import YES, Answer, codes

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "patterns").glob("*.py"))


def run(lastro, pattern, value=1, goal=Answer):
    return lastro.run(Flow("f", roles=[pattern], goal=goal), value)


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_prints_what_it_says(script, db, monkeypatch, capsys):
    monkeypatch.setenv("LASTRO_DB", db)
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# > (.*)", script.read_text("utf-8"), re.MULTILINE)


@role(never="guess")
def double(number: int) -> int | CannotTell:
    return number * 2 if number < 8 else CannotTell("Too big.")


@role(never="count")
def spell(number: int) -> Answer:
    return Answer(text=str(number))


def test_a_sequence_goes_on_after_a_crash_and_stops_at_a_stage_that_cannot_tell(workspace):
    first, last = scripted(double, 2, 4), scripted(spell, Crash(), YES)
    with pytest.raises(Crash):
        run(workspace(), p.sequence("s", first, first, last))
    assert run(workspace(), p.sequence("s", first, first, last)).result == YES
    assert (first.calls, last.calls[-1]) == ([{"number": 1}, {"number": 2}], {"number": 4})
    assert str(run(workspace(), p.sequence("s", double, double, spell), 5).open_points[0].reason) == "Too big."


@role(never="judge")
def author(number: int, critique: p.Critique | None) -> Answer:
    return YES


@role(never="write")
def harsh(answer: Answer) -> p.Critique:
    return p.Critique(problems=["Too short."])


def test_reflection_never_delivers_an_unapproved_draft_by_itself(workspace):
    lastro, counted = workspace(), scripted(author, YES, YES)
    case = run(lastro, p.reflection("r", counted, harsh, drafts=2))
    assert (case.result, codes(case)) == (None, ["reflection_exhausted"])
    assert [call["critique"] for call in counted.calls] == [None, p.Critique(problems=["Too short."])]
    case = run(lastro, p.reflection("r", author, harsh, ask="editor"), 2)
    lastro.reviews.decide(case.reviews[0].id, "approve", by="editor", reason="Short is fine.")
    assert lastro.cases.resume(case.id).result == YES


@role(never="work")
def planner(number: int, team: p.Team, board: p.Board) -> p.Plan: ...


@role(never="work")
def writer(board: p.Board) -> Answer:
    return Answer(text=" ".join(str(each.value) for each in board.findings))


@role(never="plan")
def echo(task: p.Task) -> str | CannotTell:
    if task.instruction == "fail":
        return CannotTell("It failed.")
    return task.instruction + "".join(f"<{each.value}" for each in task.given)


def plan(*tasks):
    """Each task is its worker, its instruction, which is also its id, and those that it comes after."""
    return p.Plan(tasks=[p.Planned(id=text, to=to, instruction=text, after=after) for to, text, *after in tasks])


@pytest.mark.parametrize(
    "tasks", [[], [("w", "a"), ("w", "a")], [("w", "a", "b")], [("w", "a", "b"), ("w", "b", "a")]], ids=str
)
def test_a_plan_that_cannot_be_ordered_is_not_a_plan(tasks):
    with pytest.raises(ValidationError):
        plan(*tasks)


def test_independent_tasks_run_at_once_and_later_ones_get_their_results(workspace):
    both = threading.Barrier(2, timeout=20)

    @role(never="plan")
    def meet(task: p.Task) -> str:
        both.wait()
        return task.instruction

    plans = scripted(planner, plan(("nobody", "a")), plan(("echo", "c", "a", "b"), ("meet", "a"), ("meet", "b")))
    assert run(workspace(), p.plan_and_execute("x", plans, [meet, echo], writer)).result.text == "a b c<a<b"


def test_a_failure_replans_without_repeating_what_was_done_and_within_a_limit(workspace):
    sent = []

    @role(never="plan", effect=Effect())
    def send(task: p.Task) -> str:
        sent.append(task.instruction)
        return "sent"

    failing = plan(("send", "a"), ("echo", "fail"), ("send", "b", "fail"))
    plans = scripted(planner, failing, failing)
    case = run(workspace(), p.plan_and_execute("x", plans, [send, echo], writer, replans=1))
    assert (codes(case), sent) == (["plans_exhausted"], ["a"])
    assert [each.failed for each in plans.calls[1]["board"].findings] == [None, "It failed."]


def test_nothing_runs_before_a_person_approves_and_their_edit_is_checked(workspace):
    lastro, worker = workspace(), scripted(echo, "done")
    case = run(
        lastro, p.plan_and_execute("x", scripted(planner, plan(("echo", "a"))), [worker], writer, approver="cfo")
    )
    [review] = case.reviews
    with pytest.raises(LastroError, match="There is no nobody"):
        lastro.reviews.decide(review.id, "edit", by="cfo", reason="Other.", answer=plan(("nobody", "b")).model_dump())
    assert (lastro.cases.resume(case.id).status, worker.calls) == ("waiting", [])
    lastro.reviews.decide(review.id, "edit", by="cfo", reason="Other.", answer=plan(("echo", "b")).model_dump())
    case = lastro.cases.resume(case.id)
    assert (case.status, worker.calls) == ("completed", [{"task": p.Task(instruction="b")}])


@p.model_role(never="work")
def chief(number: int, team: p.Team, board: p.Board) -> p.Orders | Answer:
    """Delegate."""


def orders(to, instruction="a"):
    return p.Orders(orders=[p.Order(to=to, instruction=instruction)])


def test_a_supervisor_chooses_only_among_its_workers_and_must_conclude(workspace):
    model, worker = ScriptedModel(orders("nobody"), orders("echo"), orders("echo", "b")), scripted(echo, "done")
    case = run(workspace(model), p.supervisor("s", chief, [worker], rounds=1))
    assert (codes(case), len(worker.calls)) == (["rounds_unconcluded"], 1)
    assert "There is no nobody" in model.requests[1].text


def test_a_supervisor_may_cite_what_its_workers_cited_unless_it_may_not_see_it(workspace, tmp_path):
    (tmp_path / "pay.md").write_text("The bonus is 9000.")
    workspace().documents.add(tmp_path / "pay.md", owner="hr", classification="restricted", readers="*")
    citation = workspace().search("bonus").hits[0].citation

    @role(reads=["documents"], never="conclude")
    def finder(task: p.Task, step) -> Answer:
        return Answer(text="9000", citations=[step.search("bonus").hits[0].citation])

    cited, pattern = Answer(text="9000", citations=[citation]), p.supervisor("s", chief, [finder])
    assert run(workspace(ScriptedModel(orders("finder"), cited)), pattern).result == cited
    assert codes(run(workspace(ScriptedModel(orders("finder"), local=False)), pattern)) == ["model_confined"]


def test_a_collaboration_that_stops_moving_ends_early(workspace):
    @role(never="yield")
    def stubborn(number: int, board: p.Board) -> str:
        return "mine"

    @role(never="write")
    def arbiter(board: p.Board) -> Answer | p.Critique:
        return p.Critique(problems=["No agreement."])

    case = run(workspace(), p.collaboration("c", [stubborn], arbiter, rounds=9))
    assert str(case.open_points[0].reason) == "arbiter still objects after 2 rounds. No agreement."


def test_peers_that_pass_a_matter_back_and_forth_are_stopped_and_leave_their_path(workspace):
    def peer(name, to):
        @role(name=name, never="conclude")
        def passes(number: int, team: p.Team) -> p.Order | Answer:
            return p.Order(to=to, instruction="Yours.")

        return passes

    lastro = workspace()
    case = run(lastro, p.network("n", [peer("a", "b"), peer("b", "a")], hops=3))
    assert (codes(case), p.path_of(lastro.cases.timeline(case.id), "n")) == (["hops_exhausted"], list("abab"))


def test_roles_that_do_not_fit_a_pattern_are_refused_when_it_is_built():
    class Bare(Value):
        reason: str

    with pytest.raises(LastroError, match="spell does not take Critique"):
        p.reflection("r", spell, harsh)
    with pytest.raises(LastroError, match="reason would have no citation"):
        p.extraction("e", Bare)


@pytest.mark.parametrize(
    ("quote", "value", "outcome"),
    [
        ("o Ônibus  quebrou", "onibus quebrou", []),
        ("veio a Mariana", "Ana", ["never_accepted"]),
        ("foi R$ 1.234,50", Decimal("1234.50"), []),
        ("it was 1,234.50", Decimal("1234.50"), []),
        ("foi R$ 1.234,50", Decimal("234.50"), ["never_accepted"]),
        ("foi R$ 1.500", Decimal("1.5"), ["field_unconfirmed"]),
        ("foi R$ 15", Decimal(-15), ["field_unconfirmed"]),
        ("uns 2 mil", 2, ["field_unconfirmed"]),
        ("duas caixas", 2, ["field_unconfirmed"]),
        ("no dia 05/03", date(2026, 3, 5), []),
        ("no dia 05/03", date(2026, 5, 3), ["never_accepted"]),
        ("foi ontem", date(2026, 3, 5), ["field_unconfirmed"]),
        ("às 14h", time(14), []),
        ("às 2h da tarde", time(14), ["field_unconfirmed"]),
        ("às 14:30", time(14), ["never_accepted"]),
    ],
)
def test_an_extracted_value_must_be_in_its_quote(tmp_path, quote, value, outcome):
    form = create_model("Form", __base__=Value, field=(p.Stated[type(value)] | p.NotApplicable, ...))
    reading = {
        "field": {"value": value, "citation": {"source": "conversation.txt", "locator": "line 2", "quote": quote}}
    }
    with Lastro(tmp_path / "lastro.db", model=ScriptedModel(*[reading] * 3)) as lastro:
        assert codes(run(lastro, p.extraction("e", form), p.Text.of("Rui: e então?", f"Ana: {quote}"), form)) == outcome
