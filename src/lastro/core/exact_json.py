"""JSON in which a number with a fraction is a `Decimal`, in both directions."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NoReturn

from pydantic import BaseModel
from pydantic_core import to_jsonable_python


class Verbatim(str):
    """Text that is JSON already, which `dumps` writes as it is."""


def loads(text: str | bytes) -> Any:
    """Raises `ValueError` for whatever is not JSON, NaN and nesting without end included."""
    try:
        return json.loads(text, parse_float=Decimal, parse_constant=_refuse)
    except (RecursionError, ArithmeticError) as error:
        raise ValueError("it is nested too deeply, or holds a number that is too large") from error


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


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
