"""Conditions of the knowledge base that someone should look at. Each is raised once for as long as it is open."""

import json
import logging
import secrets
from dataclasses import asdict
from datetime import datetime
from typing import Any, Literal, NamedTuple

from lastro.core.clock import from_micros
from lastro.core.wording import Language, Reason
from lastro.store import Store, Transaction, outbox

RAISED = "knowledge.alert"

AlertKind = Literal[
    "KNOWLEDGE_CONFLICT",
    "KNOWLEDGE_STALE",
    "KNOWLEDGE_DRIFT",
    "SOURCE_UNAVAILABLE",
    "SOURCE_REVOKED",
    "VALIDATION_FAILURE",
]


class Alert(NamedTuple):
    id: str
    kind: AlertKind
    about: str
    subject: str | None
    message: Reason
    revision: int | None
    """The write that raised it, which knows its cause."""
    raised_at: datetime
    closed_at: datetime | None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        times = {"raised_at": self.raised_at.isoformat(), "closed_at": self.closed_at and self.closed_at.isoformat()}
        return self._asdict() | times | {"message": self.message.say(language)}


def raise_alert(
    transaction: Transaction,
    kind: AlertKind,
    *,
    about: str,
    message: Reason,
    at: int,
    subject: str | None = None,
    revision: int | None = None,
) -> str | None:
    """The new alert's id, or None if one of this kind is open about the same thing.

    Give the `subject` that the message or `about` names, so that erasing the subject finds the alert.
    """
    alert = f"a-{secrets.token_hex(8)}"
    if not transaction.query(
        "INSERT INTO knowledge_alerts VALUES (:tenant, :id, :kind, :about, :subject, :message, :revision, :at, NULL)"
        " ON CONFLICT DO NOTHING RETURNING id",
        id=alert,
        kind=kind,
        about=about,
        subject=subject,
        message=json.dumps(asdict(message)),
        revision=revision,
        at=at,
    ):
        return None
    outbox.publish(transaction, RAISED, alert=alert)
    return alert


def close_alert(transaction: Transaction, kind: AlertKind, *, about: str, at: int) -> bool:
    """The condition is over, so its return will be news. Says whether an alert was open."""
    return bool(
        transaction.query(
            "UPDATE knowledge_alerts SET closed_at = :at"
            " WHERE tenant = :tenant AND kind = :kind AND about = :about AND closed_at IS NULL RETURNING id",
            kind=kind,
            about=about,
            at=at,
        )
    )


def open_alerts(store: Store) -> list[Alert]:
    """Oldest first."""
    return _select(store, "closed_at IS NULL ORDER BY raised_at, kind, about")


def raised_in(store: Store, after: int, last: int) -> list[Alert]:
    """By the revisions after `after` and up to `last`, closed or not."""
    return _select(store, "revision > :after AND revision <= :last ORDER BY revision, id", after=after, last=last)


def find_alert(store: Store, alert: str) -> Alert | None:
    return next(iter(_select(store, "id = :id", id=alert)), None)


def log_alert(store: Store, alert: str) -> None:
    """Without its message, which may name a person."""
    if found := find_alert(store, alert):
        logging.getLogger("lastro").info("%s in tenant %s: %s", found.kind, store.tenant, found.id)


def _select(store: Store, where: str, **parameters: object) -> list[Alert]:
    rows = store.query(
        f"SELECT {', '.join(Alert._fields)} FROM knowledge_alerts WHERE tenant = :tenant AND {where}", **parameters
    )
    return [
        Alert(id, kind, about, subject, Reason(**json.loads(said)), revision, from_micros(at), end and from_micros(end))
        for id, kind, about, subject, said, revision, at, end in rows
    ]
