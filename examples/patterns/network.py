"""Network: each peer passes the matter to the one it needs, and the path is read back from the case."""

import os

from lastro import Flow, Lastro, Value, role
from lastro.patterns import Order, Task, Team, model_role, network, path_of
from lastro.testing import ScriptedModel


class Reply(Value):
    text: str


@model_role(never="answer for another desk")
def reception(complaint: str, team: Team) -> Order | Reply:
    """Receives complaints, and passes each to the desk that can settle it."""


@model_role(never="speak of deliveries")
def billing(complaint: str, task: Task, team: Team) -> Order | Reply:
    """Settles what is wrong in an invoice."""


@role(never="speak of invoices")
def shipping(task: Task) -> Reply:
    """Knows where each order is."""
    return Reply(text="The second box of order 88 left today.")


flow = Flow("complaint", roles=[network("desks", [reception, billing, shipping], hops=4)], goal=Reply)

if __name__ == "__main__":
    script = ScriptedModel(
        Order(to="billing", instruction="Billed for two boxes, got one."),
        Order(to="shipping", instruction="Where is the second box of order 88?"),
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        case = lastro.run(flow, "Order 88: I was billed for two boxes and got one.")
        print(case.result, path_of(lastro.cases.timeline(case.id), "desks"))
# > text='The second box of order 88 left today.' ['reception', 'billing', 'shipping']
