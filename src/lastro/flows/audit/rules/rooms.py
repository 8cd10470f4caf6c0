"""Daily rates, against the days of the stay and the days authorised."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from lastro import Wording
from lastro.flows.audit import catalogue, doubts
from lastro.flows.audit.bill import ONE, Line, add
from lastro.flows.audit.claims import Claim, claims_of
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.wordings import cited
from lastro.flows.audit.rules.agreed import confirmed, on
from lastro.flows.audit.rules.allowance import allowances_of
from lastro.flows.audit.rules.authorised import NO_AUTHORISATIONS, Answers, Quota, granted
from lastro.flows.audit.rules.frame import (
    PASSED,
    Audit,
    Hold,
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
from lastro.flows.audit.rules.premises import premises_of
from lastro.flows.audit.rules.stay import PART_OF_A_STAY
from lastro.flows.audit.terms.model import DischargeDay

_DEATH_OR_TRANSFER = ("4", "5")  # how `motivoEncerramento` starts

NO_DAILY_TERM = Wording(
    "audit.no_daily_term",
    en="No term of the contract says how daily rates are counted.",
    pt="Nenhum termo do contrato diz como se contam as diárias.",
)
TWO_ROOMS = Wording(
    "audit.two_rooms",
    en="Item {sequence} bills another room on {day:date}, at a rate no lower than this one.",
    pt="O item {sequence} cobra outra acomodação em {day:date}, de valor igual ou maior que o desta.",
)
ANOTHER_ROOM = doubts.doubt(
    "another_room",
    to=doubts.AUDITOR,
    en=(
        "Item {sequence} bills another room on {day:date}, and only one of the two is due.",
        "two rooms on one day. Refuse the one that is not due.",
    ),
    pt=(
        "O item {sequence} cobra outra acomodação em {day:date}, e só uma das duas é devida.",
        "duas acomodações no mesmo dia. Glose a que não for devida.",
    ),
)


class _Room(NamedTuple):
    rate: Decimal
    backed: bool
    """Whether it is recorded and priced."""
    line: Line


def _rooms_by_day(audit: Audit) -> dict[tuple[int, date | None], list[_Room]]:
    """Of each guide, the dearest first."""
    bill, rooms = audit.bill, defaultdict(list)
    for use in audit.evidence.uses:
        for claim in claims_of(use, bill) if bill.lines[use.lines[0]].is_room else ():
            if claim.quantity == ONE:
                rate = min((claim.line.total, *(price.value for price in claim.prices[:1])))
                backed = claim.supported == ONE and bool(claim.prices)
                rooms[claim.line.guide, claim.line.day].append(_Room(rate, backed, claim.line))
    for that_day in rooms.values():
        that_day.sort(key=lambda room: (-room.rate, not room.backed, room.line.id))
    return rooms


@rule("R25", Stage.QUANTITY)
def one_room_a_day(audit: Audit) -> Prepared:
    """On the day of a transfer the chart shows both rooms. The dearer is kept, which is the smaller refusal."""
    if not (terms := confirmed(audit, DischargeDay)):
        return Skip(NO_DAILY_TERM())
    rooms, premises = _rooms_by_day(audit), audit.once(premises_of)

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        if not line.is_room:
            return None
        if not on(line.day, terms):
            return Skip(NO_DAILY_TERM())
        if claim.quantity != ONE or not (that_day := rooms.get((line.guide, line.day))):
            return None
        for room in takewhile(lambda room: room.line.id != line.id, that_day):
            if key(room.line.code) == key(line.code):
                if room.backed:
                    break
                continue
            if premises.is_paid(room.line, usual=room.backed, rule="R25", asking=line):
                reason = TWO_ROOMS(sequence=room.line.sequence, day=line.day)
                return Refuse(catalogue.TWO_ROOMS, reason, keeping=Decimal(0), in_bill=(room.line.citation,))
        if not (kept := next((room for room in that_day if room.backed), None)):
            return None
        in_doubt = any(room.line.id == line.id for room in takewhile(lambda room: not room.backed, that_day))
        if in_doubt and key(kept.line.code) != key(line.code):  # and it may be the one to keep
            return Hold(ANOTHER_ROOM(sequence=kept.line.sequence, day=line.day))
        return PASSED

    return check


ABOVE_THE_STAY = Wording(
    "audit.above_the_stay",
    en="Days from {first:date} to {last:date}, by clause {clause}: {days:number}. Left for this line: {kept:number}.",
    pt="Diárias de {first:date} a {last:date}, pela cláusula {clause}: {days:number}. Saldo da linha: {kept:number}.",
)
NOT_A_DISCHARGE = doubts.doubt(
    "not_a_discharge",
    to=doubts.CONTRACTS,
    en=(
        "The stay ended in a death or a transfer, whose day many contracts pay.",
        "the stay ended in a death or a transfer. Check whether the contract pays its last day.",
    ),
    pt=(
        "A internação terminou em óbito ou transferência, dia que muitos contratos pagam.",
        "a internação terminou em óbito ou transferência. Confira se o contrato paga o último dia.",
    ),
)


@rule("R23", Stage.QUANTITY)
def within_the_days(audit: Audit) -> Prepared:
    if not (terms := confirmed(audit, DischargeDay)):
        return Skip(NO_DAILY_TERM())
    allowances = audit.once(allowances_of)

    def check(claim: Claim, left: Left) -> Outcome:
        line, stay = claim.line, claim.guide.stay
        if not line.is_room:
            return None
        if not (stay and stay.admission and stay.discharge):
            return Skip(PART_OF_A_STAY())
        if not (term := max(on(stay.discharge, terms), key=lambda term: term.paga, default=None)):
            return Skip(NO_DAILY_TERM())
        days = Decimal(max((stay.discharge - stay.admission).days + term.paga, 1))
        grounds = cited([term])

        def excess(kept: Decimal) -> Refuse | Propose:
            said = ABOVE_THE_STAY(clause=term.clausula, first=stay.admission, last=stay.discharge, days=days, kept=kept)
            refusal = left.cut_to(kept, catalogue.ABOVE_THE_STAY, said, in_bill=(stay.citation,), grounds=grounds)
            unusual = not term.paga and claim.guide.closing.startswith(_DEATH_OR_TRANSFER)
            return Propose(refusal, NOT_A_DISCHARGE()) if unusual else refusal

        above = allowances.draw("R23", line.guide, days, line=line.id, wanted=left.quantity, excess=excess)
        return above or Pass(grounds=grounds)

    return check


NO_DAYS_AUTHORISED = Wording(
    "audit.no_days_authorised",
    en="The guide's authorisations give no number of days.",
    pt="As autorizações da guia não trazem o número de diárias.",
)
NO_EXTENSION = Wording(
    "audit.no_extension",
    en="Days authorised, extensions included: {allowed:number}. Left for this line: {kept:number}.",
    pt="Diárias autorizadas, com as prorrogações: {allowed:number}. Saldo da linha: {kept:number}.",
)


@rule("R24", Stage.QUANTITY)
def within_the_days_authorised(audit: Audit) -> Prepared:
    if not audit.request.authorisations:
        return Skip(NO_AUTHORISATIONS())
    answers, quota = Answers(audit), Quota(audit, "R24", catalogue.NO_EXTENSION, NO_EXTENSION)
    room_codes = {key(line.code) for line in audit.bill.lines if line.is_room}

    def check(claim: Claim, left: Left) -> Outcome:
        line = claim.line
        if not line.is_room:
            return None
        of_days = [row for row in answers.of_guide(line) if row.days or row.code in room_codes]
        counts = [row.quantity if row.days is None else row.days for row in granted(of_days)]
        if not counts or None in counts:
            return Skip(NO_DAYS_AUTHORISED())
        allowed = add(filter(None, counts))
        return quota.judge(line, left, allowed, by=of_days, apart=claim.guide.newborn, answers=of_days)

    return check
