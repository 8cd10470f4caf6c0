"""A line's own arithmetic."""

from decimal import Decimal

from lastro import Reason, Wording
from lastro.flows.audit import catalogue, holds
from lastro.flows.audit.bill import ONE
from lastro.flows.audit.claims import Claim, tolerance
from lastro.flows.audit.rules.frame import PASSED, Hold, Left, Outcome, Pass, Refuse, Skip, Stage, line_rule
from lastro.formats import to_cents

WRONG_TOTAL = Wording(
    "audit.wrong_total",
    en="{quantity:number} × {unit} comes to {expected:money}, and the line bills {total:money}.",
    pt="{quantity:number} × {unit} dá {expected:money}, e a linha cobra {total:money}.",
)
LOWER_TOTAL = Wording(
    "audit.lower_total",
    en="The line bills {total:money}, less than {quantity:number} × {unit:money}.",
    pt="A linha cobra {total:money}, menos que {quantity:number} × {unit:money}.",
)
PRICE = Wording("audit.price", en="{value:money}", pt="{value:money}")
PRICE_BY_FACTOR = Wording(
    "audit.price_by_factor",
    en="{price} × the bill's factor of {factor:number}",
    pt="{price} × o fator de {factor:number} da conta",
)
NO_UNIT_PRICE = Wording(
    "audit.no_unit_price",
    en="The bill gives no unit price.",
    pt="A conta não informa o valor unitário.",
)


@line_rule("R06", Stage.TOTAL)
def adds_up(claim: Claim, left: Left) -> Outcome:
    line, quantity = claim.line, claim.quantity
    if line.unit_price is None:
        return Skip(NO_UNIT_PRICE())
    # Some producers multiply by the factor, and others have already put it in the unit price.
    lower, higher = sorted((quantity * line.unit_price, quantity * line.unit_price * line.factor))
    if left.amount > higher + tolerance(quantity):
        if doubt := holds.before_refusing_total(claim):
            return Hold(doubt)
        unit = times(PRICE(value=line.unit_price), max(line.factor, ONE))
        reason = WRONG_TOTAL(quantity=quantity, unit=unit, expected=to_cents(higher), total=left.amount)
        return Refuse(catalogue.WRONG_TOTAL, reason, leaving=to_cents(higher))
    if left.amount < lower - tolerance(quantity):
        return Pass(LOWER_TOTAL(total=left.amount, quantity=quantity, unit=line.unit_price))
    return PASSED


def times(price: Reason, factor: Decimal) -> Reason:
    return price if factor == ONE else PRICE_BY_FACTOR(price=price, factor=factor)
