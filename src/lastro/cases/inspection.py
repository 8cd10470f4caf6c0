"""Checking a case's record without calling any role: that it is intact, and that today's flow would route it alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from lastro.cases import events as e
from lastro.cases.flow import Flow
from lastro.cases.log import DAMAGED, Log, fold
from lastro.cases.notes import Note
from lastro.cases.router import route
from lastro.cases.state import State
from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Reason, Wording
from lastro.store.payloads import Payloads

_CONTENT_DAMAGED = Problem(
    "case_content_damaged",
    en=(
        "Content that event {seq} of case {case} refers to was changed or removed.",
        "Do not rely on this case. Restore the store from a backup.",
    ),
    pt=(
        "Um conteúdo a que o evento {seq} do caso {case} se refere foi alterado ou removido.",
        "Não confie neste caso. Restaure o banco de um backup.",
    ),
    kind=LastroError,
)
_NOT_ROUTED = Wording(
    "replay_not_routed",
    en="Event {seq}: the flow would not have called {role} on these inputs.",
    pt="Evento {seq}: o fluxo não teria chamado {role} com estas entradas.",
)
_NOT_AT_REST = Wording(
    "replay_not_at_rest",
    en="Event {seq}: the flow would have gone on to call {roles}.",
    pt="Evento {seq}: o fluxo ainda teria chamado {roles}.",
)


@dataclass(frozen=True)
class Verification:
    events: int
    payloads: int
    """Private."""
    head: str
    """The last hash of the chain. Kept outside the store, it also shows up a rewriting of the whole log."""
    erased_by: str | None = None
    """The receipt of an erasure that the chain itself records. No payload is then left to check."""


def verify(log: Log) -> Verification:
    """Loading the log checked its chain. This checks its end against the index, and every payload against its hash."""
    rows = log.store.query("SELECT seq, head, status FROM cases WHERE tenant = :tenant AND id = :id", id=log.case)
    log.load()  # a running case may have moved on since
    seq, head, status = rows[0] if rows else (0, "", "")
    if not 0 < seq <= len(log.events) or log.links[seq - 1] != head or fold(log.events[:seq]).status != status:
        raise DAMAGED(case=log.case, seq=min(seq, len(log.events) + 1))
    checked: set[e.Ref] = set()
    for seq, event in enumerate(() if log.state.erased_by else log.events, 1):
        for ref in _refs(log, event):
            if ref not in checked:
                if Payloads(log.store).find(ref) is None:  # a new one each time, so that none stays in memory
                    raise _CONTENT_DAMAGED(case=log.case, seq=seq)
                checked.add(ref)
    return Verification(len(log.events), len(checked), log.head, log.state.erased_by)


def replay(flow: Flow, log: Log, until: int | None) -> tuple[State, list[Reason]]:
    """The state after event `until`, and each place where the flow's router departs from the record."""
    state, departures = fold(log.events[:1]), []
    routed: set[e.Task] = set()
    for seq, event in enumerate(log.events[1:until], 2):
        if isinstance(
            event, e.Supplied | e.Returned | e.Outdated
        ):  # what was under way on the old values is recorded later
            routed |= {*route(flow, state, event.at).current}
        if isinstance(event, e.Stepped) and event.task not in routed:
            plan = route(flow, state, event.at)
            routed |= {*plan.current, *state.doubts}
            if event.task not in routed:
                departures.append(_NOT_ROUTED(seq=seq, role=event.task.role))
        ended = isinstance(event, e.Rested) and event.status in ("completed", "partial")
        if ended and (turns := route(flow, state, event.at).turns):
            departures.append(_NOT_AT_REST(seq=seq, roles=sorted({turn.task.role for turn in turns})))
        state.apply(event)
    if state.status == "running":
        known = route(flow, state, log.events[state.seq - 1].at).known()
        state.rest = e.Rested(at=0, status="running", known=known)
    return state, departures


def _refs(log: Log, event: e.Event) -> Iterator[e.Ref]:
    if event.note:
        yield event.note
        yield from e.refs_in(Note.load(log.payloads, event.note).draft)
    if isinstance(event, e.Stepped) and event.read:
        yield event.read
    match event:
        case e.Opened() | e.Supplied():
            yield from event.files
            yield from (ref for held in event.inputs.values() for ref in e.refs_in(held))
        case e.Delivered():
            yield from (*event.files, *e.refs_in(event.value))
        case e.Delegated():
            yield from event.files
            for task in event.tasks:
                yield from (*e.refs_in(task.key), *(ref for _, held in task.inputs for ref in e.refs_in(held)))
        case e.Asked():
            yield event.question
            yield from (ref for action in event.actions.values() for ref in e.refs_in(action.value))
        case e.Decided():
            yield event.decision
