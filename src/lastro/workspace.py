"""`Lastro`: opens a store and wires the rest together. No other module does."""

import getpass
import os
import threading
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

import lastro.knowledge.connectors.words
import lastro.knowledge.drift.words  # noqa: F401 - these two word their alerts
from lastro.capabilities.registry import AnyCapability, Registry
from lastro.cases import closing, controls, ledger
from lastro.cases.case import Case
from lastro.cases.catalog import Catalog, capabilities_in
from lastro.cases.engine import Engine
from lastro.cases.flow import Flow
from lastro.cases.leases import LEASE_SECONDS, Leases
from lastro.cases.recipients import Queue
from lastro.cases.routine import with_routine
from lastro.cases.sampling import Samples
from lastro.cases.service import LONGEST_PAUSE, Cases, Named
from lastro.cases.step import Progress
from lastro.core.clock import Clock
from lastro.core.errors import InputError
from lastro.core.language_models import Model
from lastro.core.period import When
from lastro.core.principal import Principal
from lastro.inbox import demands
from lastro.inbox.reviews import DECIDED, Reviews
from lastro.inference.models import Models
from lastro.knowledge import alerts
from lastro.knowledge.connectors import CONNECTOR
from lastro.knowledge.connectors.refreshing import TenantRegistry
from lastro.knowledge.duties import Duties, Duty, Rota
from lastro.knowledge.events import RECEIVED, WRITTEN
from lastro.knowledge.scope import Names
from lastro.knowledge.service import Knowledge
from lastro.knowledge.settings import Settings
from lastro.knowledge.shelf import Desk, Shelf
from lastro.store import Store, address_of, open_database, outbox
from lastro.store.idempotency import Idempotency

if TYPE_CHECKING:
    from lastro.cases.erasure.service import Privacy
    from lastro.cases.reactions.service import Events
    from lastro.knowledge.connectors.service import Connectors
    from lastro.knowledge.documents.service import Documents
    from lastro.knowledge.drift.service import Report as Drift
    from lastro.knowledge.facts.service import Facts
    from lastro.knowledge.search.results import Mode, Results
    from lastro.knowledge.sources import Sources
    from lastro.knowledge.trust import Trust


class SearchOptions(TypedDict, total=False):
    at: When | None
    known_at: When | None
    roles: Names | None
    """By default the principal's."""
    collections: Names | None
    mode: "Mode | None"
    """By default the best that the models allow."""
    limit: int
    max_chars: int | None
    """What the quotes of the hits may add up to."""
    recorded: bool
    """Whether it goes in the record of queries, as it does by default."""


class Lastro:
    """One tenant's workspace, acting as one principal. It is safe to share between threads.

    `db` is a file path or a `postgresql://` URL, created on first use. It and `tenant` default to `LASTRO_DB` and
    `LASTRO_TENANT`. `flows` are those that stored cases may need and that cannot be found by their module. `lease` is
    how many seconds other processes wait for this one, if it freezes, before they take its cases over. `models` are
    those that search may use, by default the ones that the environment names. `capabilities` are the ways to reach
    outside systems, or modules that hold them, by default the modules in `LASTRO_CAPABILITIES`. `duties` are periodic
    work for its workers, beside what every tenant has.
    """

    tenant: str
    principal: Principal
    model: Model | None
    """The language model that new cases are opened with, by default `LASTRO_MODEL`. "none" is none."""
    cases: Cases
    reviews: Reviews
    demands: Queue
    knowledge: Knowledge
    settings: Settings

    def __init__(
        self,
        db: str | os.PathLike[str] | None = None,
        *,
        tenant: str | None = None,
        principal: Principal | str | None = None,
        flows: Iterable[Flow | str] = (),
        clock: Clock | None = None,
        lease: float = LEASE_SECONDS,
        models: Models | None = None,
        model: Model | str | None = None,
        capabilities: Iterable[AnyCapability | str] | None = None,
        duties: "Iterable[Duty[Lastro]]" = (),
    ) -> None:
        self._catalog = Catalog(flows)
        self._duties = with_routine([Duty("connectors", timedelta(minutes=1), _run_connectors), *duties])
        if capabilities is None:
            capabilities = os.environ.get("LASTRO_CAPABILITIES", "").replace(",", " ").split()
        self.capabilities = Registry(capabilities_in(capabilities))
        self.model = Model.of(model or os.environ.get("LASTRO_MODEL"))
        self._clock = clock or Clock()
        self._database = open_database(address_of(db))
        self._models = models or Models.from_environment()
        self._guard: Callable[[Lastro, str], None] = lambda workspace, case: None
        self._shelves: dict[str, Shelf] = {}
        self._leases = Leases(self._database, self._clock, lease)
        self._wire(tenant or os.environ.get("LASTRO_TENANT") or "default", principal or current_user(), lambda: False)

    def run(
        self,
        flow: Flow | str,
        *inputs: object,
        named: Named = None,
        progress: Progress | None = None,
        wait: float = LONGEST_PAUSE,
    ) -> Case:
        """Run a case until it ends or waits for a person. Short for `cases.run`."""
        return self.cases.run(flow, *inputs, named=named, progress=progress, wait=wait)

    async def arun(self, flow: Flow | str, *inputs: object, named: Named = None, wait: float = LONGEST_PAUSE) -> Case:
        """`run`, without blocking the event loop."""
        import asyncio

        return await asyncio.to_thread(self.run, flow, *inputs, named=named, wait=wait)

    @property
    def documents(self) -> "Documents":
        return self.knowledge.documents

    @property
    def facts(self) -> "Facts":
        return self.knowledge.facts

    @property
    def sources(self) -> "Sources":
        return self.knowledge.sources

    @property
    def trust(self) -> "Trust":
        return self.knowledge.trust

    @property
    def events(self) -> "Events":
        from lastro.cases.reactions.service import Events

        return Events(self._engine)

    @property
    def connectors(self) -> "Connectors":
        from lastro.knowledge.connectors.service import Connectors

        return Connectors(self.knowledge.desk, self.events.add, self._catch_up)

    @property
    def privacy(self) -> "Privacy":
        from lastro.cases.erasure.service import Privacy

        return Privacy(self._engine)

    @property
    def samples(self) -> Samples:
        return Samples(self._engine)

    @property
    def duties(self) -> "Duties[Lastro]":
        return Duties(self._store, self._clock, self._duties, self, self._catch_up)

    @property
    def idempotency(self) -> Idempotency:
        return Idempotency(self._store, self._clock)

    def search(self, text: str, **options: Unpack[SearchOptions]) -> "Results":
        """The passages and facts that best answer a question."""
        return self.knowledge.search(text, **options)

    def now(self) -> datetime:
        """By the workspace's clock."""
        return self._clock.now()

    def drift(self, *paths: str | os.PathLike[str], capabilities: Iterable[AnyCapability | str] = ()) -> "Drift":
        """Compare these descriptions with one another, with the capabilities, and with the replies of connectors."""
        from lastro.knowledge.drift.service import check

        code = list(dict.fromkeys((*self.capabilities, *capabilities_in(capabilities))))
        return check(self.knowledge.desk, paths, code, self.connectors.replies())

    def acting_as(
        self,
        principal: Principal | str,
        *,
        tenant: str | None = None,
        _guard: "Callable[[Lastro, str], None] | None" = None,
    ) -> Self:
        """A workspace for someone else, on the same connections.

        The private `_guard` is given the workspace and a case that a new one would supersede, and raises to refuse.
        """
        other = copy(self)
        other._guard = _guard or self._guard
        return other._wire(tenant or self.tenant, principal, self._engine.stopping)

    def work(self, *, concurrency: int = 4, until_idle: bool = False, stop: threading.Event | None = None) -> list[str]:
        """Advance the due cases of every tenant, until `stop` is set or, with `until_idle`, none is left.

        Gives the cases that it had to leave for another worker, most often for want of their flow.
        """
        from lastro.cases.worker import Worker

        stop = stop or threading.Event()

        def engine_for(tenant: str) -> Engine:
            return copy(self)._wire(tenant, self.principal, stop.is_set)._engine

        rota = Rota(
            self._database,
            self._clock,
            self._duties,
            lambda tenant: self.acting_as(self.principal, tenant=tenant).duties,
        )

        def start_demands(tenant: str) -> None:
            self.acting_as(self.principal, tenant=tenant).demands.start_automated()

        return Worker(
            self._database, self._clock, self._leases, engine_for, concurrency, until_idle, stop, start_demands, rota
        ).run()

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wire(self, tenant: str, principal: Principal | str, stopping: Callable[[], bool]) -> Self:
        self.tenant = tenant
        self.principal = Principal(principal) if isinstance(principal, str) else principal
        self._store = Store(self._database, tenant)
        desk = Desk.open(self._store, self._shelves, self._clock, self.principal, self._models)
        self.knowledge = Knowledge(replace(desk, capabilities=TenantRegistry(self.capabilities, desk)))
        self.settings = self.knowledge.settings
        self._engine = Engine(
            self._store,
            self._clock,
            self._leases,
            self._catalog,
            self.knowledge,
            self._catch_up,
            stopping,
            self.model,
            lambda case: self._guard(self, case),
        )
        self.reviews = Reviews(
            self._store,
            self._clock,
            vet=self._engine.vet,
            catch_up=self._catch_up,
            guard=lambda review, roles: self.facts.require_standing(review, roles),
        )
        self.cases = Cases(self._engine, self.reviews, self.principal)
        self.demands = Queue(self._engine, self.reviews, self.principal)
        return self

    def _catch_up(self) -> None:
        with controls.unless_damaged():
            handlers: dict[str, outbox.Handler] = {
                DECIDED: self._on_decision,
                closing.RESTED: self._on_rest,
                ledger.SETTLED: lambda case: controls.drop_settled_questions(self.cases.log(case)),
                demands.CLOSED: self.demands.on_closed,
                demands.WORKED: self.demands.on_worked,
                alerts.RAISED: lambda alert: self.events.on_alert(alert),
                RECEIVED: lambda event: self.events.on_received(event),
                WRITTEN: lambda revision: self.events.on_written(revision),
            }
            outbox.drain(self._store, handlers)
        self._engine.escalate_overdue()

    def _on_rest(self, case: str) -> None:
        try:
            hook = self.cases.flow_of(case).rest_hook
        except InputError:  # a flow that is not at hand must not hold up the tenant's other news
            return
        if hook:
            hook(self, self.cases.get(case))

    def _on_decision(self, review: str) -> None:
        decided = self.reviews.get(review)
        if decided.question.scope:
            from lastro.knowledge import precedents

            precedents.record(self.knowledge, decided)
        if decided.case:
            controls.record_decision(controls.load(self._store, self._clock, decided.case), decided)
        elif decided.decision:
            self.facts.on_decision(decided.decision)


def _run_connectors(workspace: Lastro) -> dict[str, int]:
    return workspace.connectors.run_due() if workspace.knowledge.desk.own.current().settings_of(CONNECTOR) else {}


def current_user() -> str:
    try:
        return os.environ.get("LASTRO_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "anonymous"
