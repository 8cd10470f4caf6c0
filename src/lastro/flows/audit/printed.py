"""A bill as a hospital prints it. Nothing in a print says where a line ends, so its total must prove the reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from lastro import Problem, Wording
from lastro.flows.audit.bill import Bill, Guide, Kind, Line, add
from lastro.flows.audit.cells import brazilian
from lastro.formats import CENT, fold
from lastro.readers import Passage, Source

_MONEY = r"(?:r\$ ?)?(-?\d{1,3}(?:\.?\d{3}){0,2},\d\d)"
_FIGURE = re.compile(r"-?\d{1,3}(?:\.?\d{3}){0,2}(?:,\d{1,4})?")
_DATE = re.compile(r"(?<![\d/])(\d\d)/(\d\d)/(\d{4}|\d\d)(?![\d/])(?: \d\d:\d\d)?")
_TUSS_DIGITS = 8
_CODE = re.compile(
    r"(?<!\S)(?:(00|18|19|20|22|90|98) )?(\d{5,10}|\d\.\d\d\.\d\d\.\d\d-?\d|\d\.\d\d\.\d\d\.\d\d\d)(?!\S)"
)
_UNIT = re.compile(r"(?i)un|und|unid|amp|fa|fr|cp|pct|cx")
_GUIDE = re.compile(r"\bguia\b(?: (?:n[o.]*|numero|do|no|prestador))*[: ]*(\d[\w./-]*)")
_GRAND_TOTAL = re.compile(
    rf"\b(?:total (?:geral(?: da (?:conta|guia))?|da (?:conta|guia|fatura)|a (?:pagar|faturar))|^(?:valor )?total)"
    rf"(?: \(r\$\))?[:. ]*{_MONEY}$"
)
_SUBTOTAL = re.compile(r"\b(?:sub-?)?total\b|\btransport")
_NO_DESCRIPTION = re.compile(r":|\bpag(?:ina|\.)? ?\d|\b(?:descricao|qtde?|quantidade|cnpj|hospital|continua\w*)\b")
_SECTIONS = {
    r"diarias?": Kind.DAILY_RATE,
    r"medicamentos?": Kind.DRUG,
    r"opme|orteses.*|materiais especiais": Kind.OPME,
    r"materia(?:l|is)(?: hospitalares| descartaveis)?": Kind.MATERIAL,
    r"(?:procedimentos|exames|honorarios|sadt)\b.{0,25}": Kind.PROCEDURE,
    r"(?:taxas|gases|diarias e|materiais e|pacotes)\b.{0,25}": Kind.OTHER,
}

_ASK = ("Ask for the bill as TISS XML, CSV or XLSX.", "Peça a conta em XML TISS, CSV ou XLSX.")
NO_TOTAL = Problem(
    "printed_bill_no_total",
    en=('{file} has no line such as "Total geral" to check its items against.', _ASK[0]),
    pt=('{file} não tem uma linha como "Total geral" com que conferir os itens.', _ASK[1]),
)
UNEQUAL = Problem(
    "printed_bill_unequal",
    en=("The items read in {file} add up to {added:money}, and the total at {place} is {total:money}.", _ASK[0]),
    pt=("Os itens lidos em {file} somam {added:money}, e o total em {place} é {total:money}.", _ASK[1]),
)
BAD_LINE = Problem(
    "printed_bill_bad_line",
    en=("{file}, {place}: the date, quantity, unit price and total of the item cannot be told apart.", _ASK[0]),
    pt=("{file}, {place}: não se distinguem a data, a quantidade, o valor unitário e o total do item.", _ASK[1]),
)
SCANNED = Problem(
    "printed_bill_scanned",
    en=("{file} is scanned, and its total would not show a misread code or date.", _ASK[0]),
    pt=("{file} é digitalizado, e o total não revelaria um código ou uma data mal lidos.", _ASK[1]),
)
PRINTED = Wording(
    "audit.printed_bill",
    en="{file} is a printed bill, whose items add up to its total. It names no team, and no stay.",
    pt="{file} é uma conta impressa, cujos itens somam o total. Ela não informa a equipe, nem a internação.",
)


def read_printed(source: Source) -> Bill:
    if any(line.ocr for line in source.lines()):
        raise SCANNED(file=source.name)
    reader = _Reader(source)
    for line in source.lines():
        reader.read(line)
    return reader.bill()


@dataclass(slots=True)
class _Account:
    number: str = ""
    total: tuple[Decimal, Passage] | None = None


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._accounts = [_Account()]
        self._lines: list[Line] = []
        self._kind: Kind | None = None
        self._day: date | None = None
        self._pending: list[Passage] = []
        """An item whose figures are on a later line."""
        self._wraps_on: int | None = None
        """The page on which the last item's description may go on."""

    def read(self, line: Passage) -> None:
        text = _text(line)
        folded = fold(text)
        wraps, self._wraps_on = self._wraps_on == line.page, None
        figures = _figures(text)[1]
        if total := _GRAND_TOTAL.search(folded):
            self._close(brazilian(total[1]), line)
        elif guide := _GUIDE.search(folded):
            self._enter(guide[1])
        elif _CODE.search(text) and not re.search(r"[a-z]: ", folded.partition(_code(text))[0]):
            self._pending = [line]
        elif kind := next(
            (kind for name, kind in _SECTIONS.items() if re.fullmatch(rf"[\d. -]*(?:{name}):?", folded)), None
        ):
            self._kind = kind
        elif dated := _DATE.fullmatch(re.sub(r"^(?:data|dia):? ", "", folded)):
            self._day = _day(dated)
        elif self._pending and not (_SUBTOTAL.match(folded) or _NO_DESCRIPTION.search(folded)):
            self._pending.append(line)
        elif wraps and not (_SUBTOTAL.match(folded) or _NO_DESCRIPTION.search(folded) or len(figures) > 1):
            self._lines[-1] = replace(self._lines[-1], description=f"{self._lines[-1].description} {text}")
            self._wraps_on = line.page
        if self._pending and self._pending[-1] is line and len(figures) > 1 and re.search(rf"{_MONEY}$", folded):
            self._lines.append(self._item(self._pending))
            self._pending, self._wraps_on = [], line.page

    def bill(self) -> Bill:
        guides = []
        for index, account in enumerate(self._accounts):
            added = add(line.total for line in self._lines if line.guide == index)
            if not account.total:
                raise NO_TOTAL(file=self._source.name)
            total, place = account.total
            if added != total:
                raise UNEQUAL(file=self._source.name, added=added, total=total, place=place.locator)
            citation = self._source.cite(place)
            guides.append(
                Guide(number=account.number, layout="printed", added=added, declared=total, citation=citation)
            )
        notes = (PRINTED(file=self._source.name),)
        return Bill(tiss_version=None, guides=tuple(guides), lines=tuple(self._lines), notes=notes)

    def _close(self, total: Decimal, line: Passage) -> None:
        """The last total is the guide's, unless it is that of all the guides after the guide's own."""
        account = self._accounts[-1]
        if not (account.total and len(self._accounts) > 1 and total == add(each.total for each in self._lines)):
            account.total = total, line

    def _enter(self, number: str) -> None:
        if not self._accounts[-1].number:
            self._accounts[-1].number = number
        elif self._accounts[-1].number != number:
            self._accounts.append(_Account(number))

    def _item(self, lines: Sequence[Passage]) -> Line:
        text = " ".join(map(_text, lines))
        dated = _DATE.search(text)
        words, figures = _figures(_DATE.sub(" ", text))
        day, code = _day(dated) if dated else self._day, _billed_code(" ".join(words))
        if not (day and code and (amounts := _amounts(figures))):
            raise BAD_LINE(file=self._source.name, place=lines[0].locator)
        quantity, price, factor, used = amounts
        description = " ".join([code.string[code.end() :], *figures[:-used]]).strip(" -")
        guide, table = len(self._accounts) - 1, code[1] or ""
        number = re.sub(r"\D", "", code[2])
        kind = Kind.of(table=table, expense="", code=number, description=description)
        return Line(
            id=len(self._lines),
            guide=guide,
            sequence=self._lines[-1].sequence + 1 if self._lines and self._lines[-1].guide == guide else 1,
            table=table,
            code=number,
            description=description,
            kind=self._kind or kind if kind is Kind.OTHER else kind,
            day=day,
            quantity=quantity,
            unit_price=price,
            factor=factor,
            total=brazilian(figures[-1]),
            citation=self._source.cite(lines[0]),
        )


def _amounts(figures: Sequence[str]) -> tuple[Decimal, Decimal, Decimal, int] | None:
    """The quantity, the unit price, the factor, and how many figures they take. Only arithmetic says which is which."""
    numbers = [*map(brazilian, figures)]
    readings = []
    if len(numbers) >= 4 and "," in figures[-3]:
        quantity, one, other = numbers[-4:-1]
        factor, price = sorted((one, other))
        readings.append((quantity, price, factor, 4))
    if len(numbers) >= 3 and "," in figures[-2]:
        plain = (numbers[-3], numbers[-2], Decimal(1), 3)
        readings.insert(len(readings) if readings and readings[0][2] == 1 and "," not in figures[-4] else 0, plain)
    for quantity, price, factor, used in readings:
        if abs(quantity * price * factor - numbers[-1]) <= CENT * (abs(quantity) + 1):
            return quantity, price, factor, used
    # A wrong total is for the rules to find, where the columns leave no doubt.
    sure = len(figures) >= 3 and "," in figures[-2] and "," not in figures[-3]
    return (numbers[-3], numbers[-2], Decimal(1), 3) if sure else None


def _figures(text: str) -> tuple[list[str], list[str]]:
    """The words, and the figures that end the line. A unit may stand before the amounts."""
    words, figures = text.split(), list[str]()
    while words and not _CODE.fullmatch(words[-1]):
        if _FIGURE.fullmatch(words[-1]):
            figures.insert(0, words.pop())
        elif len(figures) == 2 and _UNIT.fullmatch(words[-1]):
            words.pop()
        else:
            break
    return words, figures


def _text(line: Passage) -> str:
    return " ".join(re.sub(r"R\$|\|", " ", line.text).split())


def _billed_code(text: str) -> re.Match[str] | None:
    """Of two codes side by side, the one with TUSS's eight digits. The other is the hospital's own."""
    first = _CODE.search(text)
    second = first and _CODE.match(text, first.end() + 1)
    digits = [len(re.sub(r"\D", "", each[2])) for each in (first, second) if each]
    return second if digits[1:] == [_TUSS_DIGITS] and digits[0] != _TUSS_DIGITS else first


def _code(text: str) -> str:
    return found[2] if (found := _CODE.search(text)) else ""


def _day(found: re.Match[str]) -> date | None:
    day, month, year = map(int, found.groups())
    try:
        return date(year + (2000 if year < 100 else 0), month, day)
    except ValueError:
        return None
