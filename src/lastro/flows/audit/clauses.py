"""The contract's documents: the clause that a price row names, and the passages that speak of a billed code."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache

from lastro import Citation, InputError
from lastro.flows.audit.documents import Paper, is_table
from lastro.flows.audit.evidence import Clause, Price
from lastro.flows.audit.identifiers import key
from lastro.readers import Document, Passage

_PASSAGES_SHOWN = 3
_SHORTEST_BARE_CODE = 5

_TOKENS = (re.compile(r"\w+"), re.compile(r"\w+(?:[.-]\w+)+"))
_CALLED_A_CODE = re.compile(r"\b(?:c[oó]d(?:igo|e)?|tuss)\W+(\w+)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[;.]\s+(?=[^\W\d])|\n")
_MONEY = re.compile(r"(?<![\d.,])(\d{1,3}(?:\.\d{3})+,\d+|\d+,\d{2,6})(?!\d)|R\$\s*(\d++(?:\.\d++)*+)(?!,\d)")


class ContractText:
    def __init__(self, papers: Sequence[Paper], codes: Collection[str]) -> None:
        """`codes` are the billed ones, as `key` gives them."""
        self._documents: list[tuple[Paper, Document]] = []
        self._mentions: defaultdict[str, list[tuple[Paper, Passage]]] = defaultdict(list)
        self.clause = cache(self._clause)
        for paper in papers:
            with suppress(InputError):  # the dossier says which documents could not be read
                self._documents += [] if is_table(paper.source) else [(paper, paper.source.document())]
        for paper, document in self._documents:
            for passage in document.passages:
                for code in filter(codes.__contains__, _codes_in(passage)):
                    self._mentions[code].append((paper, passage))

    def _clause(self, name: str, day: date) -> Clause | None:
        """Its text, in each document in force that has it."""
        text = [
            paper.source.cite(passage)
            for paper, document in self._documents
            if paper.in_force(day)
            for passage in _clause_of(document, name)[:_PASSAGES_SHOWN]
        ]
        return Clause(name, day, tuple(text)) if text else None

    def beyond_the_table(self, code: str, day: date, rows: Sequence[Price]) -> tuple[Citation, ...]:
        """The passages in force that mention a code, but for those that only repeat what its price rows say."""
        found = [
            paper.source.cite(passage)
            for paper, passage in self._mentions.get(code, ())
            if paper.in_force(day) and not _repeats(paper, passage, code, rows)
        ]
        return tuple(found[:_PASSAGES_SHOWN])


def _clause_of(document: Document, name: str) -> list[Passage]:
    """In a law § starts a paragraph's own number, and in a price table it may only stand for "clause"."""
    return document.clause(name) or document.clause(name.lstrip("§ "))


def _codes_in(passage: Passage) -> set[str]:
    """A short number in prose is a clause, a day or an amount, unless it is called a code."""
    words = {key(token) for pattern in _TOKENS for token in pattern.findall(passage.plain)}
    named = (*_CALLED_A_CODE.findall(passage.plain), *(value for _, value in passage.cells[:1]))
    return {word for word in words if not word.isdigit() or len(word) >= _SHORTEST_BARE_CODE} | set(map(key, named))


def _repeats(paper: Paper, passage: Passage, code: str, rows: Sequence[Price]) -> bool:
    if any((row.citation.version, row.citation.locator) == (paper.source.version, passage.locator) for row in rows):
        return True  # a person has confirmed what it says
    sentences = [each for each in _SENTENCE_END.split(passage.plain) if code in _codes_in(Passage(each, ""))]
    own = " ".join(sentences)
    text = own if any(_amounts(own)) and not passage.cells else passage.plain
    if "%" in text or "por cento" in text:
        return False
    if amounts := set(_amounts(text)):
        return amounts <= {row.value for row in rows}
    return any(passage in _clause_of(paper.source.document(), row.clause) for row in rows if row.clause)


def _amounts(text: str) -> Iterator[Decimal]:
    for with_comma, after_symbol in _MONEY.findall(text):
        digits = re.sub(r"\.(?=\d{3}(?!\d))", "", with_comma or after_symbol).replace(",", ".")
        if digits.count(".") <= 1:
            yield Decimal(digits)
