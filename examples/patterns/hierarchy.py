"""Supervisors of supervisors: a model chooses the department, whose own chief is code."""

import os

from lastro import Flow, Lastro, Value, role
from lastro.patterns import Board, Order, Orders, Task, Team, model_role, path_of, supervisor
from lastro.testing import ScriptedModel


class Reply(Value):
    text: str


@role(never="speak of tax")
def registry(task: Task) -> str:
    return "active since 2019"


@role(never="speak of registration")
def tax(task: Task) -> str:
    return "no debts"


@role(never="skip a check")
def head_of_compliance(task: Task, team: Team, board: Board) -> Orders | Reply:
    """Checks a supplier's registration and taxes."""
    if not board.findings:
        return Orders(orders=[Order(to=member.name, instruction=task.instruction) for member in team.members])
    return Reply(text=", ".join(str(each.failed or each.value) for each in board.findings))


@model_role(never="check a supplier itself")
def director(question: str, team: Team, board: Board) -> Orders | Reply:
    """Send the question to the right department, and pass on its answer."""


compliance = supervisor("compliance", head_of_compliance, [registry, tax])
flow = Flow("onboarding", roles=[supervisor("company", director, [compliance])], goal=Reply)

if __name__ == "__main__":
    script = ScriptedModel(
        Orders(orders=[Order(to="compliance", instruction="Check ACME.")]),
        Reply(text="ACME is active and has no debts."),
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        case = lastro.run(flow, "Can we buy from ACME?")
        print(case.result, path_of(lastro.cases.timeline(case.id), "company"))
# > text='ACME is active and has no debts.' ['director', 'compliance', 'director']
