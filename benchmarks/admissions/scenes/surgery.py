"""Doctors' fees, with their shares, reductions and surcharges: R14 to R19."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from math import prod

from ..items import Item
from ..model import DONE, Entry, Line
from ..money import ONE, cents, percent
from ..stay import Stay

SINGLE, SAME, DIFFERENT = 1, 2, 3
SURGEON = "00"


@dataclass(frozen=True)
class Factor:
    """What the contract gives and what the hospital billed. If they differ, that is the fault."""

    fault: str
    due: Decimal
    billed: Decimal


def operation(stay: Stay) -> None:
    """One to three procedures in one act, each billed by the surgeon and by up to two assistants."""
    count = stay.one_of(1, 2, 2, 3)
    items = sorted((stay.item("surgery") for _ in range(count)), key=lambda item: -item.price)
    codes = [item.code for item in items]
    start = datetime.combine(stay.theatre_days.pop(), time(stay.chance.randrange(24), stay.one_of(0, 30)))
    end = start + timedelta(minutes=stay.one_of(60, 90, 120, 180, 240))
    surcharges = [factor for make in (_urgency, _room) if (factor := make(stay, codes, start, end))]
    shares, barred = _team(stay, codes)
    team = {role: str(stay.chance.randrange(10_000, 99_999)) for role in shares}
    recorded = ", ".join(f"{role}/{team[role]}" for role in team if barred.get(role) != "R19 unrecorded")
    hours = (start.time(), end.time())
    for item, (access, reduction) in stay.chance.sample(list(zip(items, _ranks(stay, codes), strict=True)), count):
        _report(stay, item, start, end, access, recorded)
        for role, share in shares.items():
            line = stay.bill(item, start.date(), hours=hours, access=access, member=(role, team[role]))
            _price(stay, line, [each for each in (share, reduction) if each], surcharges)
            if role in barred:
                line.voids.append(barred[role])
            elif role != SURGEON:
                line.resembles.update(["R19", "R29"])


def separate_acts(stay: Stay) -> None:
    """Two procedures on one day, both due in full: another surgeon did the second, or it was hours later."""
    items, day, other_team = [stay.item("surgery"), stay.item("surgery")], stay.theatre_days.pop(), stay.odds(0.5)
    stay.term("via_de_acesso", itens=[item.code for item in items], mesma_via=50, via_diferente=70)
    for index, item in enumerate(items):
        start = datetime.combine(day, time(8 if other_team else 8 + 6 * index))
        end, surgeon = start + timedelta(hours=2), str(41_000 + index * other_team)
        access = stay.one_of(SAME, DIFFERENT) if index and other_team else SINGLE
        _report(stay, item, start, end, access, f"{SURGEON}/{surgeon}")
        line = stay.bill(item, day, hours=(start.time(), end.time()), access=access, member=(SURGEON, surgeon))
        line.resembles.update(["R14", "R15"])


def agreed_factor(stay: Stay) -> None:
    item, agreed = stay.item("procedure"), 1 + percent(stay.chance.randint(5, 15))
    stay.term("fator", itens=[item.code], fator=agreed)
    line = stay.give(item, stay.day(), stay.one_of(1, 2))
    billed = agreed + stay.one_of(0, percent(stay.chance.randint(3, 25)))
    _price(stay, line, [], [Factor("R16 surcharge", agreed, billed)])


def room_factor_on_an_exam(stay: Stay) -> None:
    if stay.admission.private_room:
        surgery, exam = stay.item("surgery"), stay.item("procedure")
        stay.term("acomodacao", itens=[surgery.code], acrescimo=100, acomodacoes=["apartamento"])
        _price(stay, stay.give(exam, stay.day()), [], [Factor("R18 item", ONE, Decimal(2))])


def _report(stay: Stay, item: Item, start: datetime, end: datetime, access: int, team: str) -> None:
    cells = {"via_acesso": str(access), "hora_inicio": f"{start:%H:%M}", "hora_fim": f"{end:%H:%M}", "equipe": team}
    stay.admission.chart.append(Entry(item, start, 1, DONE, cells))


def _ranks(stay: Stay, codes: list[str]) -> list[tuple[int, Factor | None]]:
    """The access and the reduction of each procedure, from the dearest down."""
    routes = [stay.one_of(SAME, DIFFERENT) for _ in codes[1:]]
    low, high = stay.one_of(40, 50, 60), stay.one_of(70, 75, 80)
    if stay.odds(0.7):
        stay.term("via_de_acesso", itens=codes, mesma_via=low, via_diferente=high)
        paid = [low if route == SAME else high for route in routes]
    else:
        stay.term("escalonamento", itens=codes, percentuais=[100, high, low])
        paid = [high, low][: len(routes)]
    further = [
        (route, Factor("R14" if route == SAME else "R15", percent(points), ONE if stay.odds(0.4) else percent(points)))
        for route, points in zip(routes, paid, strict=True)
    ]
    return [(SINGLE, None), *further]


def _team(stay: Stay, codes: list[str]) -> tuple[dict[str, Factor | None], dict[str, str]]:
    """Each member's share, and the fault of a member who should not be paid at all."""
    agreed = dict(zip(("01", "02"), stay.one_of((30, 20), (60, 40), (35, 25)), strict=True))
    assistants = list(agreed)[: stay.one_of(0, 1, 1, 2)]
    barred = {assistants[-1]: stay.one_of("R19 unrecorded", "R19 surplus")} if assistants and stay.odds(0.3) else {}
    stay.term("equipe", itens=codes, percentuais=agreed)
    stay.term("auxiliares", itens=codes, quantidade=len(assistants) - ("R19 surplus" in barred.values()))
    shares: dict[str, Factor | None] = {SURGEON: None}
    for role in assistants:
        billed = agreed[role] + (stay.one_of(5, 10, 30) if stay.odds(0.25) else 0)
        shares[role] = Factor("R16 share", percent(agreed[role]), percent(billed))
    return shares, barred


def _urgency(stay: Stay, codes: list[str], start: datetime, end: datetime) -> Factor | None:
    if stay.odds(0.4):
        return None
    points, evening, morning = stay.one_of(20, 30, 40), stay.one_of(19, 20, 22), stay.one_of(6, 7)
    criterion = stay.one_of("mais_da_metade", "inicio", "qualquer_parte")
    holiday = stay.one_of(start.date(), *[start.date().replace(month=12, day=25)] * 4)
    window = {"das": f"{evening}:00", "ate": f"0{morning}:00", "dias_da_semana": ["sabado", "domingo"]}
    stay.term("urgencia", itens=codes, acrescimo=points, feriados=[holiday], criterio=criterion, **window)
    minutes = [start + timedelta(minutes=n) for n in range((end - start) // timedelta(minutes=1))]
    inside = [not morning <= at.hour < evening or at.weekday() >= 5 or at.date() == holiday for at in minutes]
    in_hours = {"mais_da_metade": 2 * sum(inside) > len(inside), "inicio": inside[0], "qualquer_parte": any(inside)}
    fault = "R17 hours" if stay.guide.urgent else "R17 elective"
    return _surcharge(stay, fault, points, due=stay.guide.urgent and in_hours[criterion])


def _room(stay: Stay, codes: list[str], start: datetime, end: datetime) -> Factor | None:
    if stay.odds(0.6):
        return None
    points = stay.one_of(50, 80, 100)
    stay.term("acomodacao", itens=codes, acrescimo=points, acomodacoes=["apartamento"])
    return _surcharge(stay, "R18 plan", points, due=stay.admission.private_room)


def _surcharge(stay: Stay, fault: str, points: int, *, due: bool) -> Factor:
    factor = 1 + percent(points)
    return Factor(fault, factor if due else ONE, factor if due or stay.odds(0.6) else ONE)


def _price(stay: Stay, line: Line, reductions: list[Factor], surcharges: list[Factor]) -> None:
    """Write the factors in one of the ways that hospitals' systems do, and work out what is due."""
    factors, price = reductions + surcharges, line.item.price
    reduced, raised = (prod((each.billed for each in group), start=ONE) for group in (reductions, surcharges))
    faults = [each.fault for each in factors if each.billed > each.due]
    whole = reduced * raised
    if not faults and stay.odds(0.3):  # already in the unit price, and perhaps stated as well
        line.unit, line.factor = cents(price * whole), stay.one_of(ONE, cents(whole))
        line.total = line.unit * line.quantity
    else:
        line.unit, line.factor = (price, whole) if whole == cents(whole) else (cents(price * reduced), raised)
        line.total = cents(line.unit * line.factor * line.quantity)
    if faults:
        line.cut(cents(price * line.quantity * prod(each.due for each in factors)), *faults)
    line.resembles.update(each.fault[:3] for each in factors if each.billed == each.due != ONE)
