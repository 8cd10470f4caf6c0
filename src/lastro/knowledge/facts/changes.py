"""What each revision did to records, read back from the rows that it wrote."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lastro.core.clock import to_micros
from lastro.knowledge.facts.ledger import Cause
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record

ChangeKind = Literal["CREATED", "UPDATED", "DELETED", "EXPIRED", "SUPERSEDED", "REVOKED"]

ROLLBACK = "rollback to "
"""How the upload of a restored statement starts. It is a change, though its version is an old one."""

_LAST_REVISION = 2**62


class Change(NamedTuple):
    kind: ChangeKind
    record: Record
    revision: int
    cause: Cause


def changes_between(lens: Lens, after: int, last: int | None) -> Iterator[Change]:
    """Oldest first, whoever may read them. A confirmation changes nothing, so it is not among them."""
    writes = "SELECT revision, recorded_at, last_statement, causation, correlation, depth FROM fact_writes"
    before = lens.rows.query(
        f"{writes} WHERE tenant = :tenant AND revision <= :after ORDER BY revision DESC LIMIT 1", after=after
    )
    first = before[0][2] if before else 0
    for revision, at, last_statement, *cause in lens.rows.query(
        f"{writes} WHERE tenant = :tenant AND revision > :after AND revision <= :last AND recorded_at <= :known"
        " ORDER BY revision",
        after=after,
        last=_LAST_REVISION if last is None else last,
        known=lens.known_at,
    ):
        for kind, record in (*_stated(lens, first, last_statement), *_marked(lens, revision), *_banned(lens, at)):
            yield Change(kind, record, revision, Cause(*cause))
        first = last_statement


def _stated(lens: Lens, after: int, last: int) -> Iterator[tuple[ChangeKind, Record]]:
    lines = "SELECT line FROM fact_statements WHERE tenant = :tenant AND number > :after AND number <= :last"
    earlier: dict[int, list[Record]] = {}
    statements = lens.every(f"l.line IN ({lines}) AND s.number <= :last", after=after, last=last)
    for record in sorted(statements, key=lambda each: each.row.number):
        line = earlier.setdefault(record.row.line, [])
        is_news = record.row.upload.startswith(ROLLBACK) or all(each.version != record.version for each in line)
        if record.row.number > after and is_news:
            yield "DELETED" if record.row.object is None else "UPDATED" if line else "CREATED", record
            yield from (("SUPERSEDED", each) for each in _replaced(record, line))
        line.append(record)


def _replaced(record: Record, earlier: list[Record]) -> Iterator[Record]:
    """Those that answered for some of its period until it came."""
    left = [record.period]
    for each in sorted(earlier, key=lambda each: each.row.order, reverse=True):
        if each.row.order < record.row.order and each.row.object and any(map(each.period.overlaps, left)):
            yield each
        left = [part for period in left for part in period.without([each.period])]


def _marked(lens: Lens, revision: int) -> Iterator[tuple[ChangeKind, Record]]:
    marks = lens.rows.query(
        "SELECT line, version, kind FROM fact_marks"
        " WHERE tenant = :tenant AND revision = :revision AND kind IN ('revoked', 'expired')",
        revision=revision,
    )
    statements = lens.every("l.line IN :keys", keys=sorted({line for line, _, _ in marks}))
    records = {(record.row.line, record.version): record for record in statements}
    for line, version, kind in sorted(marks):
        yield "REVOKED" if kind == "revoked" else "EXPIRED", records[line, version]


def _banned(lens: Lens, at: int) -> Iterator[tuple[ChangeKind, Record]]:
    for source, bans in lens.rules_now.bans.items():
        if any(ban.period.start == at for ban in bans):
            records = {each.id: each for each in lens.every("l.source = :source", source=source) if each.row.object}
            for record in records.values():
                if record.revocation and to_micros(record.revocation.at) == at:
                    yield "REVOKED", record
