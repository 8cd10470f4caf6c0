"""One reading of a tenant's facts: at one valid time, up to one recorded time, with some roles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from lastro.core.clock import from_micros
from lastro.core.period import When, last_instant
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import COLUMNS, MARKED, Key, Row, Rows, address_of, marks_of
from lastro.knowledge.facts.rulebook import Rulebook
from lastro.knowledge.scope import Names
from lastro.knowledge.shelf import Catalogue, Desk
from lastro.store.lookup import among

# CROSS JOIN keeps SQLite from starting at the statements.
_SELECT = f"""
    SELECT {COLUMNS}, {MARKED} FROM fact_lines l CROSS JOIN fact_statements s
    WHERE l.tenant = :tenant AND s.tenant = :tenant
"""
_OF_LINE = "SELECT number FROM fact_statements WHERE tenant = :tenant AND line = l.line AND recorded_at <= :known"
# For each line, the latest statement that covers the instant, else the one that ended last before it.
_LATEST = f"""
    {_SELECT} AND s.number = COALESCE(
        ({_OF_LINE} AND valid_from <= :at AND valid_until > :at ORDER BY said_at DESC, number DESC LIMIT 1),
        ({_OF_LINE} AND valid_until <= :at ORDER BY valid_until DESC, said_at DESC, number DESC LIMIT 1)
    )
"""
_EVERY = f"{_SELECT} AND s.line = l.line AND s.recorded_at <= :known"


@dataclass(frozen=True)
class Lens:
    """It gives records whoever may read them, each with `readable`, since a hidden one can still dispute a value."""

    rows: Rows
    tenant: str
    zone: ZoneInfo
    rules: Rulebook
    rules_now: Rulebook
    at: int
    known_at: int
    """Never past the last revision, so that several queries see the same."""
    now: int
    """What ages and expiries count up to: the recorded time asked for, or the clock."""
    roles: frozenset[str] | None
    """None reads everything."""
    is_past: bool = False
    """Not even a later revocation shows."""

    @classmethod
    def open(
        cls, desk: Desk, *, at: When | None = None, known_at: When | None = None, roles: Names | None = None
    ) -> "Lens":
        catalogue = desk.own.current()
        valid, known = (None if each is None else last_instant(each, catalogue.zone) for each in (at, known_at))
        return cls.over(catalogue, desk.clock.micros(), valid, known, desk.roles(roles))

    @classmethod
    def over(
        cls, catalogue: Catalogue, now: int, at: int | None, known_at: int | None, roles: frozenset[str]
    ) -> "Lens":
        store, head = catalogue.store, catalogue.revision.recorded_at
        known = max(now, head) if known_at is None else known_at
        rules = Rulebook.of(catalogue, known), Rulebook.of(catalogue, head)
        times = now if at is None else at, min(known, head), min(known, now)
        return cls(store, store.tenant, catalogue.zone, *rules, *times, roles, catalogue.is_past)

    @property
    def known_time(self) -> datetime:
        return from_micros(self.known_at)

    def unrestricted(self) -> "Lens":
        return replace(self, roles=None)

    def latest(self, where: str, **parameters: Any) -> list[Record]:
        """The last word of each line that `where` selects, if it still stands. One that has run out is `EXPIRED`."""
        return [record for record in self._select(f"{_LATEST} AND {where}", parameters) if record.stands]

    def every(self, where: str, **parameters: Any) -> list[Record]:
        """Every statement, by line and then from the earliest said."""
        return self._select(f"{_EVERY} AND {where}", parameters)

    def of_key(self, key: Key) -> list[Record]:
        return self.latest("l.subject = :subject AND l.predicate = :predicate", subject=key[0], predicate=key[1])

    def of_subjects(self, subjects: Iterable[str]) -> list[Record]:
        return self.latest("l.subject IN :keys", keys=sorted(set(subjects)))

    def statements_of(self, id: str) -> list[Record]:
        """Each time that the source stated one record. Empty if there is no such record."""
        if (address := address_of(self.tenant, id)) is None:
            return []
        return self.every("l.line = :line AND s.version = :version", line=address[0], version=address[1])

    def _select(self, sql: str, parameters: dict[str, Any]) -> list[Record]:
        keys: Sequence[object] | None = parameters.pop("keys", None)
        parameters |= {"at": self.at, "known": self.known_at}
        found = self.rows.query(sql, **parameters) if keys is None else among(self.rows, sql, keys, **parameters)
        rows = sorted((Row._make(each[:-1]) for each in found), key=lambda row: (row.line, row.order))
        marked = [each[4] for each in found if each[-1]]
        marks = marks_of(self.rows, marked) if marked else {}
        if self.is_past:
            marks = {line: [mark for mark in each if mark.recorded_at <= self.known_at] for line, each in marks.items()}
        return [Record(row, marks.get(row.line, ()), self) for row in rows]
