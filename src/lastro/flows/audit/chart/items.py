"""Which billed item some words name, and how many of its units a dose is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from itertools import dropwhile

from lastro.flows.audit.bill import Kind, Line
from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act, Item
from lastro.flows.audit.chart.tokens import Token, measure, tokens_of
from lastro.flows.audit.identifiers import key
from lastro.formats import fold

_LONGEST_MENTION = 100
_SHORTEST_CODE = 5
_SHORTEST_STEM = 4
_ALIKE = 0.8
_TOLD_APART = {"venoso", "periferico"}
"""Words of a name that may stand elsewhere in the sentence, as in "acesso venoso periférico com cateter"."""
_CMED = {
    r"\b(cx|ct) (?:c/ ?)?\d+\b(?! ?(?:m?g|ml|ui)\b)": r"\1",
    r"\+ ?(?:\d+ )?(?:sol )?dil\b.*": "",
    r"\bx ?(?=\d[\d,.]* ?(?:m?g|ml)\b)": "",
    r"\b(?:iv/im|im/iv)\b": "inj",
    r"\bcom(?= (?:rev|ct|cx)\b)": "comprimido",
    r"\bser(?= preenc)": "seringa",
    r"\bcap(?= (?:dura|ct|cx)\b)": "capsula",
}


@dataclass(frozen=True, slots=True)
class Described:
    """An item's description, taken apart."""

    item: Item
    name: tuple[str, ...]
    """The words that a chart must have to name it for certain."""
    texts: frozenset[str]
    figures: frozenset[object]
    form: str
    content: dict[str, Decimal]
    """What one unit holds, by unit of measure."""
    compound: bool
    """Its name joins two substances, and an amount may be that of either or of both."""

    @classmethod
    def of(cls, item: Item) -> "Described":
        text = _unpacked(fold(item.description)) if item.drug else fold(item.description)
        tokens = tokens_of(text)
        words, needed = _words(tokens), _words(tokens_of(re.sub(v.UNSAID, "", text)))
        spare = v.INCIDENTAL | v.FORMS.keys() | v.PACKS | v.ROUTES.keys() | {"ml", "hora", "x"}
        spare |= v.PACKAGING | {"ui"} if item.drug else set()
        named = [word for word in needed if word[0].isalnum() and (word not in spare or word == "bolsa" == words[0])]
        return cls(
            item,
            name=tuple(map(_singular, named)),
            texts=frozenset(map(_singular, words)),
            figures=frozenset(each.value for each in tokens if each.kind in ("amount", "strength", "number")),
            form=next(filter(None, (v.FORMS.get(word) or v.ROUTES.get(word) for word in words)), ""),
            content=_content(item, tokens) if item.drug else {},
            compound=item.drug and not item.holds and "+" in words,
        )

    def has(self, token: Token) -> bool:
        """Whether the token only repeats the description. A drug's amounts are its dose."""
        if token.kind == "strength" or (token.kind in ("amount", "number") and not self.item.drug):
            return token.value in self.figures
        if token.text in ("n", "no") and not self.item.drug:
            return True  # as in "sonda nº 18"
        if token.text == "+":
            return "+" in self.texts
        return token.kind in ("word", "joint") and (_singular(token.text) in self.texts or token.text in v.INCIDENTAL)

    def units(self, amounts: Sequence[tuple[Decimal, str]], count: Decimal | None) -> Decimal | None:
        """None if the figures do not agree on one number. An amount may be the dose, or just say which vial it was."""
        if any(unit not in self.content for _, unit in amounts):
            return None
        ratios = {number / self.content[unit] for number, unit in amounts}
        if self.compound and ratios - {1}:
            return None
        if count is not None:
            return count if ratios <= {1, count} else None
        return ratios.pop() if len(ratios) == 1 else None


@dataclass(frozen=True, slots=True)
class Mention:
    candidates: tuple[Described, ...]
    """Empty for a substance that is known, and not billed."""
    certain: bool
    by_code: bool = False


class Catalogue:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = [Described.of(item) for item in items]
        self._by_code: dict[str, list[Described]] = {}
        self._by_head: dict[str, list[Described]] = {}
        for each in self.items:
            self._by_code.setdefault(key(each.item.code), []).append(each)
            if each.name:
                self._by_head.setdefault(each.name[0], []).append(each)
        self.heads, self.codes = frozenset(self._by_head), frozenset(self._by_code)
        self._resembling = lru_cache(maxsize=None)(self._resemble)

    def marked(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens, with one of the kind `item` in place of those that name an item."""
        marked, index = [], 0
        around = {each.text for each in tokens} & _TOLD_APART
        while index < len(tokens):
            mention, length = self._mention(tokens[index : index + _LONGEST_MENTION], around)
            marked.append(Token("item", tokens[index].text, mention) if mention else tokens[index])
            index += length
        return [Token("joint", ",") if _adds_a_drug(marked, at) else each for at, each in enumerate(marked)]

    def hinted(self, tokens: Sequence[Token]) -> Iterator[Item]:
        """The items that a word could stand for, as "gaze" does for "compressa de gaze", and a diluent for saline."""
        words = {_singular(each.text) for each in tokens if each.kind == "word" and each.text not in v.HARMLESS}
        diluted = any(each.kind == "diluent" for each in tokens)
        for each in self.items:
            if not words.isdisjoint(word for word in each.name if len(word) >= _SHORTEST_STEM) or (
                diluted and each.name[:1] in (("cloreto",), ("soro",), ("glicose",), ("agua",))
            ):
                yield each.item

    def _mention(self, tokens: Sequence[Token], around: set[str]) -> tuple[Mention | None, int]:
        first = tokens[0]
        if first.kind not in ("word", "number"):
            return None, 1
        if len(first.text) >= _SHORTEST_CODE and (coded := self._by_code.get(key(first.text))):
            return Mention(tuple(coded), certain=True, by_code=True), 1 + _span(coded[0], tokens[1:])
        if first.kind == "number":
            return None, 1
        if not (headed := self._by_head.get(_singular(first.text))):
            alike = self._resembling(first.text)
            return (Mention(alike, certain=not alike) if alike or first.text in v.SUBSTANCES else None), 1
        spans = [(each, _span(each, tokens)) for each in headed]
        whole = [(each, n) for each, n in spans if {_singular(t.text) for t in tokens[:n]} | around >= set(each.name)]
        if not whole:
            return Mention(tuple(headed), certain=False), 1
        longest = max(length for _, length in whole)
        fullest = tuple(each for each, length in whole if length == longest or each.item.drug)
        return Mention(fullest, certain=True), longest

    def _resemble(self, word: str) -> tuple[Described, ...]:
        """By a brand, an abbreviation or a slip."""
        heads = {v.BRANDS.get(word, "")} | {head for head in self.heads if v.BRANDS.get(head) == word}
        if len(word) >= _SHORTEST_STEM and word not in v.HARMLESS | v.SUBSTANCES | v.FORMS.keys():
            drugs = [head for head, items in self._by_head.items() if items[0].item.drug]
            heads |= {head for head in drugs if head.startswith(word)}
            heads |= set(get_close_matches(word, drugs, cutoff=_ALIKE))
        return tuple(each for head in sorted(heads) for each in self._by_head.get(head, ()))


def is_drug(line: Line) -> bool:
    """A table may not say, and then a strength in the description does."""
    return line.kind is Kind.DRUG or (line.kind is Kind.OTHER and states_a_strength(line.description))


def states_a_strength(description: str) -> bool:
    """A capital G is a needle's gauge."""
    dosed = re.search(r"(?i)\d ?(mg|mcg|g|ui|meq|%)(?!\w)", description)
    return bool(dosed) and not re.search(r"\d ?G\b", description)


def _adds_a_drug(tokens: Sequence[Token], at: int) -> bool:
    """As in "administrado A 1 g EV + B". With no route before it, a plus sign may join the substances of one drug."""
    if tokens[at].text != "+" or not 0 < at < len(tokens) - 1:
        return False
    marks = [each for each in tokens if each.kind in ("status", "tick", "blank", "frequency", "item")]
    leads = [each.value for each in marks if each.kind != "item"] == [Act.GIVEN] and marks[0].kind != "item"
    timed = any(each.kind == "time" for each in tokens[at:])
    return leads and not timed and tokens[at - 1].text in v.ROUTES and tokens[at + 1].kind == "item"


def _unpacked(description: str) -> str:
    """One unit's description, from CMED's of a box with its diluent."""
    for pattern, plain in _CMED.items():
        description = re.sub(pattern, plain, description)
    return description


def _words(tokens: Sequence[Token]) -> list[str]:
    return [word for each in tokens if each.value is None or each.kind == "status" for word in each.text.split()]


def _span(item: Described, tokens: Sequence[Token]) -> int:
    """How many of the first tokens repeat the description. A joint or a form at their end is the sentence's."""
    length = next((index for index, token in enumerate(tokens) if not item.has(token)), len(tokens))
    while length and (tokens[length - 1].kind in ("joint", "stray") or _is_counted(tokens, length - 1)):
        length -= 1
    return length


def _is_counted(tokens: Sequence[Token], at: int) -> bool:
    """A figure of the description is a count only the second time: "nº 15 un" is not fifteen."""
    units = v.FORMS.keys() | v.PACKS | v.AT_LEAST_ONE
    again = tokens[at].kind == "number" and any(each.value == tokens[at].value for each in tokens[:at])
    return again and at + 1 < len(tokens) and tokens[at + 1].text in units


def _content(item: Item, tokens: Sequence[Token]) -> dict[str, Decimal]:
    amounts = [each.value for each in tokens if each.kind == "amount" and each.value[0]]
    content = {unit: number for number, unit in amounts}
    in_the_name = len(amounts) == 1 and not _adds_after_a_figure(tokens)
    if len(content) < len(amounts) or any(
        each.text == "/" or (each.text == "+" and not in_the_name) for each in tokens
    ):
        content = {}  # two substances, or a strength written in a way that is not known
    elif billed_by := re.search(r"(?i)\bpor (ml|ui)\b", item.description):
        content = {billed_by[1].lower(): Decimal(1)} if billed_by[1].lower() == "ui" else content | {"ml": Decimal(1)}
    if item.holds:
        number, unit = measure(item.holds[0], item.holds[1].casefold())
        content = content if content.get(unit) == number else {unit: number}
    for number, unit in (each.value for each in tokens if each.kind == "strength" and each.value[0]):
        if unit.endswith("/ml") and "ml" in content:
            content.setdefault(unit.removesuffix("/ml"), number * content["ml"])
    return content


def _adds_after_a_figure(tokens: Sequence[Token]) -> bool:
    return any(each.text == "+" for each in dropwhile(lambda each: each.value is None, tokens))


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word
