"""Changes and alerts as CloudEvents. They are read from what was written, so none can be lost or told twice over."""

from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from typing import Any

from lastro.core.clock import from_micros
from lastro.knowledge.alerts import Alert
from lastro.knowledge.documents.news import news_between
from lastro.knowledge.events import journal
from lastro.knowledge.events.envelope import OWN_SOURCE, CloudEvent
from lastro.knowledge.facts.service import Facts
from lastro.knowledge.shelf import Desk

UPDATED = "KnowledgeUpdated"
DOCUMENT_CHANGED = "DocumentChanged"


def of_changes(desk: Desk, after: int, last: int | None = None) -> Iterator[CloudEvent]:
    """One for each change that the principal may read, in the revisions after `after`."""
    writes: dict[int, tuple[datetime | None, dict[str, Any]]] = {}
    for kind, record, revision, _ in Facts(desk).changes(after, last):
        at, lineage = writes.get(revision) or writes.setdefault(revision, _written(desk, revision))
        data = {
            "change": kind,
            "knowledgeId": record.id,
            "type": record.type,
            "subjectId": record.subject,
            "predicate": record.predicate,
            "object": record.value,
            "sourceId": record.source.id,
            "revision": revision,
        }
        yield _own(f"{revision}/{record.id}/{kind}", UPDATED, record.subject, at, data, lineage)


def of_documents(desk: Desk, after: int, last: int | None = None) -> Iterator[CloudEvent]:
    """The same for documents. None carries any of their text."""
    for kind, change, version, collection in news_between(desk, after, last):
        data = {
            "change": kind,
            "documentId": change.document,
            "version": version,
            "collection": collection,
            "by": change.author,
            "revision": change.revision,
        }
        # An id goes into a webhook's header, where a file's name may not.
        id = f"{change.revision}/{sha256(change.document.encode()).hexdigest()[:16]}/{kind}"
        yield _own(id, DOCUMENT_CHANGED, None, from_micros(change.recorded_at), data, {})


def of_alert(desk: Desk, alert: Alert) -> CloudEvent:
    data = {"alert": alert.id, "about": alert.about, "message": alert.message.say()}
    return _own(alert.id, alert.kind, alert.subject, alert.raised_at, data, _written(desk, alert.revision or 0)[1])


def _own(
    id: str, type: str, subject: str | None, at: datetime | None, data: dict[str, Any], lineage: dict[str, Any]
) -> CloudEvent:
    attributes: dict[str, Any] = {"correlationid": id, **lineage}
    return CloudEvent(id=id, source=OWN_SOURCE, type=type, subject=subject, time=at, data=data, **attributes)


def _written(desk: Desk, revision: int) -> tuple[datetime | None, dict[str, Any]]:
    """When a revision was written, and the lineage of what follows from it."""
    for at, causation, correlation, depth in desk.own.store.query(
        "SELECT recorded_at, causation, correlation, depth FROM fact_writes"
        " WHERE tenant = :tenant AND revision = :revision",
        revision=revision,
    ):
        if not causation:
            return from_micros(at), {}
        if (entry := journal.find(desk.own.store, causation)) and entry.body:
            causation, correlation = entry.event.id, entry.event.correlationid
        return from_micros(at), {"causationid": causation, "correlationid": correlation, "depth": depth + 1}
    return None, {}
