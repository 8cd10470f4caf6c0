"""JSON in which a number with a fraction is a `Decimal`, in both directions."""

import json
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any, NoReturn

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from lastro.core.wording import Reason, Wording

__all__ = ["Verbatim", "dumps", "loads"]  # public, as `lastro.formats.exact_json`

MAX_DEPTH, MAX_VALUES = 100, 20_000_000

_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[][{}]|NaN|Infinity|[-+.\deE]+')

TOO_DEEP = Wording("syntax.too_deep", en="it is nested over {limit} deep", pt="há mais de {limit} níveis aninhados")
TWICE = Wording("syntax.twice", en="{key} is given twice; keep one", pt="{key} aparece duas vezes; mantenha uma")
_TOO_MANY = Wording("syntax.too_many", en="it has over {limit:number} values", pt="há mais de {limit:number} valores")
_NO_NUMBER = Wording("syntax.no_number", en="{text} is not a number", pt="{text} não é um número")


class NotJson(json.JSONDecodeError):
    def __init__(self, cause: Reason | str, text: str, offset: int) -> None:
        super().__init__(str(cause), text, offset)
        self.cause = cause


class Verbatim(str):
    """Text that is JSON already, which `dumps` writes as it is."""


def loads(text: str | bytes, *, fraction: Callable[[str], Any] = Decimal) -> Any:
    """How all JSON from outside is read. `fraction` makes the numbers that are not whole.

    Raises `NotJson`, a `ValueError`, also for NaN, a key with two values, and what is too deep or too large.
    """
    if not isinstance(text, str):
        try:
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        except UnicodeDecodeError as error:
            raise NotJson(error.reason, "", 0) from None
    if len(text) > MAX_VALUES and text.count(",") > MAX_VALUES:
        raise NotJson(_TOO_MANY(limit=MAX_VALUES), text, 0)
    try:
        value = _decoder(fraction).decode(text)
    except json.JSONDecodeError as error:
        raise NotJson(error.msg.removesuffix(" at"), text, error.pos) from None
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise _located(text, fraction, error) from None
    if text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(value):
        raise _located(text, fraction, RecursionError())
    return value


def plain_number(text: str) -> float | str:
    """For values of any type: a float where that loses no digit, and otherwise the digits themselves."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else text


def dumps(value: object) -> str:
    """A `Decimal` is written as a number, digit for digit."""
    match value:
        case Verbatim():
            return value
        case None | str() | int() | float():
            return json.dumps(value, allow_nan=False)
        case Decimal():
            return str(value) if value.is_finite() else _refuse(str(value))
        case Mapping():
            return "{" + ",".join(f"{json.dumps(str(key))}:{dumps(each)}" for key, each in value.items()) + "}"
        case list() | tuple():
            return "[" + ",".join(map(dumps, value)) + "]"
        case BaseModel():
            return dumps(value.model_dump(by_alias=True))
    return json.dumps(to_jsonable_python(value))


@cache
def _decoder(fraction: Callable[[str], Any]) -> json.JSONDecoder:
    return json.JSONDecoder(parse_float=fraction, parse_constant=_refuse, object_pairs_hook=_object)


class _Twice(ValueError):
    """Its argument is the key."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise _Twice(key)
    return found


def _is_too_deep(value: Any) -> bool:
    level = [[value]]
    for _ in range(MAX_DEPTH + 1):
        inner = (each for holder in level for each in (holder.values() if isinstance(holder, dict) else holder))
        level = [each for each in inner if type(each) in (dict, list)]
    return bool(level)


def _located(text: str, fraction: Callable[[str], Any], error: Exception) -> NotJson:
    """The parser does not say where it was when one of these arose, so the text is gone over again."""
    opened: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("{", "["):
            opened.append(set())
            if len(opened) > MAX_DEPTH:
                return NotJson(TOO_DEEP(limit=MAX_DEPTH), text, token.start())
        elif token[0] in ("}", "]"):
            del opened[-1:]
        elif token[2] and opened and isinstance(error, _Twice):
            if token[1] in opened[-1] and json.loads(token[1]) == error.args[0]:
                return NotJson(TWICE(key=token[1][:80]), text, token.start())
            opened[-1].add(token[1])
        elif not token[1] and token[0] not in ("e", "-"):  # those end true and false, and start -Infinity
            try:
                _decoder(fraction).decode(token[0])
            except (ValueError, ArithmeticError):
                return NotJson(_NO_NUMBER(text=token[0][:20]), text, token.start())
    return NotJson(TWICE(key=ascii(error.args[0])[:80]) if isinstance(error, _Twice) else str(error), text, 0)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
