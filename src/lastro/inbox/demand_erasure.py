"""Taking demands out, for an erasure. It then removes the payloads that nothing else needs."""

from collections.abc import Collection, Iterable

from lastro.store import Transaction


def forget_of_cases(transaction: Transaction, cases: Collection[str]) -> None:
    erased = set(cases)
    rows = transaction.query("SELECT id, case_id FROM demands WHERE tenant = :tenant AND case_id IS NOT NULL")
    _forget(transaction, (demand for demand, case in rows if case in erased))


def forget_holding(transaction: Transaction, refs: set[str]) -> int:
    """Those with any of these payloads, unless a case still waits for them."""
    rows = transaction.query(
        "SELECT d.id, u.content, u.files FROM demands d"
        " JOIN demand_updates u ON (u.tenant, u.demand) = (d.tenant, d.id)"
        " WHERE d.tenant = :tenant AND (d.case_id IS NULL OR d.status IN ('answered', 'withdrawn'))"
    )
    found = {demand for demand, content, files in rows if not refs.isdisjoint([content, *files.split()])}
    _forget(transaction, found)
    return len(found)


def _forget(transaction: Transaction, demands: Iterable[str]) -> None:
    rows = [{"id": demand} for demand in demands]
    transaction.query_many("DELETE FROM demand_updates WHERE tenant = :tenant AND demand = :id", rows)
    transaction.query_many("DELETE FROM demands WHERE tenant = :tenant AND id = :id", rows)
