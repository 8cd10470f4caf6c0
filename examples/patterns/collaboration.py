"""Collaboration: two roles revise each other's wording on one board, until the arbiter settles it."""

import os

from lastro import Flow, Lastro, Value
from lastro.patterns import Board, Critique, collaboration, model_role
from lastro.testing import ScriptedModel


class Clause(Value):
    text: str


@model_role(never="speak for finance")
def legal(topic: str, board: Board) -> Clause:
    """Propose the clause, or revise the latest on the board, so that it can be enforced."""


@model_role(never="speak for legal")
def finance(topic: str, board: Board) -> Clause:
    """Revise the latest clause on the board so that accounts payable can keep to it."""


@model_role(never="write a clause of its own")
def arbiter(board: Board) -> Clause | Critique:
    """Deliver the clause if the latest two agree. Otherwise say where they differ."""


flow = Flow("clause", roles=[collaboration("drafting", [legal, finance], arbiter, rounds=3)], goal=Clause)

if __name__ == "__main__":
    agreed = Clause(text="Payment is due in 20 days.")
    script = ScriptedModel(
        *[Clause(text="Payment is due in 10 days."), agreed, Critique(problems=["10 days or 20?"])],
        *[agreed, agreed, agreed],
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        print(lastro.run(flow, "When suppliers are paid").result)
# > text='Payment is due in 20 days.'
