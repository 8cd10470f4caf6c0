"""Plan and execute: a person approves each plan, two tasks run at once, and a failure is planned around."""

import os

from lastro import CannotTell, Flow, Lastro, Value, role
from lastro.patterns import Board, Plan, Planned, Task, Team, model_role, plan_and_execute
from lastro.testing import ScriptedModel


class Report(Value):
    lines: tuple[str, ...]


@model_role(never="do a task itself")
def planner(goal: str, team: Team, board: Board) -> Plan:
    """Plan the fewest tasks that reach the goal. Do not plan again what the board shows has failed."""


@role(never="estimate")
def ledger(task: Task) -> str:
    """Gives what was paid to the supplier."""
    return "paid R$ 900,00"


@role(never="estimate")
def portal(task: Task) -> str | CannotTell:
    """Gives what the supplier billed, from its portal."""
    return CannotTell("The portal is closed for the month.")


@role(never="estimate")
def mailbox(task: Task) -> str:
    """Gives what the supplier billed, from its e-mails."""
    return "billed R$ 1.030,00"


@role(never="add a fact")
def writer(board: Board) -> Report:
    return Report(lines=[f"{each.by}: {each.value}" for each in board.findings])


checking = plan_and_execute("checking", planner, [ledger, portal, mailbox], writer, approver="controller")
flow = Flow("statement", roles=[checking], goal=Report)

if __name__ == "__main__":
    paid = Planned(id="1", to="ledger", instruction="What was paid to ACME?")
    script = ScriptedModel(
        Plan(tasks=[paid, Planned(id="2", to="portal", instruction="What did ACME bill?")]),
        Plan(tasks=[paid, Planned(id="2", to="mailbox", instruction="What did ACME bill?")]),
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        case = lastro.run(flow, "Compare what ACME billed with what was paid.")
        while case.reviews and "approve" in (review := case.reviews[0]).choices:
            print(review.question.text)
            lastro.reviews.decide(review.id, "approve", by="controller", reason="It only reads.")
            case = lastro.cases.resume(case.id)
        print(case.result)
# > Carry out this plan? 1. ledger: What was paid to ACME? 2. portal: What did ACME bill?
# > Carry out this plan? 1. ledger: What was paid to ACME? 2. mailbox: What did ACME bill?
# > lines=('ledger: paid R$ 900,00', 'mailbox: billed R$ 1.030,00')
