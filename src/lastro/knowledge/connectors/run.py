"""One run of one connector: read, set aside what does not fit, file the rest, and only then move the cursor."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Any

from lastro.core.clock import DAY
from lastro.core.errors import LastroError
from lastro.core.wording import Language, Reason
from lastro.knowledge.alerts import AlertKind
from lastro.knowledge.connectors import feeds, filing, standing, words
from lastro.knowledge.connectors.declaration import (
    Api,
    CloudEvents,
    Connector,
    Feed,
    Folder,
    OfFacts,
    Refresh,
    Trainings,
    Xapi,
)
from lastro.knowledge.connectors.items import Item, Mapper, Reading, key_of
from lastro.knowledge.connectors.misfits import Misfit
from lastro.knowledge.connectors.standing import Aside, State, Status
from lastro.knowledge.connectors.trainings import read_trainings
from lastro.knowledge.connectors.xapi import Statements
from lastro.knowledge.drift.manifests import shape_of
from lastro.knowledge.events import inflow
from lastro.knowledge.events.arrivals import Given
from lastro.knowledge.events.mappings import value_at
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.facts.ledger import Write, writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.shelf import Desk

Receive = Callable[[Given], inflow.Report]


@dataclass
class Outcome:
    connector: str
    status: Status = "ok"
    counts: Counter[str] = field(default_factory=Counter)
    """Of the items read, and of what became of their records or events."""
    aside: list[Aside] = field(default_factory=list)
    error: LastroError | None = None
    notes: list[Reason] = field(default_factory=list)
    upload: str | None = None
    """For `facts certify --upload`."""
    records: list[Fields] = field(default_factory=list)
    """Private."""

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "connector": self.connector,
            "status": self.status,
            "counts": dict(+self.counts),
            "upload": self.upload,
            "aside": [{"id": each.id, "cause": each.cause.say(language)} for each in self.aside],
            "error": self.error and self.error.to_json(language),
            "notes": [note.say(language) for note in self.notes],
        }


def run(
    desk: Desk,
    connector: Connector,
    receive: Receive | None = None,
    *,
    full: bool = False,
    confirm: bool = True,
    about: str | None = None,
) -> Outcome:
    """`full` ignores the cursor. `about` is the one subject to ask for, by the connector's `refresh`."""
    store = desk.own.store
    if not (state := standing.claim(store, connector.name, desk.clock.micros())):
        return Outcome(connector.name, "busy")
    try:
        return _Run(desk, connector, state, receive, about).run(full=full, confirm=confirm)
    finally:
        standing.release(store, connector.name)


class _Run:
    def __init__(
        self, desk: Desk, connector: Connector, state: State, receive: Receive | None, about: str | None
    ) -> None:
        self._desk, self._connector, self._state, self._receive, self._about = desk, connector, state, receive, about
        self._lens = Lens.open(desk).unrestricted()
        self._now, self._outcome = desk.clock.micros(), Outcome(connector.name)
        self._misfit: Reason | None = None
        self._cursor = state.cursor if state.declaration == connector.digest else None

    def run(self, *, full: bool, confirm: bool) -> Outcome:
        state, outcome, filed = self._state, self._outcome, None
        is_full = full or state.declaration != self._connector.digest or self._is_time_to_reread()
        try:
            if isinstance(connector := self._connector, Folder):
                reading = self._take_documents(connector)
            elif isinstance(connector, CloudEvents):
                self._take_events(reading := self._read(connector, is_full=is_full))
            else:
                reading = self._read(connector, is_full=is_full)
                filed = self._file(connector, reading, confirm=confirm or is_full)
            outcome.notes, outcome.counts["read"] = reading.notes, len(reading.items)
            self._put_aside(each for each in reading.items if each.unfit)
        except LastroError as error:
            outcome.error = error
        except Exception as error:  # recorded, so that one connector does not keep the others from running
            logging.getLogger("lastro").warning("The connector %s failed.", self._connector.name, exc_info=True)
            outcome.error = words.UNEXPECTED(kind=type(error).__name__)
        outcome.status = "unavailable" if outcome.error else "degraded" if outcome.aside else "ok"
        if not self._about:
            self._advance(is_full=is_full)
            with writing(self._desk) as write:
                self._alert(write)
        elif self._misfit:
            with writing(self._desk) as write:
                write.alert("KNOWLEDGE_DRIFT", topic(self._connector.name), self._misfit)
        with self._desk.own.store.transaction() as transaction:
            if filed:
                filed.remember(transaction)
            standing.set_aside(transaction, self._connector.name, outcome.aside, self._now)
            standing.save(transaction, self._connector.name, state)
        return outcome

    def _is_time_to_reread(self) -> bool:
        """A cursor brings only what changed, and all else would go stale unconfirmed."""
        if isinstance(self._connector, Folder):
            return False
        if isinstance(self._connector, CloudEvents | Trainings) and not self._connector.micros("reread_every"):
            return False
        freshness = self._lens.rules.sources[self._connector.source_id].freshness
        pause = self._connector.micros("reread_every") or (freshness // 2 if freshness else DAY)
        return self._now >= self._state.reread_at + pause

    def _read(self, feed: OfFacts, *, is_full: bool) -> Reading:
        if isinstance(feed, Trainings):
            return read_trainings(feed, self._lens)
        since = None if is_full else self._cursor
        if self._about and isinstance(feed.refresh, Refresh):
            received = list(feeds.about(self._desk, feed, feed.refresh, self._about))
        else:
            received = list(feeds.replies(self._desk, feed, since))
            self._state.shapes = shape_of([each.body for each in received])
        self._put_aside(Item(each.place, each.body, unfit=each.misfit) for each in received if each.misfit)
        items = [
            Item(fields.ENTRY(file=each.place, number=number), given)
            for each in received
            if not each.misfit
            for number, given in enumerate(each.items, 1)
        ]
        if feed.since:
            self._cursor = feeds.greatest([self._cursor, *(value_at(each.given, feed.since.field) for each in items)])
        if not isinstance(feed, Api):
            return Reading(items)
        is_whole = not (since or self._about or self._outcome.aside)
        unread = {key_of(feed, given) for each in received if each.misfit for given in each.items}
        return Reading(items, is_complete=is_whole and feed.complete, unread=unread)

    def _file(self, connector: OfFacts, reading: Reading, *, confirm: bool) -> filing.Filed:
        state = self._state
        if isinstance(connector, Api | Xapi):
            now = self._desk.clock.now()
            read = (
                Mapper(connector, now)
                if isinstance(connector, Api)
                else Statements(connector, self._lens, reading.items)
            )
            for item in reading.items:
                try:
                    read(item)
                except Unfit as unfit:
                    item.unfit = unfit
        elif (saving := f"{reading.version} {reading.observed_at}") != self._cursor:
            self._cursor, confirm = saving, True
        filing.vet(reading, connector, self._lens)
        # Each run must outrank the one before, even on a clock that went back or with an older copy of a file.
        state.observed_at = max(reading.observed_at or self._now, state.observed_at + 1)
        filed = filing.file(self._desk, connector, reading, state.observed_at, confirm=confirm)
        self._outcome.counts.update(filed.outcomes)
        self._outcome.records, self._outcome.upload = filed.records, filed.upload if filed.records else None
        return filed

    def _take_events(self, reading: Reading) -> None:
        assert self._receive, "events are never asked for as a refresh"
        for item in reading.items:
            report = self._receive([item.given])
            self._outcome.counts.update(report.outcomes)
            for refusal in report.refused:
                item.unfit = Unfit(Reason(**refusal.message.values["cause"]))

    def _take_documents(self, folder: Folder) -> Reading:
        from lastro.knowledge.connectors.folders import keep_in_step

        report = keep_in_step(self._desk, folder)
        self._outcome.counts.update(report.counts)
        items = [Item(each.id, None) for each in report.entries if each.outcome != "removed"]
        for file, error in report.refused:
            cause = words.FAILED(message=error.message, hint=error.hint)
            items.append(Item(folder.name, {"file": file}, unfit=Unfit(cause)))
        return Reading(items, report.notes)

    def _put_aside(self, items: Iterable[Item]) -> None:
        name = self._connector.name
        for item in items:
            assert item.unfit
            id = sha256(json.dumps([name, item.given]).encode()).hexdigest()[:12]
            cause = words.AT(place=item.place, cause=item.unfit.cause)
            self._outcome.aside.append(Aside(name, id, self._desk.clock.now(), cause, item.given))
            if isinstance(item.unfit, Misfit) and not self._misfit:
                self._misfit = words.MISFIT(name=name, aside=id, **item.unfit.sides._asdict())

    def _advance(self, *, is_full: bool) -> None:
        state, error = self._state, self._outcome.error
        state.status = self._outcome.status
        state.ran_at, state.counts = self._now, dict(+self._outcome.counts)
        state.failures = state.failures + 1 if error else 0
        state.error = asdict(words.FAILED(message=error.message, hint=error.hint)) if error else None
        state.not_before = self._now + int(min((getattr(error, "retry_after", None) or 0) * 1e6, DAY))
        if error:
            return
        state.succeeded_at, state.has_drifted = self._now, self._misfit is not None
        if state.declaration != self._connector.digest:
            state.declaration, state.cursor = self._connector.digest, None
        if is_full:
            state.reread_at = self._now
        if not (self._outcome.aside and isinstance(self._connector, Feed)):  # else it is asked for again
            state.cursor = self._cursor

    def _alert(self, write: Write) -> None:
        name, error = self._connector.name, self._outcome.error
        conditions: dict[AlertKind, Reason | None]
        if error:  # which says nothing of whether the rest has been mended
            source = self._connector.source_id or words.ITS_FOLDER()
            conditions = {"SOURCE_UNAVAILABLE": words.UNAVAILABLE(name=name, source=source, cause=error.code)}
        else:
            refusals = words.REFUSALS(name=name) if self._outcome.aside and not self._misfit else None
            conditions = {"SOURCE_UNAVAILABLE": None, "KNOWLEDGE_DRIFT": self._misfit, "VALIDATION_FAILURE": refusals}
        for kind, message in conditions.items():
            if message:
                write.alert(kind, topic(name), message)
            else:
                write.all_clear(kind, topic(name))


def topic(connector: str) -> str:
    return f"connector {connector}"
