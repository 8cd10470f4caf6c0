"""The knowledge base as a case reads it, and whether what it read still holds."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from lastro.cases.events import Ref, Task
from lastro.cases.notes import Note
from lastro.cases.state import State
from lastro.core.evidence import Citation
from lastro.core.principal import Principal
from lastro.knowledge.service import Knowledge
from lastro.knowledge.versions.past import Moment
from lastro.readers import Source
from lastro.store.payloads import Payloads

if TYPE_CHECKING:
    from lastro.knowledge.documents.editions import Edition

T = TypeVar("T")

NOW = "now"

_MOST_TRIES = 10
_SAME_MOMENT = 1_000_000


class Reading(NamedTuple):
    """A question put to the base, in a form that can be put again."""

    kind: Literal["documents", "facts"]
    name: str
    """A collection, or a query of the facts as JSON."""
    at: str | None
    """An instant, a day, `NOW` for whenever it is put, or None for any time."""


Readings = Mapping[Reading, str]
"""Each with the digest of its answer."""


class Ground(NamedTuple):
    """Something in the base that work rests on, and the time for which it was read. None is now."""

    citation: Citation
    at: str | None


class Library:
    """It reads as the case's requester, with the access roles that they held, whichever process runs the case."""

    def __init__(self, knowledge: Knowledge, case: str, requester: Principal) -> None:
        self.case = case
        self._knowledge, self._requester = knowledge, requester
        self._sources: dict[tuple[str, str], Source] = {}

    @classmethod
    def of_case(cls, knowledge: Knowledge, case: str, opening: Note) -> "Library":
        return cls(knowledge, case, Principal(opening.by or "", frozenset(opening.roles)))

    @cached_property
    def knowledge(self) -> Knowledge:
        return Knowledge(replace(self._knowledge.desk, principal=self._requester))

    def source(self, edition: "Edition") -> Source:
        """Loaded and parsed once, however many steps open it."""
        key = edition.id, edition.version
        return self._sources.get(key) or self._sources.setdefault(key, edition.source())

    def digest(self, reading: Reading) -> str:
        if reading.kind == "facts":
            from lastro.cases import facts

            return facts.digest_of(facts.ask(self.knowledge, reading))
        at = self.knowledge.desk.clock.now() if reading.at == NOW else reading.at
        return self.knowledge.documents.fingerprint(reading.name, at=at)

    def timed(self, read: Callable[[], T], moments: list[Moment]) -> T:
        """Read, and note in `moments` how the base stood, so that the reading can be put to it again as it was."""
        for _ in range(_MOST_TRIES):
            moment, result = Moment.of(self.knowledge.desk), read()
            if moment.is_still(self.knowledge.desk):
                break
        if not moments or moments[-1][:-1] != moment[:-1] or moment.clock - moments[-1].clock > _SAME_MOMENT:
            moments.append(moment)
        return result

    def outdated(self, state: State, tasks: Iterable[Task], payloads: Payloads) -> list[Task]:
        """Those that would now be told something else, and those that handed work to them, which come earlier."""
        works = {task: work for task in tasks if (work := state.work.get(task))}
        read = {task: load(payloads, work.read) for task, work in works.items() if work.read}
        now = {reading: self.digest(reading) for reading in {each for readings in read.values() for each in readings}}
        found = {task for task, readings in read.items() if not readings.items() <= now.items()}
        for task, work in reversed(works.items()):
            if not found.isdisjoint(work.delegated):
                found.add(task)
        return [task for task in works if task in found]


def stage(payloads: Payloads, readings: Readings, rests_on: Iterable[Ground]) -> Ref:
    grounds = [[citation.to_json(), at] for citation, at in rests_on]
    return payloads.stage(json.dumps({"readings": list(readings.items()), "grounds": grounds}).encode())


def load(payloads: Payloads, ref: Ref) -> Readings:
    return {Reading(*reading): digest for reading, digest in json.loads(payloads[ref])["readings"]}


def grounds(payloads: Payloads, ref: Ref) -> list[Ground]:
    return [Ground(Citation(**citation), at) for citation, at in json.loads(payloads[ref])["grounds"]]
