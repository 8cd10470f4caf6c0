"""When a line is held. A line in doubt is never refused."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from lastro import Reason
from lastro.flows.audit import doubts
from lastro.flows.audit.bill import Kind, Like, Unread, within
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.identifiers import key
from lastro.formats import fold


@dataclass(frozen=True, slots=True)
class Completeness:
    """Whether absence from the chart, or from the contract, is proof."""

    declared: bool
    unread: Sequence[str]

    def gaps(self, absence: Reason) -> Iterator[Reason]:
        if not self.declared or self.unread:
            yield absence
        if self.unread:
            yield doubts.UNREAD_FILES(files=self.unread)


def before_judging(claim: Claim, *, chart: Completeness, contract: Completeness) -> Iterator[Reason]:
    """The gaps that leave nothing to judge the line by."""
    line, record = claim.line, claim.record
    if line.day is None:
        yield doubts.BAD_DATE()
        return
    if claim.reversed:
        yield doubts.REVERSAL()
    elif not line.quantity:
        yield doubts.BAD_QUANTITY()
    if not record.events and not record.doubt:
        yield from _unrecorded(line.day, chart)
    if record.doubt:
        yield record.doubt
    elif record.unclear:
        written = [status for status in record.unclear if status]
        yield doubts.UNCLEAR_STATUS(written=written) if written else doubts.NO_STATUS()
    elif claim.contested:
        yield doubts.CONTESTED(day=line.day, done=record.done)
    if claim.unpriced:
        yield claim.unpriced
    elif not claim.prices:
        yield from contract.gaps(doubts.NO_PRICE(day=line.day))
    if len(values := {price.value for price in claim.prices}) > 1:
        yield doubts.CONFLICTING_PRICES(day=line.day, prices=sorted(values))

    beside_prices = [each for price in claim.prices for each in price.unread]
    if line.unread or record.unread or beside_prices:
        lapsed = (each for each in beside_prices if not within(line.day, each.first_day, each.last_day))
        causes = _first(line.unread, "total"), _first(lapsed, "validity"), _other_guide(claim), _other_count(claim)
        yield from filter(None, causes)


def _unrecorded(day: date, chart: Completeness) -> Iterable[Reason]:
    """Nobody can say that the chart lacks a record while some of it is unread."""
    return [doubts.UNREAD_RECORD(files=chart.unread)] if chart.unread else chart.gaps(doubts.NO_RECORD(day=day))


def can_be_judged(claim: Claim) -> bool:
    """Whether the line itself is sound enough for any rule."""
    return bool(claim.line.day and claim.line.quantity and not claim.reversed)


def can_be_priced(claim: Claim) -> bool:
    """Whether the line's price can be judged, whatever became of its record."""
    sound = not (claim.unpriced or claim.line.unread)
    return sound and len({price.value for price in claim.prices}) == 1 and not claim.prices[0].unread


def can_be_counted(claim: Claim) -> bool:
    """Whether the line's record can be judged, whatever became of its price."""
    record = claim.record
    in_doubt = record.doubt or record.unclear or claim.contested or _other_guide(claim) or _other_count(claim)
    return bool(record.events) and not in_doubt


def before_refusing_quantity(claim: Claim) -> Reason | None:
    """A record may be good enough to pay a line and too weak to refuse it."""
    if claim.record.respelled:
        return doubts.RESPELLED(code=claim.line.code)
    if claim.record.uncounted:
        return doubts.UNCOUNTED()
    if claim.unnamed_team and claim.record.done:
        return doubts.UNNAMED_TEAM()
    return doubts.SEVERAL_DAYS() if spans_days(claim) else None


def before_refusing_total(claim: Claim) -> Reason | None:
    return _first(claim.line.unread, "factor")


def before_refusing_price(claim: Claim) -> Reason | None:
    """For an amount above the price, and for an item that has none."""
    if claim.mentions:
        return doubts.IN_A_DOCUMENT(files=[*dict.fromkeys(each.source for each in claim.mentions)])
    if not claim.prices:
        return None
    price = claim.prices[0]
    if price.code != claim.line.code:
        return doubts.RESPELLED(code=claim.line.code)
    if price.value <= 0:
        return doubts.ZERO_PRICE(price=price.value)
    return _first(price.unread, "price") or _first(claim.line.unread, "factor")


def spans_days(claim: Claim) -> bool:
    """Whether the line may stand for the daily rates that the chart has on the days around it."""
    return bool(claim.record.nearby) and claim.line.kind is Kind.DAILY_RATE and claim.quantity > 1


def _other_guide(claim: Claim) -> Reason | None:
    """The line and its rows must be of one admission by every number that they carry."""
    numbers = [each for each in (*claim.line.unread, *claim.record.unread) if each.like == "guide"]
    if not numbers or not claim.record.events:
        return None
    named = {key(claim.guide.number), *claim.record.guides} - {""}
    # A bill with no guide may carry several numbers, and any of them can be the one that the chart uses.
    own = {key(each.value) for each in claim.line.unread if each.like == "guide"} or named
    theirs = {key(each.value) for each in claim.record.unread if each.like == "guide"} | claim.record.guides
    agree = theirs <= own if own else len(theirs) == 1
    return None if agree else numbers[-1].cause


def _other_count(claim: Claim) -> Reason | None:
    record = claim.record
    # Counts that agree are in the same unit, or the coincidence is beyond what an audit can see.
    units = (each for each in record.unread if each.like == "unit" and not _is_billed_in(each.value, claim))
    return _first(record.unread, "quantity") or (
        _first(units, "unit") if record.done not in (0, claim.billed_that_day) else None
    )


def _is_billed_in(unit: str, claim: Claim) -> bool:
    line = claim.line
    return key(line.unit) == key(unit) or bool(re.search(rf"(por |\(){re.escape(unit)}\b", fold(line.description)))


def _first(unread: Iterable[Unread], like: Like) -> Reason | None:
    return next((each.cause for each in unread if each.like == like), None)
