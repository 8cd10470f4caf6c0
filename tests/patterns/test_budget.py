from decimal import Decimal

import pytest

from lastro import Budget, Flow, role
from lastro.patterns import Prices, model_role
from lastro.testing import ScriptedModel, tool_call
from tests.patterns.desk import QUESTION, YES, Answer, codes, desk, flow_with, requests_in

PRICES = Prices(input=2, output=10)


def spent(case):
    return case.to_json()["spent"]


def test_tokens_and_cost_add_up_over_the_steps(workspace):
    lastro = workspace(ScriptedModel(b"?", YES, prices=PRICES))
    case = lastro.run(desk, QUESTION)
    sent, got = (sum(each[name] for each in requests_in(lastro, case)) for name in ("input_tokens", "output_tokens"))
    assert (spent(case)["tokens"], Decimal(spent(case)["cost"])) == (sent + got, Decimal(2 * sent + 10 * got) / 10**6)


def test_one_unpriced_request_makes_the_total_unknown(workspace):
    lastro = workspace(ScriptedModel(b"?", ConnectionError(), prices=PRICES, fallback=ScriptedModel(YES)))
    case = lastro.run(desk, QUESTION)
    assert spent(case)["cost"] is None
    assert [each["cost"] is None for each in requests_in(lastro, case)] == [False, True]
    assert "cost unknown" in str([entry["details"] for entry in lastro.cases.timeline(case.id)])


def test_a_limit_on_cost_does_not_ask_an_unpriced_model(workspace):
    assert codes(workspace(ScriptedModel()).run(flow_with(Budget(cost=5)), QUESTION)) == ["model_unpriced"]


@pytest.mark.parametrize("limit", [{"tokens": 6000}, {"cost": Decimal("0.013")}])
def test_the_reserve_lets_the_model_write_up_what_it_has(workspace, limit):
    @role(never="guess")
    def page(number: int) -> str:
        return "text"

    def reply(request):
        return YES if request.brief.last else tool_call("page", number=len(request.turns))

    flow = flow_with(Budget(**limit, reserve=0.25), tools=[page], turns=50)
    case = workspace(ScriptedModel(*[reply] * 50, prices=PRICES)).run(flow, QUESTION)
    assert (case.status, case.result, codes(case)) == ("partial", YES, ["model_partial"])
    assert all(Decimal(spent(case)[name]) <= most for name, most in limit.items())


def test_a_nested_flow_keeps_its_own_limit(workspace):
    outer = Flow("outer", roles=[flow_with(Budget(tokens=50))], goal=Answer, budget=Budget(tokens=50_000))
    assert codes(workspace(ScriptedModel()).run(outer, QUESTION)) == ["model_budget"]


def test_requests_at_once_share_the_budget_and_code_still_runs(workspace):
    @role(never="answer")
    def splitter(count: int) -> dict[str, str]:
        return {str(number): f"question {number}" for number in range(count)}

    @model_role(never="guess")
    def clerk(question: str) -> Answer:
        """Answer."""

    @role(never="answer")
    def counter(answers: dict[str, Answer | None]) -> list[Answer]:
        return [each for each in answers.values() if each]

    flow = Flow("many", roles=[splitter, clerk, counter], goal=list[Answer], budget=Budget(tokens=2000))
    case = workspace(ScriptedModel(*[YES] * 12)).run(flow, 12)
    assert 1500 < spent(case)["tokens"] <= 2000
    assert codes(case) == ["model_budget"] * (12 - len(case.result))
