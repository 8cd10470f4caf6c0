"""A contract's sentences, and the figures in them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby

from lastro.flows.audit.cells import brazilian
from lastro.formats import dates_in, fold
from lastro.readers import Passage

AMOUNT = r"(?:\d{1,3}(?:\.\d{3})+|\d+),\d{2,6}"
PERCENT = re.compile(r"(?<![\d.,])(\d{1,3}(?:,\d+)?) ?%")
MONEY = re.compile(rf"r\$ ?({AMOUNT}|\d+(?![\d,]|\.\d))")
DAYS = re.compile(r"(?<![\d.,/])(\d{1,3}) dias?\b")
CODE = re.compile(r"(?<![\d.,/-])(\d{8,10}|\d\.\d\d\.\d\d\.\d\d-\d)(?![\d/]|[.,-]\d)")

_END = re.compile(r"(?<=[\w)%\"”]\.)(?<!\b[a-zA-Z]\.)(?<!\b[cC]ód\.)\s+(?=[A-ZÀ-Ú][a-zà-ú ])")
_ITEM = re.compile(r"(?<=[:;.])\s+(?:e\s+)?(?:[a-z]\)|[IVX]+ ?[-–])\s+")
_SPELT_OUT = re.compile(r"(?<=[\d%]) ?\([a-z ,]+\)")
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|paragrafo \w+[.:]?|§ ?\d+o?\.?) (?:[-–] )?")
_TENS = {"dez": 10, "quinze": 15, "vinte": 20, "trinta": 30, "quarenta": 40, "cinquenta": 50, "sessenta": 60}
_TENS |= {"setenta": 70, "oitenta": 80, "noventa": 90, "cem": 100}
_IN_WORDS = re.compile(rf"(?<!cento e )\b({'|'.join(_TENS)})( e cinco)?(?= por cento| dias)")
_LOWERS = re.compile(r"deflator|desconto|redutor|reducao|reduzid|desagio|abatimento|deduzid|menos|decrescimo")
_RAISES = re.compile(r"acresc|inflator|margem|mais\b|taxa de|majora|\bagio|adicional")


@dataclass(frozen=True, slots=True)
class Sentence:
    written: str
    text: str
    """Folded, with its numbers in digits and only once."""
    context: str
    """The titles above it, folded."""
    passage: Passage

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text))

    def is_about(self, pattern: str) -> bool:
        return self.has(pattern) or bool(re.search(pattern, self.context))

    @property
    def percents(self) -> list[str]:
        return PERCENT.findall(self.text)

    @property
    def amounts(self) -> list[str]:
        return [each.replace(".", "") for each in MONEY.findall(self.text)]

    @property
    def days(self) -> list[str]:
        return DAYS.findall(self.text)

    @property
    def figures(self) -> set[Decimal]:
        return set(map(brazilian, (*self.percents, *self.amounts, *self.days)))

    @property
    def dates(self) -> list[date]:
        return dates_in(CODE.sub("", self.text))

    def part(self, text: str) -> "Sentence":
        return Sentence(self.written, text, self.context, self.passage)


def whole(passage: Passage) -> Sentence:
    return Sentence(passage.text, plainly(passage.plain), fold(" ".join(passage.headings[-1:])), passage)


def sentences_of(passage: Passage) -> Iterator[Sentence]:
    everything = whole(passage)
    if passage.cells or passage.unmarked:
        yield everything
        return
    for written in _END.split(passage.text):
        yield Sentence(written, plainly(written), everything.context, passage)


def items_of(sentence: Sentence) -> list[Sentence]:
    """The items of a list, where its opening words put no condition on them."""
    opening, *items = _ITEM.split(sentence.written)
    if not re.search(r"(?:seguinte|seguintes (?:criterios|regras|condicoes)|seguinte forma|segue):$", fold(opening)):
        return []
    return [Sentence(item, plainly(item), sentence.context, sentence.passage) for item in items]


def plainly(text: str) -> str:
    """`30% (trinta por cento)` and `trinta por cento` are both `30%`."""
    text = _SPELT_OUT.sub("", _NUMBERING.sub("", fold(text)))
    text = _IN_WORDS.sub(lambda found: str(_TENS[found[1]] + 5 * bool(found[2])), text)
    return re.sub(r"(?:[a-z]+ e )?\w+% ?\((\d[\d,]*) ?%\)", r"\1%", text.replace(" por cento", "%"))


def codes_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.sub(r"\D", "", code) for code in CODE.findall(text)))


def labelled(text: str, labels: Mapping[str, str], figure: re.Pattern[str] = PERCENT) -> dict[str, re.Match[str]]:
    """Each label's figure, where labels and figures take turns. Labels that come together share one."""
    marks = [(found, name) for name, pattern in labels.items() for found in re.finditer(pattern, text)]
    marks += [(found, "") for found in figure.finditer(text) if found[0].replace(" ", "") != "100%"]
    marks.sort(key=lambda mark: mark[0].start())
    turns = [list(group) for _, group in groupby(marks, lambda mark: bool(mark[1]))]
    if len(turns) % 2:
        return {}
    found: dict[str, re.Match[str]] = {}
    for pair in zip(turns[::2], turns[1::2], strict=True):
        figures, names = sorted(pair, key=lambda turn: bool(turn[0][1]))
        if len(figures) > 1 or any(name in found for _, name in names):
            return {}
        found |= {name: figures[0][0] for _, name in names}
    return found


def signed(percent: re.Match[str]) -> str | None:
    """A margin with its sign, by the nearest word before it that gives one, or the words right after it."""
    before, after = percent.string[: percent.start()], percent.string[percent.end() :][:16]
    if sign := re.search(r"(?:\+ ?|[ (](-))$", before):  # a dash with a space may only be punctuation
        return (sign[1] or "") + percent[1]
    for text in (after if after.startswith(" de ") else "", before[-70:]):
        signs = [
            (found.start(), sign) for sign, words in (("-", _LOWERS), ("", _RAISES)) for found in words.finditer(text)
        ]
        if signs:
            return max(signs)[1] + percent[1]
    return None
