"""Private. A second reading of each verdict, from the places that it cites and nothing else.

This package repeats the arithmetic on purpose and shares no code with the rules: a mistake made there must not be made
here too. It works out what is due in one formula, where the rules subtract step by step.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from lastro import Citation, Reason, Wording
from lastro.flows.audit.bill import Bill, Guide, Line
from lastro.flows.audit.doubts import MACHINE_READ
from lastro.flows.audit.evidence import Event, Price, Status
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.flows.audit.recheck import allowed, earlier, terms, worth
from lastro.flows.audit.recheck.reading import Ceiling, Reading, Worth
from lastro.flows.audit.verdicts import Verdict
from lastro.formats import CENT

ABOUT_LINE = Wording(
    "audit.about_line", en="Guide {guide}, item {sequence}: {fault}", pt="Guia {guide}, item {sequence}: {fault}"
)
UNBACKED = Wording(
    "audit.unbacked",
    en="it is decided, and what it cites does not settle it.",
    pt="está decidido, e o que ele cita não permite decidir.",
)
FOREIGN_ROW = Wording(
    "audit.foreign_row",
    en="it cites a row of another item or guide.",
    pt="cita um registro de outro item ou de outra guia.",
)
OTHER_AMOUNT = Wording(
    "audit.other_amount",
    en="it finds {due:money} due, and what it cites gives {expected:money}.",
    pt="aponta {due:money} como devido, e o que ele cita dá {expected:money}.",
)


CEILINGS: dict[str, Callable[[Reading], Ceiling]] = {
    **terms.CEILINGS,
    "R03": earlier.repeated_guide,
    "R04": earlier.repeated_period,
    "R09": earlier.invalid_code,
    "R10": earlier.repeated_event,
    "R20": allowed.not_authorised,
    "R21": allowed.out_of_time,
    "R22": allowed.above_authorised,
    "R23": allowed.above_the_stay,
    "R24": allowed.above_the_days_authorised,
    "R25": allowed.second_room,
    "R27": allowed.not_prescribed,
}
"""By rule, for those that refuse whole lines or units. A refusal that none of them accounts for is disputed."""


def faults_in(reading: Reading) -> Iterator[Reason]:
    """What is wrong with each verdict that does not follow from its citations."""
    bill, evidence, verdicts = reading.bill, reading.evidence, reading.verdicts
    users_rules = {rule.id for rule in reading.request.rules}
    ran = {rule for verdict in verdicts for rule in _rules_of(verdict)}
    ran |= {glosa.rule for verdict in verdicts if verdict.proposal for glosa in verdict.proposal.glosas}
    ceilings = {rule: prepare(reading) for rule, prepare in CEILINGS.items() if rule in ran}
    by_terms = worth.by_the_terms(reading)
    # A row of an edition that another interrupts holds in two periods.
    prices: defaultdict[Citation, list[Price]] = defaultdict(list)
    for price in (price for use in evidence.uses for price in use.prices):
        if price not in prices[price.citation]:
            prices[price.citation].append(price)
    events = {event.citation: event for use in evidence.uses for event in use.events}
    # A line of a chart's text can speak of several items and days.
    in_text = {index: use.events for use in evidence.uses if any(map(_is_text, use.events)) for index in use.lines}
    unspent: dict[tuple[Citation | Event, str], Decimal] = {}

    for line in sorted(bill.lines, key=lambda line: (line.guide, line.sequence)):
        verdict, guide = verdicts[line.id], bill.guides[line.guide]
        own = {event.citation: event for event in in_text[line.id]} if line.id in in_text else events
        rows = [row for place in verdict.chart if (row := own.get(place) or events.get(place)) and row.day == line.day]
        in_force = [price for place in verdict.contract for price in prices[place] if _applies(price, line)]

        available = Decimal(0)
        if rows:
            record = (rows[0] if _is_text(rows[0]) else rows[0].citation, line.team)
            available = unspent[record] if record in unspent else _done(rows)
            unspent[record] = max(available - max(line.quantity or 0, 0), Decimal(0))
        if not (concluded := _as_concluded(verdict, line, users_rules)):
            continue
        verdict = concluded

        limits = [ceilings[rule](line, verdict) for rule in _rules_of(verdict) if rule in ceilings] if ceilings else []
        most = min((limit for limit in limits if limit is not None), default=available)
        backed = (rows or reading.request.chart_complete) and (in_force or reading.request.contract_complete)
        if _of_another_item(rows, in_force, line, guide):
            fault: Reason | None = FOREIGN_ROW()
        elif 0 in limits and guide.declared in (None, guide.added):
            fault = OTHER_AMOUNT(due=verdict.due, expected=0) if verdict.due else None
        elif backed and _agree(rows, in_force, guide):
            fault = _check_amount(verdict, line, guide, min(available, most), in_force, by_terms)
        else:
            fault = UNBACKED()
        if fault:
            yield about(line, bill, fault)


def about(line: Line, bill: Bill, fault: Reason) -> Reason:
    return ABOUT_LINE(line=line.id, guide=bill.guides[line.guide].number, sequence=line.sequence, fault=fault)


def disputed(feedback: Iterable[Reason]) -> dict[int, Reason]:
    """The objections to single lines, by line id."""
    return {reason.values["line"]: reason for reason in feedback if reason.code == ABOUT_LINE.code}


def _as_concluded(verdict: Verdict, line: Line, users_rules: Collection[str]) -> Verdict | None:
    """With only the refusals that can be reckoned again. None for a line that is just held, which concludes nothing."""
    glosas, proposal = verdict.glosas, verdict.proposal
    if proposal and verdict.doubts == (MACHINE_READ.code,):
        glosas = proposal.glosas  # the person checks the reading, and not the sums
    elif (
        proposal
        and len(verdict.doubts) == 1
        and proposal.otherwise
        and all(each.rule in ("R33", *users_rules) for each in proposal.glosas if each not in proposal.otherwise)
    ):
        glosas = proposal.otherwise
    elif verdict.doubts:
        return None
    elif not (users_rules and verdict.grounds):  # a user's rule has no second reckoning, only the duty to cite
        return verdict
    reckoned = tuple(glosa for glosa in glosas if glosa.rule not in users_rules)
    return replace(verdict, glosas=reckoned, due=line.total - sum(glosa.amount for glosa in reckoned))


def _rules_of(verdict: Verdict) -> tuple[str, ...]:
    return (*verdict.passed, *(glosa.rule for glosa in verdict.glosas)) if verdict.glosas else verdict.passed


def _check_amount(
    verdict: Verdict, line: Line, guide: Guide, available: Decimal, prices: Sequence[Price], by_terms: Worth | None
) -> Reason | None:
    if not (line.quantity and line.day):
        return UNBACKED()
    least = most = Decimal(0)
    if prices and not _outside_the_stay(line, guide, verdict.bill):
        units = min(available, line.quantity)
        reckoned = by_terms(line, verdict, units) if by_terms else None
        least, most = reckoned or _due(line, line.quantity, units, prices[0].value)
    # The two ways of reckoning round at different steps.
    if least - CENT <= verdict.due <= most + CENT:
        return None
    return OTHER_AMOUNT(due=verdict.due, expected=least.quantize(CENT))


def _due(line: Line, quantity: Decimal, supported: Decimal, price: Decimal) -> tuple[Decimal, Decimal]:
    """The least and the most that can be due: they differ only where the unit price's rounding is in play."""
    slack = (quantity + 1) * CENT
    billed, factor = line.total, max(line.factor, Decimal(1))
    rounding = Decimal(0)
    if line.unit_price is not None:
        plain = quantity * line.unit_price
        if line.total > plain * factor + slack:
            billed = plain * factor
        elif abs(line.total - plain * line.factor) <= slack < abs(line.total - plain):
            factor = line.factor
        if line.unit_price < price * max(factor, Decimal(1)) + CENT:
            rounding = (supported + 1) * CENT
    share, agreed = billed * supported / quantity, supported * price * factor
    return min(share, agreed), min(share, agreed + rounding)


def _is_text(event: Event) -> bool:
    return event.read_by != "table"


def _done(rows: Sequence[Event]) -> Decimal:
    counts = (row.quantity for row in rows if row.status is Status.DONE)
    return sum((Decimal(1) if count is None else count for count in counts), Decimal(0))


def _applies(price: Price, line: Line) -> bool:
    if line.day is None or not same_or_blank(price.table, line.table):
        return False
    return not (price.first_day and line.day < price.first_day) and not (price.last_day and line.day > price.last_day)


def _agree(rows: Sequence[Event], prices: Sequence[Price], guide: Guide) -> bool:
    return (
        len({price.value for price in prices}) <= 1
        and all(row.status is not Status.UNKNOWN for row in rows)
        and guide.declared in (None, guide.added)
    )


def _of_another_item(rows: Sequence[Event], prices: Sequence[Price], line: Line, guide: Guide) -> bool:
    codes = {row.code for row in rows} | {price.code for price in prices}
    if any(key(code) != key(line.code) for code in codes):
        return True
    owners = {key(row.guide) for row in rows}
    # Once a row names no guide, the guides that bill the item share its record.
    return bool(guide.number and "" not in owners and owners - {key(guide.number)})


def _outside_the_stay(line: Line, guide: Guide, places: Sequence[Citation]) -> bool:
    stay = guide.stay
    if not (stay and line.day and stay.citation in places):
        return False
    return not (stay.admission or line.day) <= line.day <= (stay.discharge or line.day)
