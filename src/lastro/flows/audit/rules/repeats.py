"""What an earlier lot has already billed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import time
from decimal import Decimal

from lastro import Citation, Wording
from lastro.flows.audit import catalogue, doubts, holds
from lastro.flows.audit.background.model import EarlierGuide
from lastro.flows.audit.bill import Guide, Line, Window, add
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.rules.frame import PASSED, Audit, Left, Outcome, Prepared, Propose, Refuse, Skip, Stage, rule
from lastro.flows.audit.rules.record import by_record

_COMPLEMENTARY = "3"

NO_HISTORY = Wording("audit.no_history", en="No earlier lot was given.", pt="Não há lotes anteriores.")
NO_OTHER_LOT = Wording(
    "audit.no_other_lot",
    en="The history has no other lot of this provider and payer.",
    pt="O histórico não tem outro lote deste prestador para esta operadora.",
)
REPEATED_GUIDE = Wording(
    "audit.repeated_guide",
    en="Guide {guide} was already presented, in {file}.",
    pt="A guia {guide} já foi apresentada, em {file}.",
)
CHANGED_GUIDE = doubts.doubt(
    "changed_guide",
    to=doubts.AUDITOR,
    en=(
        "Its items are not all the same, so it may be a correction.",
        "the guide was presented before, with other items. Check whether the earlier one was paid.",
    ),
    pt=(
        "Os itens não são todos os mesmos, e pode ser uma correção.",
        "a guia já foi apresentada, com outros itens. Confira se a anterior foi paga.",
    ),
)


@rule("R03")
def presented_once(audit: Audit) -> Prepared:
    if skip := _without_history(audit):
        return skip
    own = audit.bill.lines_by_guide()
    outcomes: dict[int, Refuse | Propose] = {}
    for earlier in audit.evidence.background.earlier:
        guide, place = audit.bill.guides[earlier.of], earlier.guide.heading
        if not (place and _same_guide(guide, earlier.guide)) or isinstance(outcomes.get(earlier.of), Refuse):
            continue
        reason = REPEATED_GUIDE(guide=guide.number, file=place.source)
        refusal = Refuse(catalogue.REPEATED_GUIDE, reason, grounds=(place,))
        ours, theirs = _items(own[earlier.of]), _items(earlier.lines)
        if ours == theirs:
            outcomes[earlier.of] = refusal
        elif guide.billing != _COMPLEMENTARY and (
            guide.window or {each[:2] for each in ours} & {each[:2] for each in theirs}
        ):
            outcomes[earlier.of] = Propose(refusal, CHANGED_GUIDE())
    return lambda claim, _: outcomes.get(claim.line.guide, PASSED)


PERIOD_BILLED = Wording(
    "audit.period_billed",
    en="Guide {guide} already billed this stay from {first:date} to {last:date}.",
    pt="A guia {guide} já cobrou esta internação de {first:date} a {last:date}.",
)
PART_OF_THE_DAY = doubts.doubt(
    "part_of_the_day",
    to=doubts.BILLING,
    en=(
        "That guide covers only a part of {day:date}, and the line has no time.",
        "two partial bills overlap on a part of the day. Ask for the time of each item.",
    ),
    pt=(
        "Essa guia cobre só parte de {day:date}, e a linha não tem horário.",
        "duas parciais se sobrepõem em parte do dia. Peça o horário de cada item.",
    ),
)


@rule("R04")
def period_billed_once(audit: Audit) -> Prepared:
    if skip := _without_history(audit):
        return skip
    overlaps = defaultdict(list)
    for earlier in audit.evidence.background.earlier:
        if (window := earlier.guide.window) and _overlap(audit.bill.guides[earlier.of], earlier.guide):
            overlaps[earlier.of].append((earlier.guide.number, window))

    def check(claim: Claim, left: Left) -> Outcome:
        outcome: Outcome = PASSED if claim.guide.window else None
        for number, window in overlaps.get(claim.line.guide, ()):
            reason = PERIOD_BILLED(guide=number, first=window.first_day, last=window.last_day)
            refusal = Refuse(catalogue.PERIOD_ALREADY_BILLED, reason, grounds=(window.citation,))
            if covered := _covers(window, claim.line):
                return refusal
            if covered is None:
                outcome = Propose(refusal, PART_OF_THE_DAY(day=claim.line.day))
        return outcome

    return check


BILLED_BEFORE = Wording(
    "audit.billed_before",
    en="The chart records {done:number} on {day:date}, and the earlier guide {guides} billed {before:number}.",
    pt="O prontuário registra {done:number} em {day:date}, e a guia anterior {guides} já cobrou {before:number}.",
)
PERHAPS_ANOTHER_EVENT = doubts.doubt(
    "perhaps_another_event",
    to=doubts.RECORDS,
    en=(
        "The chart may have only this guide's part of the day, and the earlier one may have billed another event.",
        "an earlier guide billed the item that day. Check the patient's whole record of the day.",
    ),
    pt=(
        "O prontuário pode trazer só a parte do dia que é desta guia, e a anterior pode ter cobrado outro evento.",
        "uma guia anterior cobrou o item nesse dia. Confira todo o registro do paciente nesse dia.",
    ),
)


@rule("R10", Stage.QUANTITY)
def event_billed_once(audit: Audit) -> Prepared:
    if skip := _without_history(audit):
        return skip
    billed = defaultdict(list)
    for earlier in audit.evidence.background.earlier:
        for line in earlier.lines:
            billed[earlier.of, key(line.code), line.day, line.team].append((earlier, line))

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        found = billed.get((line.guide, key(line.code), line.day, line.team), ())
        same = [(earlier, each) for earlier, each in found if not _another_event(claim, earlier, each)]
        before = add(each.quantity or Decimal(0) for _, each in same)
        keeping = max(claim.record.done - claim.taken - before, Decimal(0))
        if not same or keeping >= left.quantity:
            return PASSED
        guides = [*dict.fromkeys(earlier.guide.number for earlier, _ in same)]
        refusal = left.cut_to(
            keeping,
            catalogue.FEE_BILLED_TWICE if line.team else catalogue.BILLED_TWICE,
            BILLED_BEFORE(done=claim.record.done, day=line.day, before=before, guides=guides),
            grounds=_places(each for _, each in same),
        )
        outcome = by_record(claim, refusal)
        sure = all(_the_same_event(claim, each) or _in_the_record(claim, earlier) for earlier, each in same)
        return Propose(refusal, PERHAPS_ANOTHER_EVENT()) if outcome is refusal and not sure else outcome

    return check


def _without_history(audit: Audit) -> Skip | None:
    if audit.evidence.background.other_lots:
        return None
    return Skip(NO_OTHER_LOT() if audit.request.history else NO_HISTORY())


def _items(lines: Sequence[Line]) -> Counter[tuple[object, ...]]:
    return Counter((key(line.code), line.day, line.team, line.starts, line.quantity) for line in lines)


def _places(lines: Iterable[Line]) -> tuple[Citation, ...]:
    return tuple(line.citation for line in lines)


def _same_guide(one: Guide, other: Guide) -> bool:
    """The partial bills of a stay often share one number, each with a period of its own."""
    periods = {(each.first_day, each.last_day) for each in (one.window, other.window) if each}
    return key(one.number) == key(other.number) and len(periods) < 2


def _overlap(one: Guide, other: Guide) -> bool:
    """By more than the day on which one bill ends and the next begins. A complementary bill is meant to."""
    if not (one.window and other.window and one.layout == other.layout == "guiaResumoInternacao"):
        return False
    if _COMPLEMENTARY in (one.billing, other.billing) or _same_guide(one, other):
        return False
    if one.admission and other.admission and key(one.admission) != key(other.admission):
        return False
    return one.window.first_day < other.window.last_day and other.window.first_day < one.window.last_day


def _covers(window: Window, line: Line) -> bool | None:
    """None where it turns on a time that the line does not give."""
    if not (line.day and window.first_day <= line.day <= window.last_day):
        return False
    starts = window.starts if line.day == window.first_day and window.starts else time.min
    ends = window.ends if line.day == window.last_day and window.ends else time.max
    if line.starts:
        return starts <= line.starts < ends
    return True if starts == time.min and ends >= time(23, 59) else None


def _another_event(claim: Claim, earlier: EarlierGuide, theirs: Line) -> bool:
    if claim.line.starts and theirs.starts:
        return claim.line.starts != theirs.starts
    return _is_handover(claim, earlier) and not _the_same_event(claim, theirs) and not _shares_the_rows(claim, earlier)


def _the_same_event(claim: Claim, theirs: Line) -> bool:
    return bool(theirs.team or theirs.is_room or (theirs.starts and theirs.starts == claim.line.starts))


def _in_the_record(claim: Claim, earlier: EarlierGuide) -> bool:
    """Whether what the earlier guide billed would be among the rows found for this line."""
    return holds.can_be_counted(claim) and _shares_the_rows(claim, earlier) and not _is_handover(claim, earlier)


def _shares_the_rows(claim: Claim, earlier: EarlierGuide) -> bool:
    return not claim.record.guides or key(claim.guide.number) == key(earlier.guide.number)


def _is_handover(claim: Claim, earlier: EarlierGuide) -> bool:
    """Whether the line is of the day on which one partial bill ends and the next begins."""
    ours, theirs = claim.guide.window, earlier.guide.window
    return bool(ours and theirs and ours.first_day == theirs.last_day == claim.line.day)
