"""What the contract pays through another line: a package, a daily rate or fee, or a main procedure."""

from functools import partial

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.pricing.inclusions import Inclusions
from lastro.flows.audit.pricing.wordings import NO_TERM, cited, conflicting, unconfirmed
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Hold,
    Left,
    Outcome,
    Prepared,
    Propose,
    Refuse,
    Skip,
    rule,
)
from lastro.flows.audit.rules.premises import premises_of
from lastro.flows.audit.terms.model import Inclusion, Package, PartOf

INCLUDING_RULES = ("R11", "R12", "R13")

INCLUDED = Wording(
    "audit.included",
    en="By clause {clause}, it is included in item {item} ({code} of {day:date}): its {amount:money} is not due.",
    pt="Pela cláusula {clause}, está incluso no item {item} ({code} de {day:date}); os {amount:money} não são devidos.",
)
CONTAINER_IN_DOUBT = doubts.doubt(
    "container_in_doubt",
    to=doubts.AUDITOR,
    en=(
        "It is included in item {item} only if that is paid, which its record, price or date leaves open.",
        "included in an item that is itself in doubt. Settle that item first.",
    ),
    pt=(
        "Só está incluso no item {item} se este for pago, o que o registro, o preço ou a data dele deixam em aberto.",
        "incluso em item que está em dúvida. Resolva esse item primeiro.",
    ),
)


def inclusions_of(audit: Audit) -> Inclusions:
    return Inclusions(audit.bill, audit.evidence)


@rule("R11")
def outside_packages(audit: Audit) -> Prepared:
    return _not_included(audit, "R11", Package, catalogue.IN_PACKAGE)


@rule("R12")
def outside_rates(audit: Audit) -> Prepared:
    return _not_included(audit, "R12", Inclusion, catalogue.IN_RATE)


@rule("R13")
def outside_the_main_procedure(audit: Audit) -> Prepared:
    return _not_included(audit, "R13", PartOf, catalogue.IN_MAIN_PROCEDURE)


def _not_included(audit: Audit, name: str, kind: type[Package | Inclusion | PartOf], code: GlosaCode) -> Prepared:
    if not audit.evidence.contract.terms.of(kind):
        return Skip(NO_TERM())
    inclusions, premises = audit.once(inclusions_of), audit.once(premises_of)

    def check(claim: Claim, left: Left) -> Outcome:
        is_paid = partial(premises.is_paid, usual=True, rule=name, asking=claim.line)
        if not (found := inclusions.find(kind, claim.line, is_paid)):
            return PASSED
        term, container = found.term, found.container
        if found.against:
            return Hold(conflicting([term, *found.against]), cited([term, *found.against]))
        item = container.line
        refusal = Refuse(
            code,
            INCLUDED(clause=term.clausula, item=item.sequence, code=item.code, day=item.day, amount=left.amount),
            in_bill=(item.citation,),
            grounds=cited([term]),
        )
        if not found.stands:
            payers = inclusions.containers(kind, claim.line)
            return Propose(refusal, CONTAINER_IN_DOUBT(item=item.sequence), included_in=payers)
        if files := container.machine_read:
            return Propose(refusal, doubts.MACHINE_READ(files=files))
        return refusal.unless(unconfirmed([term]))

    return check
