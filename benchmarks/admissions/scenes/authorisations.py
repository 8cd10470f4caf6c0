"""What the payer authorised, and the nights in hospital: R20 to R25."""

from ..model import DAY, Line
from ..money import ZERO
from ..stay import Stay


def prior_authorisation(stay: Stay) -> None:
    item, quantity = stay.item("procedure", "drug"), stay.chance.randint(2, 3)
    stay.term("autorizacao", itens=[item.code])
    line = stay.give(item, stay.day(), quantity)
    match stay.one_of("never asked", "denied", "granted on appeal", "granted in two parts", "no limit"):
        case "never asked":
            line.voids.append("R20")
        case "denied":
            stay.authorise(item, situacao="negado")
            line.voids.append("R20")
        case "granted on appeal":
            stay.authorise(item, situacao="negado")
            stay.authorise(item, quantidade=quantity)
            line.resembles.add("R20")
        case "granted in two parts":
            stay.authorise(item, quantidade=1)
            stay.authorise(item, quantidade=quantity - 1, senha=f"{stay.guide.senha}B")
            line.resembles.update(["R20", "R22"])
        case "no limit":
            stay.authorise(item)
            line.resembles.update(["R20", "R22"])


def dates_of_the_senha(stay: Stay) -> None:
    item, day, grace = stay.item("procedure"), stay.day(), stay.chance.randint(1, 3)
    stay.term("prazo", para="autorizacao", dias=grace)
    line = stay.give(item, day)
    if stay.guide.billing == 4 and stay.odds(0.5):
        until = stay.one_of(stay.first - DAY, stay.first)
        stay.authorise(item, validade=until)
        fault = "R21 expired" if until < stay.first else ""
    else:
        late = stay.one_of(0, grace, grace + 1)
        stay.authorise(item, data_autorizacao=day + late * DAY)
        fault = "R21 afterwards" if late > (grace if stay.guide.urgent else 0) else ""
    if fault:
        line.voids.append(fault)
    else:
        line.resembles.add("R21")


def wrong_senha(stay: Stay) -> None:
    stay.guide.senha = f"X{stay.chance.randrange(10**6)}"
    for line in stay.guide.lines:
        if line.item.kind == "procedure" and line.item in stay.authorised:
            line.voids.append("R20 senha")


def nights(stay: Stay, *, faulty: bool) -> None:
    """A bed for each night. A faulty bill may add the day of discharge, a second room, or nights not authorised."""
    ward = stay.item("bed", name="Diária de apartamento" if stay.admission.private_room else "Diária de enfermaria")
    pays_discharge = stay.odds(0.3)
    stay.term("diaria_de_alta", paga="sim" if pays_discharge else "não")
    beds = [stay.give(ward, day) for day in stay.days[:-1]]
    if pays_discharge:
        beds.append(stay.give(ward, stay.last, 1, "R23"))
    elif faulty and stay.guide.billing == 4 and stay.odds(0.5):
        stay.give(ward, stay.last).cut(ZERO, "R23")
    if stay.odds(0.3):
        stay.give(stay.item("bed", name="Diária de acompanhante"), stay.first, 1, "R23", "R24", "R25")
    if faulty and stay.odds(0.4):
        _second_room(stay, beds)
    unauthorised = stay.one_of(0, 0, 1, 2) if faulty else 0
    extension = stay.one_of(0, 1) if len(beds) - unauthorised > 1 else 0
    stay.authorise(diarias=len(beds) - unauthorised - extension)
    if extension:
        stay.authorise(diarias=extension, senha=f"{stay.guide.senha}P")
        beds[-unauthorised - 1].resembles.add("R24")
    for line in beds[len(beds) - unauthorised :]:
        line.cut(ZERO, "R24")


def _second_room(stay: Stay, beds: list[Line]) -> None:
    """The patient moved to intensive care on the second day, and both rooms were billed."""
    ward = beds[1]
    intensive = stay.item("bed", name="Diária de UTI adulto", priced=False)
    price = ward.item.price + intensive.price
    stay.price(intensive, price)
    beds[1] = line = stay.give(intensive, ward.day, 1, "R25")
    line.unit = line.total = price
    stay.guide.lines.insert(stay.guide.lines.index(ward), stay.guide.lines.pop())
    ward.cut(ZERO, "R25")
