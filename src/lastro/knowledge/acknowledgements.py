"""Alerts as people handle them: listed until someone says that they have seen them."""

from datetime import datetime
from typing import Any, NamedTuple

import lastro.knowledge.alert_words
import lastro.knowledge.facts.service
import lastro.knowledge.sources  # noqa: F401 - these three word the alerts
from lastro.core.clock import from_micros
from lastro.core.errors import Problem
from lastro.core.wording import Language
from lastro.knowledge.alerts import Alert, close_alert, find_alert, open_alerts
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.shelf import Desk
from lastro.store.payloads import Payloads

_UNKNOWN = Problem(
    "alert_not_found",
    en=("There is no alert {id}.", "Run `lastro alerts list`, with the same --db and --tenant."),
    pt=("Não existe o alerta {id}.", "Rode `lastro alerts list`, com os mesmos --db e --tenant."),
)


class Acknowledgement(NamedTuple):
    by: str
    note: str
    at: datetime


class Notice(NamedTuple):
    alert: Alert
    acknowledgement: Acknowledgement | None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        seen = self.acknowledgement
        return self.alert.to_json(language) | {"acknowledged": seen and seen._asdict() | {"at": seen.at.isoformat()}}


def is_shown(desk: Desk, alert: Alert) -> bool:
    """A conflict names its subject and its sources, so it is for those who are trusted or may read a side."""
    if desk.principal.trusted or alert.kind != "KNOWLEDGE_CONFLICT":
        return True
    said = Lens.open(desk).every("l.subject = :subject AND l.lane = '' AND s.version = 1", subject=alert.subject)
    return alert.about in map(Payloads(desk.own.store).ref, {each.locator for each in said if each.readable})


class Alerts:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.own.store

    def open(self, *, acknowledged: bool = False) -> list[Notice]:
        """Those whose condition still holds, oldest first. `acknowledged` adds those that someone has seen."""
        seen = self._acknowledgements()
        notices = (
            Notice(alert, seen.get(alert.id)) for alert in open_alerts(self._store) if is_shown(self._desk, alert)
        )
        return [notice for notice in notices if acknowledged or not notice.acknowledgement]

    def acknowledge(self, *ids: str, by: str | None = None, note: str = "") -> list[Notice]:
        """An alert stays open, and so is not raised again, until its condition ends. The first to see it is kept."""
        alerts, now = list(map(self._find, ids)), self._desk.clock.micros()
        signed = {"by": by or self._desk.principal.name, "note": note, "now": now}
        with self._store.transaction() as transaction:
            for alert in alerts:
                transaction.query(
                    "INSERT INTO alert_acknowledgements VALUES (:tenant, :id, :by, :note, :now) ON CONFLICT DO NOTHING",
                    id=alert.id,
                    **signed,
                )
                if alert.kind == "VALIDATION_FAILURE" and not alert.closed_at:  # a happening, which nothing else ends
                    close_alert(transaction, alert.kind, about=alert.about, at=now)
        seen = self._acknowledgements()
        return [Notice(alert, seen[alert.id]) for alert in map(self._find, ids)]

    def _find(self, id: str) -> Alert:
        if (alert := find_alert(self._store, id)) and is_shown(self._desk, alert):
            return alert
        raise _UNKNOWN(id=id)

    def _acknowledgements(self) -> dict[str, Acknowledgement]:
        rows = self._store.query(
            "SELECT alert, author, note, noted_at FROM alert_acknowledgements WHERE tenant = :tenant"
        )
        return {alert: Acknowledgement(by, note, from_micros(at)) for alert, by, note, at in rows}
