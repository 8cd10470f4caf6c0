"""Numbers as people write them."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Context, Decimal

from lastro.core.wording import Wording
from lastro.readers.tables.sheet import Cell, Unreadable, show

_PLAIN = re.compile(r"-?[0-9]{1,12}(?:([.,])[0-9]{1,2})?")
_SIGNED = re.compile(r"(?P<before>[-+(]?)(?P<digits>[0-9.,' ]*[0-9](?:[eE][-+][0-9]{1,2})?)(?P<after>[-)]?)")
_LONGEST = 200
_CURRENCY = re.compile(r"(?<![0-9.,\s])\s*(?:R\$|BRL)\s*|\s*(?:R\$|BRL|reais)$", re.IGNORECASE)
_SPACE_BY_A_SIGN = re.compile(r"(?<![0-9]) | (?![0-9])")
_LOOKALIKES = str.maketrans("\u2212\u2013\u2011\u2019\u00a0\u202f\u2009", "---'   ")
_GRAMMARS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}' ])[0-9]{{3}}(\2[0-9]{{3}})*)([{mark}][0-9]+)?([eE][-+][0-9]+)?"
    )
    for mark, other in (",.", ".,")
}
_AMOUNT = re.compile(r"R\$.*|-?[0-9.]+,[0-9]{2}|-?[0-9,]+,[0-9]{3}\.[0-9]{2}")
_AS_A_SPREADSHEET = Context(prec=15)

NOT_A_NUMBER = Wording(
    "table.not_a_number",
    en='"{value}" is not a number such as 1234,56.',
    pt='"{value}" não é um número como 1234,56.',
)
AMBIGUOUS = Wording(
    "table.ambiguous_number",
    en='"{value}" could be {whole} or {fraction}, and the file does not settle which. '
    "Write it as {whole},00 or {fraction}0.",
    pt='"{value}" pode ser {whole} ou {fraction}, e o arquivo não esclarece. Escreva {whole},00 ou {fraction}0.',
)


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells prove: 1,5 and 1.234.567 prove the comma, and 1.234 proves nothing."""
    marks: set[str] = set()
    for cell in cells:
        if not isinstance(cell, str):
            continue
        if plain := _PLAIN.fullmatch(cell):
            marks.add(plain[1])
        elif len(readings := _readings(cell)) == 1:
            marks.update(readings)
    return marks & {",", "."}


def is_amount(cell: Cell) -> bool:
    """Whether a cell in a column of unknown meaning is surely money, and not a clause such as 7.10."""
    return isinstance(cell, str) and bool(_AMOUNT.fullmatch(cell))


def to_number(cell: Cell, mark: Callable[[], str | None]) -> Decimal | Unreadable:
    """The cell's value. `mark` is asked for the decimal mark only if the cell could be read with either."""
    if isinstance(cell, str) and _PLAIN.fullmatch(cell):
        return Decimal(cell.replace(",", "."))
    if isinstance(cell, float):
        return Decimal(f"{Decimal(show(cell)):f}")
    text = show(cell)
    readings = {} if isinstance(cell, date) else _readings(text)
    if not readings:
        return Unreadable(text, NOT_A_NUMBER(value=text[:60]))
    if len(set(readings.values())) == 1:
        return readings.popitem()[1]
    if settled := mark():
        return readings[settled]
    fraction, whole = sorted(readings.values(), key=abs)
    return Unreadable(text, AMBIGUOUS(value=text, whole=whole, fraction=str(fraction).replace(".", ",")))


def _readings(text: str) -> dict[str, Decimal]:
    """The value under each decimal mark that makes sense of the text."""
    if len(text) > _LONGEST:
        return {}
    bare, currencies = _CURRENCY.subn("", text.translate(_LOOKALIKES))
    if currencies and bare == "-":  # zero in Excel's accounting format
        return dict.fromkeys(_GRAMMARS, Decimal(0))
    signed = _SIGNED.fullmatch(_SPACE_BY_A_SIGN.sub("", bare)) if len(bare) < 40 else None
    if not signed or (sign := signed["before"] + signed["after"]) not in ("", "+", "-", "()"):
        return {}
    readings = {}
    for mark, grammar in _GRAMMARS.items():
        if parts := grammar.fullmatch(signed["digits"]):
            digits = re.sub("[^0-9]", "", parts[1]) or "0"
            value = Decimal(digits + (parts[4] or "").replace(",", ".") + (parts[5] or ""))
            if int(value.as_tuple().exponent) > 0:  # 1,2E+07 is what a spreadsheet shows of a number that did not fit
                continue
            if len(parts[4] or "") > 10:  # the noise of a float, as in 0.30000000000000004
                value = Decimal(f"{value.normalize(_AS_A_SPREADSHEET):f}")
            readings[mark] = value if sign in ("", "+") else -value
    return readings
