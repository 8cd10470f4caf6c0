"""The labels that open a part of a document: 7.3, CLÁUSULA SÉTIMA, Art. 5º, § 1º, ANEXO III, Quadro 1."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from lastro.core.text import fold

Family = Literal["part", "division", "clause", "article", "paragraph", "caption"]

_LETTERS = 1000  # in a number, A is 1001: a series apart from the digits
_DIVISIONS = ("livro", "titulo", "capitulo", "chapter", "secao", "subsecao")
_UNITS = "primeir segund terceir quart quint sext setim oitav non".split()  # noqa: SIM905
_TENS = "decim vigesim trigesim quadragesim quinquagesim sexagesim septuagesim octogesim nonagesim".split()  # noqa: SIM905
_ORDINALS = {stem: value for value, stem in enumerate(_UNITS, 1)} | {
    stem: 10 * value for value, stem in enumerate(_TENS, 1)
}
_ROMANS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}

_WORD = "(?i:" + "|".join(_ORDINALS).replace("e", "[eé]") + ")[aoAO]"
_DOTTED = r"\d{1,3}(?:\.\d{1,2})*(?!\d)"
_TH = r"(?:\.? ?[ªº°]|[ao]\b)?"
_COUNT = rf"(?:{_DOTTED}{_TH}|[IVXLC]+\b|{_WORD}(?:[ -]{_WORD})?\b|(?i:[uú]nic[oa])\b)"
_SEPARATOR = re.compile(r"[\s.:)\-–—]*")


@dataclass(frozen=True, slots=True)
class Marker:
    family: Family
    label: str
    """As it goes into `Passage.clause`."""
    number: tuple[int, ...]
    """Its place in a sequence; for a division, its rank."""
    rest: str
    """The words after it."""
    named: bool = True
    """A word or a sign says what it is. A bare number may as well be a quantity or a list's item."""
    punctuated: bool = False


def marker_of(text: str) -> Marker | None:
    for pattern, read in _PATTERNS:
        if found := pattern.match(text):
            gap = _SEPARATOR.match(text, found.end())
            assert gap
            family, label, number = read(found)
            named = not (found[0][0].isdigit() and found[0][-1].isdigit()) and pattern is not _LETTERED
            return Marker(family, label, number, text[gap.end() :], named, bool(gap[0].strip()))
    return None


def follows(before: tuple[int, ...], number: tuple[int, ...]) -> bool:
    """Whether a number is next: the first below `before`, or one more at some level, and then only firsts."""
    shared = next((index for index, pair in enumerate(zip(before, number, strict=False)) if pair[0] != pair[1]), None)
    if shared is None:
        return len(number) > len(before) and set(number[len(before) :]) <= {1, _LETTERS + 1}
    return number[shared] == before[shared] + 1 and set(number[shared + 1 :]) <= {1}


def is_below(number: tuple[int, ...], parent: tuple[int, ...]) -> bool:
    return len(number) > len(parent) and number[: len(parent)] == parent


def is_lettered(number: tuple[int, ...]) -> bool:
    return number[0] > _LETTERS


def label_key(label: str) -> str:
    """One spelling for a clause's number however it is typed: "Cláusula 7ª" is "7", and "item 7.3." is "7.3"."""
    rest, labels = re.sub(r"(?i)^\s*((sub)?item|cl\.|cl[aá]usula(?= \d+\.\d))\s*", "", label).strip(), []
    rest = re.sub(r"^(\d+) ?[ªº°]$", r"\1", rest)
    while marker := marker_of(rest) or marker_of(rest.upper()):
        labels.append(marker.label)
        rest = re.sub(r"(?i)^,?\s*((sub)?item\s+)?", "", marker.rest)
    return fold(" ".join([*labels, rest]))


def _count(text: str) -> tuple[int, ...]:
    if digits := re.match(_DOTTED, text):
        return tuple(map(int, digits[0].split(".")))
    if set(text) <= set(_ROMANS):
        values = [_ROMANS[letter] for letter in text]
        return (sum(-each if each < after else each for each, after in zip(values, [*values[1:], 0], strict=True)),)
    return (sum(_ORDINALS.get(word[:-1], 1) for word in re.split("[ -]", fold(text))),)


def _legal(number: int) -> str:
    """Brazilian law counts with ordinals up to the ninth."""
    return f"{number}º" if number < 10 else str(number)


_Reading = tuple[Family, str, tuple[int, ...]]


def _clause(found: re.Match[str]) -> _Reading:
    number = _count(found[1])
    return "clause", ".".join(map(str, number)), number


def _lettered(found: re.Match[str]) -> _Reading:
    letter, *digits = found[1].split(".")
    return "clause", found[1], (_LETTERS + ord(letter) - 64, *map(int, digits))


def _article(found: re.Match[str]) -> _Reading:
    number = int(found[1].replace(".", ""))
    return "article", f"Art. {_legal(number)}{found[2] or ''}", (number,)


def _paragraph(found: re.Match[str]) -> _Reading:
    number = _count(found[1])
    return "paragraph", "§ único" if fold(found[1]) == "unico" else f"§ {_legal(number[0])}{found[2] or ''}", number


def _part(found: re.Match[str]) -> _Reading:
    return "part", f"{found[1].capitalize()} {found[2] or ''}".strip(), ()


def _caption(found: re.Match[str]) -> _Reading:
    return "caption", f"{found[1].capitalize()} {found[2]}", ()


def _division(found: re.Match[str]) -> _Reading:
    return "division", fold(found[0]), (_DIVISIONS.index(fold(found[1])),)


_NUMBER_SIGN = r"(?:[nN]\.?[º°] ?)?"
_PART = r"(?:[IVXL]+|\d{1,2})(?:-[A-Z])?|[A-Z]|(?i:[uú]nico)"
_LETTERED = re.compile(r"([A-Z](?:\.\d{1,2})+(?=\.?\s)|[A-Z](?= [-–] |\. ))")
_PATTERNS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], _Reading]], ...] = (
    (re.compile(r"(\d{1,2}) ?[ªa] (?i:cl[aá]usula)\b"), _clause),
    (re.compile(rf"({_DOTTED})(?=[.):]?(?:\s|$)|[.)]?[-–—]\s|[.)\-–][^\W\d]|(?<=\.\d)[A-ZÀ-Ú][a-zà-ú ])"), _clause),
    (re.compile(rf"(?i:cl[aá]usula|clause|section)\s+{_NUMBER_SIGN}({_COUNT})"), _clause),
    (re.compile(r"(?:Item|ITEM|Subitem) (\d{1,3}(?:\.\d{1,2})+)(?!\d)"), _clause),
    (re.compile(rf"(?i:art\.?|artigo|article)\s*(\d\.\d{{3}}|\d{{1,4}}){_TH}(-[A-Z]\b)?"), _article),
    (re.compile(rf"(?:§|(?i:par[aá]grafo))\s*({_COUNT})(-[A-Z]\b)?"), _paragraph),
    (re.compile(rf"(?i:(anexo|ap[eê]ndice|annex|appendix))(?:\s+{_NUMBER_SIGN}({_PART})\b|$)"), _part),
    (re.compile(r"(?i:(gloss[aá]rio|glossary))()(?=:?$)"), _part),
    (re.compile(rf"(?i:(quadro|tabela|table))\s+{_NUMBER_SIGN}({_DOTTED}|[IVX]+\b)"), _caption),
    (re.compile(rf"(?i:(livro|t[ií]tulo|cap[ií]tulo|chapter|se[cç][aã]o|subse[cç][aã]o))\s+{_COUNT}"), _division),
    (_LETTERED, _lettered),
)  # fmt: skip
