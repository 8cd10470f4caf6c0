"""What a second reckoning is given, and the two forms that it takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from lastro.flows.audit.bill import Bill, Line
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.request import Request
from lastro.flows.audit.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Reading:
    bill: Bill
    evidence: Evidence
    request: Request
    verdicts: Sequence[Verdict]
    """By line id."""


Ceiling = Callable[[Line, Verdict], Decimal | None]
"""The most units of a line that one rule lets through, by what the verdict cites. None where it sets no limit."""
Worth = Callable[[Line, Verdict, Decimal], tuple[Decimal, Decimal] | None]
"""The least and the most that are due for so many units of a line. None leaves it to the price table."""

NOTHING = Decimal(0)


def refused_by(rule: str, verdict: Verdict) -> bool:
    return any(glosa.rule == rule for glosa in verdict.glosas)
