"""The days of the stay."""

from lastro import Wording
from lastro.flows.audit import catalogue
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.rules.frame import PASSED, Left, Outcome, Refuse, Skip, Stage, line_rule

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


@line_rule("R26", Stage.LINE)
def within_the_stay(claim: Claim, left: Left) -> Outcome:
    return against_the_stay(claim)


def against_the_stay(claim: Claim) -> Outcome:
    stay, day = claim.guide.stay, claim.line.day
    if not stay or not day:
        return Skip(PART_OF_A_STAY() if claim.guide.layout == "guiaResumoInternacao" else NO_STAY())
    if stay.admission and day < stay.admission:
        reason = BEFORE_ADMISSION(day=day, limit=stay.admission)
        return Refuse(catalogue.BEFORE_ADMISSION, reason, in_bill=(stay.citation,))
    if stay.discharge and day > stay.discharge:
        reason = AFTER_DISCHARGE(day=day, limit=stay.discharge)
        return Refuse(catalogue.AFTER_DISCHARGE, reason, in_bill=(stay.citation,))
    return PASSED if stay.admission and stay.discharge else Skip(PART_OF_A_STAY())
