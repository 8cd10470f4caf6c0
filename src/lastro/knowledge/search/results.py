"""What a search gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lastro.core.evidence import Citation
from lastro.core.wording import Language, Reason
from lastro.knowledge.documents.editions import Edition, Freshness
from lastro.knowledge.facts.search import FactHit

Mode = Literal["lexical", "hybrid", "rerank"]
"""Words alone; with vectors; and with the best of those read by a reranker."""


@dataclass(frozen=True)
class Hit:
    citation: Citation
    score: float
    stages: Mapping[str, float]
    """Each stage's part in the score."""
    edition: Edition
    freshness: Freshness
    headings: tuple[str, ...]
    semantic_id: str | None
    ocr: bool
    """Recognised from an image, so a character may be wrong."""

    def to_json(self) -> dict[str, Any]:
        return {
            "citation": self.citation.to_json(),
            "score": self.score,
            "title": self.edition.title,
            "edition": self.edition.label,
            "headings": list(self.headings),
            "semantic_id": self.semantic_id,
            "ocr": self.ocr,
            "revoked": self.edition.revoked,
            "explain": {
                **self.stages,
                "authority": self.edition.card.authority,
                "freshness": self.freshness,
                "owner": self.edition.card.owner,
                "collection": self.edition.card.collection,
                "global": self.edition.is_global,
                "redacted": self.edition.redacted,
                **self.edition.validity_json(),
            },
        }


@dataclass(frozen=True)
class Results:
    answered: bool
    """False when nothing found is good enough to rely on. The nearest hits are listed all the same."""
    hits: tuple[Hit | FactHit, ...]
    mode: Mode
    """The last stage that ran. `notes` say why, if a model that was wanted did not."""
    expansions: tuple[str, ...] = ()
    """What the glossary added to the question."""
    notes: tuple[Reason, ...] = ()

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {
            "answered": self.answered,
            "hits": [hit.to_json() for hit in self.hits],
            "mode": self.mode,
            "expansions": list(self.expansions),
            "notes": [note.say(language) for note in self.notes],
        }
