"""Vectors for the passages that gain from them, and their exact comparison with a question's.

Each row of the index gets one entry for each model. It is empty where the passage gains nothing from a vector, so a
row without an entry is one that is still to be embedded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from lastro.core.errors import LastroError, Problem
from lastro.core.period import Period
from lastro.core.wording import Reason, Wording
from lastro.inference.models import Embedder, Vectors
from lastro.knowledge.documents.history import Piece
from lastro.knowledge.documents.indexing import row_numbers
from lastro.knowledge.index.rows import read_rows
from lastro.knowledge.search.reading import for_a_model, gains_from_a_vector
from lastro.knowledge.search.view import Origin, Rows, Scores, View
from lastro.knowledge.shelf import Catalogue, Desk, Progress
from lastro.store import Store
from lastro.store.lookup import among

_STORED = np.dtype("<f2")
_BATCH = 64  # each is committed, so an interruption loses seconds
_OF_MODEL = "FROM passage_vectors WHERE tenant = :tenant AND model = :model"

_OTHER_WIDTH = Problem(
    "vectors_of_another_model",
    en=(
        "The stored vectors of {model} are not of the size that it gives now.",
        "Another model answers to that name. Give it a name of its own, and run `lastro docs embed`.",
    ),
    pt=(
        "Os vetores guardados de {model} não têm o tamanho dos que ele dá agora.",
        "Outro modelo atende por esse nome. Dê a ele um nome próprio e rode `lastro docs embed`.",
    ),
    kind=LastroError,
)
_NOT_EMBEDDED = Wording(
    "search.not_embedded",
    en="Some passages have no vectors, and are found only by their words. {why} {fix} Then run `lastro docs embed`.",
    pt="Há trechos sem vetores, achados só pelas palavras. {why} {fix} Depois rode `lastro docs embed`.",
)


@dataclass
class Embedded:
    """What became of the passages that lacked a vector."""

    made: int = 0
    reused: int = 0
    """Their text already had one."""
    not_needed: int = 0


class Similarity(NamedTuple):
    cosines: Scores
    """NaN where a row has no vector."""
    waiting: int
    """How many rows are still to be embedded."""


def embed(desk: Desk, progress: Progress | None = None) -> Embedded:
    """Make the vectors that the tenant's documents lack, revoked ones aside. What is made before an error stays."""
    embedder, catalogue, done = desk.models.required_embedder(), desk.own.current(), Embedded()
    if not catalogue.histories:
        return done
    seen = {number for (number,) in catalogue.store.query(f"SELECT number {_OF_MODEL}", model=embedder.space)}
    missing = [(number, origin) for number, origin in _rows(catalogue) if number not in seen]
    for start in range(0, len(missing), _BATCH):
        if progress:
            progress("vectors", start, len(missing))
        _embed_batch(catalogue.store, embedder, dict(missing[start : start + _BATCH]), done)
    return done


def embed_missing(desk: Desk, progress: Progress | None) -> list[Reason]:
    """Like `embed`, for documents that are already in and can be searched without it: a failure is only a note."""
    if desk.models.embedder or desk.models.lack_extra:
        try:
            embed(desk, progress)
        except LastroError as error:
            return [_NOT_EMBEDDED(why=error.message, fix=error.hint)]
    return []


def similarity(view: View, embedder: Embedder, question: str) -> Similarity:
    """The question is embedded only if the view has a vector to compare it with."""
    cosines, waiting, asked, start = np.full(view.size, np.nan), view.size, None, 0
    for part in view.parts:
        stored = _stored(part.catalogue, embedder.space)
        waiting -= int(np.count_nonzero(part.places.take(stored.settled, mode="clip") >= 0))
        places = part.places.take(stored.numbers, mode="clip")
        if (visible := places >= 0).any():
            asked = embedder.embed_query(question) if asked is None else asked
            if len(asked) != stored.matrix.shape[1]:
                raise _OTHER_WIDTH(model=embedder.space)
            # Not BLAS, whose last bits depend on a row's place in the matrix, and so on the hidden rows.
            cosines[places[visible] + start] = np.einsum("ij,j->i", stored.matrix, asked)[visible]
        start += len(part.numbers)
    return Similarity(cosines, waiting)


class _Stored(NamedTuple):
    settled: Rows
    """The number of every row with an entry."""
    numbers: Rows
    """The number of each row of the matrix."""
    matrix: Vectors


def _stored(catalogue: Catalogue, model: str) -> _Stored:
    # Vectors arrive between revisions and never leave, so their count tells whether the copy in memory is whole.
    kept: dict[str, _Stored] = catalogue.remember("vectors", dict)
    [(count,)] = catalogue.store.query(f"SELECT COUNT(*) {_OF_MODEL}", model=model)
    if model not in kept or len(kept[model].settled) != count:
        entries = catalogue.store.query(f"SELECT number, vector {_OF_MODEL}", model=model)
        vectors = {number: vector for number, vector in entries if vector}
        if len(set(map(len, vectors.values()))) > 1:
            raise _OTHER_WIDTH(model=model)
        matrix = np.frombuffer(b"".join(vectors.values()), _STORED).astype(np.float32).reshape(len(vectors) or 1, -1)
        kept[model] = _Stored(
            np.array([number for number, _ in entries], np.intp), np.array([*vectors], np.intp), matrix
        )
    return kept[model]


def _rows(catalogue: Catalogue) -> Iterator[tuple[int, Origin]]:
    """Of past editions too, which answer a search as of their time."""
    for history in catalogue.histories.values():
        for version, edition in history.editions.items():
            if not history.is_revoked(edition):
                origin = Origin(catalogue, history, Piece(version, edition.period or Period(), edition))
                yield from ((number, origin) for number in row_numbers(*history.rows_of(version)))


def _embed_batch(store: Store, embedder: Embedder, origins: dict[int, Origin], done: Embedded) -> None:
    texts, digests = {}, dict.fromkeys(origins, "")
    for number, passage in read_rows(store, [*origins]).items():
        if gains_from_a_vector(passage):
            text = for_a_model(origins[number], passage)
            digests[number] = blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
            texts[digests[number]] = text
    vectors = _known(store, embedder.space, [*texts])
    new = [digest for digest in texts if digest not in vectors]
    made = embedder.embed_passages([texts[digest] for digest in new]) if new else ()
    vectors |= {digest: vector.astype(_STORED).tobytes() for digest, vector in zip(new, made, strict=True)}
    with store.transaction() as transaction:
        transaction.query_many(
            "INSERT INTO passage_vectors VALUES (:tenant, :model, :number, :digest, :vector) ON CONFLICT DO NOTHING",
            [
                {"model": embedder.space, "number": number, "digest": digest, "vector": vectors.get(digest, b"")}
                for number, digest in digests.items()
            ],
        )
    needed = sum(map(bool, digests.values()))
    done.made += len(new)
    done.reused += needed - len(new)
    done.not_needed += len(digests) - needed


def _known(store: Store, model: str, digests: Sequence[str]) -> dict[str, bytes]:
    return dict(among(store, f"SELECT digest, vector {_OF_MODEL} AND digest IN :keys", digests, model=model))
