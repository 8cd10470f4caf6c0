"""What a role may return, or raise, in place of its delivery."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from lastro.core.evidence import Citation
from lastro.core.wording import Reason

if TYPE_CHECKING:
    from lastro.cases.files import File
    from lastro.inbox.demand_record import Continuity

Origin = Literal["evidence", "rule", "goals", "error"]


@dataclass(frozen=True)
class CannotTell:
    """The role has no sound answer. Whatever depends on it does not run, and the reason becomes an open point."""

    reason: Reason | str
    _: KW_ONLY
    to: str | None = None
    """Who gets the open point. By default, the flow's owner."""


@dataclass(frozen=True)
class SendBack:
    """Return one of this role's inputs, named by its type, to the role that made it."""

    delivery: object
    missing: Sequence[Reason | str] | Reason
    _: KW_ONLY
    item: str | None = None
    """Which item, where the input is a `dict[str, T]` made item by item. By default, all of them."""
    if_overruled: object = None
    """What this role delivers if the rounds run out and a person sides with the author."""


@dataclass(frozen=True)
class Choice:
    """One way for a person to answer: what it will cause, and the role's delivery if it is chosen."""

    causes: Reason | str
    delivers: object = None
    """With None, whatever depends on the role does not run, and the person's reason becomes an open point."""


@dataclass(frozen=True)
class Ask:
    """Leave the delivery to a person. The case waits as a row, and the role is not run again for the answer."""

    question: Reason | str
    _: KW_ONLY
    approve: Choice | None = None
    reject: Choice | None = None
    """Always offered. By default it delivers nothing."""
    choices: Mapping[str, Choice] = field(default_factory=dict)
    """Further choices, by name."""
    edit: object = None
    """A type that the role delivers. The person may write a value of it, which must pass the role's criteria."""
    send_back: object = None
    """The input that the person may return to its author, by its type."""
    evidence: Sequence[Citation] = ()
    to: str | None = None
    independent: bool = False
    """The case's requester may not decide."""
    scope: str | None = None
    """Names the cases that are alike. The choice becomes their precedent, and they follow it without asking."""
    amount: Decimal | None = None
    """The money at stake, by which the queue is sorted."""
    about: Sequence[str] = ()
    """Keys of your own for what is being decided. The `Decision` keeps them, for whatever the case does later."""


@dataclass(frozen=True)
class Side:
    """One position in a disagreement, and the role's delivery if it prevails."""

    name: str
    claim: Reason | str
    delivers: object
    _: KW_ONLY
    evidence: Sequence[Citation] = ()
    goal: str | None = None
    """What this side puts first, as named in the flow's `precedence`."""


@dataclass(frozen=True)
class Disagreement:
    """Opposite conclusions, recorded and then treated by their origin. What that cannot settle goes to a person.

    - `evidence`: the sides saw different things, so the input `widen` goes back to its author for more.
    - `rule`: the rule reads both ways, so a person decides, or their precedent.
    - `goals`: the flow's `precedence` decides.
    - `error`: the role's arbiter sees both sides and decides.
    """

    question: Reason | str
    sides: Sequence[Side]
    _: KW_ONLY
    origin: Origin
    widen: object = None
    scope: str | None = None
    """As in `Ask`."""
    to: str | None = None


@dataclass(frozen=True, kw_only=True)
class Demand:
    """Put a need in the queue for another agent. The case waits as a row, and the role delivers the `Reply`."""

    to: str
    request: str
    expects: str
    continuity: "Continuity"
    context: str = ""
    sources: Sequence["File"] = ()
    """Files among the role's inputs, or made by it."""
    evidence: Sequence[Citation] = ()


OUTCOMES = (Ask, CannotTell, Demand, Disagreement, SendBack)
