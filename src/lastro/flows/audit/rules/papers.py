"""What must be on file for an item: its prescription, and its record."""

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import Kind
from lastro.flows.audit.chart.tokens import tokens_of
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.evidence import Event, Status
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Left,
    Outcome,
    Pass,
    Prepared,
    Propose,
    Refuse,
    Skip,
    Stage,
    rule,
)

PRESCRIPTIONS_NOT_COMPLETE = Wording(
    "audit.prescriptions_not_complete",
    en="The chart is not declared to have every prescription.",
    pt="Não se declarou que o prontuário traz todas as prescrições.",
)
NO_PRESCRIPTIONS = Wording(
    "audit.no_prescriptions",
    en="The chart has no prescription of any item billed, or has a file that was not read.",
    pt="O prontuário não traz prescrição de nenhum item cobrado, ou tem arquivo não lido.",
)
NOT_PRESCRIBED = Wording(
    "audit.not_prescribed",
    en="The prescriptions, declared complete, do not have this drug on {day:date} or on the day before.",
    pt="As prescrições, declaradas completas, não trazem este medicamento em {day:date} nem na véspera.",
)
PERHAPS_ON_THE_SHEET = doubts.doubt(
    "prescription_in_text",
    to=doubts.AUDITOR,
    en=(
        "The chart is in text, where a prescription may have gone unread.",
        "no prescription was read in the chart's text. Check the cited page.",
    ),
    pt=(
        "O prontuário está em texto, no qual uma prescrição pode não ter sido lida.",
        "não se leu a prescrição no texto do prontuário. Confira a página citada.",
    ),
)


@rule("R27", Stage.LINE)
def was_prescribed(audit: Audit) -> Prepared:
    if not audit.request.prescriptions_complete:
        return Skip(PRESCRIPTIONS_NOT_COMPLETE())
    uses = audit.evidence.uses
    eves = {index: use.ordered_on_the_eve for use in uses for index in use.lines if use.ordered_on_the_eve}
    events = [event for use in uses for event in use.events]
    if audit.evidence.unread_chart or not (eves or any(map(_is_an_order, events))):
        return Skip(NO_PRESCRIPTIONS())
    only_tables = all(event.read_by == "table" for event in events)

    def check(claim: Claim, left: Left) -> Outcome:
        if claim.line.kind is not Kind.DRUG or claim.record.doubt or claim.record.unclear:
            return None
        if Status.NOT_DONE in claim.record.statuses or any(map(_is_an_order, claim.record.events)):
            return PASSED  # what is suspended had been ordered
        if eve := eves.get(claim.line.id):
            return Pass(grounds=eve)
        refusal = Refuse(catalogue.NOT_PRESCRIBED, NOT_PRESCRIBED(day=claim.line.day))
        return refusal if only_tables else Propose(refusal, PERHAPS_ON_THE_SHEET())

    return check


def _is_an_order(event: Event) -> bool:
    """A prescription's line counts as done once nursing has checked it, and is then known by its frequency."""
    if event.status is Status.PRESCRIBED:
        return True
    return event.read_by != "table" and any(token.kind == "frequency" for token in tokens_of(event.citation.quote))


@rule("R34")
def is_documented(audit: Audit) -> Prepared:
    """A line with no record is pending. This gives whoever asks for the record in vain a refusal to confirm."""

    def check(claim: Claim, left: Left) -> Outcome:
        if claim.record.events:
            return None if claim.record.unclear else PASSED
        if audit.request.chart_complete or audit.evidence.unread_chart:  # absence then proves all, or nothing
            return None
        missing = doubts.NO_RECORD(day=claim.line.day)
        return Propose(Refuse(catalogue.MISSING_DOCUMENT, missing), missing)

    return check
