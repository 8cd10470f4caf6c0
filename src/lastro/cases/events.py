"""What can happen to a case. Events hold ids, codes and refs of payloads, and never content."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter
from pydantic_core import SchemaSerializer

from lastro.cases.outcomes import Origin
from lastro.cases.policies import Criticality
from lastro.core.language_models import Usage
from lastro.core.values import Value

Ref = str
Items = tuple[tuple[Ref, Ref | None], ...]
"""A `dict[str, T]` as (key, value) refs. The value is None for an item that could not be worked."""
Held = Ref | Items

Status = Literal["queued", "running", "waiting", "completed", "partial", "cancelled"]
Why = Literal["ready", "changed", "returned", "retry", "approved", "decided", "in_doubt", "resumed"]
"""Why the router chose a role."""
Cause = Literal[
    "role", "untrusted", "approval", "rounds", "attempts", "in_doubt", "disagreement", "crashes", "deadline", "upgrade",
    "demand",
]  # fmt: skip
"""Why a person is asked. With `demand` it is another agent, and the event's `review` is the demand's id."""


Job = tuple[str, Ref | None, Ref | None]
"""A task, whatever its inputs."""

UNDER = ">"
"""Joins the names of a role and its delegate."""


class Task(NamedTuple):
    """A role on exact inputs. Other inputs make another task, so a result is reused only where it still holds."""

    role: str
    item: Ref | None
    inputs: tuple[tuple[str, Held], ...]
    key: Ref | None = None
    """Tells apart the assignments of a delegate."""

    @property
    def job(self) -> Job:
        return self.role, self.item, self.key


class Action(Value):
    """What the engine does when a person makes one of a review's choices."""

    does: Literal["deliver", "send_back", "approve", "retry", "resend", "give_up", "cancel"]
    slot: str | None = None
    value: Held | None = None
    """For `deliver`. Without it, the person's own answer is delivered."""
    item: Ref | None = None
    """For `send_back` of one item among many."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A dataclass, since the fold matches on classes, which is several times slower on Pydantic models."""

    kind: str
    v: Literal[1] = 1
    at: int
    note: Ref | None = None
    """The `Note` with this event's words."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Opened(Event):
    kind: Literal["opened"] = "opened"
    flow: str
    flow_version: str
    module: str
    """Where the flow is found again."""
    goal: tuple[str, ...]
    owner: str
    intake_key: Ref | None = None
    """The hash of the flow's name and its `Profile.key`."""
    criticality: Criticality
    calls: int
    seconds: float | None = None
    tokens: int | None = None
    cost: Decimal | None = None
    deadline_after: int
    """Microseconds that the case may stay unfinished."""
    inputs: dict[str, Held]
    files: tuple[Ref, ...] = ()
    root: str
    """The first case of this family of forks."""
    forked_from: str | None = None
    replaces: str | None = None
    """The case with the same inputs whose knowledge has since changed."""
    subjects: tuple[Ref, ...] | None = None
    """The hash of each data subject that its intake named."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Supplied(Event):
    kind: Literal["supplied"] = "supplied"
    inputs: dict[str, Held]
    files: tuple[Ref, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Started(Event):
    """A process took the lease. If the case was running, the one before it died."""

    kind: Literal["started"] = "started"


@dataclass(frozen=True, slots=True, kw_only=True)
class Upgraded(Event):
    kind: Literal["upgraded"] = "upgraded"
    flow_version: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Rested(Event):
    """The case ended, or has nothing to do until a person answers or `wake_at` comes."""

    kind: Literal["rested"] = "rested"
    status: Status
    wake_at: int | None = None
    known: dict[str, Held] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cancelled(Event):
    kind: Literal["cancelled"] = "cancelled"


@dataclass(frozen=True, slots=True, kw_only=True)
class Superseded(Event):
    kind: Literal["superseded"] = "superseded"
    by: str | None = None
    """None when the case was submitted again, and is the current one once more."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Overdue(Event):
    kind: Literal["overdue"] = "overdue"


@dataclass(frozen=True, slots=True, kw_only=True)
class Erased(Event):
    """The content of everything before it was removed on purpose."""

    kind: Literal["erased"] = "erased"
    receipt: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Asked(Event):
    kind: Literal["asked"] = "asked"
    review: str
    cause: Cause
    task: Task | None = None
    to: str
    question: Ref
    actions: dict[str, Action]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decided(Event):
    kind: Literal["decided"] = "decided"
    review: str
    choice: str
    decision: Ref


@dataclass(frozen=True, slots=True, kw_only=True)
class Withdrawn(Event):
    kind: Literal["withdrawn"] = "withdrawn"
    review: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Stepped(Event):
    """One turn of a role, and what it cost."""

    task: Task
    why: Why
    calls: int = 0
    micros: int = 0
    read: Ref | None = None
    """What the call asked of the knowledge base."""
    moments: tuple[tuple[int, int, int, int, int], ...] | None = None
    """Each `Moment` of the knowledge base at which it read, which is most often one."""
    called: tuple[tuple[str, str], ...] | None = None
    """The (name, version) of each capability that it called."""
    used: tuple[Usage, ...] | None = None
    """Each request that a language model answered."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Delivered(Stepped):
    kind: Literal["delivered"] = "delivered"
    slot: str
    value: Held
    files: tuple[Ref, ...] = ()
    """The files and the chunks that the value refers to."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused(Stepped):
    """The delivery failed its own acceptance criteria."""

    kind: Literal["refused"] = "refused"
    points: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Returned(Stepped):
    """The role sent other roles' deliveries back."""

    kind: Literal["returned"] = "returned"
    slot: str
    authors: tuple[Task, ...]
    """Empty if the delivery had already been replaced."""
    points: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Declined(Stepped):
    """The role cannot tell."""

    kind: Literal["declined"] = "declined"


@dataclass(frozen=True, slots=True, kw_only=True)
class Referred(Stepped):
    """The role left the matter to a person."""

    kind: Literal["referred"] = "referred"


@dataclass(frozen=True, slots=True, kw_only=True)
class Skipped(Stepped):
    kind: Literal["skipped"] = "skipped"


@dataclass(frozen=True, slots=True, kw_only=True)
class Delegated(Stepped):
    """The role handed work to others. Its own call is charged when it ends, however often it has waited."""

    kind: Literal["delegated"] = "delegated"
    tasks: tuple[Task, ...]
    files: tuple[Ref, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Outdated(Stepped):
    """The knowledge that the role read has changed, so its work is missing again."""

    kind: Literal["outdated"] = "outdated"


@dataclass(frozen=True, slots=True, kw_only=True)
class Disagreed(Stepped):
    kind: Literal["disagreed"] = "disagreed"
    origin: Origin
    treatment: Literal["more_evidence", "precedence", "arbiter", "precedent", "person"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Failed(Stepped):
    kind: Literal["failed"] = "failed"
    retry_at: int


class Intent(Value):
    """One attempt at an outside effect."""

    id: str
    key: Ref
    send_by: int
    settled_at: int
    """From this instant, absence at the target means that it never happened."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Intended(Stepped):
    kind: Literal["intended"] = "intended"
    intent: Intent
    adopted: bool = False
    """Another case made the intent and recorded no outcome, so it is in doubt here too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sought(Stepped):
    """The effect was not found at the target."""

    kind: Literal["sought"] = "sought"
    absent: bool
    """False while it could still arrive."""
    retry_at: int


_AnyEvent = (
    Opened | Supplied | Started | Upgraded | Rested | Cancelled | Superseded | Overdue | Asked | Decided | Withdrawn
    | Delivered | Refused | Returned | Declined | Referred | Skipped | Outdated | Disagreed | Failed | Intended | Sought
    | Delegated | Erased
)  # fmt: skip


def encode(event: Event) -> str:
    kind: type = type(event)
    return _serializer(kind).to_json(event, exclude_none=True).decode()


def decode(body: str) -> Event:
    return _adapter().validate_json(body)


def refs_in(held: Held | None) -> list[Ref]:
    if held is None or isinstance(held, str):
        return [held] if held else []
    return [ref for item in held for ref in item if ref]


@cache
def _serializer(kind: type) -> SchemaSerializer:
    return TypeAdapter(kind).serializer


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[_AnyEvent, Field(discriminator="kind")])
