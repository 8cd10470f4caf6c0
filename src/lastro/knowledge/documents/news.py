"""What each revision did to documents, read back from the change log."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from lastro.knowledge.documents.history import Change, History, Kind, changes_between, write_changes
from lastro.knowledge.events import WRITTEN
from lastro.knowledge.revisions import Revision
from lastro.knowledge.scope import may_read
from lastro.knowledge.shelf import SUBSCRIPTION, Desk
from lastro.store import Transaction, outbox

NewsKind = Literal["CREATED", "UPDATED", "SUPERSEDED", "DELETED", "REVOKED"]

_ENDINGS: dict[Kind, NewsKind] = {"superseded": "SUPERSEDED", "removed": "DELETED", "revoked": "REVOKED"}


class News(NamedTuple):
    kind: NewsKind
    change: Change
    version: str
    """The one that came, or the last to have come before the end."""
    collection: str


def record(desk: Desk, transaction: Transaction, changes: Iterable[Change], revision: Revision) -> None:
    """Write the changes, and leave word for the flows that are subscribed."""
    is_followed = bool(desk.own.current().settings_of(SUBSCRIPTION))
    write_changes(transaction, changes, revision, desk.principal.name)
    if is_followed:
        outbox.publish(transaction, WRITTEN, revision=str(revision.number))


def news_between(desk: Desk, after: int, last: int | None) -> Iterator[News]:
    """Of the tenant's documents that the principal may now read: one for each revision that changed what answers."""
    catalogue, roles = desk.own.current(), desk.roles(None)
    last = catalogue.revision.number if last is None else min(last, catalogue.revision.number)
    for _, changes in groupby(changes_between(desk.own.store, after, last), lambda each: each.revision):
        final = {each.document: each for each in changes if each.kind == "edition" or each.kind in _ENDINGS}
        for id, change in final.items():
            if (history := catalogue.histories.get(id)) and may_read(roles, history.card.readers):
                news = _news(history, change)
                if history.opens(news.version, roles):
                    yield news


def _news(history: History, change: Change) -> News:
    editions = [each for each in history.changes if each.kind == "edition" and each.revision <= change.revision]
    arrival: NewsKind = "CREATED" if editions[0].revision == change.revision else "UPDATED"
    return News(_ENDINGS.get(change.kind, arrival), change, editions[-1].version or "", history.card.collection)
