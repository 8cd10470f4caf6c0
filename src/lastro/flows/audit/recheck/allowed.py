"""Second reckonings of what was authorised or prescribed, and of the days of a stay.

The rules hand an allowance out line by line. Here each line may have what all the others leave, in any order.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import date, timedelta
from decimal import Decimal

from lastro.flows.audit.background.model import Authorisation
from lastro.flows.audit.bill import Kind, Line
from lastro.flows.audit.evidence import Status
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.recheck.reading import NOTHING, Ceiling, Reading, refused_by
from lastro.flows.audit.terms.model import Deadline, DischargeDay, PriorAuthorisation
from lastro.flows.audit.verdicts import Verdict

_NO_LIMIT = Decimal("Infinity")
_CUTS_IN_ORDER = ("R29", "R10", "R25", "R23", "R24", "R22")


def not_authorised(reading: Reading) -> Ceiling:
    rows_of, terms = _rows(reading), reading.evidence.contract.terms.of(PriorAuthorisation)

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        rows, senha = rows_of[line.guide], reading.bill.guides[line.guide].senha
        standings = {row.standing for row in rows if row.code == key(line.code)}
        if "granted" in standings:
            foreign = (
                senha and senha.citation in verdict.bill and key(senha.number) not in {key(row.senha) for row in rows}
            )
            return NOTHING if foreign else None
        required = any(term.confirmado and term.citacao in verdict.grounds and term.itens.has(line) for term in terms)
        return NOTHING if standings == {"denied"} or (rows and required and not standings) else None

    return ceiling


def out_of_time(reading: Reading) -> Ceiling:
    rows_of = _rows(reading)
    terms = [term for term in reading.evidence.contract.terms.of(Deadline) if term.para == "autorizacao"]

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        guide, day = reading.bill.guides[line.guide], line.day or date.min
        cited = [each for each in (*rows_of[line.guide], guide.senha) if each and each.citation in verdict.grounds]
        if not (cited and refused_by("R21", verdict)):
            return None
        began = (guide.stay and guide.stay.admission) or day
        graces = [term.dias for term in terms if term.confirmado and term.citacao in verdict.grounds]
        latest = day + timedelta(0 if guide.urgent is False else max(graces)) if graces else date.max
        expired = any((each.expires or date.max) < began for each in cited)
        return NOTHING if expired or any((each.issued or date.min) > latest for each in cited) else None

    return ceiling


def above_authorised(reading: Reading) -> Ceiling:
    rows_of = _rows(reading)

    def allowance(line: Line, verdict: Verdict) -> tuple[Hashable, Decimal]:
        rows = [row for row in rows_of[line.guide] if row.code == key(line.code) and row.standing == "granted"]
        pool = (frozenset(row.citation for row in rows), line.team, reading.bill.guides[line.guide].layout)
        return pool, sum((row.quantity or NOTHING for row in rows), NOTHING) if rows else _NO_LIMIT

    return _shared("R22", reading, allowance)


def above_the_stay(reading: Reading) -> Ceiling:
    terms = reading.evidence.contract.terms.of(DischargeDay)

    def allowance(line: Line, verdict: Verdict) -> tuple[Hashable, Decimal]:
        stay = reading.bill.guides[line.guide].stay
        unpaid = any(term.confirmado and not term.paga and term.citacao in verdict.grounds for term in terms)
        if not (stay and stay.admission and stay.discharge):
            return line.guide, _NO_LIMIT
        dates = stay.discharge.toordinal() - stay.admission.toordinal() + 1
        return line.guide, Decimal(dates - 1 if unpaid and dates > 1 else dates)

    return _shared("R23", reading, allowance)


def above_the_days_authorised(reading: Reading) -> Ceiling:
    rows_of, rooms = _rows(reading), {key(line.code) for line in reading.bill.lines if line.is_room}

    def allowance(line: Line, verdict: Verdict) -> tuple[Hashable, Decimal]:
        rows = [row for row in rows_of[line.guide] if row.standing == "granted" and (row.days or row.code in rooms)]
        days = sum(((row.quantity if row.days is None else row.days) or NOTHING for row in rows), NOTHING)
        return (
            frozenset(row.citation for row in rows),
            reading.bill.guides[line.guide].newborn,
        ), days if rows else _NO_LIMIT

    return _shared("R24", reading, allowance)


def second_room(reading: Reading) -> Ceiling:
    """The room that is kept must itself be paid, or the day would be refused twice."""
    rooms = {line.citation: line for line in reading.bill.lines if line.is_room}

    def ceiling(line: Line, verdict: Verdict) -> Decimal | None:
        others = filter(None, map(rooms.get, verdict.bill[1:]))
        same_day = [each for each in others if (each.guide, each.day) == (line.guide, line.day)]
        return NOTHING if any(each.code != line.code and reading.verdicts[each.id].due for each in same_day) else None

    return ceiling


def not_prescribed(reading: Reading) -> Ceiling:
    ordered = {
        index
        for use in reading.evidence.uses
        if use.ordered_on_the_eve
        or {event.status for event in use.events} & {Status.PRESCRIBED, Status.NOT_DONE}
        or any(event.read_by != "table" for event in use.events)  # there it is only ever proposed
        for index in use.lines
    }
    complete = reading.request.prescriptions_complete
    return lambda line, _: NOTHING if complete and line.kind is Kind.DRUG and line.id not in ordered else None


def _rows(reading: Reading) -> defaultdict[int, list[Authorisation]]:
    rows = defaultdict(list)
    for row in reading.evidence.background.authorisations:
        for guide in row.guides:
            rows[guide].append(row)
    return rows


def _shared(rule: str, reading: Reading, allowance: Callable[[Line, Verdict], tuple[Hashable, Decimal]]) -> Ceiling:
    so_far = _CUTS_IN_ORDER[: _CUTS_IN_ORDER.index(rule) + 1]
    kept: dict[int, Decimal] = {}
    used: defaultdict[Hashable, Decimal] = defaultdict(Decimal)
    for line, verdict in zip(reading.bill.lines, reading.verdicts, strict=True):
        glosas = verdict.proposal.otherwise if verdict.proposal else verdict.glosas
        if rule in verdict.passed or any(glosa.rule == rule for glosa in glosas):
            kept[line.id] = (line.quantity or NOTHING) - sum(
                each.quantity or 0 for each in glosas if each.rule in so_far
            )
            used[allowance(line, verdict)[0]] += kept[line.id]

    def ceiling(line: Line, verdict: Verdict) -> Decimal:
        pool, size = allowance(line, verdict)
        return max(size - used[pool] + kept.get(line.id, NOTHING), NOTHING)

    return ceiling
