"""Reading the fields of records, sources and policies, with a reason a person can act on for each refusal."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, timedelta, tzinfo
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from pydantic_core import ErrorDetails

from lastro.core.clock import to_micros
from lastro.core.errors import InputError, Problem
from lastro.core.faults import fault_of
from lastro.core.period import Period
from lastro.core.text import encodable
from lastro.core.wording import Reason, Wording
from lastro.knowledge.scope import names
from lastro.readers.encoding import decode
from lastro.readers.files import read_bytes
from lastro.readers.json_text import load_json

T = TypeVar("T", bound=str)
Fields = Mapping[str, Any]

LONGEST_NAME = 200

_DAY = 86_400
_YEAR_9999 = 253_370_764_800_000_000
_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": _DAY, "w": 7 * _DAY, "mo": 30 * _DAY, "y": 365 * _DAY}
_SPAN = re.compile(r"(\d{1,9}) ?(min|mo|[smhdwy]) ?")
_ISO_SPAN = re.compile(r"p(?:(\d+)y)?(?:(\d+)m)?(?:(\d+)w)?(?:(\d+)d)?(?:t((?:\d+[hms])+))?")
LONGEST_SPAN = 200 * _SECONDS["y"] * 1_000_000

REFUSED = Problem(
    "entry_refused",
    en=("{place}: {cause}", "Correct it and add it again."),
    pt=("{place}: {cause}", "Corrija e adicione de novo."),
)
MISSING = Wording("facts.missing", en='"{field}" is missing.', pt='Falta "{field}".')
NOT_AN_OBJECT = Wording("facts.not_an_object", en="{what} is not a JSON object.", pt="{what} não é um objeto JSON.")
NOT_JSON = Wording(
    "facts.not_json",
    en="It is not valid JSON, at column {column}: {cause}.",
    pt="Não é JSON válido, na coluna {column}: {cause}.",
)
LINE = Wording("facts.line", en="{file}, line {number}", pt="{file}, linha {number}")
ROW = Wording("facts.row", en="{file}, row {number}", pt="{file}, linha {number}")
ENTRY = Wording("facts.entry", en="{file}, entry {number}", pt="{file}, item {number}")
_WRONG = Wording(
    "facts.wrong", en='"{field}" is {value}, and must be {kind}.', pt='"{field}" é {value}, e deve ser {kind}.'
)
_INVALID = Wording("facts.invalid", en='"{field}": {problem}.', pt='"{field}": {problem}.')
_UNKNOWN = Wording(
    "facts.unknown_field",
    en='There is no field "{field}". Is it "{close}"?',
    pt='Não existe o campo "{field}". Seria "{close}"?',
)
_BACKWARDS = Wording(
    "facts.backwards",
    en="The validity ends ({last}) before it starts ({first}).",
    pt="A validade termina ({last}) antes de começar ({first}).",
)
_ONE_OF = Wording("facts.one_of", en="one of {choices}", pt="um destes: {choices}")
_KINDS = {
    name: Wording(f"facts.kind.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        ("name", f"one line of up to {LONGEST_NAME} characters", f"uma linha de até {LONGEST_NAME} caracteres"),
        ("names", "a list of names", "uma lista de nomes"),
        ("span", 'a time such as "5m", "24h", "30d" or "5y"', 'um prazo como "5m", "24h", "30d" ou "5y"'),
        ("when", "a date or an instant, such as 2026-09-15", "uma data ou um instante, como 2026-09-15"),
        ("share", "a number from 0 to 1", "um número de 0 a 1"),
        ("flag", "true or false", "true ou false"),
        ("json", "plain JSON of up to 1 MB, with finite numbers", "JSON simples de até 1 MB, com números finitos"),
    )
}


class Unfit(Exception):
    def __init__(self, cause: Reason) -> None:
        self.cause = cause


@contextmanager
def refusing(place: Reason | str) -> Iterator[None]:
    try:
        yield
    except Unfit as unfit:
        raise REFUSED(place=place, cause=unfit.cause) from None


def wrong(field: str, value: object, kind: str | Reason) -> Unfit:
    shown = f'"{value}"' if isinstance(value, str) else str(value)
    shown = encodable(shown[:80])
    return Unfit(_WRONG(field=field, value=shown, kind=_KINDS[kind] if isinstance(kind, str) else kind))


def invalid(field: str, error: ErrorDetails) -> Unfit:
    """For what pydantic found."""
    return Unfit(MISSING(field=field) if error["type"] == "missing" else _INVALID(field=field, problem=fault_of(error)))


def name(given: Fields, field: str) -> str:
    value = given.get(field)
    if type(value) is str and (tidy := _tidy(value)):
        return tidy
    raise Unfit(MISSING(field=field)) if value in (None, "") else wrong(field, value, "name")


def optional_name(given: Fields, field: str) -> str | None:
    return None if given.get(field) in (None, "") else name(given, field)


def choice(given: Fields, field: str, choices: Collection[T]) -> T:
    value = name(given, field)
    for each in choices:
        if each.casefold() == value.casefold():
            return each
    raise wrong(field, value, _ONE_OF(choices=list(choices)))


def listed(given: Fields, field: str) -> tuple[str, ...]:
    value = given.get(field) or ()
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple | set | frozenset):
        raise wrong(field, value, "names")
    return tuple(name({field: each}, field) for each in items)


def roles(given: Fields, field: str = "readers") -> tuple[str, ...]:
    """No roles, or "*", is the whole tenant."""
    return tuple(sorted(names(listed(given, field)) - {"*"}))


def flag(given: Fields, field: str) -> bool:
    if not isinstance(value := given.get(field, False), bool):
        raise wrong(field, value, "flag")
    return value


def share(given: Fields, field: str) -> float:
    if type(value := given[field]) not in (int, float) or not 0 <= value <= 1:
        raise wrong(field, value, "share")
    return float(value)


def span(given: Fields, field: str) -> int | None:
    """In microseconds. "m" is minutes and "mo" is months; ISO 8601's "PT24H" is read too."""
    if (value := given.get(field)) is None:
        return None
    text = str(value).strip().lower()
    if iso := _ISO_SPAN.fullmatch(text):
        text = "".join(
            count + unit for count, unit in zip(iso.groups(), ("y", "mo", "w", "d", ""), strict=True) if count
        )
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in _SPAN.findall(text))
    if _SPAN.sub("", text) or not 0 < seconds * 1_000_000 <= LONGEST_SPAN:
        raise wrong(field, value, "span")
    return seconds * 1_000_000


def spoken(time: timedelta) -> str:
    """In the largest unit of which there are two, written the same in both languages."""
    seconds = int(time.total_seconds())
    unit = next((unit for unit in ("d", "h", "min") if seconds >= 2 * _SECONDS[unit]), "s")
    return f"{seconds // _SECONDS[unit]} {unit}"


def instant(value: object, field: str, zone: tzinfo) -> int:
    """A day is its first instant."""
    try:
        if isinstance(value, str | date):
            return _first_instant(value, zone)
    except (InputError, OverflowError, ValueError):
        pass
    raise wrong(field, value, "when")


def validity(first: Any, last: Any, zone: tzinfo) -> Period:
    try:
        period = _between(first, last, zone)
    except (InputError, OverflowError, TypeError, AttributeError):
        if first is not None:
            instant(first, "validFrom", zone)
        raise wrong("validUntil", last, "when") from None
    if period.start >= _YEAR_9999:
        raise wrong("validFrom", first, "when")
    if period.start >= period.end:
        raise Unfit(_BACKWARDS(first=first, last=last))
    return period


def strangers(given: Fields, known: frozenset[str]) -> list[str]:
    """The fields that mean nothing here. One that looks like a misspelling is refused, since it would be lost."""
    found = [str(field) for field in given if field not in known]
    for field in found:
        if close := _closest(field, known):
            raise Unfit(_UNKNOWN(field=field, close=close))
    return found


def read_json(path: Path) -> Any:
    return load_json(str(path), decode(read_bytes(path)))


def length_of(text: str | None, option: str) -> timedelta:
    """An option such as 30d. Left out, it is no time at all."""
    with refusing(option):
        return timedelta(microseconds=span({option: text}, option) or 0)


def entries(given: Any, key: str) -> Iterator[tuple[Reason, Fields]]:
    """Each object of a JSON file or of a list, with its place. One object alone is a list of one."""
    file = str(given) if isinstance(given, str | Path) else key
    found = read_json(Path(given)) if isinstance(given, str | Path) else given
    if isinstance(found, Mapping):
        found = found.get(key, [found])
    for number, entry in enumerate(found if isinstance(found, list | tuple | Iterator) else [found], 1):
        place = ENTRY(file=file, number=number)
        if not isinstance(entry, Mapping):
            raise REFUSED(place=place, cause=NOT_AN_OBJECT(what=str(entry)[:40]))
        yield place, entry


@lru_cache(maxsize=1024)  # a load repeats its predicates and sources endlessly
def _tidy(text: str) -> str | None:
    text = normalize("NFC", " ".join(text.split()))
    return text if len(text) <= LONGEST_NAME and text.isprintable() else None


def _first_instant(value: str | date, zone: tzinfo) -> int:
    # Nearly every record has its own instant with an offset, which no cache would help with.
    if isinstance(value, str) and len(value) > len("2026-09-15T18:00"):
        found = datetime.fromisoformat(value.strip())
        if found.tzinfo:
            return to_micros(found)
    return _between(value, None, zone).start


_between = lru_cache(maxsize=4096)(Period.between)
_OTHER_SPELLINGS = {
    "validto": "validUntil", "expiresat": "validUntil", "expiredat": "validUntil", "until": "validUntil",
    "accesspolicy": "readers", "roles": "readers", "ttl": "freshness", "maxage": "freshness",
}  # fmt: skip


@lru_cache(maxsize=256)
def _closest(field: str, known: frozenset[str]) -> str | None:
    squeezed, by_case = re.sub(r"[\W_]", "", field.lower()), {each.lower(): each for each in known}
    if (meant := _OTHER_SPELLINGS.get(squeezed)) in known:
        return meant
    return next((by_case[each] for each in get_close_matches(squeezed, sorted(by_case), 1, 0.85)), None)
