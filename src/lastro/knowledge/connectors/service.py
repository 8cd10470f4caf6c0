"""`lastro.connectors`: declaring them, running them, and seeing how they stand."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from lastro.core.clock import from_micros
from lastro.core.errors import Problem
from lastro.core.wording import Language, Reason, Wording
from lastro.knowledge.connectors import CONNECTOR, standing, words
from lastro.knowledge.connectors.declaration import KINDS, Connector, Feed, Folder, Refresh, parse
from lastro.knowledge.connectors.run import Outcome, Receive, run, topic
from lastro.knowledge.connectors.standing import Aside, State
from lastro.knowledge.connectors.statements import Ledger
from lastro.knowledge.facts import fields, refusals
from lastro.knowledge.facts.fields import Fields
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.scope import Names, may_read
from lastro.knowledge.shelf import Desk
from lastro.readers import Source

_GRACE = 120_000_000
_PAUSE = 60_000_000

_TWICE = Wording("connectors.twice", en="Another entry has the name {name}.", pt="Outro item tem o nome {name}.")
_UNKNOWN = Problem(
    "connector_not_found",
    en=("There is no connector {name}.", "Run `lastro connectors list`, with the same --db and --tenant."),
    pt=("Não existe o conector {name}.", "Rode `lastro connectors list`, com os mesmos --db e --tenant."),
)
_NOT_ASIDE = Problem(
    "aside_not_found",
    en=("Nothing was set aside under {name}.", "Run `lastro connectors aside`, and give an id or a connector."),
    pt=("Nada foi posto de lado sob {name}.", "Rode `lastro connectors aside`, e informe um id ou um conector."),
)


@dataclass(frozen=True)
class Health:
    connector: Connector
    state: State
    aside: int
    """How many things it keeps set aside."""
    is_overdue: bool
    """It should have run twice since it last did, so no worker seems to be running."""

    @property
    def error(self) -> Reason | None:
        return Reason(**self.state.error) if self.state.error else None

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        state = self.state
        times = {"last_run": state.ran_at, "last_success": state.succeeded_at}
        return {
            "connector": self.connector.name,
            "source": self.connector.source_id,
            "status": state.status,
            "overdue": self.is_overdue,
            **{name: from_micros(at).isoformat() if at else None for name, at in times.items()},
            "failures": state.failures,
            "error": self.error and self.error.say(language),
            "cursor": state.cursor,
            "counts": state.counts,
            "aside": self.aside,
            "reply_shapes": state.shapes,
        }


class Connectors:
    def __init__(self, desk: Desk, receive: Receive | None = None, then: Callable[[], None] = lambda: None) -> None:
        """`receive` takes events in, and `then` passes on the news that a run leaves."""
        self._desk, self._store, self._receive, self._then = desk, desk.own.store, receive, then

    def add(self, declarations: str | os.PathLike[str] | Iterable[Fields]) -> list[str]:
        """Each replaces the one of its name, which then reads everything again. A bad one raises, and none goes in."""
        file = Path(declarations) if isinstance(declarations, str | os.PathLike) else None
        given: dict[str, Connector] = {}
        for place, entry in fields.entries(file or declarations, "connectors"):
            with fields.refusing(place):
                connector = parse(entry, file.parent if file else Path())
                if given.setdefault(connector.name, connector) is not connector:
                    raise fields.Unfit(_TWICE(name=connector.name))
        known = self._declared()
        with writing(self._desk) as write:
            for name, connector in given.items():
                if not isinstance(connector, Folder) and connector.source_id not in write.lens.rules.sources:
                    raise refusals.UNKNOWN_SOURCE(id=connector.source_id)
                if known.get(name) != connector:
                    write.declare(CONNECTOR, name, connector.to_json())
        return list(given)

    def remove(self, name: str) -> None:
        """With its cursor, its alerts and what it set aside. Its facts or documents stay."""
        self._named([name])
        with writing(self._desk) as write:
            write.declare(CONNECTOR, name, None)
            standing.forget(write.transaction, name)
            for kind in ("SOURCE_UNAVAILABLE", "KNOWLEDGE_DRIFT", "VALIDATION_FAILURE"):
                write.all_clear(kind, topic(name))

    def all(self) -> list[Connector]:
        """In the order in which they run."""
        return list(self._declared().values())

    def run(self, *names: str, full: bool = False) -> list[Outcome]:
        """These now, or all. `full` reads everything, and not only what is past the cursor."""
        outcomes = [run(self._desk, each, self._receive, full=full) for each in self._named(names)]
        self._then()
        return outcomes

    def run_due(self) -> dict[str, int]:
        """Private. The workers' duty. It counts the runs by how they went."""
        states, now = standing.states(self._store), self._desk.clock.micros()
        due = (each for each in self.all() if _is_due(each, states.get(each.name, State()), now))
        return Counter(run(self._desk, each, self._receive, confirm=False).status for each in due)

    def refresh(self, source: str, subject: str, predicate: str) -> list[Fields]:
        """Private. Ask again for a stale value, from the connector that gave it. Gives the records, already filed."""
        records: list[Fields] = []
        states, now = standing.states(self._store), self._desk.clock.micros()
        for each in self.all():
            if isinstance(each, Feed) and each.refresh and each.source_id == source:
                state, about = states.get(each.name, State()), subject if isinstance(each.refresh, Refresh) else None
                has_rested = now >= max(state.not_before, 0 if about else state.reread_at + _PAUSE)
                if has_rested and Ledger(self._store, each.name).knows(subject, predicate):
                    outcome = run(self._desk, each, full=True, about=about)
                    if outcome.error:
                        raise outcome.error
                    records += (record for record in outcome.records if record["subjectId"] == subject)
        return records

    def health(self) -> list[Health]:
        states, now = standing.states(self._store), self._desk.clock.micros()
        aside = Counter(each.connector for each in standing.asides(self._store))
        found = []
        for each in self.all():
            state = states.get(each.name, State())
            is_overdue = 0 < state.ran_at < now - 2 * (each.micros("every") or 0) - _GRACE
            found.append(Health(each, state, aside[each.name], is_overdue))
        return found

    def aside(self, *names: str, roles: Names | None = None) -> list[Aside]:
        """By id or by connector, or all. Only a reader who may see every fact of the source gets the content."""
        found, lens, declared = self._aside(names), Lens.open(self._desk, roles=roles), self._declared()

        def is_readable(connector: Connector) -> bool:
            if isinstance(connector, Folder):
                return may_read(lens.roles or frozenset(), connector.options().get("readers", ()))
            own = (*lens.rules.policies.values(), *getattr(connector, "facts", ()))
            limits = [lens.rules.sources[connector.source_id].readers, *map(fields.roles, own)]
            return all(may_read(lens.roles or frozenset(), each) for each in limits)

        hidden = {name for name, each in declared.items() if not is_readable(each)}
        return [each._replace(body=None, cause=words.HIDDEN()) if each.connector in hidden else each for each in found]

    def discard(self, *names: str) -> int:
        """Erase what was set aside, by id or by connector."""
        keys = [(each.connector, each.id) for each in self._aside(names)] if names else []
        self._store.write(lambda transaction: standing.discard(transaction, keys))
        return len(keys)

    def replies(self) -> Iterator[Source]:
        """Private. For `drift`: the shapes of what each API last answered."""
        for each in self.health():
            if isinstance(feed := each.connector, Feed) and each.state.shapes and (feed.operation or feed.url):
                operation = feed.operation or f"GET {urlsplit(feed.url or '').path or '/'}"
                seen = [{"operation": operation, "body": shape} for shape in each.state.shapes]
                yield Source(topic(feed.name), json.dumps({"replies": seen}, indent=1).encode())

    def _aside(self, names: Iterable[str]) -> list[Aside]:
        found = standing.asides(self._store)
        for name in set(names) - {each.id for each in found} - self._declared().keys():
            raise _NOT_ASIDE(name=name)
        return [each for each in found if not names or {each.id, each.connector} & {*names}]

    def _declared(self) -> dict[str, Connector]:
        found = (parse(json.loads(text)) for text in self._desk.own.current().settings_of(CONNECTOR).values())
        return {each.name: each for each in sorted(found, key=lambda each: (KINDS.index(each.kind), each.name))}

    def _named(self, names: Iterable[str]) -> list[Connector]:
        declared = self._declared()
        for name in set(names) - declared.keys():
            raise _UNKNOWN(name=name)
        return [declared[name] for name in names or declared]


def _is_due(connector: Connector, state: State, now: int) -> bool:
    is_new = state.declaration != connector.digest and not state.failures
    return is_new or now >= max(state.ran_at + (connector.micros("every") or 0), state.not_before)
