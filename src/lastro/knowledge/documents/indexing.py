"""A version as rows of the index. A passage with something sensitive has two: the whole one and the redacted one."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lastro.knowledge.documents.redaction import redactor
from lastro.knowledge.documents.sources import RedactedSource
from lastro.knowledge.index.addresses import addresses
from lastro.knowledge.index.rows import encode, read_span
from lastro.knowledge.index.terms import Term, index_terms, keyword, tokens, words
from lastro.readers import Document, Passage, Source
from lastro.store import Store

SHAPE = np.dtype([("length", "<u4"), ("audience", "u1")])

_EVERYONE, _CLEARED, _UNCLEARED = range(3)


class Indexed(NamedTuple):
    """One version's rows, ready to be written."""

    rows: list[dict[str, str]]
    terms: list[NDArray[np.uint64]]
    shape: bytes


def row_numbers(first_row: int, shape: bytes) -> range:
    return range(first_row, first_row + len(shape) // SHAPE.itemsize)


def shown(shapes: NDArray[np.void], *, redacted: NDArray[np.bool_] | bool) -> NDArray[np.bool_]:
    """Which rows a reader gets, given for each whether that reader gets its document redacted."""
    keep: NDArray[np.bool_] = shapes["audience"] != np.where(redacted, _CLEARED, _UNCLEARED)
    return keep


def index(source: Source, sensitive: tuple[str, ...], *, file: str | None) -> Indexed:
    """`file` is a name that links may call it by."""
    whole = _rows(source, file)
    rows = [(row, _EVERYONE) for row in whole]
    if sensitive:
        redacted = _rows(RedactedSource(source, redactor(sensitive)), file)
        same = set(whole) & set(redacted)
        rows = [(row, _EVERYONE if row in same else _CLEARED) for row in whole]
        rows += [(row, _UNCLEARED) for row in redacted if row not in same]
    return Indexed(
        [encode(row.passage) for row, _ in rows],
        [np.frombuffer(row.terms, np.uint64) for row, _ in rows],
        np.array([(row.length, audience) for row, audience in rows], SHAPE).tobytes(),
    )


def whole_passages(store: Store, first_row: int, shape: bytes) -> list[Passage]:
    """A version's passages as they were read, with nothing taken out."""
    return read_span(store, first_row, int(shown(np.frombuffer(shape, SHAPE), redacted=False).sum()))


class _Row(NamedTuple):
    passage: Passage
    terms: bytes
    length: int


def _rows(source: Source, file: str | None) -> list[_Row]:
    document = source.document()
    names = {source.name, file, document.title, *document.aliases} - {""} if file else set()
    labels = _keywords([*document.aliases, *_tags(document)])
    rows = []
    for place, passage in enumerate(document.passages):
        title = [] if document.title in ("", *passage.headings) else [document.title]
        known_as = _other_names(document, file) if place == 0 else []
        terms, length = index_terms([*title, *known_as, *passage.headings, passage.plain])
        terms += labels + _keywords(passage.headings[-1:])
        terms += addresses(source.name, names, passage, is_first=place == 0)
        rows.append(_Row(passage, np.array(terms, np.uint64).tobytes(), length))
    return rows


def _other_names(document: Document, file: str | None) -> list[str]:
    """They find the document's first passage, without weighing on the others."""
    stem = PurePath(file or "").stem
    return [*([] if stem == document.title else [stem]), *document.aliases, *_tags(document)]


def _tags(document: Document) -> list[str]:
    found = (document.metadata.get(key) or [] for key in ("tags", "keywords"))
    return [str(tag) for tags in found for tag in (tags if isinstance(tags, list) else [tags])]


def _keywords(texts: Sequence[str]) -> list[Term]:
    return [keyword(word) for text in texts for word in words(tokens(text))]
