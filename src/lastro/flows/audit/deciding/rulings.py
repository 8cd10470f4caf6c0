"""What people have decided, as the case keeps it."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, ClassVar, Literal, get_args

from lastro import Citation, Money, Reason, Value

Action = Literal["pay", "refuse", "part", "hold", "confirm"]
"""`confirm` takes the audit's own verdict, or the refusal that it proposes. `hold` leaves the line pending."""

ACTIONS: tuple[Action, ...] = get_args(Action)

BY_A_PERSON = "auditor"
"""Stands for the rule in a glosa that no rule gave."""
GLOSA_CODE = r"^[0-9]{4}$"

_TYPED_AMOUNT = re.compile(r"(?:R\$\s*)?(-?(?:\d{1,15}|\d{1,3}(?:\.\d{3}){1,4}(?=,)))(?:[.,](\d\d?))?", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    choice: Action
    by: str
    reason: str
    at: datetime
    due: Money | None = None
    """What to pay, for `part`."""
    code: str | None = None
    """The glosa code, where the person chose one."""
    causes: tuple[str, ...] = ()
    """The doubts that a `pay` settles, where the person named them. With none, it settles all of the line's."""

    def to_json(self) -> dict[str, Any]:
        return {"choice": self.choice, "by": self.by, "reason": self.reason, "at": self.at.isoformat()}


@dataclass(frozen=True, slots=True)
class Entry:
    """A ruling, and the keys of the lines that it was given on."""

    ruling: Ruling
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Signature:
    by: str
    at: datetime
    seal: str
    """A digest of every line, with its evidence and its amounts. The signature holds only while they do."""


@dataclass(frozen=True, slots=True)
class Reopening:
    by: str
    at: datetime
    reason: str
    signature: Signature


@dataclass(frozen=True, slots=True)
class Precedent:
    """What a person decided about this item and cause in an earlier audit. It informs, and decides nothing."""

    reason: Reason
    citation: Citation


class Decisions(Value):
    """A late input of the case: whatever people decided outside its reviews."""

    holds_decisions: ClassVar = True

    entries: tuple[Entry, ...] = ()
    signature: Signature | None = None
    reopenings: tuple[Reopening, ...] = ()
    inherited: tuple[str, ...] = ()
    """The earlier cases of the lot whose decisions are among these, each as it then stood."""


def typed_amount(text: str) -> Decimal | None:
    """From `1500`, `1500.50` or `R$ 1.500,50`. None for anything else, `1.500` included, which reads two ways."""
    typed = _TYPED_AMOUNT.fullmatch(text.strip())
    return Decimal(f"{typed[1].replace('.', '')}.{typed[2] or '':0<2}") if typed else None
