"""The index as one caller may see it. Every stage reads through a `View`, which gives nothing else."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lastro.knowledge.documents.history import History, Piece
from lastro.knowledge.documents.indexing import SHAPE, shown
from lastro.knowledge.index.postings import read_postings
from lastro.knowledge.index.rows import read_rows
from lastro.knowledge.index.terms import Term
from lastro.knowledge.scope import Scope
from lastro.knowledge.shelf import Catalogue
from lastro.readers import Passage

Rows = NDArray[np.intp]
Scores = NDArray[np.float64]
"""One number for each row of a view."""


class Matches(NamedTuple):
    """The rows that hold a term, and how often each does."""

    rows: Rows
    counts: NDArray[np.uint8]


class Origin(NamedTuple):
    catalogue: Catalogue
    history: History
    piece: Piece


@dataclass(frozen=True, eq=False)
class Visible:
    """What a scope sees of one tenant's index. The same object serves every search that sees the same."""

    catalogue: Catalogue
    numbers: Rows
    """The stored number of each visible row, in order."""
    places: NDArray[np.int32]
    """For each stored number, its place in `numbers` or -1. The last is always -1, for any number beyond."""
    lengths: NDArray[np.uint32]
    first_rows: list[int]
    editions: list[tuple[History, Piece]]


class View:
    """The visible rows of the tenant and then the global ones, numbered from 0 without gaps.

    A hidden row has no number here, so no stage can rank it or count it in a statistic.
    """

    def __init__(self, catalogues: Sequence[Catalogue], scope: Scope) -> None:
        self.scope = scope
        self.parts = [part for catalogue in catalogues if len((part := _visible(catalogue, scope)).numbers)]
        self._starts = np.cumsum([0, *(len(part.numbers) for part in self.parts)]).tolist()
        self.size: int = self._starts[-1]
        self.lengths = np.concatenate([np.empty(0, np.uint32), *(part.lengths for part in self.parts)])
        self._matches: dict[Term, Matches] = {}
        self._unions: dict[tuple[Term, ...], Matches] = {}
        self._passages: dict[int, Passage] = {}

    def zeros(self) -> Scores:
        return np.zeros(self.size)

    def load(self, terms: Collection[Term]) -> None:
        """Read the postings of many terms at once, ahead of `matches`."""
        if not (missing := {term for term in terms if term not in self._matches}):
            return
        found: dict[Term, list[Matches]] = {term: [] for term in missing}
        for part, start in zip(self.parts, self._starts, strict=False):
            for term, postings in read_postings(part.catalogue.store, missing).items():
                if len(postings):
                    places = part.places.take(postings["row"], mode="clip")
                    visible = places >= 0
                    found[term].append(Matches(places[visible] + np.intp(start), postings["count"][visible]))
        self._matches |= {term: _joined(parts) for term, parts in found.items()}

    def matches(self, *spellings: Term) -> Matches:
        """The rows that hold any of these, which no row holds two of: a word's stem in each language."""
        if (found := self._unions.get(spellings)) is None:
            self.load(spellings)
            each = [self._matches[term] for term in dict.fromkeys(spellings)]
            found = self._unions[spellings] = _joined([matches for matches in each if len(matches.rows)])
        return found

    def passages(self, rows: Iterable[int]) -> list[Passage]:
        """As this caller may read them, with what is sensitive taken out."""
        rows = list(map(int, rows))
        for part, start in zip(self.parts, self._starts, strict=False):
            here = (row for row in rows if 0 <= row - start < len(part.numbers) and row not in self._passages)
            if wanted := {int(part.numbers[row - start]): row for row in here}:
                read = read_rows(part.catalogue.store, list(wanted))
                self._passages |= {wanted[number]: passage for number, passage in read.items()}
        return [self._passages[row] for row in rows]

    def origin(self, row: int) -> Origin:
        index = bisect_right(self._starts, row) - 1
        part = self.parts[index]
        number = int(part.numbers[row - self._starts[index]])
        return Origin(part.catalogue, *part.editions[bisect_right(part.first_rows, number) - 1])


def best(scores: Scores, count: int) -> list[int]:
    """The rows with the highest scores above zero. Of two equal ones, that which was added first."""
    rows = np.flatnonzero(scores > 0)
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return list(rows[np.argsort(-scores[rows], kind="stable")[:count]].tolist())


_NO_MATCHES = Matches(np.empty(0, np.intp), np.empty(0, np.uint8))


def _joined(parts: Sequence[Matches]) -> Matches:
    if len(parts) <= 1:
        return parts[0] if parts else _NO_MATCHES
    return Matches(np.concatenate([part.rows for part in parts]), np.concatenate([part.counts for part in parts]))


def _visible(catalogue: Catalogue, scope: Scope) -> Visible:
    # Between two ends of any validity nothing changes, so the passing of time rarely costs a new mask.
    era = bisect_right(catalogue.remember("ends", lambda: _ends(catalogue)), scope.at)
    return catalogue.remember(("visible", replace(scope, at=era)), lambda: _mask(catalogue, scope))


def _ends(catalogue: Catalogue) -> list[int]:
    changes = (change for history in catalogue.histories.values() for change in history.changes)
    return sorted({end for change in changes for end in (change.valid_from, change.valid_until) if end is not None})


def _mask(catalogue: Catalogue, scope: Scope) -> Visible:
    in_force = {
        history.rows_of(piece.version): (history, piece)
        for history, piece in catalogue.pieces(scope)
        if scope.at in piece.period
    }
    spans = sorted(in_force)
    editions = [in_force[span] for span in spans]
    first_rows = [first_row for first_row, _ in spans]
    shapes = np.frombuffer(b"".join(shape for _, shape in spans), SHAPE)
    sizes = np.array([len(shape) // SHAPE.itemsize for _, shape in spans], np.intp)
    numbers = np.arange(len(shapes)) + np.repeat(np.array(first_rows, np.intp) - (np.cumsum(sizes) - sizes), sizes)
    hides = np.array([history.card.hides_from(scope.roles) for history, _ in editions], bool)
    keep = shown(shapes, redacted=np.repeat(hides, sizes))
    numbers = numbers[keep]
    places = np.full(numbers.max(initial=0) + 2, -1, np.int32)
    places[numbers] = np.arange(len(numbers))
    return Visible(catalogue, numbers, places, shapes["length"][keep], first_rows, editions)
