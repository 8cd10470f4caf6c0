"""Earlier lots and deadlines: R03 to R05, and R10."""

from dataclasses import replace
from datetime import datetime, time

from ..model import DAY, DONE, Guide, Line
from ..stay import Stay


def billed_before(stay: Stay) -> None:
    """An event in an earlier lot too. It is no repeat if it was another patient's, or if it happened twice."""
    case, day = stay.one_of("repeat", "repeat", "another patient", "twice"), stay.day()
    item = stay.item("procedure")
    member = stay.one_of(None, ("00", "52001"))
    stay.record(item, day, [DONE] * (2 if case == "twice" else 1))
    line = stay.bill(item, day, hours=(time(7), time(7, 30)), member=member)
    earlier = replace(line, hours=(time(9), time(9, 30))) if case == "twice" else replace(line)
    guide = _earlier(stay, [earlier], number=f"8{stay.guide.number}", billing=3)
    if case == "another patient":
        guide.card, guide.request = f"1{guide.card[1:]}", "55001"
    if case == "repeat":
        line.voids.append("R10 team" if member else "R10")
    else:
        line.resembles.add("R10")


def presented_before(stay: Stay) -> None:
    _earlier(stay, stay.guide.lines)
    for line in stay.guide.lines:
        line.voids.append("R03")


def in_its_own_history(stay: Stay) -> None:
    stay.admission.history.append(stay.guide)
    for line in stay.guide.lines:
        line.resembles.add("R03")


def earlier_part(stay: Stay, *, overlapping: bool) -> None:
    """The partial bill before this one, which ends as this one starts or runs on into it."""
    start = stay.guide.start - 5 * DAY
    end = datetime.combine(stay.days[1], time(23, 59, 59)) if overlapping else stay.guide.start
    item = stay.item("material")
    lines = [Line(item, start.date(), 1, item.price, item.price)]
    _earlier(stay, lines, start=start, end=end, number=stay.one_of(stay.guide.number, f"7{stay.guide.number}"))
    for line in stay.guide.lines:
        if overlapping and line.day <= end.date():
            line.voids.append("R04")
        else:
            line.resembles.update(["R03", "R04"])


def deadline(stay: Stay, *, missed: bool) -> None:
    """Received on the last day allowed for every line, or just too late for some or all."""
    days = stay.one_of(30, 45, 60, 90)
    from_discharge = stay.guide.billing == 4 and stay.odds(0.4)
    stay.term("prazo", para="faturamento", dias=days, a_partir_de="alta" if from_discharge else "atendimento")
    oldest = stay.last if from_discharge else min(line.day for line in stay.guide.lines)
    stay.admission.received = oldest + (days + missed * stay.one_of(1, 2)) * DAY
    for line in stay.guide.lines:
        waited = (stay.admission.received - (stay.last if from_discharge else line.day)).days
        if waited > days:
            line.voids.append("R05")
        elif waited == days:
            line.resembles.add("R05")


def _earlier(stay: Stay, lines: list[Line], **changes: object) -> Guide:
    guide = replace(stay.guide, lot=stay.guide.lot - 1 - len(stay.admission.history), lines=lines, **changes)
    stay.admission.history.append(guide)
    return guide
