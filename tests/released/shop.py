"""A user's flows, as written for format 1. The stored cases name this module, so it may only be added to."""

from lastro import Effect, Flow, Money, Step, Value, role
from lastro.demands import Continuity, Demand, Reply
from lastro.reviews import Approval
from lastro.testing import Crash

calls: list[str] = []
bank: list[str] = []
"""The outside system."""
dying: dict[str, str] = {}
"""The invoices whose payment kills the process, "before" or "after" it reaches the bank."""


class Invoice(Value):
    number: str
    amount: Money


class Checked(Value):
    invoice: Invoice


class Receipt(Value):
    reference: str


@role(never="pay")
def checker(invoice: Invoice) -> Checked:
    calls.append(invoice.number)
    return Checked(invoice=invoice)


@role(
    never="choose an amount",
    effect=Effect(key=lambda checked: checked.invoice.number),
    approval=Approval(question=lambda checked: "Pay?", amount=lambda checked: checked.invoice.amount, above=1000),
)
def payer(checked: Checked, step: Step) -> Receipt:
    death = dying.pop(step.key, None)
    if death != "before":
        bank.append(step.key)
    if death:
        raise Crash
    return Receipt(reference=step.key)


@payer.reconcile
def look_up(step: Step) -> Receipt | None:
    return Receipt(reference=step.key) if step.key in bank else None


@role(never="quote a price")
def buyer(invoice: Invoice) -> Reply | Demand:
    stop = Continuity(result="The invoice is read.", gap="It has no order.", next_move="File it")
    return Demand(to="purchasing", request=f"Find the order of {invoice.number}.", expects="A number", continuity=stop)


@role(never="invent an order")
def filer(reply: Reply) -> str:
    return f"Filed under {reply.result}"


pay = Flow("pay", roles=[checker, payer], goal=Receipt)
match = Flow("match", roles=[buyer, filer], goal=str)
