"""The small values that bills, charts and contracts write in several ways."""

import re
from collections.abc import Mapping
from datetime import time
from decimal import Decimal
from typing import TypeVar

from lastro.formats import fold

T = TypeVar("T")

SINGLE_ACCESS, SAME_ACCESS, OTHER_ACCESS = "1", "2", "3"
LARGEST_AMOUNT = Decimal(10) ** 12

# By TISS's code, which its name may follow, by the letter of TISS 2, or by the name.
_ACCESSES = {
    SINGLE_ACCESS: r"0?1( ?- ?\D+)?|u|(via )?unica( via)?|principal",
    SAME_ACCESS: r"0?2( ?- ?\D+)?|m|mesma( via)?( de acesso)?",
    OTHER_ACCESS: r"0?3( ?- ?\D+)?|d|(vias? )?diferentes?( vias?)?( de acesso)?|outra( via)?",
}
_CHARACTERS = {
    "urgent": r"0?2( ?-.*)?|urg(\.?|en(cia|te).*)|emerg(\.?|encia.*)",
    "elective": r"0?1( ?-.*)?|elet(\.?|iv[oa])",
}


def named(written: str, patterns: Mapping[str, str]) -> str:
    """The name of the pattern that fits all the words, or nothing."""
    words = fold(written)
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, words)), "")


def access_of(written: str) -> str:
    """As `viaAcesso`. Empty for anything else, such as the name of an incision."""
    return named(written, _ACCESSES) if written else ""


def urgency_of(written: str) -> bool | None:
    return {"urgent": True, "elective": False}.get(named(written, _CHARACTERS))


def time_of(written: str) -> time | None:
    """From "19:30", "19:30:00-03:00" or "19h30". Anything else is no time."""
    match = re.search(r"(?<![\d:])([01]?\d|2[0-3])[:h]([0-5]\d)", written, re.ASCII) if written else None
    return time(int(match[1]), int(match[2])) if match else None


def sequence_of(written: str, otherwise: T) -> int | T:
    return int(written) if written.isdecimal() and len(written) < 10 else otherwise


def brazilian(number: str) -> Decimal:
    """From digits that a pattern has already found, as in `1.234,56`."""
    return Decimal(number.replace(".", "").replace(",", "."))


def shown(cell: object) -> str:
    """With the digits that a spreadsheet shows."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
