"""The citations of a review, laid out beside its question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from lastro.core.errors import InputError
from lastro.core.evidence import Citation
from lastro.knowledge.facts.history import Version
from lastro.server.console.evidence.excerpts import Excerpt, excerpt_of
from lastro.server.console.evidence.opening import Archive, Original
from lastro.server.console.links import fingerprint

AROUND = 1
_MOST_DOCUMENTS, _MOST_LOOKED_UP = 8, 40


@dataclass(frozen=True)
class Exhibit:
    citation: Citation
    original: Original | None = None
    """None if it cannot be opened."""
    excerpt: Excerpt | None = None
    """None too for a page, which may be slow to read, and is fetched once the question is on the screen."""


@dataclass(frozen=True)
class Exhibits:
    facts: dict[str, list[Version]] = field(default_factory=lambda: defaultdict(list))
    """What is said of one matter stands side by side."""
    documents: list[Exhibit] = field(default_factory=list)
    others: list[Citation] = field(default_factory=list)
    """Too many to show open."""


def exhibits_of(archive: Archive, citations: Sequence[Citation]) -> Exhibits:
    laid = Exhibits()
    for citation in citations[:_MOST_LOOKED_UP]:
        try:
            found = archive.open(citation.source, citation.version)
            if isinstance(found, Version):
                laid.facts[found.record.locator].append(found)
            elif len(laid.documents) < _MOST_DOCUMENTS:
                laid.documents.append(_exhibit(citation, found))
            else:
                laid.others.append(citation)
        except InputError:
            laid.documents.append(Exhibit(citation))
    laid.others.extend(citations[_MOST_LOOKED_UP:])
    return laid


def _exhibit(citation: Citation, original: Original) -> Exhibit:
    if original.has_pages:
        return Exhibit(citation, original)
    excerpt = excerpt_of(original.source, citation.locator, fingerprint(citation.quote), around=AROUND)
    return Exhibit(citation, original, excerpt)
