"""Which case or decision rested on which evidence, and which of those decisions a person overturned."""

from collections.abc import Iterable
from typing import NamedTuple

from lastro.core.clock import from_micros
from lastro.core.evidence import Citation
from lastro.knowledge.revisions import next_revision
from lastro.store import Store, Transaction


class Use(NamedTuple):
    source: str
    version: str
    case: str
    decision: str
    """Empty where the case as a whole used it."""
    at: int

    def to_json(self) -> dict[str, str]:
        """As a decision that rested on a record."""
        at = from_micros(self.at).isoformat()
        return {"case": self.case, "decision": self.decision, "knowledgeId": self.version, "at": at}


def record_use(
    transaction: Transaction, citations: Iterable[Citation], *, case: str, decision: str = "", at: int
) -> None:
    """Note that a case, or one decision in it, rests on what these cite. Saying so twice changes nothing."""
    _insert(transaction, "evidence_uses", citations, case, decision, at)


def record_overturn(
    transaction: Transaction, citations: Iterable[Citation], *, case: str, decision: str, at: int
) -> None:
    """A person overturned a decision that cited these, so their documents are due for review at once.

    A citation of anything but a stored version, such as a file given to the case, makes nothing due.
    """
    _insert(transaction, "evidence_overturns", citations, case, decision, next_revision(transaction, at).recorded_at)


def record_decision(
    transaction: Transaction, citations: Iterable[Citation], *, case: str, decision: str, at: int, overturned: bool
) -> None:
    """A person decided on this evidence. Only what cases have drawn from the base is noted, and not their own files."""
    used = "SELECT 1 FROM evidence_uses WHERE tenant = :tenant AND source = :source AND version = :version LIMIT 1"
    cited = {(each.source, each.version): each for each in citations}
    if kept := [
        each for (source, version), each in cited.items() if transaction.query(used, source=source, version=version)
    ]:
        record_use(transaction, kept, case=case, decision=decision, at=at)
        if overturned:
            record_overturn(transaction, kept, case=case, decision=decision, at=at)


def uses_of(store: Store, source: str) -> list[Use]:
    """Oldest first."""
    rows = store.query(
        "SELECT source, version, case_id, decision, used_at FROM evidence_uses"
        " WHERE tenant = :tenant AND source = :source ORDER BY used_at, case_id, decision",
        source=source,
    )
    return list(map(Use._make, rows))


def overturns(store: Store) -> dict[str, list[Use]]:
    """By source, oldest first."""
    found: dict[str, list[Use]] = {}
    for row in store.query(
        "SELECT source, version, case_id, decision, recorded_at FROM evidence_overturns"
        " WHERE tenant = :tenant ORDER BY recorded_at"
    ):
        found.setdefault(row[0], []).append(Use._make(row))
    return found


def _insert(
    transaction: Transaction, table: str, citations: Iterable[Citation], case: str, decision: str, at: int
) -> None:
    cited = sorted({(citation.source, citation.version) for citation in citations})
    transaction.query_many(
        f"INSERT INTO {table} VALUES (:tenant, :source, :version, :case, :decision, :at) ON CONFLICT DO NOTHING",
        (Use(source, version, case, decision, at)._asdict() for source, version in cited),
    )
