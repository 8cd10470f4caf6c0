"""What a line is worth by the formula and the factors that its verdict cites, as the least and the most."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import TypeVar, get_args

from lastro.flows.audit.bill import Line
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.pricing.evidence import Operation
from lastro.flows.audit.recheck.reading import Reading, Worth
from lastro.flows.audit.recheck.terms import Cited
from lastro.flows.audit.terms import model
from lastro.flows.audit.verdicts import Verdict
from lastro.formats import CENT, fold

Range = tuple[Decimal, Decimal]
T = TypeVar("T", bound=model.AboutItems)

_ONE, _DAY = Decimal(1), 24 * 60


def by_the_terms(reading: Reading) -> Worth | None:
    return _Reckoning(reading).worth if reading.evidence.contract.terms else None


class _Reckoning:
    def __init__(self, reading: Reading) -> None:
        contract = reading.evidence.contract
        self._cited, self._reading = Cited(reading), reading
        self._prices = {
            price.citation: price for use in reading.evidence.uses for price in use.prices if not price.term
        }
        self._listed = {row.citation: row for row in contract.listed}
        self._invoices = {row.citation: row for row in contract.invoices}
        self._rooms = {room.citation: room for room in contract.rooms}

    def worth(self, line: Line, verdict: Verdict, units: Decimal) -> Range | None:
        if not units or not line.quantity:
            return None
        listed = [self._prices[place].value for place in verdict.contract if place in self._prices]
        # A formula that cannot be worked out again from the citations backs nothing.
        price = next(iter(listed or self._by_formula(line, verdict)), Decimal(0))
        least = most = _ONE
        for low, high in self._factors(line, verdict, int(units) or 1):
            least, most = least * low, most * high
        if line.factor > 1 and not {"R16"} & {*verdict.passed, *(glosa.rule for glosa in verdict.glosas)}:
            most *= line.factor
        billed = line.total
        if line.unit_price is not None:
            plain, slack = line.quantity * line.unit_price, (line.quantity + 1) * CENT
            if billed > plain * max(line.factor, _ONE) + slack:
                billed = plain * max(line.factor, _ONE)
            elif least <= 1 <= most and abs(billed - plain * line.factor) <= slack < abs(billed - plain):
                least = min(least, line.factor)
        share = billed * units / line.quantity
        # A unit price is rounded to centavos, and so is a factor.
        below = units * (price - CENT * (not listed)) * least
        above = units * (price + CENT * (not listed)) * (most + CENT * (most != 1)) + (units + 1) * CENT
        return min(share, below), min(share, above)

    def _about(self, kind: type[T], line: Line, verdict: Verdict) -> list[T]:
        return [term for term in self._cited.terms(kind, line, verdict) if term.itens.has(line)]

    def _by_formula(self, line: Line, verdict: Verdict) -> Iterator[Decimal]:
        for place in verdict.contract:
            for opme in self._about(model.Opme, line, verdict):
                if (invoice := self._invoices.get(place)) and invoice.unit_cost and opme.taxa is not None:
                    yield invoice.unit_cost * (100 + opme.taxa) / 100
            if not (row := self._listed.get(place)):
                continue
            for table in self._about(model.TablePrice, line, verdict):
                if row.value and row.units:
                    yield row.value * (100 + table.ajuste) / (100 * row.units)
            for term in self._about(model.CbhpmPrice, line, verdict):
                porte = sum(value for name, value in term.portes.items() if key(name) == key(row.porte))
                yield (
                    row.porte_share * porte * (100 + term.ajuste_porte)
                    + row.uco * (term.uco or 0) * (100 + (term.ajuste_uco or 0))
                    + row.film * (term.filme or 0) * (100 + (term.ajuste_filme or 0))
                ) / 100

    def _factors(self, line: Line, verdict: Verdict, units: int) -> Iterator[Range]:
        operations = self._cited.operations
        reports = [operations[place] for place in verdict.grounds if place in operations]
        own = [row for row in reports if key(row.code) == key(line.code)]
        urgent = self._reading.bill.guides[line.guide].urgent
        yield _surcharge(
            [(term.acrescimo, _urgent(term, line, own, urgent)) for term in self._about(model.Urgency, line, verdict)]
        )
        rooms = {fold(self._rooms[place].written) for place in verdict.grounds if place in self._rooms}
        yield _surcharge(
            [(term.acrescimo, _roomed(term, rooms)) for term in self._about(model.RoomSurcharge, line, verdict)]
        )
        for agreed in self._about(model.AgreedFactor, line, verdict):
            yield _ONE, max(agreed.fator, _ONE)
        shares = {"0": Decimal(100)}
        for team in self._about(model.TeamShares, line, verdict):
            shares |= {key(role): percent for role, percent in team.percentuais.items()}
        if len(shares) > 1 and line.team_roles and all(key(role) in shares for role in line.team_roles):
            total = sum(shares[key(role)] for role in line.team_roles) / Decimal(100)
            yield min(total, _ONE), total
        yield self._reduction(line, verdict, units, reports)

    def _reduction(self, line: Line, verdict: Verdict, units: int, reports: list[Operation]) -> Range:
        price = verdict.agreed_price or 0
        dearer = [
            other
            for other in self._cited.other_lines(line, verdict)
            if other.day == line.day and (self._reading.verdicts[other.id].agreed_price or price) >= price
        ]
        earliest, latest = len(dearer), int(sum(max(other.quantity or 0, 1) for other in dearer)) + units - 1
        routes = {row.access for row in reports} | {each.access.lstrip("0") for each in (line, *dearer)}
        percents = [
            term.percentuais[min(place, len(term.percentuais) - 1)]
            for term in self._about(model.Ladder, line, verdict)
            for place in range(earliest, min(latest, earliest + len(term.percentuais)) + 1)
        ]
        for term in self._about(model.AccessReduction, line, verdict) if latest else ():
            by_route = {"2": [term.mesma_via], "3": [term.via_diferente], "1": [], "": []}
            percents += [each for route in routes for each in by_route.get(route, by_route["2"] + by_route["3"])]
        percents += [] if dearer and percents else [Decimal(100)]
        return min(percents) / 100, max(percents) / 100


def _surcharge(terms: list[tuple[Decimal, bool | None]]) -> Range:
    """From each term's rate, and whether it is due: None where that cannot be told."""
    surely = min((rate for rate, due in terms if due), default=Decimal(0))
    possibly = max((rate for rate, due in terms if due is not False), default=Decimal(0))
    return 1 + surely / 100, 1 + possibly / 100


def _roomed(term: model.RoomSurcharge, rooms: set[str]) -> bool | None:
    names = set(map(fold, term.acomodacoes))
    if rooms and rooms <= names:
        return True
    return False if rooms == {"enfermaria"} and not any("coletiv" in name for name in names) else None


def _urgent(term: model.Urgency, line: Line, reports: list[Operation], declared: bool | None) -> bool | None:
    said = [row.urgent for row in reports if row.urgent is not None]
    urgent = (any(said) if said else declared) if term.exige_urgencia else True
    if urgent is False:
        return False
    timed = [row for row in reports if row.starts is not None and (row.starts, row.ends) != (time.min, time.min)]
    (starts, ends), *others = {(each.starts, each.ends) for each in timed} or {(line.starts, line.ends)}
    if term.das is None and not (term.dias_da_semana or term.feriados or term.em_feriados):
        return urgent
    if others or starts is None or ends is None or starts == ends or not line.day:
        return None
    first, length = _minute(starts), (_minute(ends) - _minute(starts)) % _DAY
    marks = [_in_the_window(term, line.day, minute) for minute in range(first, first + length)]
    due = {
        "inicio": marks[0],
        "mais_da_metade": sum(marks) > length / 2,
        "qualquer_parte": any(marks),
        None: marks[0] if len(set(marks)) == 1 else None,
    }[term.criterio]
    years = {holiday.year for holiday in term.feriados}
    if due is False and (years or term.em_feriados) and line.day.year not in years:
        return None
    return urgent if due else due


def _in_the_window(term: model.Urgency, day: date, minute: int) -> bool:
    day += timedelta(minute // _DAY)
    if day in term.feriados or any(
        get_args(model.Weekday).index(name) == day.weekday() for name in term.dias_da_semana
    ):
        return True
    if term.das is None or term.ate is None:
        return False
    return (minute - _minute(term.das)) % _DAY < ((_minute(term.ate) - _minute(term.das)) % _DAY or _DAY)


def _minute(hour: time) -> int:
    return 60 * hour.hour + hour.minute
