"""`lastro.events`: CloudEvents in and out, and which flows they start."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain, islice
from typing import Any

from lastro.cases.catalog import home_of
from lastro.cases.engine import Engine
from lastro.cases.flow import Flow
from lastro.cases.reactions.lineage import Tracer
from lastro.cases.reactions.starting import Starter, Subscription, subscriptions
from lastro.core.errors import Problem
from lastro.knowledge import alerts
from lastro.knowledge.acknowledgements import is_shown
from lastro.knowledge.events import inflow, journal, mappings, outflow
from lastro.knowledge.events.arrivals import Given
from lastro.knowledge.events.envelope import CloudEvent
from lastro.knowledge.facts import fields, permissions, refusals
from lastro.knowledge.facts.fields import Fields
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.scope import Names, may_read, names
from lastro.knowledge.shelf import SUBSCRIPTION
from lastro.knowledge.sources import Declarations

_NO_TRIGGERS = Problem(
    "flow_without_triggers",
    en=("The flow {flow} declares no event that starts it.", 'Give it a function with @flow.on("EventType").'),
    pt=("O fluxo {flow} não declara nenhum evento que o inicie.", 'Dê a ele uma função com @flow.on("TipoDeEvento").'),
)
_NO_SUCH_RULE = Problem(
    "event_rule_not_found",
    en=("There is no {name} to take away.", "Run `lastro events rules` to see the mappings and subscriptions."),
    pt=("Não há {name} para retirar.", "Rode `lastro events rules` para ver os mapeamentos e as assinaturas."),
)


class Events:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._store, self._desk = engine, engine.store, engine.knowledge.desk

    def add(self, events: Given) -> inflow.Report:
        """Take in a file, an event or several. The cases that they start are queued, for a worker."""
        try:
            return inflow.receive(self._desk, events, Tracer(self._store, self._engine.clock))
        finally:
            self._engine.catch_up()

    def apply(self) -> inflow.Report:
        """Put the events that had no mapping, or did not fit one, through the mappings as they are now."""
        self._require_standing("events")
        report = inflow.Report()
        for entry in journal.entries(self._store):
            if entry.outcome in ("received", "unmapped", "refused"):
                inflow.derive(self._desk, entry, report)
        self._engine.catch_up()
        return report

    def received(self, *, type: str = "*", limit: int = 100, roles: Names | None = None) -> list[dict[str, Any]]:
        """The latest first, each with the cases that it started. Only a reader who may see every fact gets the data."""
        found = (each for each in journal.entries(self._store, newest_first=True) if fnmatchcase(each.type, type))
        lens = Lens.open(self._desk, roles=roles)
        return [self._shown(entry, lens) for entry in islice(found, limit)]

    def outgoing(self, after: int = 0, *, until: int | None = None, roles: Names | None = None) -> list[CloudEvent]:
        """The changes and alerts of the revisions after `after` and up to `until`, in order, for others to follow."""
        desk = replace(self._desk, principal=replace(self._desk.principal, roles=self._desk.roles(roles)))
        last = desk.own.current().revision.number if until is None else until
        news = (*outflow.of_changes(desk, after, last), *outflow.of_documents(desk, after, last))
        changes = [(event.data["revision"], event) for event in news]
        shown = (each for each in alerts.raised_in(self._store, after, last) if is_shown(desk, each))
        raised = [(each.revision, outflow.of_alert(desk, each)) for each in shown]
        return [event for _, event in sorted([*changes, *raised], key=lambda pair: pair[0] or 0)]

    def map(self, declarations: Declarations) -> list[str]:
        """Declare mappings, each replacing the one of its name. A bad one raises, and then none goes in."""
        named, given = [], list(fields.entries(declarations, "mappings"))
        with writing(self._desk) as write:
            for place, entry in given:
                with fields.refusing(place):
                    mapping = mappings.EventMapping.parse(entry)
                if mapping.source_id not in write.lens.rules.sources:
                    raise refusals.UNKNOWN_SOURCE(id=mapping.source_id)
                named.append(mapping.name)
                if entry not in self.mappings():
                    self._require_standing(mapping.name)
                    write.declare(mappings.MAPPING, mapping.name, entry)
        return named

    def unmap(self, name: str) -> None:
        """The facts that it gave stay."""
        self._require_standing(name)
        self._take_away(mappings.MAPPING, name)

    def mappings(self) -> Sequence[Fields]:
        return mappings.declared(self._desk.own.current())

    def subscribe(self, flow: Flow | str, *, roles: Names = ()) -> Subscription:
        """From now on, the events that the flow declares start its cases, which read and call with these roles."""
        flow = self._engine.catalog.find(flow)
        if not (types := sorted({each for patterns, _ in flow.triggers for each in patterns})):
            raise _NO_TRIGGERS(flow=flow.name)
        self._engine.catch_up()  # so that older news starts nothing
        subscription = Subscription(flow.name, home_of(flow), types, sorted(names(roles)))
        if subscription not in self.subscriptions():
            with writing(self._desk) as write:
                write.declare(SUBSCRIPTION, flow.name, subscription._asdict())
        return subscription

    def unsubscribe(self, flow: str) -> None:
        self._take_away(SUBSCRIPTION, flow)

    def subscriptions(self) -> list[Subscription]:
        return subscriptions(self._desk)

    def rules_json(self) -> dict[str, Any]:
        """Private."""
        return {"mappings": self.mappings(), "subscriptions": [each._asdict() for each in self.subscriptions()]}

    def on_received(self, event: str) -> None:
        """Private. For the outbox. It also finishes what a process that died had only kept."""
        if (entry := journal.find(self._store, event)) and entry.outcome == "received":
            inflow.derive(self._desk, entry, inflow.Report())
        Starter(self._engine).announce("event", event)

    def on_written(self, revision: str) -> None:
        """Private."""
        Starter(self._engine).announce("revision", revision)

    def on_alert(self, alert: str) -> None:
        """Private."""
        alerts.log_alert(self._store, alert)
        Starter(self._engine).announce("alert", alert)

    def retry(self) -> dict[str, int]:
        """Start the cases that could not be started when their event came."""
        return Starter(self._engine).retry()

    def _require_standing(self, what: str) -> None:
        """A mapping can copy any event, and write over any record."""
        audiences = chain(permissions.of_all(Lens.open(self._desk)), map(fields.roles, self._templates()))
        permissions.require(self._desk, what, audiences)

    def _take_away(self, kind: str, name: str) -> None:
        if name not in self._desk.own.current().settings_of(kind):
            raise _NO_SUCH_RULE(name=name)
        with writing(self._desk) as write:
            write.declare(kind, name, None)

    def _shown(self, entry: journal.Entry, lens: Lens) -> dict[str, Any]:
        shown, rules = entry.to_json(), lens.rules_now
        # No mapping need match for an event to carry what some source or policy keeps from this reader.
        limits = [source.readers for source in rules.sources.values()]
        limits += (fields.roles(each) for each in (*rules.policies.values(), *self._templates()))
        if entry.outcome == "raised" or not all(may_read(lens.roles or frozenset(), each) for each in limits):
            hidden = ("data", "data_base64", "subject")
            shown["event"] = {name: value for name, value in shown["event"].items() if name not in hidden}
        started = "SELECT case_id FROM reactions WHERE tenant = :tenant AND event = :key ORDER BY case_id"
        return shown | {"cases": [case for (case,) in self._store.query(started, key=entry.key)]}

    def _templates(self) -> list[Fields]:
        return [fact for mapping in mappings.in_force(self._desk.own.current()) for fact in mapping.facts]
