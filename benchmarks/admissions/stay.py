"""The admission being written, with the steps that scenes have in common."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import Any, TypeVar

from .items import DRUGS, NAMES, RANGES, Drug, Item
from .model import DAY, DONE, PRESCRIBED, Admission, Entry, Line
from .money import cents

T = TypeVar("T")

LONG_AGO = date(2020, 1, 1)
SUPPLIES = ("drug", "material", "procedure")


class Stay:
    """Each scene takes items of its own, so that one scene's answer does not depend on another's."""

    def __init__(self, admission: Admission, chance: Random) -> None:
        self.admission, self.guide, self.chance = admission, admission.guide, chance
        self.first, self.last = self.guide.start.date(), self.guide.end.date()
        self.days = [self.first + n * DAY for n in range((self.last - self.first).days + 1)]
        self.theatre_days = chance.sample(self.days[:-1], len(self.days) - 1)
        self.authorised_on = self.first - 10 * DAY
        self.authorised: list[Item] = []
        self._unused: dict[str, list[Any]] = {
            kind: chance.sample(names, len(names)) for kind, names in {**NAMES, "drug": DRUGS}.items()
        }
        self._codes: set[str] = set()

    def odds(self, share: float) -> bool:
        return self.chance.random() < share

    def one_of(self, *options: T) -> T:
        return self.chance.choice(options)

    def day(self) -> date:
        return self.chance.choice(self.days)

    def item(
        self, *kinds: str, name: str | Drug = "", table: str = "", priced: bool = True, in_tuss: bool = True
    ) -> Item:
        """A new item of one of these kinds, in the price table and in TUSS unless told otherwise."""
        kinds = kinds or SUPPLIES
        kind = kinds[0] if name else self.chance.choices(kinds, [len(self._unused[each]) ** 2 for each in kinds])[0]
        usual_table, codes, prices = RANGES[kind]
        while (code := str(self.chance.randint(*codes))) in self._codes:
            pass
        self._codes.add(code)
        source = name or self._unused[kind].pop()
        description, _, spoken = str(source).partition("|")
        price = Decimal(self.chance.randint(*prices)).scaleb(-2)
        drug = source if isinstance(source, Drug) else None
        item = Item(kind, table or usual_table, code, description, price, spoken, drug)
        if priced:
            self.price(item, price)
        if in_tuss and item.table in ("18", "19", "20", "22"):
            self.tuss(item)
        return item

    def row(self, path: str, **cells: Any) -> None:
        self.admission.tables.setdefault(path, []).append(cells)

    def price(self, item: Item, value: Decimal, start: date | None = None, end: date | None = None) -> None:
        cells = {"tabela": item.table, "codigo": item.code, "descricao": item.description, "valor": value}
        self.row("contract/precos.csv", **cells, vigencia_inicio=start, vigencia_fim=end)

    def tuss(self, item: Item, start: date = LONG_AGO, end: date | None = None) -> None:
        self.row(f"tuss/tabela{item.table}.csv", codigo=item.code, vigencia_inicio=start, vigencia_fim=end)

    def term(self, kind: str, **keys: Any) -> None:
        self.admission.terms.append({"tipo": kind, "clausula": f"{len(self.admission.terms) + 1}.1", **keys})

    def authorise(self, item: Item | None = None, **cells: Any) -> None:
        usual = {
            "guia": self.guide.number,
            "senha": self.guide.senha,
            "codigo": item and item.code,
            "data_autorizacao": self.authorised_on,
            "validade": self.last + 30 * DAY,
            "situacao": "autorizado",
        }
        self.row("authorisations/senhas.csv", **(usual | cells))
        if item:
            self.authorised.append(item)

    def bill(self, item: Item, day: date, quantity: int = 1, unit: Decimal | None = None, **more: Any) -> Line:
        unit = cents(item.price) if unit is None else unit
        line = Line(item, day, quantity, unit, cents(unit * quantity * more.get("factor", 1)), **more)
        self.guide.lines.append(line)
        return line

    def record(self, item: Item, day: date, doses: Sequence[str], each: int = 1, *, ordered: bool = True) -> None:
        """Chart a day's doses or uses, evenly spaced, each with its status. A drug is prescribed first."""
        gap = 24 // max(len(doses), 1)
        hour = self.chance.randrange(gap) if item.drug else 7
        if item.drug and ordered:
            self.prescribe(item, day, each * len(doses))
        for index, status in enumerate(doses):
            at = datetime.combine(day, time(hour)) + timedelta(hours=index * (gap if item.drug else 2))
            self.admission.chart.append(Entry(item, at, each, status))

    def prescribe(self, item: Item, day: date, quantity: int) -> None:
        self.admission.chart.append(Entry(item, datetime.combine(day, time(7)), quantity, PRESCRIBED))

    def give(self, item: Item, day: date, quantity: int = 1, *resembles: str) -> Line:
        """Bill what was done, at its price."""
        self.record(item, day, [DONE] * quantity)
        line = self.bill(item, day, quantity)
        line.resembles.update(resembles)
        return line
