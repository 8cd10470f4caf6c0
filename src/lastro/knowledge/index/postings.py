"""Which rows hold which terms, in ordinary tables.

A write adds one segment: its postings, dealt into consecutive blocks by the term's hash. So a write touches few pages
however large the index is, and a query reads one block of each segment for each term. A new segment absorbs the
small ones before it, which keeps their number near the logarithm of the index's size.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lastro.core.errors import LastroError, Problem
from lastro.knowledge.index.terms import Term
from lastro.store import Store, Transaction
from lastro.store.lookup import among

POSTING = np.dtype([("term", "<u8"), ("row", "<u4"), ("count", "u1")])

Postings = NDArray[np.void]

_BLOCK_POSTINGS = 256
_MOST_MERGED = 1_000_000  # bounds the pause of the write that happens to merge
SEGMENTS = "SELECT first_block, size FROM posting_segments WHERE tenant = :tenant ORDER BY first_block"
_BLOCKS = "SELECT number, postings FROM posting_blocks WHERE tenant = :tenant AND number IN :keys"

_DAMAGED = Problem(
    "index_damaged",
    en=("Part of the search index is missing from {store}.", "Run `lastro knowledge reindex`."),
    pt=("Falta parte do índice de busca em {store}.", "Rode `lastro knowledge reindex`."),
    kind=LastroError,
)


class Segment(NamedTuple):
    first_block: int
    size: int

    @property
    def blocks(self) -> int:
        return self.size // _BLOCK_POSTINGS + 1

    def block_of(self, term: Term) -> int:
        return self.first_block + term % self.blocks


def count_terms(rows: Sequence[NDArray[np.uint64]]) -> Postings:
    """The postings of some rows, numbered from 0."""
    terms = np.concatenate([np.empty(0, np.uint64), *rows])
    numbers = np.repeat(np.arange(len(rows), dtype=np.uint32), np.array([len(row) for row in rows], np.intp))
    order = np.argsort(terms, kind="stable")
    terms, numbers = terms[order], numbers[order]
    is_first = np.ones(len(terms), bool)
    is_first[1:] = (terms[1:] != terms[:-1]) | (numbers[1:] != numbers[:-1])
    firsts = np.flatnonzero(is_first)
    postings = np.empty(len(firsts), POSTING)
    postings["term"], postings["row"] = terms[firsts], numbers[firsts]
    postings["count"] = np.minimum(np.diff(firsts, append=len(terms)), 255)
    return postings


def write_postings(transaction: Transaction, postings: Postings, first_row: int) -> None:
    """Add what `count_terms` gave, for rows numbered from `first_row`. The caller holds the tenant's revision."""
    postings = postings.copy()
    postings["row"] += first_row
    segments = list(map(Segment._make, transaction.query(SEGMENTS)))
    # Numbers are never used twice, so a reader finds the block that it expects or none.
    first_block = segments[-1].first_block + segments[-1].blocks if segments else 0
    size, absorbed = len(postings), None
    while segments and segments[-1].size < 2 * size and segments[-1].size + size <= _MOST_MERGED:
        absorbed = segments.pop()
        size += absorbed.size
    if absorbed:
        postings = np.concatenate([_take_from(transaction, absorbed.first_block), postings])
    segment = Segment(first_block, len(postings))
    homes = (postings["term"] % np.uint64(segment.blocks)).astype(np.min_scalar_type(segment.blocks))
    data = postings.take(np.argsort(homes, kind="stable")).tobytes()
    ends = (np.cumsum(np.bincount(homes, minlength=segment.blocks)) * POSTING.itemsize).tolist()
    transaction.query("INSERT INTO posting_segments VALUES (:tenant, :first_block, :size)", **segment._asdict())
    transaction.query_many(
        "INSERT INTO posting_blocks VALUES (:tenant, :number, :postings)",
        (
            {"number": number, "postings": data[start:end]}
            for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False), first_block)
        ),
    )


def read_postings(store: Store, terms: Collection[Term]) -> dict[Term, Postings]:
    """Every posting of these terms, whoever may see its row."""
    tried = None
    while (segments := list(map(Segment._make, store.query(SEGMENTS)))) != tried:
        homes = {term: [segment.block_of(term) for segment in segments] for term in terms}
        wanted = set(chain.from_iterable(homes.values()))
        blocks = dict(among(store, _BLOCKS, sorted(wanted)))
        if len(blocks) == len(wanted):
            return {term: _only(term, b"".join(blocks[each] for each in home)) for term, home in homes.items()}
        tried = segments  # a writer merged them between the two reads
    raise _DAMAGED(store=store.database.name)


def _only(term: Term, data: bytes) -> Postings:
    postings = np.frombuffer(data, POSTING)
    return postings.compress(postings["term"] == term)


def _take_from(transaction: Transaction, first_block: int) -> Postings:
    transaction.query(
        "DELETE FROM posting_segments WHERE tenant = :tenant AND first_block >= :first", first=first_block
    )
    blocks = transaction.query(
        "DELETE FROM posting_blocks WHERE tenant = :tenant AND number >= :first RETURNING postings", first=first_block
    )
    return np.frombuffer(b"".join(block for (block,) in blocks), POSTING)
