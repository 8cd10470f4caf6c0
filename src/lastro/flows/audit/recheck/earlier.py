"""Second reckonings of what an earlier lot has billed, and of what TUSS has."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

from lastro.flows.audit.bill import Line
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.recheck.reading import NOTHING, Ceiling, Reading, refused_by
from lastro.flows.audit.verdicts import Verdict


def repeated_guide(reading: Reading) -> Ceiling:
    billed: defaultdict[object, set[object]] = defaultdict(set)
    for each in reading.evidence.background.earlier:
        if key(each.guide.number) == key(reading.bill.guides[each.of].number):
            billed[each.of, each.guide.heading] |= {(key(line.code), line.day, line.quantity) for line in each.lines}

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        item = (key(line.code), line.day, line.quantity)
        return NOTHING if any(item in billed.get((line.guide, place), ()) for place in verdict.grounds) else None

    return ceiling


def repeated_period(reading: Reading) -> Ceiling:
    earlier = reading.evidence.background.earlier
    windows = {(each.of, window.citation): window for each in earlier if (window := each.guide.window)}

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        cited = filter(None, (windows.get((line.guide, place)) for place in verdict.grounds))
        return NOTHING if any(line.day and each.first_day <= line.day <= each.last_day for each in cited) else None

    return ceiling


def repeated_event(reading: Reading) -> Ceiling:
    theirs = {(each.of, line.citation): line for each in reading.evidence.background.earlier for line in each.lines}
    spare = {}
    for use in reading.evidence.uses:
        taken: defaultdict[str, Decimal] = defaultdict(Decimal)
        done = sum((event.done for event in use.events), NOTHING)
        for line in (reading.bill.lines[index] for index in use.lines):
            spare[line.id] = done - taken[line.team]
            taken[line.team] += max(line.quantity or NOTHING, NOTHING)

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        cited = filter(None, (theirs.get((line.guide, place)) for place in verdict.grounds))
        same = [
            each for each in cited if (key(each.code), each.day, each.team) == (key(line.code), line.day, line.team)
        ]
        return max(spare[line.id] - sum(each.quantity or 0 for each in same), NOTHING) if same else None

    return ceiling


def invalid_code(reading: Reading) -> Ceiling:
    background, periods = reading.evidence.background, defaultdict(list)
    for term in background.tuss_terms:
        periods[term.code].append(term)
    newest = {table.number: table.newest for table in background.tuss_tables}

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        day, terms = line.day or date.min, periods.get(key(line.code))
        if terms:
            return None if any((each.first_day or day) <= day <= (each.last_day or day) for each in terms) else NOTHING
        table = newest.get(key(line.table))
        current = table and table.citation in verdict.grounds and (table.first_day or date.min) >= day
        return NOTHING if current and refused_by("R09", verdict) else None

    return ceiling
