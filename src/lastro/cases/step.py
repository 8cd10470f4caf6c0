"""What a role can see and do beyond its inputs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, overload

from lastro.capabilities.declaration import Capability
from lastro.capabilities.registry import AnyCapability, Caller
from lastro.cases.assignments import Assignment
from lastro.cases.chunks import ITEMS_A_CHUNK, Chunks, read_chunks, write_chunks
from lastro.cases.claims import Claim, Claims
from lastro.cases.consulting import Consultation
from lastro.cases.files import File
from lastro.cases.library import Library
from lastro.cases.messages import Message
from lastro.cases.policies import Criticality
from lastro.cases.shown import Shown
from lastro.core.clock import Clock, to_micros
from lastro.core.language_models import Model
from lastro.core.period import When
from lastro.core.wording import Reason
from lastro.inbox.reviews import Decision
from lastro.knowledge.scope import Names
from lastro.readers import Source
from lastro.store import Store
from lastro.store.payloads import Payloads

if TYPE_CHECKING:
    from lastro.cases.facts import StepFacts
    from lastro.cases.purse import Meter
    from lastro.cases.roles import Role
    from lastro.knowledge.documents.editions import Edition
    from lastro.knowledge.facts.records import Record
    from lastro.knowledge.search.results import Results

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Takes a role's name, how much of its work is done, and the total, which is 0 while unknown."""


@dataclass(kw_only=True, eq=False)
class Step:
    """One turn of a role. Take it as a parameter annotated `Step`."""

    case: str
    goal: str
    """Fixed when the case opened."""
    criticality: Criticality = "normal"
    decisions: tuple[Decision, ...] = ()
    """What people have decided in this case so far."""
    item: str | None = None
    """The item's key, where the role runs once an item."""
    attempt: int = 1
    feedback: tuple[Reason, ...] = ()
    """What was missing, when this work came back."""
    returns: tuple[tuple[Reason, ...], ...] = ()
    """The feedback of every time that it came back, oldest first."""
    model: Model | None = None
    """The language model that the case was opened with, if any, in a flow that has a model role to use it."""
    meter: "Meter | None" = field(default=None, repr=False)
    """Where a request to a language model is counted against the budget."""
    messages: tuple[Message, ...] = ()
    """The handoffs that brought the inputs, with their senders' confidence and open points."""
    key: str = ""
    """An effect's idempotency key, to give to the target."""
    send_by: datetime | None = None
    """The instant after which an effect must not be sent."""
    confidence: float = 1.0
    """From 0 to 1, sent with the delivery. A role that judges, rather than computes, should set it."""
    left_open: list[tuple[Reason, str | None]] = field(default_factory=list, repr=False)
    """Private."""
    rulings: tuple[int, int] | None = field(default=None, repr=False)
    """Private."""

    _shown: Shown = field(repr=False)
    _library: Callable[[], Library] = field(repr=False)
    _clock: Clock = field(repr=False)
    _calls: Mapping[str, AnyCapability | str] = field(default_factory=dict, repr=False)
    _assign: Callable[["Role", Sequence[object], str | None], Assignment] | None = field(default=None, repr=False)
    _progress: Progress | None = field(default=None, repr=False)

    def open(self, what: "File | Edition") -> Source:
        """Read a file among the role's inputs, or an edition from `documents`, within `reads`. It may then be cited."""
        return self._shown.open(what) if isinstance(what, File) else self._base.open(what)

    def search(
        self,
        question: str,
        *,
        collections: Names | None = None,
        at: When | None = None,
        limit: int = 10,
        max_chars: int | None = None,
    ) -> "Results":
        """Search the collections in the role's `reads`, or some of them. The hits may be cited."""
        return self._base.search(question, collections, at, limit, max_chars)

    def documents(self, collections: Names | None = None, *, at: When | None = None) -> list["Edition"]:
        """The editions in force `at` a time, or without one every edition with its period."""
        return self._base.documents(collections, at)

    @property
    def facts(self) -> "StepFacts":
        """The facts that `reads` names: `facts` for all, or `facts/PREFIX` for the predicates that start so."""
        from lastro.cases.facts import StepFacts

        return StepFacts(self._library(), self._shown)

    def set_aside_uncited(self) -> None:
        """Declare that the work rests only on what it cites, so the trust gate passes over all else that was read."""
        self._shown.uncited_aside = True

    def precedent(self, scope: str) -> "Record | None":
        """What a person decided for this scope, while it holds: the choice is its `value`, and it may be cited."""
        return self._base.precedent(scope)

    def precedents(self, prefix: str) -> list[str]:
        """The scopes that start so and have a precedent, for a role with too many to ask about one by one."""
        return self._base.precedents(prefix)

    def publish(
        self, file: File, *, collection: str, owner: str, readers: Names = (), review_every: str | None = None
    ) -> None:
        """In an effect, add a file that the role made to a collection in its `reads`, as the document of that name."""
        if not (self.key and file.source):
            raise TypeError(f"{self._shown.role} may publish only as an effect, and only a file that it made")
        self._base.publish(file.source, collection, owner, readers, review_every)

    @overload
    def call(self, capability: Capability[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R: ...
    @overload
    def call(self, capability: str, /, *args: object, **kwargs: object) -> Any: ...
    def call(self, capability: AnyCapability | str, /, *args: object, **kwargs: object) -> Any:
        """Call a capability in the role's `calls`, with the requester's access roles."""
        if not self._shown.caller:
            desk = self._library().knowledge.desk
            self._shown.caller = Caller(desk.capabilities, desk.principal, self._clock, self._calls)
        self._shown.caller.send_by = to_micros(self.send_by) if self.send_by else None
        return self._shown.caller.call(capability, *args, **kwargs)

    def delegate(self, role: "Role", *values: object, key: str | None = None) -> Assignment:
        """Hand work to one of the role's `delegates`, with a value for each of its parameters, in their order.

        Assignments made before the first `result()` run at once. The same values are the same assignment, done once,
        unless `key` tells them apart. For an effect, one `key` is done once whatever the values.
        """
        if not self._assign:
            raise TypeError(f"{self._shown.role} hands work to {role.name}, and declares no `delegates`")
        return self._assign(role, values, key)

    def chunk(self, kind: type[T], items: Iterable[T], *, size: int = ITEMS_A_CHUNK) -> Chunks[T]:
        """Store a large collection as it is produced, `size` items at a time, to deliver in a `Chunks[kind]` field."""
        chunks = write_chunks(Payloads(self._store), kind, items, size)
        self._shown.chunks.update(chunks.refs)
        return chunks

    def read(self, chunks: Chunks[T]) -> Iterator[T]:
        """Stream chunks that are among the role's inputs, in a claim that it read, or that it made."""
        self._shown.check_chunks(chunks.refs)
        return read_chunks(Payloads(self._store), chunks)

    def claim(self, claims: Iterable[Claim]) -> bool:
        """Give each (value, keys) its keys, in the whole tenant. If another value holds any of them, nothing changes.

        Claiming again for an equal value succeeds, so a step that runs again after a crash finds its keys its own.
        """
        return Claims(self._store, self._shown).take(claims)

    def claimed(self, kind: type[T], keys: Iterable[str]) -> dict[str, T]:
        """The value that holds each of these keys. A free key is left out."""
        return Claims(self._store, self._shown).find(kind, keys)

    def release(self, value: object, keys: Iterable[str]) -> None:
        """Free those of the keys that this value holds."""
        Claims(self._store, self._shown).release(value, keys)

    def confined(self, places: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """Private. Which (source, version) of these may not be sent to a remote model, each with its classification."""
        from lastro.knowledge.clearance import confined

        return confined(self._library().knowledge.desk, places)

    def may_leave(self, classification: str) -> bool:
        """Private. Whether the tenant lets text of this classification go to a remote model."""
        from lastro.knowledge.settings import Settings

        return classification in Settings(self._library().knowledge.desk).remote_levels()

    def leave_open(self, reason: Reason | str, *, to: str | None = None) -> None:
        """Deliver all the same, but declare something unsettled. The case then ends as a partial."""
        self.left_open.append((Reason.of(reason), to))

    def report_rulings(self, *, upheld: int, overruled: int) -> None:
        """For the metrics, where a review's `approve` and `reject` do not say whether people agreed with the flow."""
        self.rulings = upheld, overruled

    def progress(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(self._shown.role, done, total)

    def now(self) -> datetime:
        return self._clock.now()

    def check_deadline(self) -> None:
        """In an effect that prepares before it sends, call this last: it raises once it is too late to send."""
        if self.send_by and self.now() > self.send_by:
            raise TimeoutError("the deadline for sending has passed")

    @property
    def _store(self) -> Store:
        return self._library().knowledge.desk.own.store

    @property
    def _base(self) -> Consultation:
        return Consultation(self._library(), self._shown)
