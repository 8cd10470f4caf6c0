"""Whether the search index is what the documents and facts would give, and making it so again."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lastro.core.errors import LastroError
from lastro.knowledge.documents.editions import whole_source
from lastro.knowledge.documents.history import Change, History, write_changes
from lastro.knowledge.documents.indexing import SHAPE, Indexed, index
from lastro.knowledge.documents.sources import KeptSource
from lastro.knowledge.facts.indexing import missing_entries
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.index import upkeep
from lastro.knowledge.index.postings import Postings, count_terms, write_postings
from lastro.knowledge.index.rows import count_vectors, write_rows
from lastro.knowledge.revisions import next_revision
from lastro.knowledge.shelf import Catalogue, Desk
from lastro.readers import Source
from lastro.store import Store, Transaction, sweeping
from lastro.store.payloads import Payloads

_BATCH_TERMS = 500_000

Part = Literal["original", "passages", "postings"]


class Fault(NamedTuple):
    document: str
    version: str
    part: Part


@dataclass
class IndexReport:
    versions: int = 0
    passages: int = 0
    vectors: int = 0
    faults: list[Fault] = field(default_factory=list)
    missing_fact_entries: int = 0

    @property
    def status(self) -> Literal["READY", "DRIFTED"]:
        return "DRIFTED" if self.faults or self.missing_fact_entries else "READY"

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status, **vars(self), "faults": [fault._asdict() for fault in self.faults]}


class _Version(NamedTuple):
    history: History
    version: str
    first_row: int
    shape: bytes

    @property
    def size(self) -> int:
        return len(self.shape) // SHAPE.itemsize

    @property
    def says(self) -> dict[str, Any]:
        return self.history.editions[self.version].says


def check(desk: Desk) -> IndexReport:
    """Index every version again in memory, and compare. It writes nothing."""
    catalogue, store, report = desk.own.current(), desk.own.store, IndexReport()
    versions = list(_versions(catalogue))
    stored = np.zeros(max((each.first_row + each.size for each in versions), default=0), np.uint64)
    for postings in upkeep.findable_postings(store):
        _add_checksums(stored, postings[postings["row"] < len(stored)])
    for each in versions:
        report.versions, report.passages = report.versions + 1, report.passages + each.size
        if part := _faulty_part(store, each, stored[each.first_row : each.first_row + each.size]):
            report.faults.append(Fault(each.history.id, each.version, part))
    report.vectors = count_vectors(store)
    report.missing_fact_entries = sum(1 for _ in missing_entries(Lens.open(desk)))
    return report


def rebuild(desk: Desk) -> IndexReport:
    """Make the postings again from the passages, and damaged passages again from their files, in one transaction."""
    store = desk.own.store
    Payloads(store)  # makes the tenant's salt, which could not be done inside the transaction
    with store.transaction() as transaction:
        revision = next_revision(transaction, desk.clock.micros())
        upkeep.clear_postings(transaction)
        batch: list[Postings] = []
        changes = []
        for each in _versions(desk.own.current()):
            first_row, indexed = each.first_row, _from_passages(store, each)
            if not indexed and (indexed := _from_original(store, each)):
                first_row = _new_rows(transaction, each, indexed)
                changes.append(
                    Change(each.history.id, "indexed", each.version, first_row=first_row, shape=indexed.shape)
                )
            batch.append(count_terms(indexed.terms if indexed else []))
            batch[-1]["row"] += first_row
            if len(batch) % 256 == 0 and sum(map(len, batch)) > _BATCH_TERMS:
                write_postings(transaction, np.concatenate(batch), 0)
                batch = []
            sweeping.keep_alive(transaction)
        if batch:
            write_postings(transaction, np.concatenate(batch), 0)
        write_changes(transaction, changes, revision, desk.principal.name)
        for word, subject in missing_entries(replace(Lens.open(desk), rows=transaction)):
            transaction.query("INSERT INTO fact_words VALUES (:tenant, :word, :subject)", word=word, subject=subject)
    return check(desk)


def _versions(catalogue: Catalogue) -> Iterator[_Version]:
    for history in catalogue.histories.values():
        for version in history.editions:
            yield _Version(history, version, *history.rows_of(version))


def _faulty_part(store: Store, version: _Version, stored: NDArray[np.uint64]) -> Part | None:
    if "ref" in version.says and Payloads(store).find(version.says["ref"]) is None:
        return "original"
    if not (indexed := _from_passages(store, version)):
        return "passages"
    expected = np.zeros(version.size, np.uint64)
    _add_checksums(expected, count_terms(indexed.terms))
    return None if np.array_equal(expected, stored) else "postings"


def _from_passages(store: Store, version: _Version) -> Indexed | None:
    """None if the stored passages are not those that were written."""
    rows = store.query(
        "SELECT digest, body FROM passages WHERE tenant = :tenant AND number >= :first AND number < :end"
        " ORDER BY number",
        first=version.first_row,
        end=version.first_row + version.size,
    )
    try:
        indexed = _index(version, whole_source(store, version.history, version.version))
    except (LastroError, ValueError, TypeError):
        return None
    return (
        indexed
        if [(row["digest"], row["body"]) for row in indexed.rows] == rows and len(rows) == version.size
        else None
    )


def _from_original(store: Store, version: _Version) -> Indexed | None:
    says = version.says
    if "file" not in says or (data := Payloads(store).find(says["ref"])) is None:
        return None
    read = Source(says["file"], data).document
    return _index(version, KeptSource(version.history.id, version.version, data, says["file"], read))


def _index(version: _Version, source: Source) -> Indexed:
    return index(source, version.history.card.sensitive, file=version.says.get("file"))


def _new_rows(transaction: Transaction, version: _Version, indexed: Indexed) -> int:
    upkeep.blank_rows(transaction, [range(version.first_row, version.first_row + version.size)])
    return write_rows(transaction, indexed.rows)


def _add_checksums(sums: NDArray[np.uint64], postings: Postings) -> None:
    """One number for each row, whatever the order of its postings."""
    np.add.at(sums, postings["row"], (postings["term"] | np.uint64(1)) * postings["count"])
