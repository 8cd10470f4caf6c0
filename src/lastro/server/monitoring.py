"""Health, metrics and the access log."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator

from fastapi import APIRouter, FastAPI, Request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lastro.server.callers import Monitor, TheSite
from lastro.server.site import Caller
from lastro.store import Store

router = APIRouter(tags=["monitoring"])

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_GAUGES = (  # the name, what it counts, the table, which rows, and the columns that become labels
    ("cases", "Cases.", "cases", "TRUE", ("flow", "status")),
    ("reviews_open", "Reviews that wait for a person.", "reviews", "status = 'open'", ("recipient", "overdue")),
    ("demands", "Demands.", "demands", "TRUE", ("status",)),
    ("alerts_open", "Alerts whose condition holds.", "knowledge_alerts", "closed_at IS NULL", ("kind",)),
    ("effects_unsettled", "Outside effects under way or in doubt.", "effects", "outcome IS NULL", ()),
    ("duties_failing", "Duties whose last run failed.", "duties", """outcome LIKE '{"error"' || :any""", ("name",)),
    ("webhooks_pending", "Events yet to be delivered.", "notices", "due_at IS NOT NULL", ("channel",)),
    ("webhooks_lost", "Events given up on.", "notices", "due_at IS NULL AND error IS NOT NULL", ("channel",)),
)
_logger = logging.getLogger("lastro.access")


def install(app: FastAPI) -> None:
    """Call it after the gate is added, so that what the gate refuses is seen too."""
    app.state.traffic = defaultdict(_Traffic)
    app.add_middleware(_Watch, traffic=app.state.traffic)
    app.include_router(router)


@router.get("/healthz")
def health(site: TheSite) -> dict[str, str]:
    """Whether the server can reach its store. It needs no credential."""
    site.database.query("SELECT 1", {})
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request, caller: Monitor) -> Response:
    """The figures of the credential's tenant, for Prometheus."""
    parts = request.app.state.traffic[caller.tenant].registry, _Holdings(caller.site.store(caller.tenant))
    return Response(b"".join(map(generate_latest, parts)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Holdings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        for name, meaning, table, where, labels in _GAUGES:
            gauge = GaugeMetricFamily(f"lastro_{name}", meaning, labels=labels)
            grouping = f"GROUP BY {', '.join(labels)}" if labels else ""
            sql = (
                f"SELECT {', '.join((*labels, 'COUNT(*)'))} FROM {table} WHERE tenant = :tenant AND {where} {grouping}"
            )
            for *values, count in self._store.query(sql, any="%"):
                gauge.add_metric(list(map(str, values)), count)
            yield gauge


class _Traffic:
    """One tenant's requests to this process."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.count = Counter("lastro_http_requests", "Requests.", ["method", "route", "status"], registry=registry)
        self.seconds = Histogram("lastro_http_seconds", "Until a reply begins.", ["method", "route"], registry=registry)


class _Watch:
    """Logs and counts each request by its route's pattern: a path or a query may hold a name, a search or a secret."""

    def __init__(self, app: ASGIApp, traffic: defaultdict[str, _Traffic]) -> None:
        self._app, self._traffic = app, traffic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def send_noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._note(scope, message["status"], time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_noting)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        caller: Caller | None = scope.get("state", {}).get("caller")
        method, route = scope["method"] if scope["method"] in _METHODS else "OTHER", _pattern(scope)
        who = f"{caller.tenant}/{caller.credential.id}" if caller else "-"
        address = (scope.get("client") or "-")[0]
        _logger.info("%s %s %s %s %d %.0f ms", address, who, method, route, status, seconds * 1000)
        if caller:
            traffic = self._traffic[caller.tenant]
            traffic.count.labels(method, route, status).inc()
            traffic.seconds.labels(method, route).observe(seconds)


def _pattern(scope: Scope) -> str:
    """Only the route of an included router, as the app sees it, has that router's prefix."""
    route = scope.get("fastapi", {}).get("effective_route_context") or scope.get("route")
    return str(getattr(route, "path", "-"))
