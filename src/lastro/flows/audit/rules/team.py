"""Who is paid for a procedure, against the contract's limit and the surgical report."""

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.pricing.acts import Act, same_person
from lastro.flows.audit.pricing.evidence import SURGEON
from lastro.flows.audit.pricing.wordings import cited, conflicting, unconfirmed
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
    rule,
)
from lastro.flows.audit.rules.inclusions import inclusions_of
from lastro.flows.audit.terms.model import Assistants

_ASSISTANTS = ("01", "02", "03", "04")
_IN_EVERY_REPORT = (*_ASSISTANTS, "05")  # an anaesthetist has a sheet of their own

TOO_MANY = Wording(
    "audit.too_many_assistants",
    en="The line pays assistant number {place}, and clause {clause} allows {allowed} for this procedure.",
    pt="A linha paga o {place}º auxiliar, e a cláusula {clause} admite {allowed} para este procedimento.",
)
NOT_IN_THE_TEAM = Wording(
    "audit.not_in_the_team",
    en="The line pays grauPart {role}, and the team in the chart has only {recorded}.",
    pt="A linha paga o grau de participação {role}, e a equipe no prontuário tem apenas {recorded}.",
)
NO_TEAM = Wording(
    "audit.no_team",
    en="The chart does not list the team (equipe), and no term limits the assistants.",
    pt="O prontuário não lista a equipe (equipe), e nenhum termo limita os auxiliares.",
)
OTHER_TEAM = doubts.doubt(
    "other_team",
    to=doubts.RECORDS,
    en=(
        "The team in the chart does not clearly have the member billed as grauPart {role}.",
        "the team billed differs from the one recorded. Ask for the surgical report or the anaesthesia sheet.",
    ),
    pt=(
        "A equipe no prontuário não mostra com clareza o membro cobrado com grau de participação {role}.",
        "a equipe cobrada difere da registrada. Peça a descrição cirúrgica ou a ficha de anestesia.",
    ),
)


@rule("R19")
def in_the_team(audit: Audit) -> Prepared:
    contract = audit.evidence.contract
    limits = contract.terms.of(Assistants)
    if not limits and not any(operation.team for operation in contract.operations):
        return Skip(NO_TEAM())
    acts = audit.once(inclusions_of).acts

    def check(claim: Claim, left: Left) -> Outcome:
        if not claim.line.team_roles:
            return None
        act = acts.of(claim.line)
        own = [term for term in limits if term.in_force(act.day) and term.itens.has(act.line)]
        if fault := _beyond_the_limit(act, own) or _against_the_report(act):
            return fault
        if act.team or own:
            return Pass(grounds=(*cited(own), *act.places))
        return PASSED if set(act.roles) == {SURGEON} else Skip(NO_TEAM())

    return check


def _beyond_the_limit(act: Act, terms: list[Assistants]) -> Outcome:
    if not set(act.roles) <= set(_ASSISTANTS):
        return None
    place = int(min(act.roles))
    if not (exceeded := [term for term in terms if place > term.quantidade]):
        return None
    if len(exceeded) < len(terms):
        return Hold(conflicting(terms), cited(terms))
    reason = TOO_MANY(place=place, clause=terms[0].clausula, allowed=terms[0].quantidade)
    refusal = Refuse(catalogue.MEMBER_NOT_ALLOWED, reason, grounds=cited(terms))
    return refusal.unless(unconfirmed(terms))


def _against_the_report(act: Act) -> Outcome:
    if not act.team:
        return None
    recorded = {member.role for member in act.team}
    alone = len(act.roles) == 1
    billed = act.line.professionals[0] if alone and act.line.professionals else ""
    known_as = {member.role for member in act.team if billed and member.who and same_person(billed, member.who)}
    for role in act.roles:
        if role in recorded:
            all_named = all(member.who for member in act.team if member.role == role)
            if billed and all_named and role not in known_as:
                return Hold(OTHER_TEAM(role=role), act.places)
        elif role in _IN_EVERY_REPORT and alone and "" not in recorded and not known_as:
            reason = NOT_IN_THE_TEAM(role=role, recorded=sorted(recorded))
            return Refuse(catalogue.MEMBER_NOT_RECORDED, reason, grounds=act.places)
        elif role != SURGEON:
            return Hold(OTHER_TEAM(role=role), act.places)
    return None
