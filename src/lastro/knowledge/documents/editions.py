"""A version of a document, for a period in which it answers, as some roles may read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal

from lastro.core.errors import Problem
from lastro.core.period import Period
from lastro.knowledge.documents.card import Card
from lastro.knowledge.documents.history import History, Piece
from lastro.knowledge.documents.redaction import redactor
from lastro.knowledge.documents.sources import KeptSource, RedactedSource, plain_bytes
from lastro.knowledge.shelf import Catalogue
from lastro.readers import Document, Passage, Source
from lastro.store import Store
from lastro.store.payloads import Payloads

Freshness = Literal["FRESH", "STALE", "EXPIRED", "UNKNOWN"]
"""`STALE` is past its review, `EXPIRED` is past its validity, and `UNKNOWN` has no review interval."""

_NO_PLACE = Problem(
    "locator_not_found",
    en=("{id} has nothing at {place}.", "Give a citation's locator, or a clause's number."),
    pt=("{id} não tem nada em {place}.", "Informe o localizador de uma citação, ou o número de uma cláusula."),
)


@dataclass(frozen=True, eq=False)
class Edition:
    _catalogue: Catalogue = field(repr=False)
    _history: History = field(repr=False)
    _piece: Piece = field(repr=False)
    _roles: frozenset[str] = field(repr=False)

    @property
    def id(self) -> str:
        return self._history.id

    @property
    def version(self) -> str:
        return self._piece.version

    @property
    def period(self) -> Period:
        return self._piece.period

    @property
    def card(self) -> Card:
        return self._history.card

    @property
    def title(self) -> str:
        return self._shown(self._says.get("title", self.id))

    @property
    def label(self) -> str | None:
        """What the text says of its own edition, such as its last amendment."""
        return self._shown(self._says.get("edition", "")) or None

    @property
    def ocr_pages(self) -> list[int]:
        return list(self._says.get("ocr_pages", ()))

    @property
    def revoked(self) -> bool:
        """It is seen only as of a time before its revocation, and nothing should rest on it."""
        return self._history.is_revoked(self._piece.edition)

    @property
    def is_global(self) -> bool:
        return self._catalogue.is_global

    @property
    def redacted(self) -> bool:
        return self.card.hides_from(self._roles)

    def freshness(self, now: int) -> Freshness:
        """Private."""
        if self.period.end <= now:
            return "EXPIRED"
        if (due := self._history.review_due) is None:
            return "UNKNOWN"
        return "STALE" if due <= now else "FRESH"

    def validity_json(self) -> dict[str, str | None]:
        return self.period.to_json(self._catalogue.zone)

    def source(self) -> Source:
        """Its text, passages and tables, without what is sensitive to these roles. Each call reads the store."""
        whole = whole_source(self._catalogue.store, self._history, self._piece.version)
        return RedactedSource(whole, redactor(self.card.sensitive)) if self.redacted else whole

    def passages(self, place: str | None = None) -> Sequence[Passage]:
        """All of them, or those at a citation's locator or of a clause."""
        every = self._opened.passages()
        if not place:
            return every
        if found := [each for each in every if each.locator == place] or self._opened.document().clause(place):
            return found
        raise _NO_PLACE(id=self.id, place=place)

    def opened_json(self, passages: Sequence[Passage]) -> dict[str, Any]:
        """Private."""
        state = {"id": self.id, "version": self.version, "revoked": self.revoked, "redacted": self.redacted}
        return state | {"passages": [self._opened.cite(passage).to_json() for passage in passages]}

    def __repr__(self) -> str:
        return f"Edition({self.id!r}, {self.version!r})"

    @cached_property
    def _opened(self) -> Source:
        return self.source()

    @cached_property
    def _says(self) -> dict[str, Any]:
        return self._piece.edition.says

    def _shown(self, text: str) -> str:
        return redactor(self.card.sensitive).text(text) if self.redacted else text


def whole_source(store: Store, history: History, version: str) -> Source:
    """A version with nothing taken out. The caller has checked who is asking."""
    says = history.editions[version].says

    @cache
    def read() -> Document:
        from lastro.knowledge.documents.indexing import whole_passages  # brings NumPy

        return Document(
            says.get("title", ""),
            whole_passages(store, *history.rows_of(version)),
            metadata=says.get("metadata", {}),
            aliases=tuple(says.get("aliases", ())),
            edition=says.get("edition"),
        )

    data = Payloads(store)[says["ref"]] if "ref" in says else plain_bytes(read())
    return KeptSource(history.id, version, data, says.get("file"), read)
