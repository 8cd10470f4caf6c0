"""Which payloads are still needed. Whatever looks like a reference counts as one, so new tables are covered."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from lastro.store import Transaction
from lastro.store.payloads import Payloads

_HASH = re.compile(rb"(?<![0-9a-f])[0-9a-f]{32}(?:[0-9a-f]{32})?(?![0-9a-f])")
_PAGE_ROWS = 1000
_PAGE_BYTES = 32 << 20

NO_REFERENCES = frozenset(
    {"payloads", "passages", "passage_vectors", "fact_lines", "fact_statements", "fact_words", "fact_writes"}
)
"""Large tables that are known to point at no payload."""


class References:
    def __init__(self, transaction: Transaction, payloads: Payloads) -> None:
        self._transaction, self._payloads = transaction, payloads
        self.onward: dict[str, Collection[str]] = {}
        """For each payload, the references in it."""

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Every payload once. Going through them fills `onward`."""
        after = ""
        while sizes := self._transaction.query(
            "SELECT ref, LENGTH(content) FROM payloads WHERE tenant = :tenant AND ref > :after"
            " ORDER BY ref LIMIT :page",
            after=after,
            page=_PAGE_ROWS,
        ):
            room, last = _PAGE_BYTES, sizes[0][0]
            for ref, size in sizes:
                if (room := room - size) >= 0:
                    last = ref
            for ref, content in self._transaction.query(
                "SELECT ref, content FROM payloads WHERE tenant = :tenant AND ref > :after AND ref <= :last",
                after=after,
                last=last,
            ):
                self.onward[ref] = self.named_in(content) or ()
                yield ref, content
            after = last

    def named_in(self, content: bytes | str) -> set[str]:
        """A file is named by its plain SHA-256."""
        found = set(_HASH.findall(content.encode(errors="replace") if isinstance(content, str) else content))
        return {
            each.decode() if len(each) == 32 else self._payloads.ref_of_digest(bytes.fromhex(each.decode()))
            for each in found
        }

    def of_tables(self, tables: Mapping[str, list[str]]) -> set[str]:
        return {
            ref
            for table in tables.keys() - NO_REFERENCES
            for text in texts(self._transaction, table, tables[table])
            for ref in self.named_in(text)
        }

    def reached_from(self, roots: Iterable[str]) -> set[str]:
        reached: set[str] = set()
        waiting = list(roots)
        while waiting:
            if (ref := waiting.pop()) in self.onward and ref not in reached:
                reached.add(ref)
                waiting += self.onward[ref]
        return reached


def texts(transaction: Transaction, table: str, columns: Iterable[str]) -> Iterator[str]:
    for column in columns:
        rows = transaction.query(f'SELECT DISTINCT "{column}" FROM "{table}" WHERE tenant = :tenant')
        yield from (text for (text,) in rows if isinstance(text, str))
