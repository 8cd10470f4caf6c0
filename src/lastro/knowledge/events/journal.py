"""The events that a tenant keeps, each once."""

import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from lastro.core.clock import from_micros, to_micros
from lastro.knowledge.events.envelope import CloudEvent
from lastro.knowledge.facts.ledger import Cause
from lastro.store import Store, Transaction
from lastro.store.payloads import Payloads

Outcome = Literal["received", "applied", "unmapped", "refused", "raised", "erased"]
"""`received` is still to be mapped, `refused` gave records that were turned away, and `raised` is Lastro's own."""

_COLUMNS = "key, digest, type, thread, correlation, depth, happened_at, received_at, outcome, body"
_PAGE = 500


class Entry(NamedTuple):
    key: str
    digest: str
    type: str
    thread: str
    """The same for the events of one source about one subject."""
    correlation: str
    depth: int
    happened_at: int
    received_at: int
    outcome: Outcome
    body: str | None

    @classmethod
    def of(cls, event: CloudEvent, payloads: Payloads, now: int, outcome: Outcome) -> "Entry":
        """`event` has its lineage filled in."""
        said = event.model_dump(mode="json", include={"type", "subject", "data", "data_base64"})
        return cls(
            key_of(payloads, event.source, event.id),
            payloads.ref(json.dumps(said, sort_keys=True)),
            event.type,
            thread_of(payloads, event),
            correlation_of(payloads, event.correlationid or ""),
            event.depth,
            to_micros(event.time) if event.time else now,
            now,
            outcome,
            json.dumps(event.to_json()),
        )

    @property
    def event(self) -> CloudEvent:
        return CloudEvent.model_validate(json.loads(self.body or ""))

    @property
    def cause(self) -> Cause:
        """For the writes that it leads to."""
        return Cause(self.key, self.correlation, self.depth)

    def to_json(self) -> dict[str, Any]:
        received = from_micros(self.received_at).isoformat()
        return {
            "key": self.key,
            "outcome": self.outcome,
            "received_at": received,
            "event": json.loads(self.body or "{}"),
        }


def key_of(payloads: Payloads, source: str, id: str) -> str:
    return payloads.ref(json.dumps(["event", source, id]))


def thread_of(payloads: Payloads, event: CloudEvent) -> str:
    return payloads.ref(json.dumps(["thread", event.source, event.subject or event.type]))


def correlation_of(payloads: Payloads, correlationid: str) -> str:
    return payloads.ref(json.dumps(["correlation", correlationid]))


def keep(transaction: Transaction, entry: Entry) -> bool:
    """False if its source has sent that id before."""
    values = ", ".join(f":{name}" for name in Entry._fields)
    sql = (
        f"INSERT INTO cloud_events (tenant, {_COLUMNS}) VALUES (:tenant, {values}) ON CONFLICT DO NOTHING RETURNING key"
    )
    return bool(transaction.query(sql, **entry._asdict()))


def find(rows: Store | Transaction, key: str) -> Entry | None:
    found = rows.query(f"SELECT {_COLUMNS} FROM cloud_events WHERE tenant = :tenant AND key = :key", key=key)
    return Entry._make(found[0]) if found else None


def settle(store: Store, key: str, outcome: Outcome) -> None:
    sql = "UPDATE cloud_events SET outcome = :outcome WHERE tenant = :tenant AND key = :key AND body IS NOT NULL"
    store.write(lambda transaction: transaction.query(sql, key=key, outcome=outcome))


def entries(rows: Store | Transaction, *, newest_first: bool = False) -> Iterator[Entry]:
    """By the time at which they happened, without those that were erased."""
    beyond, order, last = ("<", "DESC", (2**62, "")) if newest_first else (">", "", (-(2**62), ""))
    while page := rows.query(
        f"SELECT {_COLUMNS} FROM cloud_events WHERE tenant = :tenant AND (happened_at, key) {beyond} (:at, :key)"
        f" AND body IS NOT NULL ORDER BY happened_at {order}, key {order} LIMIT :page",
        at=last[0],
        key=last[1],
        page=_PAGE,
    ):
        for entry in map(Entry._make, page):
            last = entry.happened_at, entry.key
            yield entry
