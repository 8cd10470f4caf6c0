"""Supervisor: a model chooses among the declared workers, and consolidates what they find."""

import os

from lastro import Flow, Lastro, Value, role
from lastro.patterns import Board, Order, Orders, Task, Team, model_role, supervisor
from lastro.testing import ScriptedModel


class Reply(Value):
    text: str


@model_role(never="answer from memory")
def chief(question: str, team: Team, board: Board) -> Orders | Reply:
    """Ask the team for what the question needs. Reply once the board has it."""


@role(never="speak of pay")
def leave(task: Task) -> str:
    """Knows each employee's days of leave."""
    return "12 days left"


@role(never="speak of leave")
def payroll(task: Task) -> str:
    """Knows the dates of payments."""
    return "paid on the 5th"


flow = Flow("helpdesk", roles=[supervisor("desk", chief, [leave, payroll], rounds=3)], goal=Reply)

if __name__ == "__main__":
    script = ScriptedModel(
        Orders(orders=[Order(to="leave", instruction="Ana's days?"), Order(to="payroll", instruction="Next date?")]),
        Reply(text="You have 12 days left, and are paid on the 5th."),
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        print(lastro.run(flow, "I am Ana. How much leave do I have, and when am I paid?").result)
# > text='You have 12 days left, and are paid on the 5th.'
