"""What a channel has not been told. It is read from the tables themselves, so no crash can lose any."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lastro.store import Store, Transaction


class News(NamedTuple):
    key: str
    type: str
    data: dict[str, Any]
    """Ids and codes alone, since it leaves for places that erasure cannot reach."""


@dataclass(frozen=True)
class Topic:
    """Each row of the table that meets `where` is news once for each value of `key`. All but `fields` are SQL."""

    table: str
    where: str
    key: str
    type: str
    fields: dict[str, str]

    def untold(self, store: Store, channel: str, where: str = "TRUE", **parameters: object) -> Iterator[News]:
        for key, type, *values in store.query(
            f"SELECT {self.key}, {self.type}, {', '.join(self.fields.values())} FROM {self.table} AS it"
            f" WHERE tenant = :tenant AND {self.where} AND {where} AND NOT EXISTS ("
            f"SELECT 1 FROM notices WHERE tenant = :tenant AND channel = :channel AND id = {self.key})",
            channel=channel,
            **parameters,
        ):
            yield News(key, type, dict(zip(self.fields, values, strict=True)))


CASES = Topic(
    "cases",
    "status NOT IN ('queued', 'running')",
    "it.id || '/' || it.seq",
    "'case.' || status",
    {"case": "id", "flow": "flow", "status": "status", "seq": "seq", "superseded_by": "superseded_by"},
)
REVIEWS = Topic(
    "reviews",
    "status = 'open'",
    "it.id || '/' || it.overdue",
    "CASE overdue WHEN 0 THEN 'review.opened' ELSE 'review.overdue' END",
    {"review": "id", "case": "case_id", "to": "recipient"},
)
DEMANDS = Topic(
    "demands",
    "TRUE",
    "it.id || '/' || it.seq",
    "'demand.' || status",
    {"demand": "id", "to": "recipient", "status": "status", "seq": "seq"},
)
ALERTS = Topic("knowledge_alerts", "TRUE", "it.id", "'alert.raised'", {"alert": "id", "kind": "kind"})


def note(transaction: Transaction, channel: str, now: int, bodies: Iterable[tuple[str, str]]) -> None:
    """Keep that these keys were seen. One with a body is yet to be sent."""
    transaction.query_many(
        "INSERT INTO notices VALUES (:tenant, :channel, :id, :body, :now, 0, :due, NULL) ON CONFLICT DO NOTHING",
        (
            {"channel": channel, "id": key, "body": body, "now": now, "due": now if body else None}
            for key, body in bodies
        ),
    )
