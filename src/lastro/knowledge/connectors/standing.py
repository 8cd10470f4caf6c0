"""How each connector stands, and what it has set aside."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from lastro.core.clock import from_micros
from lastro.core.wording import Language, Reason
from lastro.knowledge.connectors import words  # noqa: F401 - words what is read back
from lastro.store import Store, Transaction

Status = Literal["never_run", "ok", "degraded", "unavailable", "busy"]
"""`degraded` has set something aside. `busy` is of a run that found another process at it."""

_OURS = "tenant = :tenant AND connector = :connector"
_LONGEST_RUN = 900_000_000
_MOST_ASIDES = 1000


@dataclass
class State:
    status: Status = "never_run"
    declaration: str = ""
    """The digest of the one under which the cursor was taken."""
    cursor: str | None = None
    ran_at: int = 0
    succeeded_at: int = 0
    reread_at: int = 0
    observed_at: int = 0
    not_before: int = 0
    """The source asked to be left alone until then."""
    failures: int = 0
    """In a row."""
    error: dict[str, Any] | None = None
    counts: dict[str, int] = field(default_factory=dict)
    has_drifted: bool = False
    shapes: list[Any] = field(default_factory=list)
    """Of the last replies, without their values."""


class Aside(NamedTuple):
    connector: str
    id: str
    seen_at: datetime
    cause: Reason
    body: Any
    """None for a reader who may not see it."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return self._asdict() | {"seen_at": self.seen_at.isoformat(), "cause": self.cause.say(language)}


def states(store: Store) -> dict[str, State]:
    rows = store.query("SELECT connector, body FROM connector_states WHERE tenant = :tenant")
    return {name: State(**json.loads(body)) for name, body in rows}


def claim(store: Store, connector: str, now: int) -> State | None:
    """None while another process is running it."""
    with store.transaction() as transaction:
        won = transaction.query(
            "INSERT INTO connector_states VALUES (:tenant, :connector, :until, :blank) ON CONFLICT (tenant, connector)"
            " DO UPDATE SET busy_until = :until WHERE connector_states.busy_until <= :now RETURNING body",
            connector=connector,
            until=now + _LONGEST_RUN,
            now=now,
            blank="{}",
        )
    return State(**json.loads(won[0][0])) if won else None


def release(store: Store, connector: str) -> None:
    sql = f"UPDATE connector_states SET busy_until = 0 WHERE {_OURS}"
    store.write(lambda transaction: transaction.query(sql, connector=connector))


def save(transaction: Transaction, connector: str, state: State) -> None:
    sql = f"UPDATE connector_states SET body = :body WHERE {_OURS}"
    transaction.query(sql, connector=connector, body=json.dumps(asdict(state)))


def set_aside(transaction: Transaction, connector: str, asides: Iterable[Aside], now: int) -> None:
    """The same thing is kept once, and only the latest thousand."""
    transaction.query_many(
        "INSERT INTO connector_asides VALUES (:tenant, :connector, :id, :now, :cause, :body)"
        " ON CONFLICT (tenant, connector, id) DO UPDATE SET seen_at = :now, cause = :cause",
        [
            {"connector": connector, "id": id, "now": now, "cause": json.dumps(asdict(cause)), "body": json.dumps(body)}
            for _, id, _, cause, body in asides
        ],
    )
    transaction.query(
        f"DELETE FROM connector_asides WHERE {_OURS} AND id NOT IN"
        f" (SELECT id FROM connector_asides WHERE {_OURS} ORDER BY seen_at DESC, id LIMIT :most)",
        connector=connector,
        most=_MOST_ASIDES,
    )


def asides(store: Store) -> list[Aside]:
    """The latest first."""
    rows = store.query(
        "SELECT connector, id, seen_at, cause, body FROM connector_asides WHERE tenant = :tenant"
        " ORDER BY seen_at DESC, cause"
    )
    return [
        Aside(name, id, from_micros(at), Reason(**json.loads(cause)), json.loads(body))
        for name, id, at, cause, body in rows
    ]


def discard(transaction: Transaction, keys: Iterable[tuple[str, str]]) -> None:
    sql = f"DELETE FROM connector_asides WHERE {_OURS} AND id = :id"
    transaction.query_many(sql, [{"connector": connector, "id": id} for connector, id in keys])


def forget(transaction: Transaction, connector: str) -> None:
    for table in ("connector_states", "connector_statements", "connector_asides"):
        transaction.query(f"DELETE FROM {table} WHERE {_OURS}", connector=connector)


def erase(transaction: Transaction, is_about: Callable[[str], bool]) -> None:
    """For the erasure of a data subject, which `is_about` recognises in a text."""

    def names(*texts: str) -> bool:
        return any(is_about(json.dumps(json.loads(text), ensure_ascii=False)) for text in texts if text)

    rows = transaction.query("SELECT connector, id, cause, body FROM connector_asides WHERE tenant = :tenant")
    discard(transaction, [(connector, id) for connector, id, *texts in rows if names(*texts)])
    rows = transaction.query("SELECT connector, item, number, body FROM connector_statements WHERE tenant = :tenant")
    transaction.query_many(
        f"DELETE FROM connector_statements WHERE {_OURS} AND item = :item AND number = :number",
        [{"connector": name, "item": item, "number": number} for name, item, number, body in rows if names(body)],
    )
    for connector, body in transaction.query("SELECT connector, body FROM connector_states WHERE tenant = :tenant"):
        if names(body):
            save(transaction, connector, State(**json.loads(body) | {"error": None, "cursor": None, "shapes": []}))
