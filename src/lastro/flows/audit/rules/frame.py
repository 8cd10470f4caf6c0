"""What a rule is, what it is given, and what it may answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeVar, cast

from lastro import Citation, Reason
from lastro.flows.audit.bill import ZERO, Bill
from lastro.flows.audit.catalogue import GlosaCode
from lastro.flows.audit.claims import Claim
from lastro.flows.audit.evidence import Evidence
from lastro.flows.audit.request import Request
from lastro.formats import to_cents

T = TypeVar("T")


class Stage(IntEnum):
    """Each rule sees only what the ones before it left, so no real is refused twice."""

    OUTRIGHT = auto()
    """Refuses a whole line on evidence of its own, so it runs even where the line lacks a chart row or a price."""
    LINE = auto()
    TOTAL = auto()
    QUANTITY = auto()
    PRICE = auto()
    FACTOR = auto()
    OWN = auto()
    """The user's rules."""
    PERSON = auto()
    """Questions about what is left, which only a person can answer."""


@dataclass(frozen=True, slots=True)
class Audit:
    """All that a rule may know, besides the line."""

    bill: Bill
    evidence: Evidence
    request: Request
    _made: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    def once(self, make: Callable[["Audit"], T]) -> T:
        """An index that several rules share, built for the first that asks."""
        if make not in self._made:
            self._made[make] = make(self)
        return cast(T, self._made[make])


class Left(NamedTuple):
    """What the earlier rules did not refuse of a line."""

    amount: Decimal
    quantity: Decimal

    def cut_to(
        self,
        quantity: Decimal,
        code: GlosaCode,
        reason: Reason,
        *,
        in_bill: tuple[Citation, ...] = (),
        grounds: tuple[Citation, ...] = (),
    ) -> "Refuse":
        """The refusal that leaves only this quantity, and its share of the amount."""
        return Refuse(code, reason, to_cents(self.amount * quantity / self.quantity), quantity, in_bill, grounds)


@dataclass(frozen=True, slots=True)
class Pass:
    reason: Reason | None = None
    grounds: tuple[Citation, ...] = ()


PASSED = Pass()


@dataclass(frozen=True, slots=True)
class Refuse:
    code: GlosaCode
    reason: Reason
    leaving: Decimal = ZERO
    """The amount that stays."""
    keeping: Decimal | None = None
    """The quantity that stays, where the rule cuts it."""
    in_bill: tuple[Citation, ...] = ()
    """Places in the bill, besides the line, that the refusal rests on."""
    grounds: tuple[Citation, ...] = ()
    """Places elsewhere, besides the line's price and chart rows: a clause, an authorisation, an earlier guide."""

    def unless(self, doubt: Reason | None) -> "Refuse | Propose":
        """Only proposed, if there is a doubt."""
        return Propose(self, doubt) if doubt else self


@dataclass(frozen=True, slots=True)
class Propose:
    """A refusal that a person must confirm. The line is pending until then."""

    refusal: Refuse
    doubt: Reason
    included_in: tuple[int, ...] = ()
    """The lines whose payment confirms it."""


@dataclass(frozen=True, slots=True)
class Hold:
    """The rule would refuse, on evidence too weak even to say how much."""

    doubt: Reason
    grounds: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True)
class Skip:
    """The rule lacks its input."""

    cause: Reason
    remark: Reason | None = None
    """What the line itself must say, where money is paid on trust."""


@dataclass(frozen=True, slots=True)
class Flag:
    """A fault of the file as a whole. It holds no money."""

    code: GlosaCode
    reason: Reason


Outcome = Pass | Refuse | Propose | Hold | Skip | None
"""None where the rule does not concern the line."""
Check = Callable[[Claim, Left], Outcome]
"""It may be asked about a line twice, and the later answer replaces the earlier."""
Prepared = Check | Skip | Flag | Pass | None
"""A check to run on each line, or the answer for the whole bill."""


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    stage: Stage
    prepare: Callable[[Audit], Prepared]
    """Called once a bill, so that a rule without its input costs nothing a line."""


def rule(id: str, stage: Stage = Stage.OUTRIGHT) -> Callable[[Callable[[Audit], Prepared]], Rule]:
    """A rule of the catalogue that first looks at the whole audit, for what it needs."""
    return lambda prepare: Rule(id, stage, prepare)


def line_rule(id: str, stage: Stage) -> Callable[[Check], Rule]:
    """A rule of the catalogue that needs nothing but the line and its rows."""
    return lambda check: Rule(id, stage, lambda _: check)
