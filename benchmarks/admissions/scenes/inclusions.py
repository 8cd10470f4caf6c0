"""What another line already pays for: R11 to R13."""

from ..model import DAY, Line
from ..stay import Stay


def package(stay: Stay) -> None:
    bundle, days = stay.item("package", name="Pacote cirúrgico"), stay.one_of(None, 1, 2)
    start = stay.chance.choice(stay.days[:-2])
    stay.give(bundle, start)
    items = [stay.item("drug", "material", "procedure", "fee") for _ in range(3)]
    excluded = items[0]
    limit = {"dias": days} if days else {}
    stay.term("pacote", codigo=bundle.code, inclui=[each.code for each in items], exclui=[excluded.code], **limit)
    for item in items:
        after = stay.chance.randint(0, 2)
        line = stay.give(item, start + after * DAY, stay.chance.randint(1, 3))
        _settle(line, "R11", included=item != excluded and (days is None or after < days))


def included_in_a_rate(stay: Stay) -> None:
    """An item that the first night's bed or a theatre's fee includes, on that day or on one with no such line."""
    if stay.odds(0.5):
        rate = next(line for line in stay.guide.lines if line.item.kind == "bed")
    else:
        rate = stay.give(stay.item("fee", name="Taxa de sala cirúrgica"), stay.day())
    item = stay.item("drug", "material", "fee")
    stay.term("inclusao", itens=[rate.item.code], inclui=[item.code])
    billed = {line.day for line in stay.guide.lines if line.item == rate.item}
    day = stay.one_of(rate.day, stay.chance.choice([day for day in stay.days if day not in billed] or [rate.day]))
    _settle(stay.give(item, day, stay.chance.randint(1, 3)), "R12", included=day == rate.day)


def part_of_a_procedure(stay: Stay) -> None:
    main, day = stay.item("surgery"), stay.theatre_days.pop()
    stay.give(main, day)
    after = stay.chance.randint(0, min(3, (stay.last - day).days))
    if stay.odds(0.5):
        part, covered = stay.item("visit", name="Visita hospitalar"), stay.chance.randint(1, 2)
        stay.term("parte_de_procedimento", itens=[main.code], inclui=[part.code], dias_depois=covered)
    else:
        part, covered = stay.item("procedure"), 0
        stay.term("parte_de_procedimento", itens=[main.code], inclui=[part.code])
    _settle(stay.give(part, day + after * DAY), "R13", included=after <= covered)


def _settle(line: Line, rule: str, *, included: bool) -> None:
    if included:
        line.voids.append(rule)
    else:
        line.resembles.add(rule)
