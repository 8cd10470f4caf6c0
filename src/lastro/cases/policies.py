"""The limits and safeguards that a flow declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from lastro.core.wording import Reason

Criticality = Literal["simple", "normal", "critical"]

_LONGEST_BACKOFF = 3600.0


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What one case may spend before it ends as a declared partial."""

    calls: int = 10_000
    seconds: float | None = None
    """Time inside roles, added up. Waiting for a person or for a retry is free."""
    tokens: int | None = None
    cost: Decimal | int | None = None
    """In the currency of the models' prices. Under this limit, a model without prices is not asked."""
    reserve: float = 0.1
    """The share of tokens and cost that is kept for a model to write up what it has, once the rest is spent."""


@dataclass(frozen=True, kw_only=True)
class Retry:
    """What happens when a role raises or overruns. An effect is repeated only once it is known not to have happened."""

    attempts: int = 3
    backoff: float = 0.5
    """Seconds before the second attempt, doubled for each later one."""
    timeout: float | None = None
    to: str | None = None
    """Who decides when the attempts run out. By default, the flow's owner."""

    def delay(self, failures: int) -> float:
        """Private."""
        return min(self.backoff * 2.0 ** min(failures - 1, 30), _LONGEST_BACKOFF)


@dataclass(frozen=True, kw_only=True)
class Rounds:
    """How often a role's criteria may return its own work, and how often it may send back each other role's."""

    limit: int = 3
    stalled: int = 1
    """Returns tolerated that leave no fewer points open than the best round so far."""
    to: str | None = None
    """Who gets the matter after that. By default, the flow's owner."""

    def allows(self, points: Sequence[int]) -> bool:
        """Private. Whether the work may go back again, given how many points each return had, this one last."""
        stalled = sum(count >= min(points[:index]) for index, count in enumerate(points) if index)
        return len(points) <= self.limit and stalled <= self.stalled


@dataclass(frozen=True, kw_only=True)
class Effect:
    """Declares that a role writes, sends or approves something outside.

    Where the target comes with the inputs, each setting may be a function of them, as `key` is.
    """

    key: Callable[..., str] | None = None
    """Names the effect, from any of the role's inputs. One key is done once in the tenant, whichever case asks.
    By default the key belongs to this role in this case and its forks."""
    send_within: float | Callable[..., float] = 5.0
    """Seconds from the recorded intent in which the role must send, or not send at all."""
    settle: float | Callable[..., float] = 30.0
    """Seconds that the target may take, after that, to show what it received."""
    idempotent: bool | Callable[..., bool] = False
    """The target ignores a repeated `step.key`, so an effect in doubt is simply sent again."""
    gated: bool = True
    """What it rests on must pass the trust gate. Turn it off only for a notice, which reports and does not act."""


@dataclass(frozen=True, kw_only=True)
class Approval:
    """Makes a role wait for someone other than the requester. With no condition, it always waits."""

    question: Callable[..., Reason | str]
    """Words the question from any of the role's inputs."""
    amount: Callable[..., Decimal] | None = None
    above: Decimal | int | None = None
    """Ask when `amount` is greater than this."""
    when_critical: bool = False
    """Ask in every critical case."""
    send_back: object = None
    """The input that the person may return to its author, by its type."""
    to: str | None = None

    def __post_init__(self) -> None:
        if (self.amount is None) != (self.above is None):
            raise ValueError("Give Approval both `amount` and `above`, or neither.")


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The share of cases in which a role runs. It runs in every critical case."""

    simple: float
    normal: float = 1.0

    def share(self, criticality: Criticality) -> float:
        """Private."""
        return {"simple": self.simple, "normal": self.normal, "critical": 1.0}[criticality]


@dataclass(frozen=True, kw_only=True)
class Profile:
    """What a flow's intake says of a case before it opens."""

    key: str | None = None
    """What the case is about. A later case of the flow with the same key supersedes it."""
    label: str = ""
    """Shown in lists of cases."""
    subjects: Sequence[str] = ()
    """The people whose data it holds, by semantic id. Erasing one of them erases the case's content."""
    criticality: Criticality = "normal"
