"""Making the base answer as it once did, by one more revision. Nothing earlier is changed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lastro.core.period import Period
from lastro.knowledge import survey
from lastro.knowledge.documents.history import Change, History, details, write_changes
from lastro.knowledge.facts import conflicts
from lastro.knowledge.facts.changes import ROLLBACK
from lastro.knowledge.facts.ledger import Write, writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.revisions import Revision
from lastro.knowledge.shelf import Desk
from lastro.knowledge.versions.contents import covers_document, document_stretches, line_stretches, lines

_COPIED = "twin, type, object, mention, valid_from, valid_until, file, place, quote, details"
_RESTATE = f"""
    INSERT INTO fact_statements (
        tenant, line, version, observed_at, number, said_at, revision, recorded_at, upload, {_COPIED}
    ) SELECT tenant, line, version, COALESCE(observed_at, recorded_at), :number, :said_at, :revision, :at, :upload,
    {_COPIED} FROM fact_statements WHERE tenant = :tenant AND number = :original
"""


class Restored(NamedTuple):
    documents: int
    facts: int


def roll_back(desk: Desk, past: Desk, scope: Sequence[str], snapshot: str, reason: str) -> Restored:
    """What was revoked since stays revoked. A restored record keeps its id, its certification and its age."""
    then, facts = Lens.open(past), 0
    with writing(desk) as write:
        earlier, changes = past.own.current().histories, list[Change]()
        for history in desk.own.current().histories.values():
            if covers_document(scope, history):
                changes += _document_changes(history, earlier.get(history.id), f"{snapshot}: {reason}")
        write_changes(write.transaction, changes, Revision(write.revision, write.at), write.author)
        write.changed = bool(changes)
        for bounds in survey.subject_ranges(write.lens):
            restored = [
                line[0].key
                for line in lines(survey.every_in(write.lens, bounds), scope)
                if _restore(write, line, then.known_at, f"{ROLLBACK}{snapshot}", reason)
            ]
            facts += len(restored)
            conflicts.reconsider(write, set(restored))
    return Restored(len({change.document for change in changes}), facts)


def _document_changes(now: History, then: History | None, reason: str) -> Iterator[Change]:
    is_revoked = then and any(now.is_revoked(piece.edition) for piece in then.timeline())
    if document_stretches(now) == (document_stretches(then) if then and not is_revoked else []):
        return
    always = Period()
    yield Change(now.id, "removed", None, always.start, always.end, details=details(reason=reason))
    for version, period, edition in then.timeline() if then and not is_revoked else ():
        yield Change(now.id, "edition", version, period.start, period.end, details=edition.details)


def _restore(write: Write, line: Sequence[Record], known_at: int, upload: str, reason: str) -> bool:
    earlier = [each for each in line if each.row.recorded_at <= known_at]
    if line_stretches(write.lens, line) == line_stretches(write.lens, earlier):
        return False
    stamp = {"said_at": line[-1].row.said_at, "revision": write.revision, "upload": upload}
    version, covered = max(each.version for each in line), [each.period for each in earlier]

    def withdraw(period: Period) -> None:
        nonlocal version
        version, write.last_statement = version + 1, write.last_statement + 1
        row = _withdrawal(line[0], period, reason) | stamp
        write.insert(
            "fact_statements", [row | {"number": write.last_statement, "version": version, "recorded_at": write.at}]
        )

    for later in (each for each in line if each.row.recorded_at > known_at):
        for period in later.period.without(covered):
            withdraw(period)
            covered.append(period)
    for statement in _not_wholly_replaced(earlier):
        if statement.revocation or statement.row.object is None:
            withdraw(statement.period)
        else:
            write.last_statement += 1
            write.transaction.query(
                _RESTATE, original=statement.row.number, number=write.last_statement, at=write.at, **stamp
            )
    write.changed = True
    return True


def _not_wholly_replaced(statements: Sequence[Record]) -> list[Record]:
    kept: list[Record] = []
    for statement in reversed(statements):
        if statement.period.without(each.period for each in kept):
            kept.append(statement)
    return kept[::-1]


def _withdrawal(of: Record, period: Period, reason: str) -> dict[str, Any]:
    when = {"valid_from": period.start, "valid_until": period.end}
    return when | {"line": of.row.line, "twin": of.row.line << 32, "type": of.type, "place": 0, "quote": reason}
