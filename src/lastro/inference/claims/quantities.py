"""Numbers, money, dates, times and codes in running text, whether in figures or in words."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from lastro.core.wording import Language

Kind = Literal["number", "money", "percent", "date", "time", "day", "code", "ordinal"]
Bound = Literal["", "above", "at least", "below", "at most", "about"]
Reading = Decimal | str | tuple[int | None, ...]
"""A date is (year, month, day), with None for what is not written."""


def _counted(text: str, start: int = 0, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, words in enumerate(text.split()) for word in words.split("/")}


_NUMBERS = {
    "pt": _counted(
        "zero um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze treze catorze/quatorze quinze"
        " dezesseis dezessete dezoito dezenove"
    )
    | _counted("vinte trinta quarenta cinquenta sessenta setenta oitenta noventa cem/cento", 20, 10)
    | {
        f"{root}ent{ending}": hundreds
        for root, hundreds in _counted("duz trez quatroc quinh seisc setec oitoc novec", 200, 100).items()
        for ending in ("os", "as")
    },
    "en": _counted(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
        " seventeen eighteen nineteen"
    )
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
}
_SCALES = {"duzia": 12, "duzias": 12, "dozen": 12, "hundred": 100} | {
    word: 1000**power
    for word, power in _counted("mil/thousand/k milhao/milhoes/million/mi bilhao/bilhoes/billion/bi", 1).items()
}
_ORDINALS = _counted(
    "primeiro/primeira/first segundo/segunda/second terceiro/terceira/third quarto/fourth quinto/fifth", 1
)
_MONTHS = _counted(
    "janeiro/january/jan fevereiro/february/fev/feb marco/march/mar abril/april/abr/apr maio/may/mai junho/june/jun"
    " julho/july/jul agosto/august/ago/aug setembro/september/set/sep/sept outubro/october/out/oct"
    " novembro/november/nov dezembro/december/dez/dec",
    1,
)
_DAYS = _counted(
    "segunda/monday terca/tuesday quarta/wednesday quinta/thursday sexta/friday sabado/saturday domingo/sunday"
    " anteontem ontem/yesterday hoje/today amanha/tomorrow"
)
_CURRENCIES = {
    word: name
    for name, words in {
        "BRL": "r$ brl real reais",
        "USD": "us$ $ usd dolar dolares dollar dollars",
        "EUR": "€ eur euro euros",
        "GBP": "£ gbp",
    }.items()
    for word in words.split()
}
_MEASURES = {
    word: (unit, Decimal(factor))
    for unit, factor, words in (
        ("g", "0.000001", "mcg ug"),
        ("g", "0.001", "mg miligramas? milligrams?"),
        ("g", "1", "g gramas? grams?"),
        ("g", "1000", "kg quilos? quilogramas? kilos? kilograms?"),
        ("l", "0.001", "ml mililitros? milliliters?"),
        ("l", "1", "l litros? liters? litres?"),
        ("m", "0.001", "mm milimetros?"),
        ("m", "0.01", "cm centimetros?"),
        ("m", "1", "m metros? meters? metres?"),
        ("m", "1000", "km quilometros? kilometers?"),
        ("min", "1", "min minutos? minutes?"),
        ("min", "60", "horas? hours?"),
        ("day", "1", "dias? days?"),
        ("day", "7", "semanas? weeks?"),
        ("month", "1", "mes meses months?"),
        ("month", "12", "anos? years?"),
    )
    for each in words.split()
    for word in (each.removesuffix("?"), each.removesuffix("s?"))
}
_BOUNDS: dict[Bound, str] = {
    "at least": "pelo menos|ao menos|no minimo|minimo de|at least",
    "at most": "ate|no maximo|maximo de|up to|at most",
    "above": "mais de|mais que|acima de|superior a|more than|over|above",
    "below": "menos de|menos que|abaixo de|inferior a|less than|fewer than|under|below",
    "about": "cerca de|aproximadamente|em torno de|quase|about|around|approximately|nearly|almost",
}
_BOUND = re.compile("|".join(rf"\b({words}) +$" for words in _BOUNDS.values()))
_TRAILING_MINUS = re.compile(r"-(?!\w)")


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_MONTH, _MONEY = _any(_MONTHS), _any(_CURRENCIES)
_FULL_MONTH = _any(name for name in _MONTHS if len(name) > 4 or name in ("maio", "june", "july"))
_YEAR = r"(?:(?:,| de| of|/)? ?(?P<y>(?:19|20)\d\d)\b)"
_FIGURES = r"\d{1,3}(?:[.,]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)?"


@dataclass(frozen=True, slots=True)
class Quantity:
    kind: Kind
    readings: frozenset[Reading]
    """More than one where the writing is ambiguous, as `03/04` is in English."""
    start: int
    end: int
    unit: str = ""
    """A currency or a measure."""
    bound: Bound = ""
    maybe_article: bool = False
    """It is "um" or "uma"."""

    def states(self, claimed: "Quantity") -> bool:
        """Whether a source with this quantity has given the claimed one, or something more exact."""
        if self.bound != claimed.bound or (claimed.unit and claimed.unit != self.unit):
            return False
        if len(self.readings) > 1 or len(claimed.readings) > 1:
            return self.kind == claimed.kind and self.readings == claimed.readings
        return self.may_be(claimed)

    def may_be(self, claimed: "Quantity") -> bool:
        """The same, under some reading, or within the claim's bound."""
        if self.unit and claimed.unit and self.unit != claimed.unit:
            return False
        if self.bound and self.bound != claimed.bound:
            return False
        if self.kind == "time" and claimed.unit == "min":  # "2h" is also a length of time
            return any(_minutes(each) in claimed.readings for each in self.readings)
        is_comparable = self.kind == claimed.kind or {self.kind, claimed.kind} == {"number", "money"}
        return any(
            (is_comparable and _fits(mine, theirs, claimed.bound))
            or (self.kind == "date" and claimed.kind == "number" and isinstance(mine, tuple) and mine[0] == theirs)
            for mine in self.readings
            for theirs in claimed.readings
        )

    def excludes(self, claimed: "Quantity") -> bool:
        """Whether the two, said of the same thing, cannot both be true."""
        if self.kind != claimed.kind or self.kind == "code" or self.bound or claimed.bound == "about":
            return False
        return self.unit == claimed.unit and not (self.may_be(claimed) or claimed.may_be(self))


def _minutes(time: Reading) -> Decimal:
    hours, minutes = time if isinstance(time, tuple) else (0, 0)
    return Decimal((hours or 0) * 60 + (minutes or 0))


def _fits(given: Reading, claimed: Reading, bound: Bound) -> bool:
    if isinstance(given, tuple) and isinstance(claimed, tuple):
        return all(part in (None, mine) for mine, part in zip(given, claimed, strict=True))
    if not (isinstance(given, Decimal) and isinstance(claimed, Decimal)) or given == claimed:
        return given == claimed
    return {
        "": False,
        "about": abs(given - claimed) <= abs(claimed) / 10,
        "above": given > claimed,
        "at least": given > claimed,
        "below": given < claimed,
        "at most": given < claimed,
    }[bound]


def quantities_in(plain: str, language: Language) -> list[Quantity]:
    """`plain` is in lower case and without accents. Where two readings overlap, the more specific kind wins."""
    found: list[Quantity] = []
    finders: tuple[Callable[[str, Language], Iterator[Quantity]], ...] = (_dates, _times, _codes, _names, _amounts)
    for finder in finders:
        for quantity in list(finder(plain, language)):
            if "\0" not in plain[quantity.start : quantity.end]:
                found.append(quantity)
                plain = plain[: quantity.start] + "\0" * (quantity.end - quantity.start) + plain[quantity.end :]
    return sorted(found, key=lambda quantity: quantity.start)


def _dates(plain: str, language: Language) -> Iterator[Quantity]:
    spelled = _any(word for word, value in _NUMBERS[language].items() if 0 < value <= 30)
    day = rf"(?P<d>\d\d?|primeiro|(?:{spelled})(?: e (?:{spelled}))?)(?:o|st|nd|rd|th)?"
    for pattern in (
        r"\b(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)(?!\d)",
        r"(?<![\w./-])(?:dia )?(?P<d>\d\d?)(?P<mark>[/.-])(?P<m>\d\d?)(?P=mark)(?P<y>\d{4}|(?<=/)\d\d)\b(?![./-]\d)",
        r"(?<![\w./-])(?:dia )?(?P<d>\d\d?)(?P<mark>/)(?P<m>\d\d?)\b(?![/-]\d| ?h)",
        r"(?<![\w./-])(?P<m>0[1-9]|1[0-2])/(?P<y>(?:19|20)\d\d)\b",
        rf"\b(?:dia )?{day}(?: de | of |[ /])(?P<m>{_MONTH if language == 'en' else _FULL_MONTH})\b{_YEAR}?",
        rf"\b(?P<d>\d\d?)(?: de |/)(?P<m>{_MONTH})\b{_YEAR}?",
        rf"\b(?P<m>{_MONTH}) (?P<d>\d\d?)(?:st|nd|rd|th)?\b{_YEAR}?" if language == "en" else r"\bdia (?P<d>\d\d?)o?\b",
        rf"\b(?P<m>{_MONTH})\b{_YEAR}",
        rf"(?:(?<=\bem )|(?<=\bde )|(?<=\bin )|(?<=\bate )|(?<=\bpara )|(?<=\bfor ))(?P<m>{_FULL_MONTH}|may)\b",
    ):
        for match in re.finditer(pattern, plain):
            written = match.groupdict()
            year, month, first = (_part(written.get(name), language) for name in "ymd")
            year = year + 2000 if year is not None and year < 100 else year
            orders = {(month, first), (first, month)} if written.get("mark") and language == "en" else {(month, first)}
            if dates := {(year, m, d) for m, d in orders if (m or 1) <= 12 and (d or 1) <= 31}:
                yield Quantity("date", frozenset(dates), *match.span())


def _part(written: str | None, language: Language) -> int | None:
    if written is None or written.isdecimal():
        return int(written) if written else None
    return _MONTHS.get(written) or _ORDINALS.get(written) or int(_spelled(written, language))


def _times(plain: str, language: Language) -> Iterator[Quantity]:
    for pattern in (
        r"\b(?P<h>\d\d?)(?::(?P<m>\d\d))? ?(?P<half>[ap])\.?m\b",
        r"\b(?P<h>\d\d?)(?::(?P<m>\d\d)(?::\d\d)?h?|h(?P<m2>\d\d)?(?:min|s)?)\b",
        r"(?<=\bas )(?P<h>\d\d?) horas\b",
    ):
        for match in re.finditer(pattern, plain):
            written = match.groupdict()
            hour, half = int(match["h"]), written.get("half")
            time = (hour % 12 + 12 * (half == "p") if half else hour, int(written.get("m") or written.get("m2") or 0))
            yield Quantity("time", frozenset([time]), *match.span())


def _codes(plain: str, language: Language) -> Iterator[Quantity]:
    measured = re.compile(rf"(?:brl|usd|eur)?(?:{_FIGURES})(?:{_any({*_MEASURES, *_SCALES})}|o|a|st|nd|rd|th)?")
    for match in re.finditer(r"\b(?:nr|nf|cid|iso) \d[\w.]*\b|(?<![\w,])\w+(?:[./-]\w+)*(?:,\d+\w*)?", plain):
        if re.search(r"\d", match[0]) and not measured.fullmatch(match[0]):
            code = re.sub(r"(?<=[a-z])[ -](?=\d)", "", match[0])
            yield Quantity("code", frozenset([code]), *match.span())


def _names(plain: str, language: Language) -> Iterator[Quantity]:
    ambiguous = ("segunda", "quarta", "quinta", "sexta")
    for match in re.finditer(rf"\b({_any(_DAYS)})([- ]feira)?\b( [a-z]{{4}})?", plain):
        if match[1] not in ambiguous or match[2] or not match[3]:
            yield Quantity("day", frozenset([Decimal(_DAYS[match[1]])]), match.start(), match.end(2 if match[2] else 1))
    for match in re.finditer(rf"\b(?:(\d{{1,3}})(?:o|a|st|nd|rd|th)|({_any(_ORDINALS)})(?= [a-z]{{4}}))\b", plain):
        yield Quantity("ordinal", frozenset([Decimal(match[1] or _ORDINALS[match[2]])]), *match.span())


def _amounts(plain: str, language: Language) -> Iterator[Quantity]:
    word, scale = _any(_NUMBERS[language]), _any(_SCALES)
    first = word + ("|mil|meia(?= duzia| hora)" if language == "pt" else "|hundred|thousand|dozen")
    # "dois e três" are two numbers, and "vinte e três" is one.
    after_a_round_one = r"(?:(?<=nte|nta|nto|tos|tas|mil|hao|oes|red|and|ion)(?: e| and)?|(?<=ty))"
    joined = rf"(?:{after_a_round_one}[ -](?:{word}|meio)\b| (?:{scale})\b)*"
    pattern = (
        rf"(?:(?<![\w)])(?P<minus>-)(?=[\dr$]))?(?:(?<![a-z])(?P<before>{_MONEY}) ?(?P<negative>-)?(?=\d)|(?<!\w))"
        rf"(?:(?P<figures>{_FIGURES})(?: ?(?P<scale>{scale})\b)?|(?P<words>(?:{first})\b{joined}))"
        rf"(?: ?(?P<percent>%|por cento\b|per ?cent\b)| (?:de )?(?P<after>{_MONEY})(?![\w$])"
        rf"| ?(?P<measure>{_any(_MEASURES)})\b)?"
    )
    for match in re.finditer(pattern, plain):
        values = _figures(match["figures"], language) if match["figures"] else {_spelled(match["words"], language)}
        unit, factor = _MEASURES.get(match["measure"], ("", Decimal(1)))
        factor *= _SCALES.get(match["scale"], 1) * (-1 if match["minus"] or match["negative"] else 1)
        is_bracketed = plain[: match.start()].endswith("(") and plain.startswith(")", match.end())
        if re.search(r"[$€£]|[.,]\d|%", match[0]) and (is_bracketed or _TRAILING_MINUS.match(plain, match.end())):
            values |= {-value for value in values}  # an accountant's negative, or only an aside
        currency = _CURRENCIES.get(match["before"] or match["after"], "")
        kind: Kind = "money" if currency else "percent" if match["percent"] else "number"
        quantity = Quantity(kind, frozenset(value * factor for value in values), *match.span(), currency or unit)
        if bound := _BOUND.search(plain, max(match.start() - 20, 0), match.start()):
            quantity = replace(quantity, bound=list(_BOUNDS)[(bound.lastindex or 1) - 1], start=bound.start())
        yield replace(quantity, maybe_article=match[0] in ("um", "uma", "one") and not bound)


def _figures(written: str, language: Language) -> set[Decimal]:
    *groups, last = re.split("[.,]", written)
    marks = re.findall("[.,]", written)
    whole, fraction = Decimal("".join([*groups, last])), Decimal(f"{''.join(groups) or 0}.{last}")
    if not marks or (len(marks) > 1 and len(set(marks)) == 1):
        return {whole}
    if len(last) != 3 or len(marks) > 1 or len(groups[0]) > 3 or groups == ["0"]:
        return {fraction}
    return {whole} if marks == ["." if language == "pt" else ","] else {whole, fraction}


def _spelled(words: str, language: Language) -> Decimal:
    total = current = Decimal(0)
    scale = 1
    for word in re.findall(r"\w+", words):
        if word in ("meio", "meia"):
            current += Decimal(scale) / 2
        elif (scale := _SCALES.get(word, scale)) >= 1000 and word in _SCALES:
            total, current = total + (current or 1) * scale, Decimal(0)
        elif word in _SCALES:
            current = (current or Decimal(1)) * scale
        else:
            current += _NUMBERS[language].get(word, 0)
    return total + current
