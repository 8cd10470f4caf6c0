"""What an incoming event follows from: by what it says, or else by what was just done about the same thing."""

from typing import NamedTuple

from lastro.cases import events as e
from lastro.cases import ledger
from lastro.cases.log import Log
from lastro.core.clock import Clock
from lastro.knowledge.events import journal
from lastro.knowledge.events.envelope import OWN_SOURCE, CloudEvent
from lastro.store import Store
from lastro.store.payloads import Payloads

_ECHO_WITHIN = 15 * 60_000_000
_MOST_CANDIDATES = 20


class _Parent(NamedTuple):
    id: str
    entry: journal.Entry


class Tracer:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock, self._payloads = store, clock, Payloads(store)

    def __call__(self, event: CloudEvent) -> CloudEvent:
        """The event with its lineage. A sender can claim more depth than is known here, and never less."""
        parent = self._named(event) or self._presumed(event)
        if not (parent and parent.entry.body):
            first = journal.key_of(self._payloads, event.source, event.id)
            return event.model_copy(update={"correlationid": event.correlationid or first})
        lineage = {
            "correlationid": parent.entry.event.correlationid,
            "causationid": event.causationid or parent.id,
            "depth": max(event.depth, parent.entry.depth + 1),
        }
        return event.model_copy(update=lineage)

    def _named(self, event: CloudEvent) -> _Parent | None:
        """`causationid` may be a case's id, an effect's key, or the id of an event."""
        if not (cause := event.causationid):
            return None
        effect = ledger.find(self._store, self._payloads.ref(f"effect/{cause}"))
        started_by = self._store.query(
            "SELECT event FROM reactions WHERE tenant = :tenant AND case_id = :case ORDER BY depth DESC LIMIT 1",
            case=effect[0].id.partition("/")[0] if effect else cause,
        )
        keys = [key for (key,) in started_by] or [journal.key_of(self._payloads, OWN_SOURCE, cause)]
        return next((_Parent(cause, entry) for key in keys if (entry := journal.find(self._store, key))), None)

    def _presumed(self, event: CloudEvent) -> _Parent | None:
        """Most systems echo nothing. If their last word on this subject has just led to an effect, this is its echo."""
        for case, key in self._store.query(
            "SELECT case_id, event FROM reactions WHERE tenant = :tenant AND case_id <> '' AND correlation = ("
            " SELECT correlation FROM cloud_events WHERE tenant = :tenant AND thread = :thread"
            " ORDER BY received_at DESC, depth DESC LIMIT 1"
            ") ORDER BY depth DESC LIMIT :most",
            thread=journal.thread_of(self._payloads, event),
            most=_MOST_CANDIDATES,
        ):
            if self._has_just_acted(case) and (entry := journal.find(self._store, key)):
                return _Parent(case, entry)
        return None

    def _has_just_acted(self, case: str) -> bool:
        log, since = Log(self._store, self._clock, case, self._payloads), self._clock.micros() - _ECHO_WITHIN
        return log.load() and any(isinstance(each, e.Intended) and each.at >= since for each in log.events)
