"""The rules that can refuse money. Each sees what the ones before it left, so no real is refused twice."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal

from lastro import Citation, Reason, Wording
from lastro.flows.audit import catalogue, holds
from lastro.flows.audit.bill import ONE, ZERO, Line
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim, tolerance
from lastro.flows.audit.evidence import Status
from lastro.formats import CENT, to_cents


@dataclass(frozen=True, slots=True)
class Pass:
    reason: Reason | None = None


PASSED = Pass()


@dataclass(frozen=True, slots=True)
class Refuse:
    code: GlosaCode
    reason: Reason
    leaving: Decimal = ZERO
    evidence: tuple[Citation, ...] = ()
    """Places in the bill, besides the line, that the refusal rests on."""


@dataclass(frozen=True, slots=True)
class Hold:
    """The rule would refuse, on evidence too weak for it."""

    doubt: Reason


@dataclass(frozen=True, slots=True)
class Skip:
    """The rule lacks its input."""

    cause: Reason


Outcome = Pass | Refuse | Hold | Skip | None
"""None where the rule does not concern the line."""
Rule = Callable[[Claim, Decimal], Outcome]
"""Takes a line that is free of doubt, and the amount that is still unrefused."""

BEFORE_ADMISSION = Wording(
    "audit.before_admission",
    en="Dated {day:date}, before the admission on {limit:date}.",
    pt="Executado em {day:date}, antes da admissão em {limit:date}.",
)
AFTER_DISCHARGE = Wording(
    "audit.after_discharge",
    en="Dated {day:date}, after the discharge on {limit:date}.",
    pt="Executado em {day:date}, depois da alta em {limit:date}.",
)
NO_STAY = Wording(
    "audit.no_stay",
    en="The bill does not give the dates of admission and discharge.",
    pt="A conta não informa as datas de admissão e de alta.",
)
PART_OF_A_STAY = Wording(
    "audit.part_of_a_stay",
    en="The guide does not show that its billing period is the whole stay.",
    pt="A guia não mostra que o período faturado é o de toda a internação.",
)


def within_the_stay(claim: Claim, left: Decimal) -> Outcome:
    stay, day = claim.guide.stay, claim.line.day
    if not stay or not day:
        return Skip(PART_OF_A_STAY() if claim.guide.layout == "guiaResumoInternacao" else NO_STAY())
    if stay.admission and day < stay.admission:
        reason = BEFORE_ADMISSION(day=day, limit=stay.admission)
        return Refuse(catalogue.BEFORE_ADMISSION, reason, evidence=(stay.citation,))
    if stay.discharge and day > stay.discharge:
        reason = AFTER_DISCHARGE(day=day, limit=stay.discharge)
        return Refuse(catalogue.AFTER_DISCHARGE, reason, evidence=(stay.citation,))
    return PASSED if stay.admission and stay.discharge else Skip(PART_OF_A_STAY())


NOT_CONTRACTED = Wording(
    "audit.not_contracted",
    en="The contract, declared complete, has no price for this item in force on {day:date}.",
    pt="O contrato, declarado completo, não tem preço vigente para este item em {day:date}.",
)


def under_contract(claim: Claim, left: Decimal) -> Outcome:
    if claim.prices:
        return PASSED
    if doubt := holds.before_refusing_price(claim):
        return Hold(doubt)
    return Refuse(catalogue.NOT_CONTRACTED, NOT_CONTRACTED(day=claim.line.day))


NOT_RECORDED = Wording(
    "audit.not_recorded",
    en="The chart, declared complete, has no row for this item on {day:date}.",
    pt="O prontuário, declarado completo, não tem registro deste item em {day:date}.",
)
NOT_DONE = Wording(
    "audit.not_done",
    en='The chart records it as "{written}" on {day:date}.',
    pt='O prontuário registra o item como "{written}" em {day:date}.',
)
ONLY_PRESCRIBED = Wording(
    "audit.only_prescribed",
    en="The chart has it as prescribed on {day:date}, and never as done.",
    pt="O prontuário traz o item como prescrito em {day:date}, sem registro de execução.",
)


def recorded(claim: Claim, left: Decimal) -> Outcome:
    if claim.record.events:
        return PASSED
    return _refuse_by_record(claim, catalogue.NOT_RECORDED, NOT_RECORDED(day=claim.line.day))


def not_recorded_as_undone(claim: Claim, left: Decimal) -> Outcome:
    record = claim.record
    if record.done or Status.NOT_DONE not in record.statuses:
        return PASSED
    written = next(event.written for event in record.events if event.status is Status.NOT_DONE)
    return _refuse_by_record(claim, catalogue.NOT_USED, NOT_DONE(written=written, day=claim.line.day))


def not_only_prescribed(claim: Claim, left: Decimal) -> Outcome:
    if claim.record.statuses != {Status.PRESCRIBED}:
        return PASSED
    return _refuse_by_record(claim, catalogue.NOT_CHECKED, ONLY_PRESCRIBED(day=claim.line.day))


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
NO_UNIT_PRICE = Wording(
    "audit.no_unit_price",
    en="The bill gives no unit price.",
    pt="A conta não informa o valor unitário.",
)


def adds_up(claim: Claim, left: Decimal) -> Outcome:
    line, quantity = claim.line, claim.quantity
    if line.unit_price is None:
        return Skip(NO_UNIT_PRICE())
    # Some producers multiply by the factor, and others have already put it in the unit price.
    lower, higher = sorted((quantity * line.unit_price, quantity * line.unit_price * line.factor))
    if left > higher + tolerance(quantity):
        if doubt := holds.before_refusing_total(claim):
            return Hold(doubt)
        unit = _times(PRICE(value=line.unit_price), max(line.factor, ONE))
        reason = WRONG_TOTAL(quantity=quantity, unit=unit, expected=to_cents(higher), total=left)
        return Refuse(catalogue.WRONG_TOTAL, reason, leaving=to_cents(higher))
    if left < lower - tolerance(quantity):
        return Pass(LOWER_TOTAL(total=left, quantity=quantity, unit=line.unit_price))
    return PASSED


RECORD = Wording(
    "audit.record",
    en="The chart records {done:number} on {day:date}, and the line bills {quantity:number}.",
    pt="O prontuário registra {done:number} em {day:date}, e a linha cobra {quantity:number}.",
)
SHARED_RECORD = Wording(
    "audit.shared_record",
    en="The chart records {done:number} on {day:date}; earlier lines bill {taken:number}, and this {quantity:number}.",
    pt=(
        "O prontuário registra {done:number} em {day:date}; "
        "linhas anteriores cobram {taken:number}, e esta, {quantity:number}."
    ),
)


def within_the_record(claim: Claim, left: Decimal) -> Outcome:
    facts = {"done": claim.record.done, "day": claim.line.day, "quantity": claim.quantity}
    reason = SHARED_RECORD(**facts, taken=claim.taken) if claim.taken else RECORD(**facts)
    if claim.supported == claim.quantity:
        return Pass(reason)
    return _refuse_by_record(claim, catalogue.ABOVE_RECORD, reason, to_cents(left * claim.supported / claim.quantity))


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
PRICE = Wording("audit.price", en="{value:money}", pt="{value:money}")
PRICE_BY_FACTOR = Wording(
    "audit.price_by_factor",
    en="{price} × the bill's factor of {factor:number}",
    pt="{price} × o fator de {factor:number} da conta",
)
_CALLED_A_CLAUSE = re.compile(r"^(cl[aá]usula|clause|cl\.)\s*", re.IGNORECASE)
IN_CLAUSE = Wording("audit.in_clause", en="{price} (clause {clause})", pt="{price} (cláusula {clause})")


def within_the_price(claim: Claim, left: Decimal) -> Outcome:
    line, price, quantity = claim.line, claim.prices[0], claim.supported
    applied = line.factor if _multiplies_by_factor(line) else ONE
    # Where the total does not show the factor, a reduction may be in either price already: never apply it again.
    factor = applied if applied != ONE else max(line.factor, ONE)
    agreed = quantity * price.value * factor
    if left <= agreed.quantize(CENT, ROUND_CEILING):
        if factor == ONE:
            return Pass(WITHIN_PRICE(price=price.value))
        return Pass(WITHIN_PRICE_BY_FACTOR(price=price.value, factor=factor))

    named = PRICE(value=price.value)
    clause = _CALLED_A_CLAUSE.sub("", price.clause)
    named = _times(IN_CLAUSE(price=named, clause=clause) if clause else named, factor)
    # A price in whole centavos may itself be the rounding of a longer one. A longer one is exact.
    same_unit_price = line.unit_price is not None and line.unit_price <= to_cents(price.value * factor / applied)
    if same_unit_price and price.value == to_cents(price.value) and left <= agreed + tolerance(quantity):
        return Pass(ROUNDED_PRICE(price=named))
    if doubt := holds.before_refusing_price(claim):
        return Hold(doubt)
    reason = OVERPRICED(price=named, quantity=quantity, agreed=to_cents(agreed), billed=left)
    return Refuse(catalogue.OVERPRICED, reason, leaving=to_cents(agreed))


FACTOR_TAKEN_AS_BILLED = Wording(
    "audit.factor_taken_as_billed",
    en="Reductions and surcharges were taken as billed; a price table does not say which were agreed.",
    pt="Reduções e acréscimos foram aceitos como cobrados; a tabela de preços não diz quais foram pactuados.",
)


def agreed_factor(claim: Claim, left: Decimal) -> Outcome:
    return None if claim.line.factor == ONE else Skip(FACTOR_TAKEN_AS_BILLED())


RULES: dict[str, Rule] = {
    # Whole lines go first, then the quantity is cut, and what is left is repriced.
    "R26": within_the_stay,
    "R08": under_contract,
    "R31": recorded,
    "R30": not_recorded_as_undone,
    "R28": not_only_prescribed,
    "R06": adds_up,
    "R29": within_the_record,
    "R07": within_the_price,
    "R16": agreed_factor,
}


def _refuse_by_record(claim: Claim, code: GlosaCode, reason: Reason, leaving: Decimal = ZERO) -> Outcome:
    doubt = holds.before_refusing_quantity(claim)
    return Hold(doubt) if doubt else Refuse(code, reason, leaving)


def _times(price: Reason, factor: Decimal) -> Reason:
    return price if factor == ONE else PRICE_BY_FACTOR(price=price, factor=factor)


def _multiplies_by_factor(line: Line) -> bool:
    """Whether the total is explained with the factor as a multiplier, and not without it."""
    if line.factor == ONE or line.unit_price is None or line.quantity is None:
        return False
    plain, slack = line.quantity * line.unit_price, tolerance(line.quantity)
    return abs(line.total - plain * line.factor) <= slack < abs(line.total - plain)
