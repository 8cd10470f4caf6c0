"""The sources of a check, as sentences, and the passages among them that are nearest to a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from lastro.core.evidence import Citation
from lastro.core.text import fold
from lastro.core.values import Value
from lastro.core.wording import Language
from lastro.inference.claims.guards import can_back
from lastro.inference.claims.lexicon import CORRECTS, MOODS, language_of_text
from lastro.inference.claims.reading import keys_in, read
from lastro.inference.claims.sentences import Span, sentences_in
from lastro.inference.claims.statements import Statement
from lastro.inference.claims.tables import Cells, as_text
from lastro.readers import Source

_MOST_NEAR = 12
_FEW = 3


@dataclass(frozen=True)
class Excerpt:
    """A passage of a source."""

    citation: Citation
    _: KW_ONLY
    headings: tuple[str, ...] = ()
    row: str | None = None
    """For a table's row, each value after its header. A row is read whole."""
    ocr: bool = False
    cells: Cells = ()
    """Private."""


@dataclass(eq=False)
class Sentence:
    excerpt: Excerpt
    span: Span
    language: Language
    siblings: list["Sentence"] = field(repr=False)
    """All those of its excerpt."""
    place: int
    """Among them."""

    @property
    def text(self) -> str:
        row = self.excerpt.row or as_text(self.span.cells)
        return row or self.excerpt.citation.quote[self.span.start : self.span.end]

    @cached_property
    def keys(self) -> set[str]:
        return keys_in(self.text, self.language)

    @property
    def lead(self) -> str:
        return self.span.lead or " ".join(self.excerpt.headings[-1:])

    @property
    def cells(self) -> Cells:
        return self.excerpt.cells or tuple((cell.header, cell.text) for cell in self.span.cells)

    @cached_property
    def statement(self) -> Statement:
        return read(self.text, lead=self.lead, language=self.language, is_row=bool(self.excerpt.row or self.cells))

    @cached_property
    def is_a_correction(self) -> bool:
        return bool(CORRECTS.search(fold(self.text)))

    def following(self, count: int) -> list["Sentence"]:
        return self.siblings[self.place + 1 : self.place + 1 + count]

    def earlier_in_paragraph(self) -> list["Sentence"]:
        """With the sentence just before the paragraph, which may introduce it."""
        before = self.excerpt.citation.quote[: self.span.start]
        start = max((match.end() for match in re.finditer(r"\n\s*\n", before)), default=0)
        inside = sum(each.span.start >= start for each in self.siblings[: self.place])
        return self.siblings[max(self.place - inside - 1, 0) : self.place]


@dataclass(frozen=True)
class Near:
    """A sentence that may bear on a claim, with the neighbours that have more of the claim's words."""

    best: Sentence
    sentences: Sequence[Sentence]
    score: float

    @property
    def citation(self) -> Citation:
        whole = self.best.excerpt.citation
        return whole.quoting(whole.quote[self.sentences[0].span.start : self.sentences[-1].span.end])

    def facts_for(self, claim: Statement) -> "Shown | None":
        """What a judge is shown. Plans and cancellations are cut out, since models take them for things done."""
        kept: list[str] = []
        for sentence in self.sentences:
            clauses = sentence.statement.clauses
            usable = [each for each in clauses if any(can_back(each, claimed) for claimed in claim.clauses)]
            kept += (
                [sentence.text]
                if usable and len(usable) == len(clauses)
                else [sentence.text[each.start : each.end] for each in usable]
            )
        if not kept:
            return None
        whole = self.best.excerpt.citation
        return Shown(
            text=" ".join(" ".join(kept).split()),
            origin=whole if self.best.excerpt.row or self.best.cells else whole.quoting(kept[0]),
        )


class Shown(Value):
    text: str
    origin: Citation
    """By which a policy can tell whether the text may go to a remote model."""


class Evidence:
    """What claims are checked against. A citation stands for its quote, and a source for all its passages."""

    def __init__(self, sources: Iterable[Source | Citation | Excerpt]) -> None:
        self._sentences = [sentence for excerpt in _excerpts(sources) for sentence in _sentences(excerpt)]
        self._having: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(self._sentences):
            for key in sentence.keys:
                self._having[key].append(index)

    def retractions_after(self, sentence: Sentence) -> Iterator[Sentence]:
        """The sentences further on in its source that cancel or correct anything."""
        source, place = sentence.excerpt.citation.source, self._places[sentence]
        return (each for each in self._retractions.get(source, ()) if self._places[each] > place)

    @cached_property
    def _places(self) -> dict[Sentence, int]:
        return {sentence: place for place, sentence in enumerate(self._sentences)}

    @cached_property
    def _retractions(self) -> dict[str, list[Sentence]]:
        found = defaultdict(list)
        for each in self._sentences:
            if each.is_a_correction or MOODS[each.language]["cancelled"].search(fold(each.text)):
                found[each.excerpt.citation.source].append(each)
        return found

    def near(self, claim: Statement) -> list[Near]:
        """The nearest first. Shared words only find them, and prove nothing."""
        keys = keys_in(claim.text, claim.language)
        weights: dict[int, float] = defaultdict(float)
        for key in sorted(keys):
            having = self._having.get(key, ())
            for index in having:
                weights[index] += math.log(1 + len(self._sentences) / len(having))
        if len(self._sentences) <= _FEW:  # a judge can read them all, and may find other words for the same thing
            weights = {index: weights[index] for index in range(len(self._sentences))}
        ranked = sorted(weights, key=lambda index: (-weights[index], index))[:_MOST_NEAR]
        return [Near(self._sentences[at], _widened(self._sentences[at], keys), weights[at]) for at in ranked]


def _widened(best: Sentence, keys: set[str]) -> list[Sentence]:
    around = [best] if best.cells else best.siblings[max(best.place - 1, 0) : best.place + 2]
    return [each for each in around if each is best or (keys - best.keys) & each.keys]


def _excerpts(sources: Iterable[Source | Citation | Excerpt]) -> Iterator[Excerpt]:
    for source in sources:
        if not isinstance(source, Source):
            yield source if isinstance(source, Excerpt) else Excerpt(source, row=source.quote if source.row else None)
            continue
        for passage in source.passages():
            row = passage.plain if passage.cells else None
            yield Excerpt(
                source.cite(passage), headings=passage.headings, row=row, ocr=passage.ocr, cells=passage.cells
            )


def _sentences(excerpt: Excerpt) -> list[Sentence]:
    text, siblings = excerpt.citation.quote, list[Sentence]()
    language = language_of_text(excerpt.row or text)
    spans = [Span(0, len(text))] if excerpt.row else [span for span in sentences_in(text) if not span.is_fenced]
    siblings.extend(Sentence(excerpt, span, language, siblings, place) for place, span in enumerate(spans))
    return siblings
