"""A sentence of a chart as tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from typing import Any

from lastro.flows.audit.chart import vocabulary as v
from lastro.flows.audit.chart.entries import Act
from lastro.formats import fold

_NUMBER = r"\d{1,3}(?:\.\d{3})+(?![\d,])|\d{1,9}(?:[.,]\d{1,4})?"
_HOURS = r"(?:horas?|hrs?|hs|h)"
_TICK = r"[✓✔√☑✅]|\[[x✓✔]\]|\([x✓✔]\)|\bok\b"
_END = r"(?![a-z0-9])"
_SCALES = {"g": ("mg", 3), "gr": ("mg", 3), "mcg": ("mg", -3), "μg": ("mg", -3), "l": ("ml", 3)}
_ACTS = {
    "withheld": Act.WITHHELD,
    "suspended": Act.SUSPENDED,
    "ordered": Act.ORDERED,
    "given": Act.GIVEN,
    "prescribed": Act.UNCHECKED,
    "supplied": Act.HINT,
}

DATE = (
    r"(?<![\d/.-])(?:\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-](?:\d{4}|\d\d)"
    rf"|\d\d?o? de (?:{'|'.join(v.MONTHS)})(?: de \d{{4}})?|\d\d?/(?:{'|'.join(m[:3] for m in v.MONTHS)})(?:/\d{{4}})?"
    rf"|(?!0?6/0?6|0?8/0?8|12/12|0?4/0?4)\d\d/(?:0\d|1[0-2])(?! ?{_HOURS}\b))(?![\d/])"
)
_PATTERNS = {
    "harmless": rf"(?:{v.HARMLESS_PHRASES}){_END}",
    "diluent": rf"(?:(?:diluid[oa]s? )?em |(?:(?<=\d[ m]g )|(?<=\dg )|(?<=\d mg )|(?<=\dml )|(?<=\d ml ))\+ ?)"
    rf"(?:\d+ ?ml de (?:sf|ad|sg)(?: ?[\d,.]+ ?%)?"
    rf"|(?:sf|ad|sg)(?: ?[\d,.]+ ?%)? \d+ ?ml){_END}",
    "date": DATE,
    "frequency": rf"(?:(?:(?P<every>\d\d?) ?(?:/|em) ?(?P=every) ?{_HOURS}?|a cada \d\d? ?{_HOURS})"
    rf"|\d ?(?:x|vez|vezes) ?(?:/|ao|por) ?dia){_END}",
    "duration": rf"(?:por|ha|em|apos|durante|ate|desde)(?: as)? \d+ ?(?:{_HOURS}|min){_END}",
    "time": rf"(?:[01]?\d|2[0-4])(?:[:h][0-5]\d(?::\d\d)?(?:min| ?{_HOURS})?{_END}| ?{_HOURS}{_END})"
    rf"|(?:[01]\d|2[0-4])(?= ?(?:{_TICK}))|meia-noite|meio-dia",
    "tick": _TICK,
    "blank": r"\[ ?\]|\( ?\)|☐",
    **{name: rf"(?:{getattr(v, name.upper())}){_END}" for name in _ACTS},
    "strength": rf"(?:{_NUMBER}) ?(?:%|(?:mg|mcg|g|ui) ?/ ?ml{_END})",
    "amount": rf"(?:{_NUMBER}) ?(?:mg|mcg|μg|gr?|ml|l|ui|meq|mm|cm){_END}",
    "count": rf"(?:qtde?|quantidade)[.:]? ?(?:{_NUMBER}){_END}|(?:(?<!\d )x ?\d{{1,3}}|1x){_END}",
    "number": rf"(?:{_NUMBER}|\d+|{'|'.join(v.NUMBERS)}){_END}(?![/])",
    "shorthand": rf"(?:{'|'.join(v.SHORTHAND)})(?![a-z])",
    "word": r"[a-z0-9]+(?:-(?:se|ampolas?))?",
    "joint": r"[,;]|(?<=[a-z✓✔] )/(?= \d\d:\d\d)",
    "stray": r"[^\s.:()|*_#•·–—-]",
}
_TOKEN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()))

_NAME = r"(?!(?i:coren|crm)\b)[A-ZÀ-Ú][^\W\d_]*\.?"
_PROPER = r"[A-ZÀ-Ú][a-zà-ú]+\b"
_NO_NAME = re.compile(rf"\b(?:{v.RETRACTS}|{v.ELSEWHERE}|{v.NOT_THE_HOSPITALS}|conta propria)\b")
_TITLE = (
    r"(?i:t[eé]c(?:nic[oa])?|enf(?:ermeir[oa]|[ªa])?|aux|dra?"
    r"|ass(?:inatura)?|resp(?:ons[aá]vel)?|profissional|rubrica|circulante|instrumentadora?)\b[.:]*"
)
_REGISTRATION = r"(?i:\b(?:coren|crm)(?:[-/ ]?[a-z]{2}\b)?[-:. ]*[\d.]+(?:[-/](?:te|enf|ae)\b)?)"
_SIGNATURE = re.compile(
    rf"\b(?:(?:por|pel[oa]) )?(?:{_TITLE} ?)+(?:de enfermagem )?(?P<name>{_NAME}(?: (?:d[aeo]s? )?{_NAME}){{0,3}})"
    rf"|(?P<registered>(?:{_NAME} ){{1,3}}{_NAME})(?=[, -]+(?i:coren|crm))"
    rf"|\bpor (?P<agent>{_PROPER}(?: (?:d[aeo]s? )?{_PROPER}){{1,3}})"
    rf"|\({_REGISTRATION}\)|{_REGISTRATION}"  # with its brackets, which would be left as an empty box
    r"|(?:(?<=[✓✔√☑])|(?<=\bok)|(?<=\bOK)|(?<=checado)) ?\(?(?P<initials>[A-Z]{2,3})\b\)?"
)
_NOT_INITIALS = {"nao", "sus", "rec", "na", "nr", "nf", "nd", "sem", "dev", "ok"}
_NOT_A_SIGNER = re.compile(
    rf"{_NO_NAME.pattern}|\b(?:{v.NOT_THE_STAFF}|{v.NO_SIGNER})\b|^n(?:ao)? ?(?:adm|realiz|chec|exec|feit|aplic|util)"
)
_SURNAME = rf"(?:{'|'.join(v.SURNAMES.split())})"
_LOGIN = re.compile(
    rf"[a-z]{{1,2}}{_SURNAME}\d*|[a-z]+[._]{_SURNAME}\d*|[a-z]{{3,8}}\d{{2,}}"
    r"|(?![bcfgpt][lr]|[cln]h|[dv]r|ps|pn)[b-df-hj-np-tv-z]{2}[aeiou][a-z]{1,8}"  # no word starts so
)
_FULL_NAME = re.compile(
    rf"(?:(?:dra?|enfa?|tec)\.? )*(?:[a-z]+ ){{1,2}}(?:d[aeo]s? )?{_SURNAME}"
    rf"|(?:{'|'.join(v.GIVEN_NAMES.split())})(?: (?:d[aeo]s? )?(?:[a-z]{{1,2}}\.?|{_SURNAME}))*"
)
_AFTER_A_STATUS = re.compile(
    r"(?i)\b(?:administrad|checad|realizad|executad|aplicad|instalad|coletad|recusad|dispensad|devolvid)[oa]"
    r"[ |;-]+(?P<signer>[\w.]+(?: \w+){0,3})[ |]*$"
)


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    text: str
    value: Any = None


def tokens_of(text: str) -> list[Token]:
    return list(_tokens(fold(text)))


def unsigned(text: str, names: frozenset[str]) -> str:
    """Without who signed it. What follows a title in capitals is a name only if no word of it means something."""

    def blank(found: re.Match[str]) -> str:
        if _NO_NAME.search(fold(found["agent"] or "")):
            return found[0]
        signer = tokens_of(found["name"] or found["registered"] or found["agent"] or found["initials"] or "")
        telling = names | _NOT_INITIALS | v.ROUTES.keys() - {""}
        return found[0] if any(each.kind != "word" or each.text in telling for each in signer) else " "

    logged = _AFTER_A_STATUS.search(text)
    signed = logged and is_a_signature(logged["signer"]) and names.isdisjoint(fold(logged["signer"]).split())
    if logged and signed and any(each.kind == "time" for each in tokens_of(text[: logged.start()])):
        text = text[: logged.start("signer")]
    return _SIGNATURE.sub(blank, text)


def is_a_signature(text: str) -> bool:
    """Initials, a login or a name, by its shape. A word that could qualify the act, as "parcial" does, has none."""
    folded = fold(text)
    words = re.findall(r"[a-z]+", folded)
    if _NOT_A_SIGNER.search(" ".join(words)) or any(each.kind != "word" for each in tokens_of(folded)):
        return False
    if any(word in known for word in words for known in (_NOT_INITIALS, v.ROUTES, v.FORMS, v.SHORTHAND, v.BRANDS)):
        return False
    if re.fullmatch(r"[a-z]{2,3}", folded):
        return text.isupper() or not re.search(r"[aeiou]", folded[:2])
    named = all(word[0].isupper() or word in v.INCIDENTAL | {"dos", "das"} for word in text.split())
    return bool(_LOGIN.fullmatch(folded) or (named and _FULL_NAME.fullmatch(folded)))


def measure(number: Decimal, unit: str) -> tuple[Decimal, str]:
    """In mg or ml, where it can be."""
    base, power = _SCALES.get(unit, (unit, 0))
    return number * Decimal(10) ** power, base


def _tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        kind, words = found.lastgroup or "", found[0]
        if kind in _ACTS:
            yield Token("status", words, _ACTS[kind])
        elif kind == "shorthand":
            yield from (Token("word", word) for word in v.SHORTHAND[words].split())
        elif kind == "time":
            yield Token(kind, words, _time(words))
        elif kind in ("amount", "strength"):
            unit, slash, per = re.sub(r"[\d., ]", "", words).partition("/")
            number, unit = measure(_number(words), unit)
            yield Token(kind, words, (number, unit + slash + per))
        elif kind in ("count", "number"):
            yield Token(kind, words, Decimal(v.NUMBERS[words]) if words in v.NUMBERS else _number(words))
        else:
            yield Token("joint" if words in ("e", "mas") else kind, words)


def _number(text: str) -> Decimal:
    digits = re.findall(_NUMBER, text)[0]
    grouped = re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", digits)
    return Decimal(digits.replace(".", "") if grouped else digits.replace(",", "."))


def _time(text: str) -> time:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text)), 0, 0]
    return time(12) if text == "meio-dia" else time(hour % 24, minute)
