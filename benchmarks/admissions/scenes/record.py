"""What the chart and the protocol show: R26 to R31, R33 and R34."""

from ..items import TWO_FORMS
from ..model import DAY, DONE, NOT_DONE
from ..stay import Stay


def outside_the_stay(stay: Stay) -> None:
    day = stay.one_of(stay.first - stay.chance.randint(1, 3) * DAY, stay.first, stay.last, stay.last + DAY)
    if stay.guide.billing != 4 and day not in stay.days:
        return
    line = stay.give(stay.item(), day)
    if day in stay.days:
        line.resembles.add("R26")
    else:
        line.voids.append("R26 before" if day < stay.first else "R26 after")


def prescription(stay: Stay) -> None:
    """A drug given with no order that day. Yesterday's lasts 24 hours, and a file that may lack some proves nothing."""
    item, day = stay.item("drug"), stay.day()
    stay.record(item, day, [DONE], ordered=False)
    line = stay.bill(item, day)
    if yesterday := stay.odds(0.4):
        stay.prescribe(item, day - DAY, 1)
    if "prescriptions" in stay.admission.complete and not yesterday:
        line.voids.append("R27")
    else:
        line.resembles.add("R27")


def not_given(stay: Stay) -> None:
    item, day, quantity = stay.item(), stay.day(), stay.chance.randint(1, 3)
    line = stay.bill(item, day, quantity)
    match stay.one_of("only ordered", "not done", "ordered and done", "refused, then taken"):
        case "only ordered":
            stay.prescribe(item, day, quantity)
            line.voids.append("R28")
        case "not done":
            stay.record(item, day, [NOT_DONE] * quantity)
            line.voids.append("R30")
        case "ordered and done":
            stay.prescribe(item, day, quantity + 1)
            stay.record(item, day, [DONE] * quantity, ordered=False)
            line.resembles.add("R28")
        case "refused, then taken":
            stay.record(item, day, [NOT_DONE] + [DONE] * quantity)
            line.resembles.add("R30")


def unrecorded(stay: Stay) -> None:
    item, day = stay.item("material", "procedure"), stay.day()
    if stay.odds(0.3):
        stay.give(item, day, 1, "R31", "R34")
    elif "chart" in stay.admission.complete:
        stay.bill(item, day).voids.append("R31")
    else:
        line = stay.bill(item, day)
        line.question = "R34"
        line.resembles.add("R31")


def course(stay: Stay) -> None:
    """A drug over several days, round the clock, billed by the day or by the dose. One dose may not have been given."""
    item, doses, each = stay.item("drug"), stay.one_of(2, 3, 4), stay.one_of(1, 1, 2)
    by_dose = stay.odds(0.5)
    start = stay.chance.randrange(len(stay.days) - 2)
    for day in stay.days[start : start + 3]:
        given = doses - stay.odds(0.3)
        stay.record(item, day, stay.chance.sample([DONE] * given + [NOT_DONE] * (doses - given), doses), each)
        lines = [stay.bill(item, day, each) for _ in range(doses)] if by_dose else [stay.bill(item, day, doses * each)]
        if given < doses:
            last = lines.pop()
            last.cut(last.total - each * item.price, "R29")
        for line in lines:
            line.resembles.add("R29")


def two_forms(stay: Stay) -> None:
    """One substance by vein and by mouth on one day. The dearer form may be billed for a dose of the other."""
    day = stay.day()
    injected, oral = (stay.item("drug", name=drug) for drug in TWO_FORMS)
    stay.give(oral, day, 2, "R29")
    line = stay.give(injected, day, 1, "R29")
    if stay.odds(0.4):
        line.quantity, line.total = 2, 2 * line.unit
        line.cut(line.unit, "R29")


def protocol(stay: Stay) -> None:
    item, quantity = stay.item("drug"), stay.chance.randint(2, 4)
    assert item.drug
    name, strength, unit = item.drug.name.lower(), item.drug.strength, item.drug.unit
    sentence, in_question = stay.one_of(
        (f"Não usar {name} na profilaxia de rotina.", True),
        (f"O uso de {name} é restrito a casos liberados pela comissão.", True),
        (f"Para {name}, não ultrapassar {strength * (quantity - 1)} {unit}/dia.", True),
        (f"Para {name}, não ultrapassar {strength * quantity} {unit}/dia.", False),
        (f"Não usar {name} em pacientes alérgicos.", False),
        (f"Recomenda-se {name} como primeira escolha.", False),
    )
    stay.admission.protocol.append(sentence)
    line = stay.give(item, stay.day(), quantity)
    if in_question:
        line.question = "R33"
    else:
        line.resembles.add("R33")
