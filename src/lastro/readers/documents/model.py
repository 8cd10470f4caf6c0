"""A document and its passages."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

from lastro.core.wording import Reason
from lastro.readers.documents.markers import label_key


@dataclass(frozen=True, slots=True)
class Link:
    """Something that a passage points to."""

    kind: Literal["wiki", "url", "clause", "symbol"]
    target: str
    """A note's name, an address or path, a `Passage.clause` of the same document, or a semantic id."""
    anchor: str = ""
    """The heading or block within the target."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A clause with its lettered items, an article, a section, a function or a table row."""

    text: str
    """The source's own words."""
    locator: str
    """Unique in the source, and the same in every language."""
    _: KW_ONLY
    headings: tuple[str, ...] = ()
    """The titles above it, outermost first."""
    clause: str | None = None
    """The document's own number, such as "7.3" or "Anexo III 1.1". The parts of a long clause share it."""
    parents: tuple[str, ...] = ()
    """The numbers of the clauses that contain it, outermost first."""
    page: int | None = None
    """Where it starts, counted from 1."""
    row: int | None = None
    cells: tuple[tuple[str, str], ...] = ()
    """For a table row, each value with its column's header."""
    ocr: bool = False
    """Recognised from an image, so a character may be wrong."""
    links: tuple[Link, ...] = ()
    semantic_id: str | None = None
    unmarked: str = ""
    """The text without its markup, where it has any."""

    @property
    def plain(self) -> str:
        """The words to index: without markup, and in a table row each value after its header. Quote `text`."""
        labelled = "; ".join(f"{name}: {value}" if name else value for name, value in self.cells)
        return labelled or self.unmarked or self.text


@dataclass(frozen=True)
class Document:
    title: str
    """As the document states it, else the file's name without its extension."""
    passages: Sequence[Passage]
    _: KW_ONLY
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The front matter, as JSON values: a date is its ISO text."""
    aliases: tuple[str, ...] = ()
    edition: str | None = None
    """What the text itself says of its edition, such as its last amendment."""
    links: tuple[Link, ...] = ()
    """Those of the front matter."""
    margins: tuple[str, ...] = ()
    """The running headers and footers that were taken out of the body."""
    notes: tuple[Reason, ...] = ()
    """What could not be read, such as scanned pages where Tesseract is missing."""

    def clause(self, number: str) -> list[Passage]:
        """The passages of a clause and of those below it. "7", "7ª" and "Cláusula sétima" are the same."""
        return list(self._by_clause.get(label_key(number), ()))

    @cached_property
    def _by_clause(self) -> dict[str, list[Passage]]:
        index: dict[str, list[Passage]] = {}
        for passage in self.passages:
            for clause in filter(None, (*passage.parents, passage.clause)):
                index.setdefault(label_key(clause), []).append(passage)
        return index


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle on a page, in fractions of its width and height from the top left corner."""

    page: int
    left: float
    top: float
    right: float
    bottom: float
