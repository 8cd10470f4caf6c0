"""What every format is reduced to before it is cut: lines, paragraphs, headings and table rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from lastro.core.wording import Reason
from lastro.readers.documents.model import Link

ITEM = re.compile(
    r"\(?([a-z]|[a-z]\.?\d|[ivx]+|[IVX]+|\d{1,2})\)|([a-z]|[IVX]+)\.\s|[IVX]+ ?[-–] |[-–•▪●◦*\uf000-\uf0ff] "
)
"""The start of a lettered, Roman or bulleted item."""

_SENTENCE_END = re.compile(r"""([.;:!?]["”’)]?|; (e|ou|e/ou|and|or),?)$""")
_AWAITS_A_NUMBER = re.compile(
    r"(?<![\w-])((sub)?ite(m|ns|ms)|[cC]l[aá]usulas?|clauses?|artigos?|arts?\.|n\.?[º°]|"
    r"n[oa]s?|d[oae]s?|aos?|pel[oa]s?|conforme|in|of|see|(?<=\d )(e|a|ou|and|to))$"
)
_ASIDE = re.compile(r"\s*\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """Without markup."""
    _: KW_ONLY
    raw: str = ""
    """The source's own text, where that has markup."""
    joint: str = "\n"
    """What stands between the block before and this one."""
    runs_on: bool = False
    """It seems to be the rest of a paragraph that was wrapped."""
    apart: bool = False
    """It may not share a passage with the block before."""
    level: int = 0
    """From 1, for what the format itself marks as a heading."""
    bold: bool = False
    listed: bool = False
    """An item of a list that the format itself marks."""
    literal: bool = False
    """Code, in which nothing is a number or a title."""
    under: str = ""
    """A heading for this block alone, such as an admonition's title."""
    cells: tuple[tuple[str, str], ...] = ()
    address: str = ""
    """A locator of its own, as a table row has."""
    page: int | None = None
    ocr: bool = False
    links: tuple[Link, ...] = ()

    @property
    def own_text(self) -> str:
        return self.raw or self.text

    def followed_by(self, other: "Block") -> "Block":
        return replace(
            self,
            text=self.text + other.joint + other.text,
            raw=self.own_text + other.joint + other.own_text if self.raw or other.raw else "",
            bold=self.bold and other.bold,
            ocr=self.ocr or other.ocr,
            links=self.links + other.links,
        )


@dataclass(frozen=True, slots=True)
class Draft:
    """What a format's reader found."""

    blocks: Sequence[Block]
    _: KW_ONLY
    title: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    links: tuple[Link, ...] = ()
    margins: tuple[str, ...] = ()
    notes: tuple[Reason, ...] = ()


def runs_on(before: str, line: str, *, filled: bool) -> bool:
    """Whether a line goes on from the one before. `filled` says that its first word would not have fitted there."""
    if ITEM.match(line) and ends_sentence(before):
        return False
    if _AWAITS_A_NUMBER.search(before[-20:]):
        return True
    return not ITEM.match(line) and (line[:1].islower() or (filled and not ends_sentence(before)))


def awaits_a_number(text: str) -> bool:
    """Whether the text breaks off as a reference does: "as set out in item"."""
    return bool(_AWAITS_A_NUMBER.search(text[-20:]))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-12:]))


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text).strip()


def is_title(text: str) -> bool:
    """Whether words could be a title: few, and not a sentence."""
    words = without_asides(text) if len(text) < 400 else text
    return len(words) <= (200 if words.isupper() else 120) and (words.isupper() or not ends_sentence(words))


def table_rows(rows: Sequence[Sequence[str]], table: int, *, headers: int | None = None) -> list[Block]:
    """A block for each row of a grid. Unless `headers` counts them, the first row is one if it has only words."""
    if headers is None:
        named = bool(rows) and all(re.search(r"[^\W\d]{2}", cell) and cell[-1] != ":" for cell in rows[0] if cell)
        headers = int(named and max(map(len, rows[0]), default=0) < 80)
    headers = headers if headers < len(rows) else 0
    names = [
        " ".join(dict.fromkeys(filter(None, (row[column] for row in rows[:headers] if column < len(row)))))
        for column in range(max(map(len, rows), default=0))
    ]
    return [
        table_row(list(zip(names, row, strict=False)), f"table {table} row {number}")
        for number, row in enumerate(rows[headers:], headers + 1)
        if any(row)
    ]


def table_row(cells: Sequence[tuple[str, str]], address: str) -> Block:
    filled = tuple((name, value) for name, value in cells if value)
    return Block(" | ".join(value for _, value in filled), cells=filled, address=address)
