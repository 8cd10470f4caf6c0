"""Doing a request once, however often it is sent under the same key."""

from collections.abc import Callable
from datetime import timedelta

from lastro.core.clock import Clock, to_micros
from lastro.core.errors import Problem
from lastro.store.database import Store, Transaction
from lastro.store.payloads import Payloads

KEPT_FOR = timedelta(hours=24)
ABANDONED_AFTER = timedelta(minutes=10)
"""A request with no answer by then died with its process, and may be sent again."""

_OURS = "tenant = :tenant AND key = :key AND claimed_at = :now"

_REUSED = Problem(
    "idempotency_key_reused",
    en=("This Idempotency-Key was used for another request.", "Give each request a key of its own, such as a UUID."),
    pt=("Esta Idempotency-Key foi usada em outro pedido.", "Dê a cada pedido a sua chave, como um UUID."),
)
_UNDER_WAY = Problem(
    "idempotency_key_busy",
    en=("The first request with this Idempotency-Key is still under way.", "Send it again in a moment."),
    pt=("O primeiro pedido com esta Idempotency-Key ainda está em curso.", "Envie-o de novo em instantes."),
)
_FORGOTTEN = Problem(
    "idempotency_answer_erased",
    en=("This request was carried out, and an erasure has since removed its answer.", "Do not send it again."),
    pt=("Este pedido foi atendido, e um apagamento depois removeu a sua resposta.", "Não o envie de novo."),
)


class Idempotency:
    """One tenant's keys."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    def once(self, key: str, request: bytes, work: Callable[[], bytes]) -> tuple[bytes, bool]:
        """The answer, and whether it is that of an earlier time. Work that raises leaves the key free."""
        payloads = Payloads(self._store)
        claim = {"key": payloads.ref(f"idempotency/{key}"), "now": self._clock.micros()}
        if (earlier := self._claim(payloads.ref(b"idempotency/" + request), **claim)) is not None:
            return earlier, True
        try:
            answer = work()
        except Exception:
            self._store.write(lambda each: each.query(f"DELETE FROM idempotency_keys WHERE {_OURS}", **claim))
            raise
        keep = f"UPDATE idempotency_keys SET answer = :answer WHERE {_OURS}"
        self._store.write(lambda each: each.query(keep, answer=answer, **claim))
        return answer, False

    def _claim(self, request: str, **claim: object) -> bytes | None:
        now = self._clock.micros()
        with self._store.transaction() as transaction:
            expired = "DELETE FROM idempotency_keys WHERE tenant = :tenant AND claimed_at <= :before"
            transaction.query(expired, before=now - to_micros(KEPT_FOR))
            if transaction.query(
                "INSERT INTO idempotency_keys AS held VALUES (:tenant, :key, :request, :now, NULL)"
                " ON CONFLICT (tenant, key) DO UPDATE SET claimed_at = :now"
                " WHERE held.answer IS NULL AND held.request = :request AND held.claimed_at <= :abandoned RETURNING 1",
                request=request,
                abandoned=now - to_micros(ABANDONED_AFTER),
                **claim,
            ):
                return None
            [(first, answer)] = transaction.query(
                "SELECT request, answer FROM idempotency_keys WHERE tenant = :tenant AND key = :key", **claim
            )
        if first != request:
            raise _REUSED()
        if not answer:
            raise _UNDER_WAY() if answer is None else _FORGOTTEN()
        return bytes(answer)


def forget_answers(transaction: Transaction) -> None:
    """For an erasure, since any of them may quote what goes. The keys stay, so that no request is done again."""
    transaction.query("UPDATE idempotency_keys SET answer = :nothing WHERE tenant = :tenant", nothing=b"")
