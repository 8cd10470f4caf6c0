"""A question as the terms that each stage looks for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lastro.core.text import fold
from lastro.knowledge.index import addresses
from lastro.knowledge.index.terms import Term, Word, is_stop_word, keyword, pair, tokens, words

GLOSSARY_HEADINGS = [keyword(word) for word in words(["glossario", "glossary"])]

_MOST_WORDS = 256
_CODE = re.compile(r"(?<![^\W_])(?:[^\W\d_]+[-_]?|[^\W\d_]{2,3} |[A-Z]{4,6} )\d+(?:[.,]\d+)*")
_NUMBER = re.compile(r"(?<![\w.,-])(?:\d+(?:\.\d+){2,}|\d{5,})(?![\w,])")
_AMOUNT = re.compile(r"\d+|\d{1,3}(?:\.\d{3})+")
_DECIMAL = re.compile(r"\d+\.\d+")
_CLAUSE = re.compile(
    r"(?i)\b(?:anexo|annex) [ivx\d]+(?:,? (?:item )?\d+(?:\.\d+)*)?\b|\bart(?:igo|\.)? ?\d+|\d+(?:\.\d{1,2})+\b"
    r"|\b(?:cl[aá]usula|clause|item) \d+\b(?!\.\d)"
)
_CLAUSE_WORDS = re.compile(r"(?i)\b(?:cl[aá]usula|clause|item)\b|(?<=\bart)igo")
_MEANING = re.compile(
    r"\b(?:que (?:e|sao|quer dizer|se entende)\b|signific|defin|conceito|considerad|gloss|what (?:is|are)\b|mean)"
)
_SYMBOL = re.compile(r"[^\W\d]\w*(?:[.:/][\w{}/-]++)+")


class Identifier(NamedTuple):
    text: str
    spellings: tuple[Term, ...]

    @property
    def is_surely_a_code(self) -> bool:
        """NR 35, wp-10231 and 35.4.2 are. "dia 15" and 1.500.000 may be ordinary words."""
        return self.text.isupper() or not (" " in self.text or _AMOUNT.fullmatch(self.text))


class Expansion(NamedTuple):
    """What the glossary, or an abbreviation that a document defines, adds to a question."""

    text: str
    words: list[Word]
    stands_for: list[Term]
    """The stems in the question that brought it in."""


@dataclass(frozen=True)
class Query:
    text: str
    words: list[Word]
    identifiers: list[Identifier]
    """Codes that a passage may mention, such as WP-10231, NR 35 or 35.4.2.2."""
    addresses: list[Identifier]
    """Clause numbers and semantic ids, which a passage may have as its own."""
    expansions: list[Expansion]

    @classmethod
    def parse(cls, text: str, glossary: Mapping[str, str]) -> "Query":
        found = tokens(text)[:_MOST_WORDS]
        expansions = list({each.text: each for each in _expansions(text, found, glossary)}.values())
        identifiers, named = (list(dict.fromkeys(each))[:_MOST_WORDS] for each in (_codes(text), _addresses(text)))
        return cls(text, words(found), identifiers, named, expansions)

    @property
    def expanded(self) -> str:
        """The question for a model to read, with each expansion in brackets after the words that it stands for."""
        left = list(self.expansions)

        def annotated(written: re.Match[str]) -> str:
            stems = [word.stems[0] for word in words(tokens(written[0]))]
            due = [each for each in left if stems and each.stands_for[-1:] == stems[-1:]]
            left[:] = [each for each in left if each not in due]
            return written[0] + _bracketed(due)

        return re.sub(r"\w+", annotated, self.text) + _bracketed(left)

    @property
    def asks_for_a_meaning(self) -> bool:
        """A bare term does too."""
        return len(self.words) <= 2 or bool(_MEANING.search(fold(self.text)))

    @property
    def is_only_identifiers(self) -> bool:
        """It is a look-up, to which a model has nothing to add."""
        codes = (each.text for each in self.identifiers if each.is_surely_a_code)
        spelled = tokens(" ".join((*codes, *(each.text for each in self.addresses))))
        return bool(spelled) and {word.whole for word in self.words} <= {word.whole for word in words(spelled)}

    @property
    def sure_addresses(self) -> list[Identifier]:
        """Without those that may be decimal numbers, as in "1.5 m"."""
        if self.is_only_identifiers or _CLAUSE_WORDS.search(self.text):
            return self.addresses
        return [each for each in self.addresses if not _DECIMAL.fullmatch(each.text)]

    @cached_property
    def terms(self) -> set[Term]:
        terms = {term for each in (*self.identifiers, *self.addresses) for term in each.spellings}
        for phrase in (self.words, *(each.words for each in self.expansions)):
            terms.update(term for word in phrase for term in (word.whole, keyword(word), *word.stems))
            terms.update(term for spellings in pairs(phrase) for term in spellings)
        return terms.union(GLOSSARY_HEADINGS)


def codes_in(name: str) -> set[Term]:
    """The spellings of the codes in a document's id or title."""
    return {term for code in _codes(name.replace("_", " ")) for term in code.spellings}


def pairs(phrase: Sequence[Word]) -> list[tuple[Term, ...]]:
    """Each two neighbours, in each language."""
    return [tuple(map(pair, first.stems, second.stems)) for first, second in pairwise(phrase)]


def _bracketed(expansions: Sequence[Expansion]) -> str:
    return "".join(f" ({each.text})" for each in expansions)


def _codes(text: str) -> Iterator[Identifier]:
    for code in _CODE.findall(text):
        if len(parts := words(tokens(code))) == 2:
            yield Identifier(code, pairs(parts)[0])
    for number in _NUMBER.findall(text):
        yield Identifier(number, words(tokens(number))[0].stems)


def _addresses(text: str) -> Iterator[Identifier]:
    for label in _CLAUSE.findall(text):
        yield Identifier(label, (addresses.clause_number(_CLAUSE_WORDS.sub("", label)),))
    for name in _SYMBOL.findall(text):
        yield Identifier(name, (addresses.symbol(name),))


def _expansions(text: str, found: list[str], glossary: Mapping[str, str]) -> Iterator[Expansion]:
    asked = [word.stems[0] for word in words(found)]
    for term, meaning in glossary.items():
        short = tokens(term)
        # OS is an "ordem de serviço" and os is an article.
        has_term = term in re.findall(r"\w+", text) if all(map(is_stop_word, short)) else _has_run(found, short)
        has_meaning = _has_run(asked, [word.stems[0] for word in words(tokens(meaning))])
        if has_term != has_meaning:
            added, present = (meaning, term) if has_term else (term, meaning)
            yield Expansion(added, words(tokens(added)), [word.stems[0] for word in words(tokens(present))])


def _has_run(whole: Sequence[object], run: Sequence[object]) -> bool:
    return bool(run) and any(whole[at : at + len(run)] == run for at, each in enumerate(whole) if each == run[0])
