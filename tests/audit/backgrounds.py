"""Synthetic bills with the fields that authorisations and earlier lots turn on."""

import json

from lastro import File
from tests.audit.builders import event, expense, guide, lot, price, prices, tags

ROOM, ICU, SURGERY, DRUG = "60000694", "60001038", "31005497", "90000001"
PRICES = prices(price(), price(code=ROOM), price("900,00", code=ICU), price(code=SURGERY), price(code=DRUG))


def files(name, *texts):
    return tuple(File.of(f"{index}-{name}", text.encode()) for index, text in enumerate(texts, 1))


def contract(*terms):
    listed = [{"clausula": f"9.{number}", **term} for number, term in enumerate(terms, 1)]
    return {"prices.csv": PRICES, "termos.json": json.dumps({"termos": listed})}


def room(day, quantity=1, *, code=ROOM, unit="100.00", description="Diária de apartamento"):
    return expense(quantity, unit, code=code, table="18", day=f"2026-09-{day}", kind="05", description=description)


def rooms_recorded(*days, code=ROOM):
    return "".join(event(code=code, day=f"2026-09-{day}") for day in days)


def drug(quantity=1, day=17, description="Cefazolina sódica 1 g, frasco-ampola"):
    return expense(quantity, code=DRUG, table="20", kind="02", day=f"2026-09-{day}", description=description)


def admission(*items, senha="S1", issued=None, expires=None, urgent=None, card="555000111", **of_the_guide):
    block = tags(dadosAutorizacao=tags(dataAutorizacao=issued, senha=senha, dataValidadeSenha=expires))
    character = tags(caraterAtendimento={True: "2", False: "1", None: None}[urgent])
    text = guide(*items, **of_the_guide).replace("555000111", card)
    return text.replace("<dadosInternacao>", f"{block}<dadosInternacao>{character}")


def numbered(number, *guides, **of_the_lot):
    return lot(*guides, **of_the_lot).replace("<numeroLote>7", f"<numeroLote>{number}")


def outcomes(result):
    """Each line as its verdict, then each rule that refuses it with its code and amount."""
    return [
        " ".join([item["verdict"], *(f"{each['rule']} {each['code']} {each['amount']}" for each in item["glosas"])])
        for item in result["items"]
    ]


def sources(item):
    return {citation["source"] for citation in item["citations"]}
