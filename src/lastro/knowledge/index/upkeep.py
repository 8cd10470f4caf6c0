"""The rare work on a whole index: reading all of it, emptying it, and taking rows out of it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from lastro.knowledge.index.postings import POSTING, SEGMENTS, Postings, Segment
from lastro.knowledge.index.rows import encode
from lastro.readers import Passage
from lastro.store import Store, Transaction
from lastro.store.database import Row

_PAGE = 2000


def findable_postings(store: Store) -> Iterator[Postings]:
    """Every posting that is in the block where a search would look for it."""
    for segment in map(Segment._make, store.query(SEGMENTS)):
        for number, postings in _blocks(store.query, segment):
            yield postings[postings["term"] % np.uint64(segment.blocks) == number - segment.first_block]


def clear_postings(transaction: Transaction) -> None:
    """An empty segment stays behind, so that no block's number is used twice."""
    segments = map(Segment._make, transaction.query(SEGMENTS))
    first = max((segment.first_block + segment.blocks for segment in segments), default=0)
    transaction.query("DELETE FROM posting_segments WHERE tenant = :tenant")
    transaction.query("DELETE FROM posting_blocks WHERE tenant = :tenant")
    transaction.query("INSERT INTO posting_segments VALUES (:tenant, :first, 0)", first=first)
    transaction.query("INSERT INTO posting_blocks VALUES (:tenant, :first, :empty)", first=first, empty=b"")


def blank_rows(transaction: Transaction, spans: Sequence[range]) -> None:
    """Remove the text and vectors of rows. Each keeps its number, so that a search under way meets no other's text."""
    blank = encode(Passage("", "-"))
    transaction.query_many(
        "INSERT INTO passages VALUES (:tenant, :number, :digest, :body)"
        " ON CONFLICT (tenant, number) DO UPDATE SET digest = excluded.digest, body = excluded.body",
        ({"number": number, **blank} for span in spans for number in span),
    )
    transaction.query_many(
        "DELETE FROM passage_vectors WHERE tenant = :tenant AND number >= :first AND number < :end",
        ({"first": span.start, "end": span.stop} for span in spans),
    )


def drop_postings(transaction: Transaction, spans: Sequence[range]) -> None:
    dropped = np.zeros(max(span.stop for span in spans) + 1, bool)
    for span in spans:
        dropped[span.start : span.stop] = True
    for segment in map(Segment._make, transaction.query(SEGMENTS)):
        for number, postings in _blocks(transaction.query, segment):
            if (gone := dropped.take(postings["row"], mode="clip")).any():
                transaction.query(
                    "UPDATE posting_blocks SET postings = :kept WHERE tenant = :tenant AND number = :number",
                    number=number,
                    kept=postings[~gone].tobytes(),
                )


def _blocks(query: Callable[..., list[Row]], segment: Segment) -> Iterator[tuple[int, Postings]]:
    end = segment.first_block + segment.blocks
    for first in range(segment.first_block, end, _PAGE):
        for number, data in query(
            "SELECT number, postings FROM posting_blocks WHERE tenant = :tenant AND number >= :first AND number < :end",
            first=first,
            end=min(first + _PAGE, end),
        ):
            yield number, np.frombuffer(data, POSTING, len(data) // POSTING.itemsize)
