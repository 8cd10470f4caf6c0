"""Two small flows that search the knowledge base, and ask a person about a large amount."""

from lastro import Flow, Money, Profile, Step, Value, role
from lastro.reviews import Ask, Choice

LIMIT = 1000


class Order(Value):
    number: str
    amount: Money
    desk: str


class Checked(Value):
    clauses: int


class Paid(Value):
    number: str


@role(reads=["documents"], never="pay")
def checker(order: Order, step: Step) -> Checked:
    return Checked(clauses=len(step.search("approval of purchases").hits))


@role(never="check")
def payer(order: Order, checked: Checked) -> Paid | Ask:
    paid = Paid(number=order.number)
    if order.amount <= LIMIT:
        return paid
    return Ask(f"Pay order {order.number}?", approve=Choice("It is paid.", paid), to=order.desk, amount=order.amount)


def admit(order: Order) -> Profile:
    return Profile(key=order.number, label=f"order {order.number}")


orders = Flow("orders", roles=[checker, payer], goal=Paid)
refunds = Flow("refunds", roles=[checker, payer], goal=Paid)
orders.intake(admit)
refunds.intake(admit)
