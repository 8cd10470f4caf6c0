"""One multiplier that a term puts on a line's price."""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from lastro import Citation, Reason
from lastro.flows.audit.bill import ONE
from lastro.flows.audit.catalogue import FACTOR_NOT_AGREED, GlosaCode
from lastro.flows.audit.terms.model import Term


class Standing(Enum):
    REQUIRED = auto()
    """A reduction or a share."""
    EARNED = auto()
    """A surcharge that the evidence supports."""
    OPTIONAL = auto()
    """One that the contract allows, on conditions that the audit cannot see."""
    DENIED = auto()
    UNKNOWN = auto()
    """The rule lacks its input, so the bill is taken at its word."""
    DOUBTFUL = auto()
    """A line that depends on it is held."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Factor:
    rule: str
    standing: Standing
    value: Decimal = ONE
    reason: Reason
    """Why it stands so: a finding, a doubt or what is lacking."""
    code: GlosaCode = FACTOR_NOT_AGREED
    others: tuple[Decimal, ...] = ()
    """The other values of its terms, which a bill may have used in its place."""
    terms: tuple[Term, ...] = ()
    places: tuple[Citation, ...] = ()
    doubt: Reason | None = None
    """Why a refusal by it is only proposed."""

    @property
    def readings(self) -> tuple[Decimal, ...]:
        """What a bill may have multiplied by on its account."""
        return tuple(dict.fromkeys((ONE, self.value, *self.others)))

    def due(self, billed: Decimal) -> Decimal:
        """Its part of what is due, where the bill multiplied by `billed`."""
        if self.standing in (Standing.REQUIRED, Standing.EARNED):
            return self.value
        return ONE if self.standing is Standing.DENIED else billed
