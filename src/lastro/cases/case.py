"""A case as its caller sees it at one moment."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, overload

from lastro.cases.acceptance import Parcel, as_json, wire_of
from lastro.cases.chunks import Chunks, read_chunks
from lastro.cases.claims import Claims
from lastro.cases.demanding import open_point
from lastro.cases.events import Held, Status, refs_in
from lastro.cases.files import File, files_in
from lastro.cases.flow import Flow
from lastro.cases.notes import Note, OpenPoint, requesters
from lastro.cases.shown import PinnedFiles, Shown
from lastro.cases.slots import Slot
from lastro.cases.state import State
from lastro.core.clock import from_micros, to_micros
from lastro.core.language_models import Model
from lastro.core.wording import Language, Wording
from lastro.inbox.demand_record import DemandRecord
from lastro.inbox.reviews import Decision, Review
from lastro.readers import Source
from lastro.store.paging import Key
from lastro.store.payloads import Payloads

T = TypeVar("T")

_SEE_THE_OTHER = Wording(
    "see_the_other_case",
    en="Case {case} has taken its place, and says what is still open.",
    pt="O caso {case} o substituiu, e diz o que ainda está pendente.",
)


@dataclass(frozen=True)
class Summary:
    """A case in a list."""

    id: str
    flow: str
    status: Status
    label: str
    opened_at: datetime
    superseded_by: str | None
    roles: frozenset[str] = frozenset()
    """Private. The access roles with which it reads the knowledge base."""

    @property
    def key(self) -> Key:
        return Key(to_micros(self.opened_at), self.id)

    def to_json(self) -> dict[str, Any]:
        return {
            "case": self.id,
            "flow": self.flow,
            "status": self.status,
            "label": self.label,
            "opened_at": self.opened_at.isoformat(),
            "superseded_by": self.superseded_by,
        }


class Case:
    """What is known, what is open, and who gets it. `get` and `open` read the store, so it must still be open."""

    id: str
    flow: str
    status: Status
    opened_at: datetime
    superseded_by: str | None
    erased_by: str | None
    """The receipt of the erasure that took its content."""
    repeated: bool
    """These inputs had been submitted before, and this is that case."""
    reviews: tuple[Review, ...]
    """Those that wait for a decision."""
    demands: tuple[DemandRecord, ...]
    """Those that it waits for, each with the record from which it will go on."""
    open_points: tuple[OpenPoint, ...]

    def __init__(
        self,
        case: str,
        state: State,
        payloads: Payloads,
        reviews: Sequence[Review],
        flow: Callable[[], Flow],
        repeated: bool = False,
        demands: Sequence[DemandRecord] = (),
        decoded: Mapping[Held, tuple[object, Any]] | None = None,
    ) -> None:
        self.id = case
        self.flow = state.opened.flow
        self.status = state.status
        self.opened_at = from_micros(state.opened.at)
        self.superseded_by = state.superseded_by
        self.erased_by = state.erased_by
        self.repeated = repeated
        self.reviews = tuple(reviews)
        declared = Note.load(payloads, state.rest.note if state.rest else None).open_points
        if declared and self.superseded_by:  # nobody should act on them now
            declared = (OpenPoint(reason=_SEE_THE_OTHER(case=self.superseded_by), to=state.opened.owner),)
        self.open_points = declared + tuple(OpenPoint(reason=review.question.text, to=review.to) for review in reviews)
        self.demands = tuple(demands)
        self.open_points += tuple(open_point(demand, state.opened.owner) for demand in demands)
        self._state, self._payloads, self._find_flow = state, payloads, flow
        self._decoded = decoded or {}
        self._known: dict[str, Held] = (state.rest and state.rest.known) or state.inputs
        self._goal = next((name for name in state.opened.goal if name in self._known), None)
        for ref in (*filter(None, state.requests), *refs_in(self._known.get(self._goal or ""))):
            payloads.find(ref)  # so that the result outlives a `with` block

    @property
    def known(self) -> list[str]:
        """The names of the inputs and deliveries that the case has established."""
        return list(self._known)

    @property
    def in_doubt(self) -> list[str]:
        """Private. The roles with an effect that was begun and that nothing has yet confirmed or ruled out."""
        return list(dict.fromkeys(task.role for task in self._state.doubts))

    @property
    def amended_by(self) -> list[str]:
        """Private. Whoever has supplied it with other inputs since it opened."""
        return list(requesters(self._payloads, self._state.requests[1:]))

    @property
    def files(self) -> list[File]:
        """Those among its inputs and in its result."""
        every = (*files_in(self.result_json()), *self.given_files)
        return list({(each.name, each.sha256): each for each in every}.values())

    @property
    def given_files(self) -> list[File]:
        """Private. Those among its inputs alone, which spares reading a large result."""
        return list(files_in([as_json(wire_of(held, self._payloads)) for held in self._state.inputs.values()]))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """What people have chosen in its reviews, in order, whether or not the case has gone on since."""
        return tuple(Decision.model_validate_json(self._payloads[ref]) for ref in self._state.decisions)

    def given(self, kind: type[T]) -> T | None:
        """An input as it was last supplied. `get` gives the one that the case last worked with."""
        slot = Slot.of(kind)
        held = self._state.inputs.get(slot.name)
        value: T | None = None if held is None else Parcel.unpack(slot, wire_of(held, self._payloads)).value
        return value

    @cached_property
    def result(self) -> Any:
        """The goal's value, or None while there is none."""
        slot = next((slot for slot in self._find_flow().goal if slot.name == self._goal), None) if self._goal else None
        return slot and self._read(slot)

    @overload
    def get(self, kind: type[T]) -> T | None: ...
    @overload
    def get(self, kind: object) -> Any: ...
    def get(self, kind: object) -> Any:
        """An input or a delivery by its type, or None. What was made item by item comes as a dict."""
        return self._read(Slot.of(kind))

    def open(self, file: File) -> Source:
        """The contents of a file in one of the case's values."""
        return PinnedFiles(self._payloads).source(file)

    def read(self, chunks: Chunks[T]) -> Iterator[T]:
        """The items of a large collection in one of the case's values, a chunk at a time."""
        return read_chunks(self._payloads, chunks)

    def claimed(self, kind: type[T], keys: Iterable[str]) -> dict[str, T]:
        """As `Step.claimed`: what holds these keys now, whichever case claimed them."""
        return Claims(self._payloads.store, Shown("", (), PinnedFiles(self._payloads))).find(kind, keys)

    def result_json(self) -> Any:
        return as_json(wire_of(self._known[self._goal], self._payloads)) if self._goal else None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        opened, spent = self._state.opened, self._state.spent["", None]
        note = Note.load(self._payloads, opened.note)
        summary = Summary(self.id, self.flow, self.status, note.label, self.opened_at, self.superseded_by)
        wake_at = None if self.status == "running" else self._state.wake_at
        return summary.to_json() | {
            "open_points": [point.to_json(language) for point in self.open_points],
            "reviews": [review.id for review in self.reviews],
            "demands": [demand.id for demand in self.demands],
            "known": self.known,
            "goal": note.purpose,
            "requester": note.by,
            "amended_by": self.amended_by,
            "repeated": self.repeated,
            "criticality": opened.criticality,
            "flow_version": self._state.flow_version,
            "erased_by": self.erased_by,
            "forked_from": opened.forked_from,
            "wake_at": wake_at and from_micros(wake_at).isoformat(),
            "model": note.model and Model.from_json(note.model).name,
            "spent": {
                "calls": spent.calls,
                "seconds": round(spent.micros / 1e6, 3),
                "tokens": spent.tokens,
                "cost": None if spent.unpriced else f"{spent.cost:f}",
            },
        }

    def __repr__(self) -> str:
        points = "".join(f"; {point.reason}" for point in self.open_points[:3])
        return f"<Case {self.id} of {self.flow}: {self.status}{points}>"

    def _read(self, slot: Slot) -> Any:
        if (held := self._known.get(slot.name)) is None:
            return None
        annotation, value = self._decoded.get(held, (None, None))
        return value if annotation == slot.annotation else Parcel.unpack(slot, wire_of(held, self._payloads)).value
