"""Asking the facts."""

from collections.abc import Callable
from typing import TypedDict, Unpack

from lastro.core.period import When
from lastro.knowledge.facts import conflicts, entities, graph, refusals
from lastro.knowledge.facts.answers import Answer, answer, answers
from lastro.knowledge.facts.changes import Change, changes_between
from lastro.knowledge.facts.fields import LONGEST_NAME
from lastro.knowledge.facts.history import Version, versions
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rows import address_of
from lastro.knowledge.scope import Names
from lastro.knowledge.shelf import Desk


class AsOf(TypedDict, total=False):
    at: When | None
    """Valid time. By default, now. A day is its last instant."""
    known_at: When | None
    """Recorded time. By default, all that is recorded. Ages count up to it."""
    roles: Names | None
    """By default, the principal's."""


class Queries:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def get(self, subject: str, predicate: str, **as_of: Unpack[AsOf]) -> Answer:
        """What the sources say, and whether they agree."""
        lens, latest = self._refreshed(lambda lens: lens.of_key((subject, predicate)), as_of)
        return answer((subject, predicate), latest, lens.now)

    def about(self, subject: str, prefix: str = "", **as_of: Unpack[AsOf]) -> dict[str, Answer]:
        """By predicate, for those that start with `prefix`."""
        lens, latest = self._refreshed(
            lambda lens: [
                each for each in lens.latest("l.subject = :s", s=subject) if each.predicate.startswith(prefix)
            ],
            as_of,
        )
        return {each.predicate: each for each in answers(latest, lens.now)}

    def hidden(self, subject: str, *prefixes: str, **as_of: Unpack[AsOf]) -> list[str]:
        """Those of the prefixes under which something is kept from the reader. It is for whoever would otherwise take
        silence for proof, and tells no more than that."""
        latest = Lens.open(self._desk, **as_of).latest("l.subject = :s", s=subject)
        said = [each for each in latest if each.holds]
        seen = {(each.predicate, each.row.object) for each in said if each.readable}
        unseen = {each.predicate for each in said if (each.predicate, each.row.object) not in seen}
        return [prefix for prefix in prefixes if any(each.startswith(prefix) for each in unseen)]

    def relations(
        self, subject: str, *predicates: str, direction: graph.Direction = "out", **as_of: Unpack[AsOf]
    ) -> list[graph.Relation]:
        """Those that leave a subject, or with `direction="in"` those that point at it."""
        return graph.relations(Lens.open(self._desk, **as_of), [subject], predicates, direction)

    def walk(
        self,
        start: str,
        *predicates: str,
        direction: graph.Direction = "both",
        depth: int = 2,
        limit: int = 1000,
        **as_of: Unpack[AsOf],
    ) -> graph.Walk:
        """The relations within `depth` steps, which is 10 at most."""
        return graph.walk(Lens.open(self._desk, **as_of), start, predicates, direction, depth, limit)

    def find(self, name: str, *, kind: str | None = None, **as_of: Unpack[AsOf]) -> list[entities.Entity]:
        """The entities with this id, code, name or alias, or with these words in a name. Accents do not matter."""
        return entities.find(Lens.open(self._desk, **as_of), name.strip()[:LONGEST_NAME], kind)

    def subjects(self, kind: str, **as_of: Unpack[AsOf]) -> list[str]:
        """The semantic ids that start with `kind:`, of which something holds."""
        return entities.of_kind(Lens.open(self._desk, **as_of), kind.rstrip(":"))

    def history(self, subject: str, predicate: str | None = None, **as_of: Unpack[AsOf]) -> list[Version]:
        """Every version from every source, in the order recorded."""
        lens, where = Lens.open(self._desk, **as_of), "l.subject = :s" + (" AND l.predicate = :p" if predicate else "")
        return versions(lens, [record for record in lens.every(where, s=subject, p=predicate) if record.readable])

    def show(self, id: str, **as_of: Unpack[AsOf]) -> Version:
        """What a citation's `version` names, even if it was since replaced or revoked."""
        return self._version(Lens.open(self._desk, **as_of), id)

    def conflicts(self, *, settled: bool = False, **as_of: Unpack[AsOf]) -> list[conflicts.Conflict]:
        """Those of any period that wait for a decision. `settled` adds those that a person or a policy ended."""
        return list(conflicts.conflicts(Lens.open(self._desk, **as_of), settled=settled))

    def changes(self, after: int, last: int | None = None, *, roles: Names | None = None) -> list[Change]:
        """What the revisions after `after`, and up to `last`, did to records."""
        found = changes_between(Lens.open(self._desk, roles=roles), after, last)
        return [change for change in found if change.record.readable]

    def _refreshed(self, select: Callable[[Lens], list[Record]], as_of: AsOf) -> tuple[Lens, list[Record]]:
        """Where a capability is registered for a stale record's source, it is asked first. The past is never."""
        latest = select(lens := Lens.open(self._desk, **as_of))
        if as_of.get("known_at") is None and self._desk.capabilities.refreshes:
            from lastro.knowledge.refresh import refresh

            if refresh(self._desk, (each for each in latest if each.readable and not each.is_advisory), lens.roles):
                latest = select(lens := Lens.open(self._desk, **as_of))
        return lens, latest

    def _version(self, lens: Lens, id: str) -> Version:
        line, _ = address_of(lens.tenant, id) or (0, 0)
        for version in versions(lens, lens.every("l.line = :line", line=line)):
            if version.record.id == id and version.record.readable:
                return version
        raise refusals.UNKNOWN(id=id)
