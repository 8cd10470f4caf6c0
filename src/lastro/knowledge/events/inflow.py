"""Taking events in: keep each once, and derive the state that its mappings declare."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lastro.core.clock import from_micros
from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge import alert_words
from lastro.knowledge.events import RECEIVED, journal, mappings
from lastro.knowledge.events.arrivals import Given, arrivals
from lastro.knowledge.events.envelope import OWN_SOURCE, CloudEvent
from lastro.knowledge.events.journal import Entry, Outcome
from lastro.knowledge.facts.fields import REFUSED, Unfit
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.facts.service import Facts
from lastro.knowledge.shelf import Desk
from lastro.store import Transaction, outbox
from lastro.store.payloads import Payloads

_MOST_LISTED = 1000

_OTHER_CONTENT = Wording(
    "events.other_content",
    en="{source} already sent an event {id} that said something else. Give this one an id of its own.",
    pt="{source} já enviou um evento {id} que dizia outra coisa. Dê a este um id próprio.",
)
_NOT_APPLIED = Problem(
    "event_not_applied",
    en=("{place}: the event was kept, but not all its facts. {cause}", "Mend that, and run `lastro events apply`."),
    pt=(
        "{place}: o evento foi guardado, mas nem todos os seus fatos. {cause}",
        "Corrija e rode `lastro events apply`.",
    ),
)
_SOME_REFUSED = Problem(
    "events_refused",
    en=("Refused: {count}. {first}", "Everything else went in. {hint}"),
    pt=("Recusados: {count}. {first}", "Todo o resto entrou. {hint}"),
)


@dataclass
class Report:
    outcomes: Counter[str] = field(default_factory=Counter)
    facts: Counter[str] = field(default_factory=Counter)
    """What became of the records that the events gave."""
    refused: list[LastroError] = field(default_factory=list)
    """The first thousand."""
    kept_unapplied: int = 0
    """How many of the refused were kept, and can be applied later."""

    @property
    def counts(self) -> dict[str, int]:
        return {name: self.outcomes[name] for name in ("applied", "unmapped", "duplicate", "refused")}

    @property
    def error(self) -> LastroError | None:
        """Sums up what was refused."""
        for first in self.refused:
            return _SOME_REFUSED(count=self.counts["refused"], first=first.message, hint=first.hint)
        return None

    def refuse(self, error: LastroError) -> None:
        self.outcomes["refused"] += 1
        if len(self.refused) < _MOST_LISTED:
            self.refused.append(error)

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        refused = [error.to_json(language) for error in self.refused]
        summary = {"error": self.error.to_json(language)} if self.error else {}
        return {"counts": self.counts, "facts": dict(+self.facts), "refused": refused, **summary}


def receive(desk: Desk, given: Given, traced: Callable[[CloudEvent], CloudEvent]) -> Report:
    """`traced` fills in an event's lineage. An event is kept before it is applied, and the outbox finishes the rest."""
    report, store = Report(), desk.own.store
    payloads = Payloads(store)
    for place, event in arrivals(given):
        if isinstance(event, Unfit):
            report.refuse(REFUSED(place=place, cause=event.cause))
            continue
        entry = Entry.of(traced(event), payloads, desk.clock.micros(), "received")
        if event.source == OWN_SOURCE:  # a broker has sent it back
            report.outcomes["duplicate"] += 1
        elif (earlier := journal.find(store, entry.key) or _keep(desk, entry)) is None:
            derive(desk, entry, report, place)
        elif earlier.digest == entry.digest:
            report.outcomes["duplicate"] += 1
        else:
            report.refuse(REFUSED(place=place, cause=_OTHER_CONTENT(source=event.source, id=event.id)))
    return report


def derive(desk: Desk, entry: Entry, report: Report, place: Reason | None = None) -> None:
    """File the facts that the mappings take from an event. Doing it again changes nothing."""
    event, happened = entry.event, from_micros(entry.happened_at)
    outcome: Outcome = "unmapped"
    cause = None
    try:
        records = [
            each for mapping in mappings.in_force(desk.own.current()) for each in mapping.records(event, happened)
        ]
    except Unfit as unfit:
        records, cause = [], unfit.cause
        with writing(desk, entry.cause) as write:
            write.alert("VALIDATION_FAILURE", f"event {entry.key}", alert_words.MAPPING_FAILED(type=event.type))
    if records:
        filed = Facts(desk.trusted(), entry.cause).add(records)
        report.facts.update(filed.outcomes)
        outcome, cause = "applied", next((refusal.error.message.values["cause"] for refusal in filed.refused), None)
    if cause:
        report.kept_unapplied += 1
        report.refuse(_NOT_APPLIED(place=place or f"{event.source} {event.id}", cause=_as_reason(cause)))
    else:
        report.outcomes[outcome] += 1
    if (outcome := "refused" if cause else outcome) != entry.outcome:
        journal.settle(desk.own.store, entry.key, outcome)
        if entry.outcome == "refused":
            with writing(desk, entry.cause) as write:
                write.all_clear("VALIDATION_FAILURE", f"event {entry.key}")


def _keep(desk: Desk, entry: Entry) -> Entry | None:
    """The earlier one, if another process has just kept it."""

    def write(transaction: Transaction) -> Entry | None:
        if not journal.keep(transaction, entry):
            return journal.find(transaction, entry.key)
        outbox.publish(transaction, RECEIVED, event=entry.key)
        return None

    return desk.own.store.write(write)


def _as_reason(cause: Reason | dict[str, Any]) -> Reason:
    return cause if isinstance(cause, Reason) else Reason(**cause)
