"""Whether words in one cell are a row of data that lost its columns, and not a title."""

import re
from datetime import date

from lastro.core.text import fold
from lastro.readers.tables.dates import to_date
from lastro.readers.tables.sheet import Cell, show

_BETWEEN = re.compile(r"[\s;|]+|,(?!\d\d?(?![\d/.-]))")
_FIGURE = re.compile(r"[a-z]{0,8}[-_]?\d(?:[\d.,/-]*\d)?")
_WRITTEN_DAY = re.compile(r"\d+([/.-])\d+\1\d+(?:[ t].*)?", re.IGNORECASE)
_AMOUNT = re.compile(r"-?[\d.,]+[.,]\d\d")
_YEAR = re.compile(r"(?:\d\d?/)?20\d\d")
# A title says what its figures are, as in "de 01/09/2026 a 30/09/2026". A row leaves that to the header.
_INTRODUCES = re.compile(
    r".*:|[-\u2013/]|a|as|ate|de|do|e|em|dia|data|n[o.]*|pag\.?|pagina|folha|versao|guia|lote|cnpj|cpf|vigencia|periodo"
    r"|como|ex\.?|exemplo|like|from|to|of|on|page|version"
)


def is_day(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, date)
    orders = (False, True) if _WRITTEN_DAY.fullmatch(cell) else ()
    return any(isinstance(to_date(cell, month_first=order), date) for order in orders)


def is_figure(cell: Cell) -> bool:
    """A number, a day, or a code such as PT-2."""
    return is_day(cell) or bool(_FIGURE.fullmatch(fold(show(cell)).removeprefix("r$").strip()))


def reads_as_a_row(text: str, values: int) -> bool:
    """It has as many words as a row has `values`, and two figures that nothing introduces, not both plain counts."""
    words = [word for word in _BETWEEN.split(fold(text[:1000])) if word]
    if len(words) < max(values, 2):
        return False
    figures = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if is_figure(word) and not _YEAR.fullmatch(word) and not _INTRODUCES.fullmatch(before)
    ]
    if is_figure(words[0]) and not is_day(words[0]) and any(map(is_day, words)):
        return True
    return len(figures) > 1 and any(word == words[0] or is_day(word) or _AMOUNT.fullmatch(word) for word in figures)
