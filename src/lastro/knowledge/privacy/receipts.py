"""What is left of an erasure: that it happened, who ordered it and what it took, with none of the content."""

from datetime import datetime
from typing import Any, Literal

from lastro.core.values import Value
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.shelf import ERASURE
from lastro.store import Store


class Receipt(Value):
    id: str
    of: Literal["subject", "tenant", "retention"]
    subject_hash: str | None = None
    by: str
    reason: str
    at: datetime
    removed: dict[str, int]
    cases: tuple[str, ...]
    """Their content is gone, so they can no longer be replayed. Their chains still verify."""
    cases_affected: tuple[str, ...] = ()
    """They are whole, but were shown something that is gone."""
    still_named_in: tuple[str, ...] = ()
    """What was kept and names the subject, for a person to look at. It is told once, and is not stored."""
    dry_run: bool = False

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def file(write: Write, receipt: Receipt) -> None:
    body = receipt.model_dump_json(exclude={"still_named_in"})
    write.insert("erasures", [{"id": receipt.id, "revision": write.revision, "body": body}])
    write.declare(ERASURE, receipt.id, receipt.of)


def receipts(store: Store) -> list[Receipt]:
    """Oldest first."""
    rows = store.query("SELECT body FROM erasures WHERE tenant = :tenant ORDER BY revision")
    return [Receipt.model_validate_json(body) for (body,) in rows]
