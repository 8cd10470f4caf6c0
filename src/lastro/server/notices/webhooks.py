"""CloudEvents to the operator's URLs, signed as Standard Webhooks are, and kept until they are taken."""

import base64
import hmac
import json
import logging
import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

import httpx

from lastro.core.clock import to_micros
from lastro.core.hosts import is_loopback
from lastro.core.principal import Principal
from lastro.knowledge.events import outflow
from lastro.knowledge.events.envelope import OWN_SOURCE, CloudEvent
from lastro.knowledge.revisions import last_revision
from lastro.knowledge.scope import names
from lastro.server.config import Webhook
from lastro.server.notices import news
from lastro.server.notices.news import News
from lastro.server.site import Site

_TIMEOUT_SECONDS = 10
_ROUND_SECONDS = 10
_ROUND_EVENTS = 1000
_FIRST_PAUSE = timedelta(seconds=5)
_LONGEST_PAUSE = timedelta(hours=1)
_GIVE_UP_AFTER = timedelta(days=3)
_CHANGES = (
    ("fact.changed", outflow.of_changes, ("change", "knowledgeId", "predicate", "sourceId", "revision")),
    ("document.changed", outflow.of_documents, ("change", "documentId", "version", "collection", "revision")),
)
_THIS = "tenant = :tenant AND channel = :channel"

_logger = logging.getLogger("lastro")


class Hook:
    def __init__(self, site: Site, tenant: str, declared: Webhook) -> None:
        self._site, self._declared, self._store = site, declared, site.store(tenant)
        self.channel = f"webhook:{declared.name}"

    def begin(self) -> None:
        """A new webhook is not told what happened before it was declared."""
        if self._mark() is None:
            self._keep([(each.key, "") for each in self._untold()], last_revision(self._store).number)

    def tell(self, _: object = None) -> Counter[str]:
        mark, last = self._mark() or 0, last_revision(self._store).number
        found = [*self._untold(), *self._changes(mark, last)]
        if found or last != mark:
            self._keep([(each.key, self._body(each)) for each in found], last)
        return self._deliver()

    def _mark(self) -> int | None:
        rows = self._store.query(f"SELECT revision FROM notice_marks WHERE {_THIS}", channel=self.channel)
        return rows[0][0] if rows else None

    def _untold(self) -> Iterator[News]:
        for topic in (news.CASES, news.REVIEWS, news.DEMANDS, news.ALERTS):
            yield from topic.untold(self._store, self.channel)

    def _changes(self, after: int, last: int) -> Iterator[News]:
        for type, events, told in _CHANGES:
            if last > after and self._declared.wants(type):
                reader = Principal(self.channel, names(self._declared.roles))
                desk = self._site.lastro.acting_as(reader, tenant=self._store.tenant).knowledge.desk
                for event in events(desk, after, last):
                    yield News(event.id, type, {name: event.data[name] for name in told})

    def _body(self, item: News) -> str:
        if not self._declared.wants(item.type):
            return ""
        source = f"{OWN_SOURCE}:{self._store.tenant}"
        event = CloudEvent(id=item.key, source=source, type=item.type, time=self._site.clock.now(), data=item.data)
        return json.dumps(event.to_json())

    def _keep(self, bodies: list[tuple[str, str]], revision: int) -> None:
        with self._store.transaction() as transaction:
            news.note(transaction, self.channel, self._site.clock.micros(), bodies)
            transaction.query(
                "INSERT INTO notice_marks VALUES (:tenant, :channel, :revision)"
                " ON CONFLICT (tenant, channel) DO UPDATE SET revision = :revision",
                channel=self.channel,
                revision=revision,
            )

    def _deliver(self) -> Counter[str]:
        """A round ends at its first failure, so a receiver that is down gets one request, whatever the backlog."""
        counts, ends = Counter[str](), time.monotonic() + _ROUND_SECONDS
        due = self._store.query(
            f"SELECT id, body, created_at, attempts FROM notices WHERE {_THIS} AND due_at <= :now"
            " ORDER BY due_at, id LIMIT :most",
            channel=self.channel,
            now=self._site.clock.micros(),
            most=_ROUND_EVENTS,
        )
        if not due:
            return counts
        with httpx.Client(timeout=_TIMEOUT_SECONDS, trust_env=not is_loopback(self._declared.host)) as client:
            for key, body, created_at, attempts in due:
                error = self._post(client, key, body.encode())
                self._settle(key, body, error, created_at, attempts + 1)
                counts["failed" if error else "delivered"] += 1
                if error or time.monotonic() > ends:
                    break
        return counts

    def _post(self, client: httpx.Client, key: str, body: bytes) -> str | None:
        """What went wrong, if anything. A redirect is a failure, since the operator did not name its target."""
        now = str(self._site.clock.micros() // 1_000_000)
        signature = hmac.digest(self._declared.key(), f"{key}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/cloudevents+json",
            "webhook-id": key,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            with client.stream("POST", self._declared.url, content=body, headers=headers) as reply:
                return None if reply.is_success else f"HTTP {reply.status_code}"
        except httpx.HTTPError as error:
            return type(error).__name__

    def _settle(self, key: str, body: str, error: str | None, created_at: int, attempts: int) -> None:
        now, due_at = self._site.clock.micros(), None
        if error:
            if now - created_at < to_micros(_GIVE_UP_AFTER):
                due_at = now + min(to_micros(_FIRST_PAUSE) * 2 ** (attempts - 1), to_micros(_LONGEST_PAUSE))
            then = "will be tried again" if due_at else "is given up"
            _logger.warning("%s of %s: %s %s (%s)", self.channel, self._store.tenant, key, then, error)
        with self._store.transaction() as transaction:
            transaction.query(
                "UPDATE notices SET attempts = :attempts, due_at = :due, error = :error, body = :body"
                f" WHERE {_THIS} AND id = :id",
                channel=self.channel,
                id=key,
                attempts=attempts,
                due=due_at,
                error=error,
                body=body if due_at else "",
            )
