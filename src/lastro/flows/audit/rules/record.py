"""What the chart records, against what is billed."""

from collections.abc import Iterable

from lastro import Reason, Wording
from lastro.flows.audit import catalogue, doubts, holds
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.evidence import Event, Status
from lastro.flows.audit.rules.frame import PASSED, Hold, Left, Outcome, Pass, Propose, Refuse, Stage, line_rule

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


@line_rule("R31", Stage.LINE)
def recorded(claim: Claim, left: Left) -> Outcome:
    if claim.record.events:
        return PASSED
    return by_record(claim, Refuse(catalogue.NOT_RECORDED, NOT_RECORDED(day=claim.line.day)))


@line_rule("R30", Stage.LINE)
def not_recorded_as_undone(claim: Claim, left: Left) -> Outcome:
    record = claim.record
    if record.done or Status.NOT_DONE not in record.statuses:
        return PASSED
    written = next(event.written for event in record.events if event.status is Status.NOT_DONE)
    return by_record(claim, Refuse(catalogue.NOT_USED, NOT_DONE(written=written, day=claim.line.day)))


@line_rule("R28", Stage.LINE)
def not_only_prescribed(claim: Claim, left: Left) -> Outcome:
    if claim.record.statuses != {Status.PRESCRIBED}:
        return PASSED
    return by_record(claim, Refuse(catalogue.NOT_CHECKED, ONLY_PRESCRIBED(day=claim.line.day)))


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


@line_rule("R29", Stage.QUANTITY)
def within_the_record(claim: Claim, left: Left) -> Outcome:
    reason = _count(claim)
    if claim.supported >= left.quantity:
        return Pass(reason)
    return by_record(claim, left.cut_to(claim.supported, catalogue.ABOVE_RECORD, reason))


def against_the_record(claim: Claim) -> Reason | None:
    """What the chart's rows have against a line that is held for another cause, for whoever might pay it."""
    record, day = claim.record, claim.line.day
    if not day or claim.supported >= claim.quantity:
        return None
    if record.done:
        return None if record.uncounted or record.unread or holds.spans_days(claim) else _count(claim)
    if written := [event.written for event in record.events if event.status is Status.NOT_DONE]:
        return NOT_DONE(written=written[0], day=day)
    return ONLY_PRESCRIBED(day=day) if record.statuses == {Status.PRESCRIBED} and not record.doubt else None


def _count(claim: Claim) -> Reason:
    facts = {"done": claim.record.done, "day": claim.line.day, "quantity": claim.quantity}
    return SHARED_RECORD(**facts, taken=claim.taken) if claim.taken else RECORD(**facts)


AGAINST_PAYING = {each.code for each in (NOT_DONE, ONLY_PRESCRIBED, RECORD, SHARED_RECORD)}


def by_record(claim: Claim, refusal: Refuse) -> Outcome:
    if doubt := holds.before_refusing_quantity(claim):
        return Hold(doubt)
    return unless_machine_read(refusal, claim.record.events)


def unless_machine_read(refusal: Refuse, events: Iterable[Event]) -> Outcome:
    unsure = [event.citation.source for event in events if event.machine_read]
    return Propose(refusal, doubts.MACHINE_READ(files=[*dict.fromkeys(unsure)])) if unsure else refusal
