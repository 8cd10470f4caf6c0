"""The contract's price, against what is billed."""

import re
from dataclasses import replace
from decimal import ROUND_CEILING

from lastro import Reason, Wording
from lastro.flows.audit import catalogue, holds
from lastro.flows.audit.bill import ONE, Line
from lastro.flows.audit.claims import Claim, tolerance
from lastro.flows.audit.evidence import Price
from lastro.flows.audit.pricing.tariff import Tariffs, within
from lastro.flows.audit.pricing.wordings import cited, unconfirmed
from lastro.flows.audit.rules.factors import multiplied, tariffs_of
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Hold,
    Left,
    Outcome,
    Pass,
    Prepared,
    Refuse,
    Stage,
    line_rule,
    rule,
)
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


BY_FORMULA = Wording("audit.by_formula", en="{price} = {working}", pt="{price} = {working}")
WITHIN_TERMS = Wording(
    "audit.within_terms",
    en="The amount is within the contract's price of {price}.",
    pt="O valor respeita o preço contratado de {price}.",
)


@rule("R07", Stage.PRICE)
def within_the_price(audit: Audit) -> Prepared:
    if not (tariffs := audit.once(tariffs_of)):
        return _within_the_price

    def check(claim: Claim, left: Left) -> Outcome:
        price, tariff = claim.prices[0], tariffs.of(claim, left.quantity)
        grounds = (*price.term, *tariff.grounds)
        if tariff.doubt:
            return Hold(tariff.doubt, grounds)
        match outcome := _within_the_price(claim, left, tariffs):
            case Refuse():
                rounding = cited(tariffs.rounding(claim.line))
                refusal = replace(outcome, grounds=(*grounds, *rounding))
                return refusal.unless(unconfirmed(tariff.terms))
            case Pass() | Hold():
                return replace(outcome, grounds=grounds) if grounds else outcome
        return outcome

    return check


def _within_the_price(claim: Claim, left: Left, tariffs: Tariffs | None = None) -> Outcome:
    line, price, quantity = claim.line, claim.prices[0], left.quantity
    applied = line.factor if _multiplies_by_factor(line) else ONE
    # Where the total does not show the factor, a reduction may be in either price already: never apply it again.
    factor = applied if applied != ONE else max(line.factor, ONE)
    by_terms = tariffs.of(claim, quantity).in_the_price if tariffs else None
    if by_terms is not None and within(left.amount, quantity, price.value, by_terms):
        return Pass(WITHIN_TERMS(price=multiplied(_named(price), [by_terms])))
    agreed = quantity * price.value * max(factor, by_terms or factor)
    rounds = tariffs and tariffs.rounding(line)
    leaving = tariffs.rounded(line, agreed) if tariffs else to_cents(agreed)
    if left.amount <= (leaving if rounds else agreed.quantize(CENT, ROUND_CEILING)):
        if tariffs:
            return Pass(WITHIN_TERMS(price=times(_named(price), factor)))
        if factor == ONE:
            return Pass(WITHIN_PRICE(price=price.value))
        return Pass(WITHIN_PRICE_BY_FACTOR(price=price.value, factor=factor))

    named = multiplied(_named(price), [by_terms]) if by_terms and by_terms > factor else times(_named(price), factor)
    # A price in whole centavos may itself be the rounding of a longer one. A longer one is exact, unless it is a
    # formula's and the contract does not say how to round it.
    same_unit_price = line.unit_price is not None and line.unit_price <= to_cents(price.value * factor / applied)
    inexact = not rounds and (price.working or price.value == to_cents(price.value))
    if same_unit_price and inexact and left.amount <= agreed + tolerance(quantity):
        return Pass(ROUNDED_PRICE(price=named))
    if doubt := holds.before_refusing_price(claim):
        return Hold(doubt)
    reason = OVERPRICED(price=named, quantity=quantity, agreed=leaving, billed=left.amount)
    return Refuse(catalogue.OVERPRICED, reason, leaving=leaving)


def _named(price: Price) -> Reason:
    named = PRICE(value=price.value)
    if price.working:
        named = BY_FORMULA(price=named, working=price.working)
    clause = _CALLED_A_CLAUSE.sub("", price.clause)
    return IN_CLAUSE(price=named, clause=clause) if clause else named


def _multiplies_by_factor(line: Line) -> bool:
    """Whether the total is explained with the factor as a multiplier, and not without it."""
    if line.factor == ONE or line.unit_price is None or line.quantity is None:
        return False
    plain, slack = line.quantity * line.unit_price, tolerance(line.quantity)
    return abs(line.total - plain * line.factor) <= slack < abs(line.total - plain)
