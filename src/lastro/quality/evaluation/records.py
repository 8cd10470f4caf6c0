"""What the real store keeps of an evaluation: counts, and nothing from its cases."""

from datetime import datetime

from lastro.core.clock import to_micros
from lastro.core.values import Value
from lastro.workspace import Lastro


class Record(Value):
    id: str
    flow: str
    flow_version: str
    role: str | None
    """The one role that was evaluated. None is the whole flow."""
    model: str | None
    at: datetime
    total: int
    passed: int
    threshold: float
    kinds: dict[str, int]
    """How many cases there were of each kind."""
    checked: dict[str, tuple[str, ...]]
    """For each role, the kinds of case that expected something of it."""
    blamed: dict[str, int]
    compared: bool

    @property
    def ok(self) -> bool:
        return self.passed / self.total >= self.threshold


def keep(lastro: Lastro, record: Record) -> None:
    with lastro.knowledge.desk.own.store.transaction() as transaction:
        transaction.query(
            "INSERT INTO evaluations VALUES (:tenant, :id, :flow, :at, :body)",
            id=record.id,
            flow=record.flow,
            at=to_micros(record.at),
            body=record.model_dump_json(),
        )


def recorded(lastro: Lastro, flow: str, *, limit: int = 100) -> list[Record]:
    """The newest first."""
    rows = lastro.knowledge.desk.own.store.query(
        "SELECT body FROM evaluations WHERE tenant = :tenant AND flow = :flow ORDER BY ran_at DESC LIMIT :limit",
        flow=flow,
        limit=limit,
    )
    return [Record.model_validate_json(body) for (body,) in rows]
