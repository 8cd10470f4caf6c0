"""Small values and roles that the engine's tests combine."""

from decimal import Decimal

from lastro import Citation, Money, Value, role


class Order(Value):
    id: str = "A-1"
    amount: Money = Decimal("100.00")


class Quote(Value):
    amount: Money
    citations: tuple[Citation, ...] = ()


class Checked(Value):
    amount: Money


class Receipt(Value):
    number: str


@role(never="approve")
def quoter(order: Order) -> Quote:
    return Quote(amount=order.amount)


@role(never="change a quote")
def checker(quote: Quote) -> Checked:
    return Checked(amount=quote.amount)


def kinds(lastro, case):
    return [entry["kind"] for entry in lastro.cases.timeline(case.id)]


def texts(case):
    return [str(point.reason) for point in case.open_points]


def decide(lastro, case, choice, **options):
    [review] = case.reviews
    lastro.reviews.decide(review.id, choice, **{"by": "manager", "reason": "checked", **options})
    return lastro.cases.resume(case.id)
