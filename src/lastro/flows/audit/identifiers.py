"""How codes, tables and guide numbers are compared."""

import json

from lastro.formats import fold


def key(identifier: str) -> str:
    """A code, table or guide number as it survives a spreadsheet: without leading zeros, punctuation or case."""
    if not (identifier.isascii() and identifier.isdigit()):
        identifier = "".join(filter(str.isalnum, fold(identifier)))
    return identifier.lstrip("0") or identifier[:1]


def same_or_blank(one: str, other: str) -> bool:
    """One that is missing matches any, as when a line or a price names no table."""
    return one == other or not one or not other or key(one) == key(other)


def canonical(value: object) -> bytes:
    """What to digest for a key that is stored. `repr` would not do: what it escapes changes with Python's version."""
    return json.dumps(value, default=str).encode()
