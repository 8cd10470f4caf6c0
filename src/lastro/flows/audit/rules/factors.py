"""Surcharges, shares and reductions. Each rule takes only the part of an excess that its own factor explains."""

from collections.abc import Sequence
from decimal import Decimal
from math import prod

from lastro import Reason, Wording
from lastro.flows.audit import catalogue, holds
from lastro.flows.audit.bill import ONE
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.pricing.factor import Standing
from lastro.flows.audit.pricing.tariff import TAKEN_AS_BILLED, Tariffs, within
from lastro.flows.audit.pricing.wordings import NO_TERM, cited, unconfirmed
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Hold,
    Left,
    Outcome,
    Pass,
    Prepared,
    Refuse,
    Skip,
    Stage,
    rule,
)
from lastro.flows.audit.rules.inclusions import inclusions_of
from lastro.flows.audit.rules.premises import premises_of
from lastro.flows.audit.rules.total import PRICE
from lastro.flows.audit.terms.model import AccessReduction, Ladder, RoomSurcharge, Urgency

WORKED_OUT = Wording(
    "audit.worked_out",
    en="{finding} {quantity:number} × {price} comes to {agreed:money}, not {billed:money}.",
    pt="{finding} {quantity:number} × {price} dá {agreed:money}, e não {billed:money}.",
)
TIMES = Wording("audit.times", en="{price} × {factor:number}", pt="{price} × {factor:number}")
NOT_AGREED = Wording(
    "audit.factor_not_agreed",
    en="No term in force on {day:date} gives this item a factor of {factor:number}.",
    pt="Nenhum termo vigente em {day:date} dá a este item o fator de {factor:number}.",
)
UNCHECKED = Wording(
    "audit.surcharge_unchecked",
    en="Its surcharge, a factor of {factor:number}, is taken as billed and was not checked. {cause}",
    pt="O adicional, de fator {factor:number}, foi aceito como cobrado, sem conferência. {cause}",
)


def tariffs_of(audit: Audit) -> Tariffs | None:
    if not audit.evidence.contract.terms:
        return None
    is_paid = audit.once(premises_of).is_paid
    return Tariffs(audit.evidence, audit.once(inclusions_of), is_paid, complete=audit.request.contract_complete)


@rule("R17", Stage.FACTOR)
def urgency_is_due(audit: Audit) -> Prepared:
    return _by_its_factor(audit, "R17", Urgency)


@rule("R18", Stage.FACTOR)
def room_surcharge_is_due(audit: Audit) -> Prepared:
    return _by_its_factor(audit, "R18", RoomSurcharge)


@rule("R14", Stage.FACTOR)
def reduced_for_the_same_access(audit: Audit) -> Prepared:
    return _by_its_factor(audit, "R14", AccessReduction, Ladder)


@rule("R15", Stage.FACTOR)
def reduced_for_another_access(audit: Audit) -> Prepared:
    return _by_its_factor(audit, "R15", AccessReduction, Ladder)


def _by_its_factor(audit: Audit, name: str, *kinds: type) -> Prepared:
    tariffs = audit.once(tariffs_of)
    if not tariffs or not tariffs.has(*kinds):
        return Skip(NO_TERM())

    def check(claim: Claim, left: Left) -> Outcome:
        for factor, billed in tariffs.of(claim, left.quantity).under(name):
            if factor.standing is Standing.UNKNOWN:
                if billed > ONE:
                    return Skip(factor.reason, UNCHECKED(factor=billed, cause=factor.reason))
                return Skip(factor.reason) if factor.value == ONE else PASSED
            if billed > factor.due(billed) and (
                cut := _cut(tariffs, name, claim, left, factor.code, factor.reason, factor.doubt)
            ):
                return cut
            return Pass(factor.reason) if factor.standing in (Standing.REQUIRED, Standing.EARNED) else PASSED
        return None

    return check


@rule("R16", Stage.FACTOR)
def agreed_factor(audit: Audit) -> Prepared:
    if not (tariffs := audit.once(tariffs_of)):
        return lambda claim, _: None if claim.line.factor == ONE else Skip(TAKEN_AS_BILLED())

    def check(claim: Claim, left: Left) -> Outcome:
        line, tariff = claim.line, tariffs.of(claim, left.quantity)
        if not tariff.billed and line.factor == ONE:
            return None
        own = tariff.under("R16")
        if share := next((factor for factor, billed in own if billed > factor.due(billed)), None):
            cut = _cut(tariffs, "R16", claim, left, catalogue.FACTOR_NOT_AGREED, share.reason)
        else:
            code = catalogue.SURCHARGE_NOT_AGREED if line.factor > ONE else catalogue.FACTOR_NOT_AGREED
            cut = _cut(tariffs, "R16", claim, left, code, NOT_AGREED(day=line.day, factor=line.factor))
        if cut:
            return cut
        if unknown := next((factor for factor, _ in own if factor.standing is Standing.UNKNOWN), None):
            return Skip(unknown.reason)
        return Pass(next((factor.reason for factor, billed in own if billed != ONE), None))

    return check


def _cut(
    tariffs: Tariffs, name: str, claim: Claim, left: Left, code: GlosaCode, finding: Reason, doubt: Reason | None = None
) -> Outcome:
    """Down to the price times the multipliers that stay after the rule. None where the amount is within that."""
    tariff, price = tariffs.of(claim, left.quantity), claim.prices[0].value
    multipliers = tariff.after(name)
    multiplier = prod(multipliers, start=ONE)
    if within(left.amount, left.quantity, price, multiplier):
        return None
    terms = [*(tariff.terms or tariffs.surcharges), *tariffs.rounding(claim.line)]
    if weak := holds.before_refusing_price(claim):
        return Hold(weak, cited(terms))
    agreed = tariffs.rounded(claim.line, left.quantity * price * multiplier)
    reason = WORKED_OUT(
        finding=finding,
        quantity=left.quantity,
        price=multiplied(PRICE(value=price), multipliers),
        agreed=agreed,
        billed=left.amount,
    )
    refusal = Refuse(code, reason, leaving=agreed, grounds=cited(terms))
    return refusal.unless(doubt or unconfirmed(terms))


def multiplied(price: Reason, multipliers: Sequence[Decimal]) -> Reason:
    for each in multipliers:
        price = TIMES(price=price, factor=round(each, 6))
    return price
