"""A case's append-only, hash-chained log, and the row that indexes it."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any

from lastro.cases import events as e
from lastro.cases.notes import Note
from lastro.cases.state import FINAL, State
from lastro.core.clock import Clock
from lastro.core.errors import LastroError, Problem
from lastro.inbox.demands import INCOMING, WORKED
from lastro.store import Store, Transaction, outbox
from lastro.store.payloads import Payloads

Write = Callable[[Transaction], object]
"""A change to another table, which commits or fails with its event."""

CASE_NOT_FOUND = Problem(
    "case_not_found",
    en=("There is no case {case}.", "Run `lastro case list`, with the same --db and --tenant."),
    pt=("Não existe o caso {case}.", "Rode `lastro case list`, com os mesmos --db e --tenant."),
)
DAMAGED = Problem(
    "case_damaged",
    en=(
        "Event {seq} of case {case} was changed or removed.",
        "Do not rely on this case. Restore the store from a backup.",
    ),
    pt=(
        "O evento {seq} do caso {case} foi alterado ou removido.",
        "Não confie neste caso. Restaure o banco de um backup.",
    ),
    kind=LastroError,
)
ERASED = Problem(
    "case_erased",
    en=(
        "The content of case {case} was erased, under receipt {receipt}.",
        "Its record can only be listed and verified.",
    ),
    pt=(
        "O conteúdo do caso {case} foi apagado, sob o recibo {receipt}.",
        "Seu registro só pode ser listado e verificado.",
    ),
)


class Log:
    """Events are added in memory, where they change `state` at once, and reach the store together on `commit`."""

    state: State

    def __init__(self, store: Store, clock: Clock, case: str, payloads: Payloads | None = None) -> None:
        self.store, self.clock, self.case = store, clock, case
        self.payloads = payloads or Payloads(store)
        self.events: list[e.Event] = []
        """Those that are committed."""
        self.links: list[str] = []
        self.pending: list[tuple[e.Event, Write | None]] = []
        self.results: dict[e.Held, tuple[object, Any]] = {}
        """Immutable goals delivered in this process, with their types, so that a large one is not decoded again."""

    @property
    def head(self) -> str:
        return self.links[-1] if self.links else self.case

    @property
    def opening(self) -> Note:
        """Who opened the case, with which access roles and for what."""
        return Note.load(self.payloads, self.state.opened.note)

    def load(self) -> bool:
        """Catch up with the store, dropping what is pending. False if there is no such case."""
        for body, stored in self.store.query(
            "SELECT body, hash FROM events WHERE tenant = :tenant AND case_id = :case AND seq > :seq ORDER BY seq",
            case=self.case,
            seq=len(self.events),
        ):
            if stored != _link(self.head, body):
                raise DAMAGED(case=self.case, seq=len(self.events) + 1)
            self.links.append(stored)
            self.events.append(e.decode(body))
        self.pending = []
        if self.events:
            self.state = fold(self.events)
        return bool(self.events)

    def add(self, event: e.Event, write: Write | None = None) -> None:
        if isinstance(event, e.Opened):
            self.state = State(event)
        else:
            self.state.apply(event)
        self.pending.append((event, write))

    def also(self, write: Write) -> None:
        """Make one more change with the last event added."""
        event, first = self.pending[-1]
        self.pending[-1] = event, lambda transaction: (first and first(transaction), write(transaction))

    def commit(self, lease: tuple[str, int] | None = None) -> None:
        """Append what is pending, taking the (holder, expiry) `lease` if given.

        Raises `Duplicate` if another writer came first. The key of the events is the only lock that a case needs.
        """
        if not self.pending:
            return
        rows = self._linked()
        # Taking a lease records no work and promises nothing, so the first step's sync to disk can serve for it too.
        self.store.write(lambda transaction: self._write(transaction, rows, lease), sync=not lease)
        self.payloads.saved()
        self.events += [event for event, _ in self.pending]
        self.links += [link for _, link in rows]
        self.pending = []

    def append(self, transaction: Transaction) -> None:
        """Write what is pending as part of a larger transaction. The log must then be loaded again."""
        self._write(transaction, self._linked(), None)

    def _linked(self) -> list[tuple[str, str]]:
        rows, head = [], self.head
        for event, _ in self.pending:
            body = e.encode(event)
            head = _link(head, body)
            rows.append((body, head))
        return rows

    def _write(self, transaction: Transaction, rows: list[tuple[str, str]], lease: tuple[str, int] | None) -> None:
        for seq, (body, link) in enumerate(rows, start=len(self.events) + 1):
            transaction.query(
                "INSERT INTO events VALUES (:tenant, :case, :seq, :body, :link)",
                case=self.case,
                seq=seq,
                body=body,
                link=link,
            )
        self.payloads.save(transaction)
        only_steps = True
        for event, write in self.pending:
            only_steps &= isinstance(event, e.Stepped)
            if write:
                write(transaction)
        if not only_steps:
            self._index(transaction, rows[-1][1], lease)

    def _index(self, transaction: Transaction, head: str, lease: tuple[str, int] | None) -> None:
        state, opened = self.state, self.state.opened
        holder, wake_at = lease or (None, state.wake_at)
        row = {
            "id": self.case,
            "status": state.status,
            "seq": state.seq,
            "head": head,
            "by": state.superseded_by,
            "holder": holder,
            "wake_at": wake_at,
            "deadline": None if state.status in FINAL else state.deadline,
        }
        if not self.events:
            transaction.query(
                "INSERT INTO cases VALUES (:tenant, :id, :flow, :intake_key, :note, :at,"
                " :status, :seq, :head, :by, :holder, :wake_at, :deadline)",
                flow=opened.flow,
                intake_key=opened.intake_key,
                note=opened.note,
                at=opened.at,
                **row,
            )
        else:
            keeps_lease = state.status == "running" and not lease
            transaction.query(
                "UPDATE cases SET status = :status, seq = :seq, head = :head, superseded_by = :by, deadline = :deadline"
                + ("" if keeps_lease else ", holder = :holder, wake_at = :wake_at")
                + " WHERE tenant = :tenant AND id = :id",
                **row,
            )
        if state.status == "queued" and wake_at is not None and wake_at <= self.clock.micros():
            transaction.announce(self.case)
        if INCOMING in state.inputs and state.status not in ("queued", "running"):
            outbox.publish(transaction, WORKED, case=self.case)


def fold(events: Iterable[e.Event]) -> State:
    later = iter(events)
    opened = next(later)
    assert isinstance(opened, e.Opened)
    return State(opened, later)


def _link(previous: str, body: str) -> str:
    return sha256(f"{previous}\n{body}".encode()).hexdigest()
