"""How codes, tables and guide numbers are compared."""

from lastro.formats import fold


def key(identifier: str) -> str:
    """A code, table or guide number as it survives a spreadsheet: without leading zeros, punctuation or case."""
    if not (identifier.isascii() and identifier.isdigit()):
        identifier = "".join(filter(str.isalnum, fold(identifier)))
    return identifier.lstrip("0") or identifier[:1]


def same_table(one: str, other: str) -> bool:
    """A line or a price that names no table matches any."""
    return one == other or not one or not other or key(one) == key(other)
