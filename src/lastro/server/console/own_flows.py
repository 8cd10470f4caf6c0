"""A user's own flow, in the reader's language."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from lastro.cases.case import Case
from lastro.core.errors import LastroError
from lastro.core.wording import Language, Reason, format_value
from lastro.server.forms.offer import flow_named
from lastro.server.site import Caller


def labels_of(caller: Caller, flow: str) -> Mapping[str, Reason]:
    """A flow that this server does not offer has none."""
    with suppress(LastroError):
        return flow_named(caller, flow).labels
    return {}


def result_of(case: Case, language: Language) -> Any:
    """As JSON, with figures and days as the language writes them. Only the flow's types tell a figure from a code."""
    stored = case.result_json()
    with suppress(LastroError, ValueError):  # its code is not here, or its types have changed since
        return _localised(stored, case.result, language)
    return stored


def _localised(stored: Any, value: object, language: Language) -> Any:
    match stored, value:
        case str(), Decimal() as number if number.is_finite():
            return format_value(number, "exact", language)
        case str(), date() if not isinstance(value, datetime):
            return format_value(value, "date", language)
        case dict(), BaseModel() | dict() as record:
            fields = dict(record)
            return {name: _localised(each, fields.get(name), language) for name, each in stored.items()}
        case list(), list() | tuple() as items if len(items) == len(stored):
            return [_localised(each, item, language) for each, item in zip(stored, items, strict=True)]
    return stored
