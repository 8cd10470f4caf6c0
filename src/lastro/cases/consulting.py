"""One step's use of the knowledge base: within its role's `reads`, remembered, and open to citation."""

from typing import TYPE_CHECKING

from lastro.cases.library import NOW, Library, Reading
from lastro.cases.shown import Shown
from lastro.core.errors import LastroError, Problem
from lastro.core.period import When, parse_when
from lastro.knowledge.scope import Names, is_within, names
from lastro.readers import Source

if TYPE_CHECKING:
    from lastro.knowledge.documents.editions import Edition
    from lastro.knowledge.search.results import Results

_UNDECLARED = Problem(
    "undeclared_read",
    en=("The role {role} may not read {name}.", 'Add "{name}" to its `reads`.'),
    pt=("O papel {role} não pode ler {name}.", 'Acrescente "{name}" ao seu `reads`.'),
    kind=LastroError,
)


class Consultation:
    def __init__(self, library: Library, shown: Shown) -> None:
        self._library, self._shown = library, shown

    def search(
        self, question: str, collections: Names | None, at: When | None, limit: int, max_chars: int | None
    ) -> "Results":
        within = self._collections(collections, _written(at) or NOW)
        results = self._library.knowledge.search(
            question, collections=within, at=at, limit=limit, max_chars=max_chars, case=self._library.case
        )
        self._shown.show(hit.citation for hit in results.hits)
        return results

    def documents(self, collections: Names | None, at: When | None) -> list["Edition"]:
        within = self._collections(collections, _written(at))
        return self._library.knowledge.documents.in_force(collections=within, at=at)

    def open(self, edition: "Edition") -> Source:
        self._allowed(edition.card.collection)
        source = self._shown.opened[edition.id, edition.version] = self._library.source(edition)
        self._shown.kept.add((edition.id, edition.version))
        return source

    def _collections(self, wanted: Names | None, at: str | None) -> frozenset[str]:
        allowed = self._allowed(wanted)
        for name in sorted(allowed):
            self._read(Reading("documents", name, at))
        return allowed

    def _allowed(self, wanted: Names | None) -> frozenset[str]:
        declared = names(self._shown.reads)
        for name in names(wanted or ()):
            if not is_within(name, declared):
                raise _UNDECLARED(role=self._shown.role, name=name)
        return declared if wanted is None else names(wanted)

    def _read(self, reading: Reading) -> None:
        # The digest comes first, so that a change during the reading makes the work outdated and is never missed.
        if reading not in self._shown.readings:
            self._shown.readings[reading] = self._library.digest(reading)


def _written(at: When | None) -> str | None:
    return None if at is None else parse_when(at).isoformat()
