"""Turning news into cases, for the flows that a tenant has subscribed."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import Literal, NamedTuple

from lastro.cases import inputs
from lastro.cases.engine import Engine
from lastro.cases.flow import Flow
from lastro.cases.library import Library
from lastro.cases.shown import PinnedFiles, Shown
from lastro.cases.step import Step
from lastro.core.errors import LastroError
from lastro.core.principal import Principal
from lastro.knowledge import alert_words
from lastro.knowledge.alerts import find_alert
from lastro.knowledge.events import journal, outflow
from lastro.knowledge.events.envelope import DEEPEST, OWN_SOURCE, CloudEvent
from lastro.knowledge.events.journal import Entry
from lastro.knowledge.facts.ledger import Cause, writing
from lastro.knowledge.shelf import SUBSCRIPTION, Desk
from lastro.store import Transaction
from lastro.store.database import STORE_FAILED
from lastro.store.payloads import Payloads

Kind = Literal["event", "revision", "alert"]

_REQUESTER = "lastro.events"
_logger = logging.getLogger("lastro")


class Subscription(NamedTuple):
    flow: str
    module: str
    types: list[str]
    roles: list[str]
    """With which its cases read and call."""


def subscriptions(desk: Desk) -> list[Subscription]:
    settings = desk.own.current().settings_of(SUBSCRIPTION)
    return [Subscription(**json.loads(text)) for _, text in sorted(settings.items())]


class Starter:
    """Every step can be done twice, since the same inputs give the same case."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._store, self._desk = engine, engine.store, engine.knowledge.desk

    def announce(self, kind: Kind, id: str) -> None:
        """A flow that is not at hand, or that fails, is owed the news, and holds up nothing else."""
        for subscription in subscriptions(self._desk):
            if self._attempt(subscription, kind, id):
                owed = partial(_link, news=f"{kind}/{id}", flow=subscription.flow, case="", correlation="", depth=0)
                self._store.write(owed)

    def retry(self) -> dict[str, int]:
        subscribed, failures = {each.flow: each for each in subscriptions(self._desk)}, dict[str, str]()
        owed = self._store.query("SELECT event, flow FROM reactions WHERE tenant = :tenant AND case_id = ''")
        left = len(owed)
        for news, flow in owed:
            if flow in subscribed and (cause := self._attempt(subscribed[flow], *news.split("/", 1))):
                failures[flow] = cause
                continue
            left -= 1
            with self._store.transaction() as transaction:
                transaction.query(
                    "DELETE FROM reactions WHERE tenant = :tenant AND event = :news AND flow = :flow",
                    news=news,
                    flow=flow,
                )
        for flow in {flow for _, flow in owed}:
            with writing(self._desk, Cause("owed", "owed", DEEPEST)) as write:  # so deep that it starts nothing itself
                if flow in failures:
                    write.alert("VALIDATION_FAILURE", f"flow {flow}", alert_words.OWED(flow=flow, cause=failures[flow]))
                else:
                    write.all_clear("VALIDATION_FAILURE", f"flow {flow}")
        return {"retried": len(owed), "owed": left}

    def _attempt(self, subscription: Subscription, kind: Kind, id: str) -> str | None:
        """The code of what went wrong, if anything did."""
        requester, cause = Principal(_REQUESTER, frozenset(subscription.roles)), None
        flow, types = None, subscription.types
        try:
            flow = self._engine.catalog.of_case(subscription.flow, subscription.module)
            types = [each for patterns, _ in flow.triggers for each in patterns]
        except LastroError as error:
            cause = error.code
        news = self._events(kind, id, replace(self._desk, principal=requester), types)
        if not flow:
            return cause if next(news, None) else None
        for event in news:
            try:
                self._react(flow, requester, event)
            except Exception as error:
                if STORE_FAILED.describes(error):
                    raise
                cause = error.code if isinstance(error, LastroError) else type(error).__name__
                _logger.warning("An event of type %s could not start %s: %s", event.type, flow.name, error)
        return cause

    def _events(self, kind: Kind, id: str, desk: Desk, types: list[str]) -> Iterator[CloudEvent]:
        if kind == "revision":
            yield from outflow.of_changes(desk, int(id) - 1, int(id)) if _matches(outflow.UPDATED, types) else ()
            if _matches(outflow.DOCUMENT_CHANGED, types):
                # A document carries no lineage, so one that a reaction published could feed a loop unseen.
                changes = outflow.of_documents(desk, int(id) - 1, int(id))
                yield from (event for event in changes if event.data["by"] != _REQUESTER)
        elif kind == "alert":
            if (alert := find_alert(self._store, id)) and _matches(alert.kind, types):
                yield outflow.of_alert(desk, alert)
        elif (entry := journal.find(self._store, id)) and entry.body and _matches(entry.type, types):
            yield entry.event

    def _react(self, flow: Flow, requester: Principal, event: CloudEvent) -> None:
        entry = Entry.of(event, Payloads(self._store), self._engine.clock.micros(), "raised")
        for values in self._wanted(flow, requester, event):
            if event.depth > DEEPEST:
                if (event.source, event.type) != (OWN_SOURCE, "VALIDATION_FAILURE"):
                    with writing(self._desk, entry.cause) as write:
                        message = alert_words.LOOP(deepest=DEEPEST, type=event.type, flow=flow.name)
                        write.alert("VALIDATION_FAILURE", f"loop {entry.correlation}", message)
                return
            log, _ = self._engine.open(flow, inputs.pack(flow, values, {}), requester)
            # First, so that no effect of the case can echo back before its lineage is known.
            self._store.write(partial(_start, entry=entry, flow=flow.name, case=log.case))
            self._engine.submit(log, queue=True)

    def _wanted(self, flow: Flow, requester: Principal, event: CloudEvent) -> Iterator[tuple[object, ...]]:
        library = Library(self._engine.knowledge, "", requester)
        shown = Shown("on", flow.reads, PinnedFiles(Payloads(self._store)))
        step = Step(case="", goal=flow.purpose, _shown=shown, _library=lambda: library, _clock=self._engine.clock)
        for patterns, hook in flow.triggers:
            if _matches(event.type, patterns) and (given := hook({CloudEvent.__name__: event}, step)) is not None:
                for each in given if isinstance(given, list | Iterator) else [given]:
                    yield each if type(each) is tuple else (each,)


def _matches(type: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(type, pattern) for pattern in patterns)


def _start(transaction: Transaction, entry: Entry, flow: str, case: str) -> None:
    journal.keep(transaction, entry)
    _link(transaction, entry.key, flow, case, entry.correlation, entry.depth)


def _link(transaction: Transaction, news: str, flow: str, case: str, correlation: str, depth: int) -> None:
    transaction.query(
        "INSERT INTO reactions VALUES (:tenant, :news, :flow, :case, :correlation, :depth) ON CONFLICT DO NOTHING",
        news=news,
        flow=flow,
        case=case,
        correlation=correlation,
        depth=depth,
    )
