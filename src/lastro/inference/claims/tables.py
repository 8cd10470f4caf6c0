"""The rows of a Markdown table, and how one differs from a source's, column by column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.inference.claims.reading import read
from lastro.inference.claims.statements import Term

Cells = tuple[tuple[str, str], ...]
"""Each value with its column's header."""

_BAR = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"[\s|:]*-[\s|:-]*")
_EMPHASIS = re.compile(r"[*`]|\b_+|_+\b")
_LONGEST_LABEL = 2


class Cell(NamedTuple):
    header: str
    text: str
    start: int
    end: int


class Difference(NamedTuple):
    header: str
    given: str
    claimed: str
    is_a_clash: bool
    """The two cannot be ways of writing one thing."""


def rows_in(text: str) -> dict[int, tuple[Cell, ...]]:
    """By where each line of a table starts. The header and the ruler have no cells."""
    lines = list(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", text))
    rows: dict[int, tuple[Cell, ...]] = {}
    headers: list[str] = []
    for line, below in zip(lines, [*(each[0] for each in lines[1:]), ""], strict=True):
        if "|" not in line[0]:
            headers = []
        elif "|" in below and _RULER.fullmatch(below):
            headers, rows[line.start()] = [words for words, _ in _cells(line[0])], ()
        elif headers or line[0].lstrip().startswith("|"):
            rows[line.start()] = tuple(
                Cell("".join(headers[column : column + 1]), words, line.start() + at, line.start() + at + len(words))
                for column, (words, at) in enumerate(_cells(line[0]))
                if any(map(str.isalnum, line[0])) and words
            )
    return rows


def _cells(line: str) -> Iterator[tuple[str, int]]:
    start = line.index("|") + 1 if line.lstrip().startswith("|") else 0
    for end in [*(bar.start() for bar in _BAR.finditer(line, start)), len(line)]:
        words = line[start:end].strip()
        yield words, line.index(words, start)
        start = min(end + 1, len(line))


def as_text(cells: Sequence[Cell]) -> str:
    return "; ".join(f"{cell.header}: {cell.text}" if cell.header else cell.text for cell in cells)


def differences(claimed: Sequence[Cell], given: Cells, language: Language) -> list[Difference] | None:
    """None for another row: its first cell differs, or it lacks one of the columns."""
    values = {_plain(header): value for header, value in given}
    if len(values) < len(given) or not all(cell.header and _plain(cell.header) in values for cell in claimed):
        return None
    found = [_difference(cell, values[_plain(cell.header)], language) for cell in claimed]
    return None if found[0] else [each for each in found if each]


def _difference(cell: Cell, value: str, language: Language) -> Difference | None:
    if _plain(cell.text) == _plain(value):
        return None
    claimed, given = read(cell.text, language=language), read(value, language=language)
    if len(claimed.terms) == len(given.terms) == 1:
        mine, theirs = claimed.terms[0].token, given.terms[0].token
        if mine.quantity and theirs.quantity and (mine.text, theirs.text) == (cell.text.strip("*_"), value):
            is_same = theirs.quantity.states(mine.quantity)
            is_a_clash = theirs.quantity.excludes(mine.quantity) or mine.quantity.kind == theirs.quantity.kind == "code"
            return None if is_same else Difference(cell.header, value, cell.text, is_a_clash)
    are_labels = all(_is_a_label(each.terms) for each in (claimed, given))
    is_denied = [any(clause.is_negated for clause in each.clauses) for each in (claimed, given)]
    are_apart = {term.key for term in claimed.terms}.isdisjoint(term.key for term in given.terms)
    is_a_clash = bool(value.strip()) and are_labels and (are_apart or is_denied[0] != is_denied[1])
    return Difference(cell.header, value, cell.text, is_a_clash)


def _is_a_label(terms: Sequence[Term]) -> bool:
    return len(terms) <= _LONGEST_LABEL and not any(term.token.quantity for term in terms)


def _plain(text: str) -> str:
    return " ".join(_EMPHASIS.sub("", fold(text)).replace("\\|", "|").split())
