"""How news travels up the layers: written in the sender's transaction, then handled at least once."""

import json
from collections.abc import Callable, Mapping

from lastro.store.database import Database, Store, Transaction

Handler = Callable[..., None]
"""Takes the published fields as keywords. It must tolerate being called twice with the same ones."""

_BATCH = 200


def publish(transaction: Transaction, topic: str, **ids: str) -> None:
    transaction.query(
        "INSERT INTO outbox (tenant, topic, body) VALUES (:tenant, :topic, :body)", topic=topic, body=json.dumps(ids)
    )


def drain(store: Store, handlers: Mapping[str, Handler]) -> None:
    """Handle the tenant's news in order. What fails stays for the next time, and is raised after the rest is done."""
    after, failure = 0, None
    while rows := store.query(
        "SELECT id, topic, body FROM outbox WHERE tenant = :tenant AND id > :after ORDER BY id LIMIT :batch",
        after=after,
        batch=_BATCH,
    ):
        for after, topic, body in rows:
            try:
                handlers[topic](**json.loads(body))
            except Exception as error:  # noqa: BLE001 - raised below
                failure = failure or error
            else:
                with store.transaction() as transaction:
                    transaction.query("DELETE FROM outbox WHERE tenant = :tenant AND id = :id", id=after)
    if failure:
        raise failure


def tenants_with_news(database: Database) -> list[str]:
    return [tenant for (tenant,) in database.query("SELECT DISTINCT tenant FROM outbox", {})]
