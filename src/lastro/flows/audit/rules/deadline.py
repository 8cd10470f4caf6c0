"""The contract's deadline for presenting a bill."""

from datetime import date

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import Guide
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.pricing.wordings import NO_TERM, cited, conflicting, unconfirmed
from lastro.flows.audit.rules.frame import Audit, Hold, Left, Outcome, Pass, Prepared, Refuse, Skip, rule
from lastro.flows.audit.terms.model import Deadline

_OUTPATIENT = ("guiaSP-SADT", "guiaConsulta")

LATE = Wording(
    "audit.late",
    en="Received on {received:date}, {days:number} days after {since:date}; clause {clause} allows {allowed:number}.",
    pt="Recebida em {received:date}, {days:number} dias após {since:date}; a cláusula {clause} dá {allowed:number}.",
)
NOT_RECEIVED = Wording(
    "audit.no_receipt_date",
    en="The day on which the bill was received was not given.",
    pt="A data de recebimento da conta não foi informada.",
)
NO_DISCHARGE = Wording(
    "audit.no_discharge_for_deadline",
    en="The deadline counts from the discharge, which the guide does not show.",
    pt="O prazo conta da alta, que a guia não mostra.",
)
FROM_WHEN = doubts.doubt(
    "deadline_from_when",
    to=doubts.CONTRACTS,
    en=(
        "It is late if clause {clause} counts from the service, and may not be if it counts from the discharge.",
        "the deadline's first day is not stated. Give the term its a_partir_de.",
    ),
    pt=(
        "Está fora do prazo se a cláusula {clause} conta do atendimento, e pode não estar se conta da alta.",
        "o termo inicial do prazo não foi informado. Informe o a_partir_de do termo.",
    ),
)


@rule("R05")
def in_time(audit: Audit) -> Prepared:
    deadlines = [term for term in audit.evidence.contract.terms.of(Deadline) if term.para == "faturamento"]
    if not deadlines:
        return Skip(NO_TERM())
    if not (received := audit.request.received):
        return Skip(NOT_RECEIVED())

    def check(claim: Claim, left: Left) -> Outcome:
        day = claim.line.day
        if not day or not (terms := [term for term in deadlines if term.in_force(day)]):
            return Skip(NO_TERM())
        outcomes = [_by(term, received, day, claim.guide) for term in terms]
        if len(set(map(type, outcomes))) > 1:
            return Hold(conflicting(terms), cited(terms))
        return outcomes[0]

    return check


def _by(term: Deadline, received: date, day: date, guide: Guide) -> Outcome:
    if (received - day).days <= term.dias:
        return Pass(grounds=cited([term]))
    discharge = (
        guide.stay.discharge if guide.stay else day if guide.layout in _OUTPATIENT and not guide.admission else None
    )
    since = day if term.a_partir_de == "atendimento" or not discharge else max(day, discharge)
    late = (received - since).days > term.dias
    if term.a_partir_de == "alta" and not (discharge and late):
        return Pass(grounds=cited([term])) if discharge else Skip(NO_DISCHARGE())
    doubt = unconfirmed([term])
    if not term.a_partir_de and not (discharge and late):
        since, doubt = day, FROM_WHEN(clause=term.clausula)
    reason = LATE(received=received, days=(received - since).days, since=since, clause=term.clausula, allowed=term.dias)
    stay = (guide.stay.citation,) if guide.stay and term.a_partir_de != "atendimento" else ()
    refusal = Refuse(catalogue.LATE, reason, in_bill=stay, grounds=cited([term]))
    return refusal.unless(doubt)
