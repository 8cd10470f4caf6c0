"""What the analyst concludes about each line."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from lastro import Citation, Money, Reason, Value
from lastro.flows.audit.bill import Sparse, add
from lastro.formats import Language

Label = Literal["devido", "indevido", "inconclusivo"]


@dataclass(frozen=True, slots=True)
class Glosa:
    rule: str
    code: str
    amount: Money
    quantity: Decimal | None = None
    """How many units it cuts. None where it refuses the whole line, or only lowers the price."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a pending line would be refused, once a person has answered. The rest of the line would be due."""

    glosas: tuple[Glosa, ...]
    """If they confirm it."""
    otherwise: tuple[Glosa, ...] = ()
    """If they do not: the refusals that rest on nothing in doubt."""

    @property
    def amount(self) -> Decimal:
        return add(glosa.amount for glosa in self.glosas)


@dataclass(frozen=True, slots=True)
class Container:
    line: int
    glosa: Glosa
    """Of the line that it includes."""


@dataclass(frozen=True, slots=True)
class Limit:
    rule: str
    code: str
    pool: int
    """The same for all the lines that share the limit."""
    free: Decimal
    """What the judged lines leave to the pending ones."""
    reason: Reason
    proposed: bool = False
    """Whether it takes a person to refuse what is above it."""


@dataclass(frozen=True, slots=True)
class Share:
    """What a line took of a limit as it was judged."""

    pool: int
    units: Decimal
    short: bool
    """Whether it wanted more."""


@dataclass(frozen=True, slots=True)
class Premise:
    """What a rule took for granted of another line."""

    rule: str
    line: int
    paid: bool
    usual: bool
    """What the evidence gives, which holds until a decision says otherwise."""


@dataclass(frozen=True, slots=True)
class Contest:
    """A line's claim on what the judged lines leave of the limits that it shares."""

    units: Decimal
    alone: tuple[Glosa, ...]
    """What would be refused if it were the only one paid."""
    limits: tuple[Limit, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    line: int
    """Private."""
    due: Money
    refused: Money
    pending: Money
    supported: Decimal | None = None
    """How much of the billed quantity the chart backs. None on a pending line."""
    agreed_price: Decimal | None = None
    glosas: Sparse[tuple[Glosa, ...]] = ()
    doubts: Sparse[tuple[str, ...]] = ()
    """Private. The codes of the causes that keep the line pending."""
    proposal: Sparse[Proposal | None] = None
    if_paid: Sparse[tuple[Glosa, ...]] = ()
    """What the rules still refuse of a pending line that a person pays."""
    priced: Sparse[bool] = False
    """Private. Whether a pending line's price was checked against the contract."""
    contest: Sparse[Contest | None] = None
    """Private."""
    included_in: Sparse[tuple[Container, ...]] = ()
    """Private. The lines in doubt that include this one. It is refused once any of them is paid."""
    shares: Sparse[tuple[Share, ...]] = ()
    """Private."""
    premises: Sparse[tuple[Premise, ...]] = ()
    """Private."""
    otherwise: Sparse[tuple["Verdict", ...]] = ()
    """Private. The line as judged on other premises, and before any limit that it shares."""
    passed: Sparse[tuple[str, ...]] = ()
    """Private. The rules that ran on the line and found nothing."""
    reasons: tuple[Reason, ...]
    bill: tuple[Citation, ...]
    """The line first, then the guide's total or stay where the verdict rests on them."""
    contract: tuple[Citation, ...]
    clauses: tuple[Citation, ...]
    chart: tuple[Citation, ...]
    grounds: Sparse[tuple[Citation, ...]] = ()
    """What else the rules rest on: a term's clause, an authorisation, an earlier guide, a protocol."""

    @property
    def label(self) -> Label:
        return "indevido" if self.refused else "inconclusivo" if self.pending else "devido"

    @property
    def citations(self) -> tuple[Citation, ...]:
        return (*self.bill, *self.contract, *self.clauses, *self.chart, *self.grounds)


@dataclass(frozen=True, slots=True)
class NotRun:
    """A rule that lacked its input. It holds no money."""

    rule: str
    cause: Reason
    lines: int

    def to_json(self, language: Language) -> dict[str, Any]:
        return {"rule": self.rule, "lines": self.lines, "reason": self.cause.say(language)}


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault of the file as a whole. It holds no money."""

    rule: str
    code: str
    reason: Reason

    def to_json(self, language: Language) -> dict[str, Any]:
        return {"rule": self.rule, "code": self.code, "reason": self.reason.say(language)}


class Verdicts(Value):
    tiss_version: str
    """The version whose glosa codes were used."""
    lines: tuple[Verdict, ...]
    """One for each line, in the bill's order."""
    not_run: tuple[NotRun, ...]
    findings: tuple[Finding, ...] = ()
    passed: tuple[str, ...] = ()
    """The rules about the file as a whole that found nothing."""
