"""Totals, prices, codes and invoices: R06 to R09 and R32, with R22 and R29 on the same line."""

from datetime import date
from decimal import Decimal

from ..items import Item
from ..model import DAY, DONE, NOT_DONE, Line
from ..money import CENT, cents, percent
from ..stay import Stay


def mixed_faults(stay: Stay) -> None:
    """One line with any of: units not recorded, units not authorised, an overprice, and a total that is too high."""
    item, day = stay.item(priced=False), stay.day()
    way = stay.one_of("listed", "long", "addendum", *["formula"] * 2 * (item.kind != "material"))
    price, anvisa = _agree_price(stay, item, day, way)
    each = stay.one_of(1, 1, 2) if item.drug else 1
    given, skipped = stay.chance.randint(1, 3), stay.one_of(0, 0, 1)
    stay.record(item, day, stay.chance.sample([DONE] * given + [NOT_DONE] * skipped, given + skipped), each)
    kept = quantity = given * each
    faults = []
    if stay.odds(0.3):
        quantity += stay.one_of(each, 1, 3)
        faults.append("R29")
    if stay.odds(0.3) and kept > 1:
        kept = stay.chance.randint(1, kept - 1)
        stay.authorise(item, quantidade=kept)
        faults.append("R22")
    unit = cents(price)
    if stay.odds(0.35):
        unit += stay.one_of(2 * CENT, 50 * CENT, cents(price * percent(stay.chance.randint(10, 60))) + 2 * CENT)
        faults.append("R07")
    elif way == "long" and kept * unit >= kept * price + CENT:
        faults.append("R07")  # a listed price is exact: the line may be rounded, but not each of its units
    line = stay.bill(item, day, quantity, unit, anvisa=anvisa)
    if stay.odds(0.25):
        line.total += CENT * (quantity + stay.one_of(2, 30, 1500))
        faults.append("R06")
    if faults:
        line.cut(cents(kept * (price if "R07" in faults else unit)), *faults)
    else:
        line.total = stay.one_of(line.total, cents(price * quantity))
        line.resembles.update(["R07", "R06"] if line.total != unit * quantity else ["R07"])


def _agree_price(stay: Stay, item: Item, day: date, way: str) -> tuple[Decimal, str]:
    """Put the item in the contract in that way. Return its price that day, and any ANVISA registration."""
    if way == "formula" and item.kind == "drug":
        return _by_cmed(stay, item)
    if way == "formula":
        return _by_cbhpm(stay, item), ""
    price = item.price + (Decimal(stay.chance.randint(1, 99)).scaleb(-4) if way == "long" else 0)
    if way == "addendum":
        stay.price(item, cents(price * stay.one_of(percent(80), percent(170))), end=day - DAY)
        stay.price(item, cents(price * stay.one_of(percent(80), percent(170))), start=day + DAY)
        stay.price(item, price, day, day)
    else:
        stay.price(item, price)
    return price, ""


def _by_cmed(stay: Stay, item: Item) -> tuple[Decimal, str]:
    assert item.drug
    units, margin = stay.one_of(6, 10, 25, 30, 50), stay.chance.randint(-25, 20)
    pack = item.price * units + CENT * stay.chance.randrange(units)
    anvisa = str(stay.chance.randrange(10**12, 2 * 10**12))
    packaging = f"COM CT BL AL PLAS X {units}" if item.drug.route == "VO" else f"SOL INJ CX {units} AMP VD X 2 ML"
    cells = {
        "SUBSTÂNCIA": item.drug.name.upper(),
        "CÓDIGO GGREM": str(stay.chance.randrange(5 * 10**14, 6 * 10**14)),
        "REGISTRO": anvisa,
        "PRODUTO": item.drug.brand.upper(),
        "APRESENTAÇÃO": f"{item.drug.strength} {item.drug.unit.upper()} {packaging}",
        "PF 0%": cents(pack * percent(82)),
        "PF 18 %": pack,
        "PMC 18 %": cents(pack * percent(138)),
    }
    stay.row("contract/cmed.csv", **cells)
    stay.term("tabela", itens=[item.code], referencia="cmed", coluna="PF 18%", ajuste=margin, arquivo="cmed.csv")
    return pack / units * (1 + percent(margin)), anvisa


def _by_cbhpm(stay: Stay, item: Item) -> Decimal:
    porte, uco = stay.one_of("1A", "2B", "3C"), Decimal(stay.chance.randint(900, 2500)).scaleb(-2)
    units = Decimal(stay.chance.randint(10, 900)).scaleb(-2)
    on_porte, on_uco = stay.chance.randint(-30, 20), stay.chance.randint(-30, 20)
    stay.row("contract/cbhpm.csv", Código=item.code, Descrição=item.description, Porte=porte, UCO=units)
    stay.term("cbhpm", itens=[item.code], portes={porte: item.price}, ajuste_porte=on_porte, uco=uco, ajuste_uco=on_uco)
    return item.price * (1 + percent(on_porte)) + units * uco * (1 + percent(on_uco))


def small_differences(stay: Stay) -> None:
    item, quantity = stay.item(), stay.chance.randint(1, 4)
    line = stay.give(item, stay.day(), quantity)
    match stay.one_of("a centavo over", "rounded total", "discount"):
        case "a centavo over":
            _reprice(line, item.price + CENT)
            line.cut(item.price * quantity, "R07")
        case "rounded total":
            line.total += CENT * stay.chance.randint(1, quantity + 1)
            line.resembles.add("R06")
        case "discount":
            _reprice(line, cents(item.price * percent(stay.chance.randint(60, 99))))
            line.resembles.add("R07")


def not_contracted(stay: Stay) -> None:
    item, day = stay.item(priced=False), stay.day()
    line = stay.give(item, day)
    ended = stay.one_of(None, day - DAY, day)
    if ended:
        stay.price(item, item.price, end=ended)
    if ended == day:
        line.resembles.add("R08")
    elif "contract" in stay.admission.complete:
        line.voids.append("R08")
    else:
        line.question = "R08"


def invalid_code(stay: Stay) -> None:
    case = stay.one_of("missing", "not yet", "withdrawn", "first day", "last day", "own table")
    kinds = ("drug", "procedure", "fee") if case == "missing" else ("drug", "procedure", "fee", "material")
    item, day = stay.item(*kinds, table="00" if case == "own table" else "", in_tuss=False), stay.day()
    line = stay.give(item, day)
    validity = {
        "not yet": {"start": day + DAY},
        "withdrawn": {"end": day - 400 * DAY},
        "first day": {"start": day},
        "last day": {"end": day},
    }
    if case in validity:
        stay.tuss(item, **validity[case])
    if case == "missing":  # a later term shows that the table is not just old
        stay.tuss(stay.item(item.kind, name="Termo novo", priced=False, in_tuss=False), start=stay.last + DAY)
    if case in ("missing", "not yet", "withdrawn"):
        line.voids.append("R09")
    else:
        line.resembles.add("R09")


def implants(stay: Stay) -> None:
    """One implant at its invoice's price plus handling, and one whose invoice may be missing or another patient's."""
    item, handling, quantity = stay.item("opme", priced=False), stay.chance.randint(5, 25), stay.one_of(1, 2)
    stay.term("opme", itens=[item.code], taxa=handling)
    _invoice(stay, item, stay.guide.number, quantity)
    line, price = stay.give(item, stay.day(), quantity, "R32"), item.price * (1 + percent(handling))
    _reprice(line, cents(price))
    if stay.odds(0.4):
        _reprice(line, cents(price + item.price * percent(stay.chance.randint(1, 20))))
        line.cut(cents(price * quantity), "R07")

    other = stay.item("opme")
    stay.term("opme", itens=[other.code])
    line = stay.give(other, stay.day())
    if stay.odds(0.7):
        _invoice(stay, other, owner := stay.one_of(stay.guide.number, "77001"), 1)
        if owner == stay.guide.number:
            line.resembles.add("R32")
            return
    line.voids.append("R32")


def _invoice(stay: Stay, item: Item, guide: str, quantity: int) -> None:
    stay.row("invoices/notas.csv", guia=guide, codigo=item.code, quantidade=quantity, valor_unitario=item.price)


def _reprice(line: Line, unit: Decimal) -> None:
    line.unit, line.total = unit, unit * line.quantity
