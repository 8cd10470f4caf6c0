"""One step's use of the knowledge base: within its role's `reads`, remembered, and open to citation."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from lastro.cases.library import NOW, Library, Reading
from lastro.cases.shown import Shown
from lastro.core.clock import from_micros
from lastro.core.errors import Mistake, Problem, Withheld
from lastro.core.evidence import Citation
from lastro.core.period import When, parse_when
from lastro.knowledge.scope import Names, is_within, names
from lastro.readers import Source

if TYPE_CHECKING:
    from lastro.knowledge.documents.editions import Edition
    from lastro.knowledge.facts.records import Record
    from lastro.knowledge.search.results import Results

UNDECLARED = Problem(
    "undeclared_read",
    en=("The role {role} may not read {name}.", 'Add "{name}" to its `reads`.'),
    pt=("O papel {role} não pode ler {name}.", 'Acrescente "{name}" ao seu `reads`.'),
    kind=Mistake,
)


class Consultation:
    def __init__(self, library: Library, shown: Shown) -> None:
        self._library, self._shown = library, shown

    def search(
        self, question: str, collections: Names | None, at: When | None, limit: int, max_chars: int | None
    ) -> "Results":
        within = self._collections(collections, written(at) or NOW)
        results = self._library.knowledge.search(
            question, collections=within, at=at, limit=limit, max_chars=max_chars, case=self._library.case
        )
        self._shown.show((hit.citation for hit in results.hits), written(at))
        self._shown.values += [hit.citation for hit in results.hits]
        return results

    def documents(self, collections: Names | None, at: When | None) -> list["Edition"]:
        within = self._collections(collections, written(at))
        return self._library.knowledge.documents.in_force(collections=within, at=at)

    def open(self, edition: "Edition") -> Source:
        self._allowed(edition.card.collection)
        source = self._shown.opened[edition.id, edition.version] = self._library.source(edition)
        now, period = self._library.knowledge.desk.clock.micros(), edition.period
        nearest = min(max(now, period.start), period.end - 1)  # it was chosen for its own period
        self._shown.kept[edition.id, edition.version] = None if nearest == now else from_micros(nearest).isoformat()
        self._shown.values.append(Citation(edition.id, edition.version, edition.id, ""))
        return source

    def precedent(self, scope: str) -> "Record | None":
        """Having found none is not remembered, or the decision that then sets one would outdate its own case."""
        from lastro.knowledge import precedents

        if found := precedents.find(self._library.knowledge, scope):
            query = ["get", [found.subject, found.predicate], {"known_at": None}]
            self._read(Reading("facts", json.dumps(query), NOW))
            self._shown.show([found.cite()])
        return found

    def precedents(self, prefix: str) -> list[str]:
        from lastro.knowledge import precedents

        return list(precedents.scopes_under(self._library.knowledge, prefix))

    def publish(self, source: Source, collection: str, owner: str, readers: Names, review_every: str | None) -> None:
        from tempfile import TemporaryDirectory

        self._allowed(collection)
        with TemporaryDirectory() as folder:
            (path := Path(folder, Path(source.name).name)).write_bytes(source.data)
            report = self._library.knowledge.documents.upload(
                path, id=source.name, reinstate=True, embed=False,
                collection=collection, owner=owner, readers=readers or "*", review_every=review_every,
            )  # fmt: skip
        for refused in report.refused:
            raise Withheld(refused.error.message)

    def _collections(self, wanted: Names | None, at: str | None) -> frozenset[str]:
        allowed = self._allowed(wanted)
        for name in sorted(allowed):
            self._read(Reading("documents", name, at))
        return allowed

    def _allowed(self, wanted: Names | None) -> frozenset[str]:
        declared = names(self._shown.reads)
        for name in names(wanted or ()):
            if not (is_within(name, declared) or "*" in declared):
                raise UNDECLARED(role=self._shown.role, name=name)
        return declared if wanted is None else names(wanted)

    def _read(self, reading: Reading) -> None:
        # The digest comes first, so that a change during the reading makes the work outdated and is never missed.
        if reading not in self._shown.readings:
            digest = self._library.timed(lambda: self._library.digest(reading), self._shown.moments)
            self._shown.readings[reading] = digest


def written(at: When | None) -> str | None:
    return None if at is None else parse_when(at).isoformat()
