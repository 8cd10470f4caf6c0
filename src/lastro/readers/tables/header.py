"""The columns that a caller wants, and the row that names them."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from lastro.core.errors import LastroError, Problem
from lastro.core.text import fold
from lastro.readers.tables.sheet import Cell, Sheet, show

MAX_TITLE_ROWS = 120

_CAMEL_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-Z])")
_CURRENCY = re.compile(r"\b(em )?(r\$|brl\b|reais\b)")
_CONNECTIVES = frozenset({"de", "do", "da", "dos", "das", "of", "the"})

NO_HEADER = Problem(
    "table_missing_columns",
    en=(
        "{file} has no header with the columns {missing}. The closest is row {row}: {found}.",
        "Name the columns in one row above the data. Accepted names: {accepted}.",
    ),
    pt=(
        "{file} não tem um cabeçalho com as colunas {missing}. O mais próximo é a linha {row}: {found}.",
        "Dê nome às colunas em uma linha acima dos dados. Nomes aceitos: {accepted}.",
    ),
)
ONE_COLUMN = Problem(
    "table_one_column",
    en=(
        '{file}, row {row}: everything is in one column, as in "{found}".',
        "It was probably opened with the wrong separator and saved again. Use the original, or Text to Columns.",
    ),
    pt=(
        '{file}, linha {row}: está tudo em uma só coluna, como em "{found}".',
        "Deve ter sido aberto com o separador errado e salvo de novo. Use o original, ou Texto para Colunas.",
    ),
)
TWO_COLUMNS = Problem(
    "table_ambiguous_column",
    en=(
        "{file}, row {row}: more than one column could be {column}: {found}.",
        "Give the name {column} to the right one, and only to it.",
    ),
    pt=(
        "{file}, linha {row}: mais de uma coluna pode ser {column}: {found}.",
        "Dê o nome {column} à coluna certa, e só a ela.",
    ),
)


@dataclass(frozen=True)
class Column:
    """A column to read. Its header may be in any case, accent, spacing or punctuation."""

    name: str
    kind: Literal["text", "code", "number", "date", "instant"] = "text"
    """A `code` is text that a spreadsheet may have taken for a number. An `instant` is a date that keeps its time."""
    _: KW_ONLY
    required: bool = False
    """The column must be there, with a value in every row."""
    synonyms: tuple[str, ...] = ()
    """Other headers, used where none has the name itself."""


@dataclass(frozen=True, slots=True)
class Header:
    sheet: Sheet
    number: int
    candidates: dict[Column, list[int]]
    """The positions of the cells that name each column best."""

    @property
    def cells(self) -> list[Cell]:
        return self.sheet.rows[self.number - 1]

    def lacks(self, columns: Sequence[Column]) -> list[Column]:
        missing = [column for column in columns if column.required and column not in self.candidates]
        return missing if missing or self.candidates else list(columns)

    def refusal(self, file: str, columns: Sequence[Column]) -> LastroError:
        for number, row in enumerate(self.sheet.rows[:MAX_TITLE_ROWS], 1):
            filled = [show(cell) for cell in row if cell != ""]
            names: list[Cell] = [*re.split(r"[;,\t|]", filled[0])] if len(filled) == 1 else []
            if len(names) > 1 and (split := best_header(Sheet([names]), columns)) and not split.lacks(columns):
                return ONE_COLUMN(file=self.sheet.within(file), row=number, found=filled[0][:80])
        missing = self.lacks(columns)
        return NO_HEADER(
            file=self.sheet.within(file),
            missing=[column.name for column in missing],
            row=self.number,
            found=[show(cell)[:40] for cell in self.cells if cell != ""][:20],
            accepted="; ".join(", ".join((column.name, *column.synonyms)) for column in missing),
        )

    def positions(self, file: str) -> dict[Column, int]:
        """Where each column is. Two for one name are an error, unless they hold the same."""
        body = self.sheet.rows[self.number :]
        for column, (first, *others) in self.candidates.items():
            if any(row[first : first + 1] != row[other : other + 1] for other in others for row in body):
                found = [f"{show(self.cells[each])} ({letter(each)})" for each in (first, *others)]
                raise TWO_COLUMNS(file=self.sheet.within(file), row=self.number, column=column.name, found=found)
        return {column: positions[0] for column, positions in self.candidates.items()}


def best_header(sheet: Sheet, columns: Sequence[Column]) -> Header | None:
    """The first row that names the most of the columns, the required ones before the others."""
    meanings: dict[str, tuple[int, Column]] = {}
    for rank, column, name in [(0, each, each.name) for each in columns] + [
        (2, each, synonym) for each in columns for synonym in each.synonyms
    ]:
        for looseness, key in enumerate(_keys(name)):
            meanings.setdefault(key, (rank + looseness, column))
    headers = [
        Header(sheet, number, _candidates(row, meanings))
        for number, row in enumerate(sheet.rows[:MAX_TITLE_ROWS], 1)
        if any(row)
    ]
    return max(headers, key=closeness, default=None)


def closeness(header: Header) -> tuple[int, int, int]:
    names = 0 if header.candidates else sum(cell != "" for cell in header.cells)
    return sum(column.required for column in header.candidates), len(header.candidates), names


def letter(position: int) -> str:
    """A column's letter in a spreadsheet."""
    return (letter(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def _candidates(row: list[Cell], meanings: dict[str, tuple[int, Column]]) -> dict[Column, list[int]]:
    ranked: dict[Column, dict[int, list[int]]] = {}
    for position, cell in enumerate(row):
        if cell and isinstance(cell, str) and (known := [meanings[key] for key in _keys(cell) if key in meanings]):
            rank, column = min(known, key=lambda meaning: meaning[0])
            ranked.setdefault(column, {}).setdefault(min(rank, 2), []).append(position)
    return {column: ranks[min(ranks)] for column, ranks in ranked.items()}


def words_of(text: str) -> str:
    """Folded words between single spaces, whether they were written as DT_FIM or as dataFim."""
    return " ".join(re.findall(r"[^\W_]+|%", _spaced(text)))


def _spaced(name: str) -> str:
    return fold(_CAMEL_HUMP.sub(" ", name))


def _keys(name: str) -> tuple[str, str]:
    """A name's letters alone; and its words in any order, so that "Início da vigência" is vigencia_inicio."""
    spaced = _spaced(name)
    words = re.findall(r"[^\W_]+|%", _CURRENCY.sub(" ", spaced))
    return "".join(re.findall(r"[^\W_]+|%", spaced)), f"~{' '.join(sorted(set(words) - _CONNECTIVES)) or spaced}"
