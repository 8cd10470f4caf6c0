"""Reading recorded cases: many at a time and without their flow's code, and what every tool asks of a log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lastro.cases import events as e
from lastro.cases.acceptance import Parcel, wire_of
from lastro.cases.notes import Note
from lastro.cases.slots import Slot
from lastro.store import Store
from lastro.store.lookup import among
from lastro.store.payloads import Payloads
from lastro.workspace import Lastro


@dataclass(frozen=True)
class Run:
    case: str
    status: e.Status
    events: Sequence[e.Event]
    """After the opening. Those that a fork inherited are left out, as they happened in another case."""
    opened: e.Opened
    notes: Mapping[e.Ref | None, Note]
    """Those of its steps. An erased case has none."""

    @property
    def has_ended(self) -> bool:
        return self.status in ("completed", "partial")


def store_of(lastro: Lastro) -> Store:
    return lastro.knowledge.desk.own.store


def read_runs(store: Store, cases: Sequence[tuple[str, e.Status, int]]) -> list[Run]:
    """From the (id, status, length) of each in the index of cases. What a case has logged since is left out."""
    lengths = {case: length for case, _, length in cases}
    logs: dict[str, list[e.Event]] = {case: [] for case in lengths}
    select = "SELECT case_id, seq, body FROM events WHERE tenant = :tenant AND case_id IN :keys ORDER BY case_id, seq"
    for case, seq, body in among(store, select, list(lengths)):
        if seq <= lengths[case]:
            logs[case].append(e.decode(body))
    refs = {event.note for log in logs.values() for event in log if event.note and isinstance(event, e.Stepped)}
    stored = among(store, "SELECT ref, content FROM payloads WHERE tenant = :tenant AND ref IN :keys", list(refs))
    notes = {ref: Note.model_validate_json(content) for ref, content in stored}
    return [
        Run(case, status, _own(opened, logs[case][1:]), opened, {} if is_erased(logs[case]) else notes)
        for case, status, _ in cases
        if logs[case] and isinstance(opened := logs[case][0], e.Opened)
    ]


def answered(events: Iterable[e.Event]) -> Iterator[tuple[e.Asked, e.Decided]]:
    """Each decision, after the question that it answers."""
    asked: dict[str, e.Asked] = {}
    for event in events:
        if isinstance(event, e.Asked):
            asked[event.review] = event
        elif isinstance(event, e.Decided) and event.review in asked:
            yield asked[event.review], event


def has_value(held: e.Held | None) -> bool:
    """A set of no items is no handoff."""
    return isinstance(held, str) or any(value for _, value in held or ())


def value_of(slot: Slot, held: e.Held, payloads: Payloads) -> Any:
    return Parcel.unpack(slot, wire_of(held, payloads)).value


def is_erased(events: Iterable[e.Event]) -> bool:
    return any(isinstance(event, e.Erased) for event in events)


def _own(opened: e.Opened, events: list[e.Event]) -> list[e.Event]:
    if not opened.forked_from:
        return events
    return events[next((at for at, event in enumerate(events) if isinstance(event, e.Rested)), 0) :]
