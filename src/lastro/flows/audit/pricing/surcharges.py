"""Whether an act earns the urgency surcharge, and whether a plan earns the room's."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import get_args

from lastro import Reason, Wording
from lastro.flows.audit import catalogue
from lastro.flows.audit.doubts import AUDITOR, CONTRACTS, doubt
from lastro.flows.audit.pricing.acts import Act
from lastro.flows.audit.pricing.evidence import Room
from lastro.flows.audit.pricing.factor import Factor, Standing
from lastro.flows.audit.pricing.formulas import plus
from lastro.flows.audit.pricing.wordings import conflicting
from lastro.flows.audit.terms.model import RoomSurcharge, Urgency, Weekday
from lastro.formats import fold

_MINUTE = timedelta(minutes=1)
_WARD, _PRIVATE = "enfermaria", "apartamento"
_ROOMS = {
    **dict.fromkeys(("coletiva", "coletivo", "quarto coletivo", "enf"), _WARD),
    **dict.fromkeys(("apto", "individual", "quarto individual", "privativo", "quarto privativo"), _PRIVATE),
}

URGENT = Wording(
    "audit.urgency_earned",
    en="The urgency surcharge of {percent:number}% (clause {clause}) is due.",
    pt="O adicional de urgência de {percent:number}% (cláusula {clause}) é devido.",
)
ELECTIVE = Wording(
    "audit.elective",
    en="The care was elective, and clause {clause} gives its {percent:number}% only to urgent care.",
    pt="O atendimento foi eletivo, e a cláusula {clause} só dá os {percent:number}% à urgência.",
)
OFF_HOURS = Wording(
    "audit.outside_urgent_hours",
    en="{when}, so the {percent:number}% of clause {clause} is not due.",
    pt="{when}; por isso, os {percent:number}% da cláusula {clause} não são devidos.",
)
ON_A_PLAIN_DAY = Wording(
    "audit.on_a_plain_day",
    en="{day:date} is not one of the surcharge's days",
    pt="{day:date} não é um dos dias com adicional",
)
BEGAN_OUTSIDE = Wording(
    "audit.began_outside",
    en="It began at {start} on {day:date}, outside the surcharge's hours",
    pt="Começou às {start} de {day:date}, fora do horário com adicional",
)
MINUTES_INSIDE = Wording(
    "audit.minutes_inside",
    en="From {start} on {day:date}, {inside} of its {minutes} minutes fall in the surcharge's hours",
    pt="A partir das {start} de {day:date}, {inside} dos seus {minutes} minutos caem no horário com adicional",
)
NO_HOURS = Wording(
    "audit.no_hours",
    en="Neither the chart nor the bill gives the hours of the act.",
    pt="Nem o prontuário nem a conta informam o horário do ato.",
)
NO_CHARACTER = Wording(
    "audit.no_character",
    en="Neither the chart nor the bill says whether the care was urgent.",
    pt="Nem o prontuário nem a conta informam se o atendimento foi de urgência.",
)
NO_HOLIDAYS = Wording(
    "audit.no_holidays",
    en="The term covers holidays, and lists none for the year of the act.",
    pt="O termo abrange feriados, e não lista nenhum do ano do ato.",
)
CROSSES = doubt(
    "crosses_urgent_hours",
    to=CONTRACTS,
    en=(
        "{when}, and clause {clause} has no criterio for such an act.",
        "the act crosses the edge of the urgency hours. Give the term its criterio.",
    ),
    pt=(
        "{when}, e a cláusula {clause} não tem criterio para esse caso.",
        "o ato cruza o limite do horário de urgência. Informe o criterio do termo.",
    ),
)


def urgency(act: Act, terms: Sequence[Urgency]) -> Factor:
    return _best([_urgency(act, term) for term in terms])


def _urgency(act: Act, term: Urgency) -> Factor:
    elective = term.exige_urgencia and act.urgent is False
    standing, reason = (
        (Standing.DENIED, ELECTIVE(clause=term.clausula, percent=term.acrescimo)) if elective else _by_hours(act, term)
    )
    if standing is Standing.EARNED and term.exige_urgencia and act.urgent is None:
        standing, reason = Standing.UNKNOWN, NO_CHARACTER()
    elif standing is Standing.DENIED and not elective and _lacks_holidays(term, act.day):
        standing, reason = Standing.UNKNOWN, NO_HOLIDAYS()
    return Factor(
        rule="R17",
        standing=standing,
        value=plus(term.acrescimo),
        reason=reason,
        code=catalogue.NOT_URGENT if elective else catalogue.OUTSIDE_URGENT_HOURS,
        terms=(term,),
        places=act.places,
    )


def _by_hours(act: Act, term: Urgency) -> tuple[Standing, Reason]:
    named = {"clause": term.clausula, "percent": term.acrescimo}
    earned, (start, end) = (Standing.EARNED, URGENT(**named)), act.span
    if term.das is None and not (term.dias_da_semana or term.feriados or term.em_feriados):
        return earned
    if not start or not (end or term.criterio == "inicio"):
        if _all_day(term, act.day) or (start and term.criterio == "qualquer_parte" and _inside(term, start)):
            return earned
        if term.das is None and act.day < date.max and not _all_day(term, act.day + timedelta(1)):
            return Standing.DENIED, OFF_HOURS(when=ON_A_PLAIN_DAY(day=act.day), **named)
        return Standing.UNKNOWN, NO_HOURS()
    began = {"start": f"{start:%H:%M}", "day": act.day}
    if not end or end == start or term.criterio == "inicio":
        return earned if _inside(term, start) else (Standing.DENIED, OFF_HOURS(when=BEGAN_OUTSIDE(**began), **named))
    inside, minutes = _minutes_inside(term, start, end), (end - start) // _MINUTE
    when = MINUTES_INSIDE(inside=inside, minutes=minutes, **began)
    if 0 < inside < minutes and term.criterio is None:
        return Standing.DOUBTFUL, CROSSES(when=when, clause=term.clausula)
    enough = 2 * inside > minutes if term.criterio == "mais_da_metade" else inside > 0
    return earned if enough else (Standing.DENIED, OFF_HOURS(when=when, **named))


def _minutes_inside(term: Urgency, start: datetime, end: datetime) -> int:
    hours = [hour for hour in (time.min, term.das, term.ate) if hour is not None]
    edges = {datetime.combine(moment.date(), hour) for moment in (start, end) for hour in hours}
    cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
    return sum((last - first) // _MINUTE for first, last in pairwise(cuts) if _inside(term, first))


def _inside(term: Urgency, moment: datetime) -> bool:
    if _all_day(term, moment.date()):
        return True
    if term.das is None or term.ate is None:
        return False
    hour = moment.time()
    return term.das <= hour < term.ate if term.das < term.ate else not term.ate <= hour < term.das


def _all_day(term: Urgency, day: date) -> bool:
    return day in term.feriados or get_args(Weekday)[day.weekday()] in term.dias_da_semana


def _lacks_holidays(term: Urgency, day: date) -> bool:
    return bool(term.feriados or term.em_feriados) and all(holiday.year != day.year for holiday in term.feriados)


ROOM_EARNED = Wording(
    "audit.room_earned",
    en='The plan covers "{room}", which earns {percent:number}% (clause {clause}).',
    pt='O plano cobre "{room}", o que dá direito a {percent:number}% (cláusula {clause}).',
)
ROOM_DENIED = Wording(
    "audit.room_denied",
    en='The plan covers "{room}", and clause {clause} gives its {percent:number}% only to {rooms}.',
    pt='O plano cobre "{room}", e a cláusula {clause} só dá os {percent:number}% a {rooms}.',
)
OTHER_ITEM = Wording(
    "audit.room_other_item",
    en="The {percent:number}% of clause {clause} for the room is not for this item.",
    pt="Os {percent:number}% de acomodação da cláusula {clause} não se aplicam a este item.",
)
NO_ROOM = Wording(
    "audit.no_plan_room",
    en="The chart does not give the room type that the plan covers (acomodacao_plano).",
    pt="O prontuário não informa a acomodação que o plano cobre (acomodacao_plano).",
)
UNCLEAR_ROOM = doubt(
    "unclear_room",
    to=AUDITOR,
    en=(
        "The plan's room type is given as {rooms}, which does not settle the surcharge of clause {clause}.",
        "the plan's room type is unclear. Give one, as the contract names it, or enfermaria.",
    ),
    pt=(
        "A acomodação do plano consta como {rooms}, o que não decide o adicional da cláusula {clause}.",
        "a acomodação do plano não está clara. Informe uma só, como o contrato a chama, ou enfermaria.",
    ),
)


def room(rooms: Sequence[Room], terms: Sequence[RoomSurcharge]) -> Factor:
    known = {_WARD, *(_room(name) for term in terms for name in term.acomodacoes)}
    return _best([_room_surcharge(rooms, term, known) for term in terms])


def misplaced_room(term: RoomSurcharge) -> Factor:
    """The room's rate, on an item that the term leaves out."""
    return Factor(
        rule="R18",
        standing=Standing.DENIED,
        value=plus(term.acrescimo),
        reason=OTHER_ITEM(percent=term.acrescimo, clause=term.clausula),
        code=catalogue.ITEM_TAKES_NO_SURCHARGE,
        terms=(term,),
    )


def _room_surcharge(rooms: Sequence[Room], term: RoomSurcharge, known: set[str]) -> Factor:
    covered = {_room(each.written) for each in rooms}
    named = {"clause": term.clausula, "percent": term.acrescimo}
    if not covered:
        standing, reason = Standing.UNKNOWN, NO_ROOM()
    elif covered <= set(map(_room, term.acomodacoes)):
        standing, reason = Standing.EARNED, ROOM_EARNED(room=rooms[0].written, **named)
    elif len(covered) == 1 and covered <= known:
        standing, reason = Standing.DENIED, ROOM_DENIED(room=rooms[0].written, rooms=term.acomodacoes, **named)
    else:
        standing, reason = Standing.DOUBTFUL, UNCLEAR_ROOM(rooms=[each.written for each in rooms], clause=term.clausula)
    return Factor(
        rule="R18",
        standing=standing,
        value=plus(term.acrescimo),
        reason=reason,
        code=catalogue.ROOM_GIVES_NO_SURCHARGE,
        terms=(term,),
        places=tuple(each.citation for each in rooms),
    )


def _room(written: str) -> str:
    name = fold(written).rstrip(".")
    return _ROOMS.get(name, name)


def _best(factors: Sequence[Factor]) -> Factor:
    """Terms for other hours or rooms complete each other. Two that give this act different rates are in conflict."""
    order = (Standing.EARNED, Standing.DOUBTFUL, Standing.UNKNOWN, Standing.DENIED)
    best = min(factors, key=lambda each: (order.index(each.standing), -each.value))
    possible = [each for each in factors if each.standing is not Standing.DENIED]
    terms = tuple(term for each in factors for term in each.terms)
    best = replace(best, terms=terms, others=tuple(each.value for each in factors))
    if best.standing is Standing.EARNED and len({each.value for each in possible}) > 1:
        reason = conflicting(term for each in possible for term in each.terms)
        return replace(best, standing=Standing.DOUBTFUL, reason=reason)
    return best
