"""The one place where facts, sources and policies are written. Each write is one revision of its tenant."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from lastro.core.wording import Reason
from lastro.knowledge.alerts import AlertKind, close_alert, raise_alert
from lastro.knowledge.events import WRITTEN
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.rows import Mark, MarkKind
from lastro.knowledge.facts.rulebook import Rulebook
from lastro.knowledge.revisions import next_revision
from lastro.knowledge.shelf import SUBSCRIPTION, Desk, Setting
from lastro.store import Transaction, outbox
from lastro.store.payloads import Payloads


class Cause(NamedTuple):
    """What led to a write. These are kept for ever, so they must be ids that name no person."""

    causation: str | None = None
    correlation: str | None = None
    depth: int = 0
    """How many reactions lie between it and the event that began the chain."""


class _NothingWritten(Exception):
    """Gives the revision back."""


class Write:
    """An open transaction that holds the tenant's revision, so no other writer runs beside it."""

    def __init__(self, transaction: Transaction, lens: Lens, payloads: Payloads, now: int, author: str) -> None:
        self.transaction, self.payloads, self.author = transaction, payloads, author
        self.revision, self.at = next_revision(transaction, now)
        self.lens = replace(lens, rows=transaction, known_at=self.at, roles=None)
        """Sees everything, with what this write has added so far."""
        self._catch_up()
        counters = transaction.query(
            "SELECT last_line, last_statement FROM fact_writes WHERE tenant = :tenant ORDER BY revision DESC LIMIT 1"
        )
        self.last_line, self.last_statement = counters[0] if counters else (0, 0)
        self.changed = False

    def insert(self, table: str, rows: list[dict[str, Any]], *, unless_there: bool = False) -> None:
        """Rows whose keys are the table's columns."""
        if rows:
            columns = f"(tenant, {', '.join(rows[0])}) VALUES (:tenant, :{', :'.join(rows[0])})"
            self.transaction.query_many(
                f"INSERT INTO {table} {columns}{' ON CONFLICT DO NOTHING' * unless_there}", rows
            )
            self.changed = True

    def mark(
        self, kind: MarkKind, records: list[tuple[int, int]], *, by: str = "", until: int | None = None, **details: Any
    ) -> None:
        """Note something on records, each given as its line and version."""
        stamp = kind, self.revision, self.at, by or self.author, until, json.dumps(details)
        self.insert("fact_marks", [Mark._make(record + stamp)._asdict() for record in records], unless_there=True)

    def declare(self, kind: str, name: str, value: object) -> None:
        """A source or a policy. None takes a policy away."""
        text = None if value is None else json.dumps(value)
        row = {"revision": self.revision, "recorded_at": self.at, "kind": kind, "name": name, "value": text}
        self.insert("knowledge_settings", [row])
        self._catch_up()

    def alert(self, kind: AlertKind, about: str, message: Reason, subject: str | None = None) -> None:
        raised = raise_alert(
            self.transaction, kind, about=about, message=message, at=self.at, subject=subject, revision=self.revision
        )
        self.changed |= bool(raised)

    def all_clear(self, kind: AlertKind, about: str) -> None:
        self.changed |= close_alert(self.transaction, kind, about=about, at=self.at)

    def _catch_up(self) -> None:
        """Take in what was declared since the lens was opened, by this write or by one that it waited for."""
        rows = self.transaction.query(
            "SELECT recorded_at, kind, name, value FROM knowledge_settings WHERE tenant = :tenant ORDER BY revision"
        )
        if len(rows) != self.lens.rules.size:
            rules = Rulebook(tuple(map(Setting._make, rows)))
            self.lens = replace(self.lens, rules=rules, rules_now=rules)


@contextmanager
def writing(desk: Desk, cause: Cause | None = None) -> Iterator[Write]:
    """Commit on leaving the block. A write that changed nothing leaves no revision behind."""
    store = desk.own.store
    lens, payloads = Lens.open(desk), Payloads(store)
    is_followed = bool(desk.own.current().settings_of(SUBSCRIPTION))
    with suppress(_NothingWritten), store.transaction() as transaction:
        write = Write(transaction, lens, payloads, desk.clock.micros(), desk.principal.name)
        yield write
        if not write.changed:
            raise _NothingWritten
        payloads.save(transaction)
        if is_followed:
            outbox.publish(transaction, WRITTEN, revision=str(write.revision))
        stamp = {"revision": write.revision, "recorded_at": write.at, "author": write.author}
        counters = {"last_line": write.last_line, "last_statement": write.last_statement}
        write.insert("fact_writes", [stamp | (cause or Cause())._asdict() | counters])
