"""The contract's price, against what is billed."""

import re
from decimal import ROUND_CEILING

from lastro import Wording
from lastro.flows.audit import catalogue, holds
from lastro.flows.audit.bill import ONE, Line
from lastro.flows.audit.claims import Claim, tolerance
from lastro.flows.audit.rules.frame import PASSED, Hold, Left, Outcome, Pass, Refuse, Skip, Stage, line_rule
from lastro.flows.audit.rules.total import PRICE, times
from lastro.formats import CENT, to_cents

NOT_CONTRACTED = Wording(
    "audit.not_contracted",
    en="The contract, declared complete, has no price for this item in force on {day:date}.",
    pt="O contrato, declarado completo, não tem preço vigente para este item em {day:date}.",
)


@line_rule("R08", Stage.LINE)
def under_contract(claim: Claim, left: Left) -> Outcome:
    if claim.prices:
        return PASSED
    if doubt := holds.before_refusing_price(claim):
        return Hold(doubt)
    return Refuse(catalogue.NOT_CONTRACTED, NOT_CONTRACTED(day=claim.line.day))


WITHIN_PRICE = Wording(
    "audit.within_price",
    en="The amount is within the contract's price of {price:money}.",
    pt="O valor respeita o preço contratado de {price:money}.",
)
WITHIN_PRICE_BY_FACTOR = Wording(
    "audit.within_price_by_factor",
    en="The amount is within the contract's price of {price:money}, times the bill's own factor of {factor:number}. "
    "Whether that factor was agreed was not checked.",
    pt="O valor respeita o preço contratado de {price:money}, vezes o fator de {factor:number} da própria conta. "
    "Não se conferiu se esse fator foi pactuado.",
)
ROUNDED_PRICE = Wording(
    "audit.rounded_price",
    en="The unit price is within the contract's {price}, and the total differs only by its rounding.",
    pt="O valor unitário respeita o preço contratado de {price}, e o total difere só pelo arredondamento.",
)
OVERPRICED = Wording(
    "audit.overpriced",
    en="At the contract's price of {price}, {quantity:number} comes to {agreed:money}, not {billed:money}.",
    pt="Ao preço contratado de {price}, a quantidade de {quantity:number} dá {agreed:money}, e não {billed:money}.",
)
_CALLED_A_CLAUSE = re.compile(r"^(cl[aá]usula|clause|cl\.)\s*", re.IGNORECASE)
IN_CLAUSE = Wording("audit.in_clause", en="{price} (clause {clause})", pt="{price} (cláusula {clause})")


@line_rule("R07", Stage.PRICE)
def within_the_price(claim: Claim, left: Left) -> Outcome:
    line, price, quantity = claim.line, claim.prices[0], left.quantity
    applied = line.factor if _multiplies_by_factor(line) else ONE
    # Where the total does not show the factor, a reduction may be in either price already: never apply it again.
    factor = applied if applied != ONE else max(line.factor, ONE)
    agreed = quantity * price.value * factor
    if left.amount <= agreed.quantize(CENT, ROUND_CEILING):
        if factor == ONE:
            return Pass(WITHIN_PRICE(price=price.value))
        return Pass(WITHIN_PRICE_BY_FACTOR(price=price.value, factor=factor))

    named = PRICE(value=price.value)
    clause = _CALLED_A_CLAUSE.sub("", price.clause)
    named = times(IN_CLAUSE(price=named, clause=clause) if clause else named, factor)
    # A price in whole centavos may itself be the rounding of a longer one. A longer one is exact.
    same_unit_price = line.unit_price is not None and line.unit_price <= to_cents(price.value * factor / applied)
    if same_unit_price and price.value == to_cents(price.value) and left.amount <= agreed + tolerance(quantity):
        return Pass(ROUNDED_PRICE(price=named))
    if doubt := holds.before_refusing_price(claim):
        return Hold(doubt)
    reason = OVERPRICED(price=named, quantity=quantity, agreed=to_cents(agreed), billed=left.amount)
    return Refuse(catalogue.OVERPRICED, reason, leaving=to_cents(agreed))


FACTOR_TAKEN_AS_BILLED = Wording(
    "audit.factor_taken_as_billed",
    en="Reductions and surcharges were taken as billed; a price table does not say which were agreed.",
    pt="Reduções e acréscimos foram aceitos como cobrados; a tabela de preços não diz quais foram pactuados.",
)


@line_rule("R16", Stage.FACTOR)
def agreed_factor(claim: Claim, left: Left) -> Outcome:
    return None if claim.line.factor == ONE else Skip(FACTOR_TAKEN_AS_BILLED())


def _multiplies_by_factor(line: Line) -> bool:
    """Whether the total is explained with the factor as a multiplier, and not without it."""
    if line.factor == ONE or line.unit_price is None or line.quantity is None:
        return False
    plain, slack = line.quantity * line.unit_price, tolerance(line.quantity)
    return abs(line.total - plain * line.factor) <= slack < abs(line.total - plain)
