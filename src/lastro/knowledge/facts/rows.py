"""The rows that hold facts, and the ids by which people name them."""

import json
import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from lastro.store import Store, Transaction
from lastro.store.lookup import among

Rows = Store | Transaction
Key = tuple[str, str]
"""A subject and a predicate."""

MarkKind = Literal["access", "certified", "chosen", "validated", "expired", "revoked"]

SEMANTIC_ID = re.compile(r"[^\W\d][\w.-]*:[^\s/]\S*")
KNOWLEDGE_ID = re.compile(r"k-(\d{1,15})-(\d{1,15})-[0-9a-f]{6}")

SINGLE = ""
"""The lane of a predicate that holds one value."""
ALIAS, ADVISORY = "=", "~"
"""How the lane starts for one alias among many, and for what never supplies a value."""

MARKED = "EXISTS (SELECT 1 FROM fact_marks m WHERE m.tenant = :tenant AND m.line = l.line)"


class Row(NamedTuple):
    """A statement, with its line."""

    subject: str
    predicate: str
    source: str
    lane: str
    line: int
    number: int
    version: int
    said_at: int
    """Its place among the line's statements, before `number`. One with no time of its own counts from its import."""
    type: str
    object: str | None
    valid_from: int
    valid_until: int
    observed_at: int | None
    revision: int
    recorded_at: int
    file: str | None
    upload: str
    place: int
    quote: str
    details: str | None

    @property
    def order(self) -> tuple[int, int]:
        return self.said_at, self.number


COLUMNS = ", ".join(f"{'l' if index < 5 else 's'}.{name}" for index, name in enumerate(Row._fields))


class Mark(NamedTuple):
    line: int
    version: int
    kind: MarkKind
    revision: int
    recorded_at: int
    author: str
    ends_at: int | None
    details: str

    @property
    def says(self) -> dict[str, Any]:
        return dict(json.loads(self.details))


def marks_of(rows: Rows, lines: Iterable[int]) -> dict[int, list[Mark]]:
    """By line, oldest first."""
    sql = f"SELECT {', '.join(Mark._fields)} FROM fact_marks WHERE tenant = :tenant AND line IN :keys"
    found: dict[int, list[Mark]] = {}
    for mark in sorted(map(Mark._make, among(rows, sql, sorted(set(lines)))), key=lambda mark: mark.revision):
        found.setdefault(mark.line, []).append(mark)
    return found


def knowledge_id(tenant: str, line: int, version: int) -> str:
    """It ends in a checksum, so that a mistyped id, or another tenant's, names nothing."""
    stem = f"k-{line}-{version}"
    return f"{stem}-{blake2b(f'{stem} {tenant}'.encode(), digest_size=3).hexdigest()}"


def address_of(tenant: str, id: str) -> tuple[int, int] | None:
    """The line and the version."""
    if (found := KNOWLEDGE_ID.fullmatch(id)) and knowledge_id(tenant, int(found[1]), int(found[2])) == id:
        return int(found[1]), int(found[2])
    return None
