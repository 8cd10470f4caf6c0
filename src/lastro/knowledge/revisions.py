"""The counter that puts a tenant's writes in order."""

from typing import NamedTuple

from lastro.store import Store, Transaction


class Revision(NamedTuple):
    number: int
    recorded_at: int
    """Later than that of every earlier revision, whatever the clocks of the writers say."""


def next_revision(transaction: Transaction, now: int) -> Revision:
    """Take the tenant's next revision. Other writers wait until this transaction ends."""
    [row] = transaction.query(
        "INSERT INTO knowledge_heads VALUES (:tenant, 1, :now) ON CONFLICT (tenant) DO UPDATE SET"
        " revision = knowledge_heads.revision + 1, recorded_at ="
        " CASE WHEN knowledge_heads.recorded_at < :now THEN :now ELSE knowledge_heads.recorded_at + 1 END"
        " RETURNING revision, recorded_at",
        now=now,
    )
    return Revision(*row)


def last_revision(store: Store) -> Revision:
    """Everything up to it is committed and will never change, so reading up to it needs no transaction."""
    rows = store.query("SELECT revision, recorded_at FROM knowledge_heads WHERE tenant = :tenant")
    return Revision(*rows[0]) if rows else Revision(0, 0)
