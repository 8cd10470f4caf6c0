"""The queue between agents: one record a demand. Writing to it starts nobody."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, get_args

from lastro.core.clock import Clock, to_micros
from lastro.core.text import fold
from lastro.core.wording import Reason, Wording
from lastro.inbox import demand_refusals as refusals
from lastro.inbox.demand_record import CLOSED_AS, Action, Attachment, DemandRecord, DemandStatus, Update
from lastro.inbox.demand_updates import Files, NotSaved, Prepared, points
from lastro.readers import Source
from lastro.store import Duplicate, Store, Transaction, outbox
from lastro.store.paging import Key, beyond
from lastro.store.payloads import Payloads

CLOSED = "demand.closed"
"""A demand that a case waits for was answered or withdrawn."""
WORKED = "demand.worked"
"""A case whose input is a demand came to rest."""
INCOMING = "IncomingDemand"
"""The name of that input."""

_MOST_TRIES = 100
_OPEN = "status NOT IN ('answered', 'withdrawn')"

_NOT_READ_BACK = Wording(
    "demand.not_read_back", en="It was not there when read back.", pt="Ela não estava lá quando foi relida."
)


class Demands:
    """One tenant's demands. Each write gives the record as read back from the store, or raises `NotSaved`."""

    def __init__(self, store: Store, clock: Clock, by: str, catch_up: Callable[[], None]) -> None:
        self._store, self._clock, self._by, self._catch_up = store, clock, by, catch_up

    def add(
        self, *, to: str, request: str, expects: str, context: str = "", sources: Files = (), key: str | None = None
    ) -> DemandRecord:
        """Register a demand. With no request or no expected output, it waits for clarification.

        The same `key` is the same demand, whatever has become of it, so that a script can be run again.
        """
        demand = id_for(key) if key else None
        return self._write("add", demand, role=to, text=request, expects=expects, context=context, files=sources)

    def get(self, demand: str) -> DemandRecord:
        self._catch_up()
        return load(self._store, demand)

    def list(
        self, *, to: str | None = None, status: DemandStatus | None = None, after: Key | None = None, limit: int = 1000
    ) -> list[DemandRecord]:
        """The open ones first, and the oldest first. `after` is the `key` of the last one of the page before."""
        self._catch_up()
        select = "SELECT opened_at, id FROM demands WHERE tenant = :tenant AND status = :status"
        select += " AND recipient = :to" if to else ""
        keys: list[tuple[bool, int, str]] = []
        for each in [status] if status else get_args(DemandStatus):  # one at a time, since each is in an index's order
            closed = each in CLOSED_AS
            if not after or closed >= after.closed:
                page, start = beyond(after if after and closed == after.closed else None)
                rows = self._store.query(select + page, to=to and fold(to), status=each, limit=limit, **start)
                keys += ((closed, at, demand) for at, demand in rows)
        return [load(self._store, demand) for *_, demand in sorted(keys)[:limit]]

    def open(self, file: Attachment) -> Source:
        """The contents of a source or an artefact."""
        payloads = Payloads(self._store)
        return Source(file.name, payloads[_ref(payloads, file)])

    def take(self, demand: str, *, as_role: str) -> DemandRecord:
        """Of two takers, one wins and the other is told who did. One that needs clarification is given back untaken."""
        return self._write("take", demand, role=as_role)

    def release(self, demand: str, *, as_role: str) -> DemandRecord:
        """Put a taken demand back, for anyone in the role."""
        return self._write("release", demand, role=as_role)

    def ask(self, demand: str, *, as_role: str, question: Reason | str) -> DemandRecord:
        """Send it back to its sender for clarification."""
        return self._write("ask", demand, role=as_role, points=points(question))

    def clarify(self, demand: str, text: str = "", *, expects: str = "", sources: Files = ()) -> DemandRecord:
        """Add to the request and submit it again, under the same id."""
        return self._write("clarify", demand, text=text, expects=expects, files=sources)

    def depend(self, demand: str, *, as_role: str, dependency: Reason | str, artefacts: Files = ()) -> DemandRecord:
        """Say what the result is waiting for. The demand stays taken."""
        return self._write("depend", demand, role=as_role, points=points(dependency), files=artefacts)

    def answer(
        self, demand: str, *, as_role: str, result: str, artefacts: Files = (), left_open: Reason | str | None = None
    ) -> DemandRecord:
        """Return the result. A worker or `resume` then goes on with the case that waits for it."""
        return self._write("answer", demand, role=as_role, text=result, points=points(left_open), files=artefacts)

    def withdraw(self, demand: str, *, reason: str) -> DemandRecord:
        """Give up on it. A case that waits for it goes on without the answer, with an open point."""
        return self._write("withdraw", demand, text=reason)

    def apply(self, prepared: Prepared) -> DemandRecord:
        """Write an update, such as one that was handed back. It is harmless if the first try did arrive."""
        with prepared.or_handed_back():
            record = self._save(prepared)
        if record.case and record.status in CLOSED_AS:
            self._catch_up()
        return record

    def _write(self, action: Action, demand: str | None, **fields: Any) -> DemandRecord:
        return self.apply(Prepared.of(action, demand, by=self._by, at=self._clock.now(), **fields))

    def _save(self, prepared: Prepared) -> DemandRecord:
        update = prepared.stored
        for _ in range(_MOST_TRIES):
            record = find(self._store, update.demand)
            if record and _changes_nothing(record, update):
                return record
            if record:
                record.admit(update)
            elif update.action != "add":
                raise refusals.UNKNOWN(demand=update.demand)
            payloads = Payloads(self._store)
            write = staged(payloads, prepared, after=record)
            try:
                with self._store.transaction() as transaction:
                    write(transaction)
                    payloads.save(transaction)
            except Duplicate:
                continue
            if (record := find(self._store, update.demand)) and update in record.history and self._holds(update):
                return record
            break
        raise NotSaved(prepared, _NOT_READ_BACK())

    def _holds(self, update: Update) -> bool:
        payloads = Payloads(self._store)
        return all(payloads.find(_ref(payloads, file)) is not None for file in update.files)


def id_for(key: str) -> str:
    return f"d-{sha256(key.encode(errors='replace')).hexdigest()[:12]}"


def find(store: Store, demand: str) -> DemandRecord | None:
    payloads = Payloads(store)
    rows = store.query(
        "SELECT content FROM demand_updates WHERE tenant = :tenant AND demand = :id ORDER BY seq", id=demand
    )
    return DemandRecord([Update.model_validate_json(payloads[ref]) for (ref,) in rows]) if rows else None


def load(store: Store, demand: str) -> DemandRecord:
    if record := find(store, demand):
        return record
    raise refusals.UNKNOWN(demand=demand)


def staged(payloads: Payloads, prepared: Prepared, after: DemandRecord | None) -> Callable[[Transaction], None]:
    """The write of an update, for a transaction that saves `payloads`. It raises `Duplicate` if another came first."""
    update = prepared.stored
    record = DemandRecord([*(after.history if after else ()), update])
    content, files = payloads.stage(update.model_dump_json().encode()), [*map(payloads.stage, prepared.contents)]

    def write(transaction: Transaction) -> None:
        transaction.query(
            "INSERT INTO demands VALUES (:tenant, :id, :case, :to, :status, :seq, :unstarted, :at)"
            " ON CONFLICT (tenant, id) DO UPDATE SET status = :status, seq = :seq, unstarted = :unstarted",
            id=record.id,
            case=record.case,
            to=fold(record.to),
            status=record.status,
            seq=len(record.history),
            unstarted=int(bool(update.flow)),
            at=to_micros(update.at),
        )
        _append(transaction, record.id, len(record.history), content, " ".join(files))
        if record.case and record.status in CLOSED_AS:
            outbox.publish(transaction, CLOSED, demand=record.id)

    return write


def recall(payloads: Payloads, update: Update) -> Callable[[Transaction], None]:
    """The write by which a case withdraws its own demand, wherever that stands. An answer that came first is kept."""
    content = payloads.stage(update.model_dump_json().encode())

    def write(transaction: Transaction) -> None:
        for (seq,) in transaction.query(
            "UPDATE demands SET status = 'withdrawn', seq = seq + 1, unstarted = 0"
            f" WHERE tenant = :tenant AND id = :id AND {_OPEN} RETURNING seq",
            id=update.demand,
        ):
            _append(transaction, update.demand, seq, content, "")

    return write


def _append(transaction: Transaction, demand: str, seq: int, content: str, files: str) -> None:
    transaction.query(
        "INSERT INTO demand_updates VALUES (:tenant, :id, :seq, :content, :files)",
        id=demand,
        seq=seq,
        content=content,
        files=files,
    )


def _changes_nothing(record: DemandRecord, update: Update) -> bool:
    if update.action == "add":
        return all(
            getattr(update, name) == getattr(record.history[0], name)
            for name in ("role", "text", "expects", "context", "files")
        )
    is_unclear = update.action == "take" and record.status == "needs_clarification"
    return update in record.history or (is_unclear and fold(update.role) == fold(record.to))


def _ref(payloads: Payloads, file: Attachment) -> str:
    return payloads.ref_of_digest(bytes.fromhex(file.sha256))
