"""The tenant's record of outside effects, in which each key is done once."""

from lastro.cases.events import Held, Intent, Ref
from lastro.core.values import Value
from lastro.store import Store, Transaction, outbox

SETTLED = "effect.settled"


class Outcome(Value):
    case: str
    slot: str
    value: Held
    files: tuple[Ref, ...]
    inputs: Ref
    note: Ref | None


def topic_of(intent: Intent) -> str:
    """Of the reviews that ask about an effect in doubt, in whichever case."""
    return f"effect/{intent.key}"


def find(store: Store, key: Ref) -> tuple[Intent, Outcome | None] | None:
    for intent, outcome in store.query(
        "SELECT intent, outcome FROM effects WHERE tenant = :tenant AND key = :key", key=key
    ):
        return Intent.model_validate_json(intent), outcome and Outcome.model_validate_json(outcome)
    return None


def claim(transaction: Transaction, intent: Intent, replacing: Intent | None) -> None:
    """Raises `Duplicate` if any other intent holds the key."""
    if replacing:
        release(transaction, replacing)
    transaction.query(
        "INSERT INTO effects VALUES (:tenant, :key, :intent, NULL)", key=intent.key, intent=intent.model_dump_json()
    )


def release(transaction: Transaction, intent: Intent) -> None:
    """Free the key of an intent that is known not to have happened, unless someone has claimed it since."""
    transaction.query(
        "DELETE FROM effects WHERE tenant = :tenant AND key = :key AND intent = :intent AND outcome IS NULL",
        key=intent.key,
        intent=intent.model_dump_json(),
    )


def complete(transaction: Transaction, intent: Intent, outcome: Outcome) -> None:
    transaction.query(
        "INSERT INTO effects VALUES (:tenant, :key, :intent, :outcome)"
        " ON CONFLICT (tenant, key) DO UPDATE SET outcome = COALESCE(effects.outcome, excluded.outcome)",
        key=intent.key,
        intent=intent.model_dump_json(),
        outcome=outcome.model_dump_json(),
    )
    # The concatenation keeps the planner on the topic, and off the whole queue.
    asking = "SELECT case_id FROM reviews WHERE tenant = :tenant AND topic = :topic AND status || '' = 'open'"
    for (case,) in transaction.query(asking, topic=topic_of(intent)):
        outbox.publish(transaction, SETTLED, case=case)
