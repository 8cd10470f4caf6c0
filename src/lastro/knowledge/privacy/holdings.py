"""What the knowledge base holds of a data subject, and taking it out."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from lastro.core.text import fold
from lastro.knowledge import precedents, survey
from lastro.knowledge.connectors import standing
from lastro.knowledge.documents.card import decode_card
from lastro.knowledge.documents.history import History
from lastro.knowledge.documents.indexing import row_numbers
from lastro.knowledge.events import journal
from lastro.knowledge.facts import conflicts, indexing
from lastro.knowledge.facts.ledger import Write
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.facts.rulebook import PRECEDENTS, ROLES
from lastro.knowledge.index import upkeep
from lastro.knowledge.privacy.subjects import Subject
from lastro.knowledge.shelf import Catalogue
from lastro.store import Transaction
from lastro.store.lookup import among

_SHORTEST_NAME = 4


@dataclass
class Holdings:
    subject: Subject
    documents: list[History] = field(default_factory=list)
    own: list[Record] = field(default_factory=list)
    """The statements of lines that are about the subject, or that point at it. These go whole."""
    mentions: list[Record] = field(default_factory=list)
    """Statements about something else that name it. They become withdrawals, or what they replaced would return."""
    events: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    """What it is also called, folded."""

    @classmethod
    def find(cls, write: Write, catalogue: Catalogue, subject: Subject) -> "Holdings":
        found = cls(subject)
        for history in catalogue.histories.values():
            cards = (decode_card(change.card) for change in history.changes if change.card)
            if any(subject.is_among(card.subjects) for card in cards):
                found.documents.append(history)
        for bounds in survey.subject_ranges(write.lens):
            for record in survey.every_in(write.lens, bounds):
                if subject.is_among((record.subject, record.row.lane)):
                    found.own.append(record)
                elif subject.is_named_in(f"{record.row.object} {record.row.details}"):
                    found.mentions.append(record)
        about = (each for each in found.own if subject.is_among([each.subject]))
        called = (name for each in about for name in indexing.names_in(each.type, each.predicate, each.value))
        found.names = set(map(fold, (*called, subject.id.partition(":")[2]))) - {""}
        found.events = list(found._events(write.transaction))
        return found

    @property
    def records(self) -> list[Record]:
        return [*self.own, *self.mentions]

    @property
    def versions(self) -> set[str]:
        """What a citation of any of it has as its `version`."""
        return {each.id for each in self.records} | {version for each in self.documents for version in each.editions}

    def is_called_in(self, text: str) -> bool:
        """By id, or by a whole name or code that is long enough not to be there by chance."""
        spaced = f" {_spaced(text)} "
        return self.subject.is_named_in(text) or any(
            len(name) >= _SHORTEST_NAME and f" {_spaced(name)} " in spaced for name in self.names
        )

    def take_precedents(self, lens: Lens, cases: Collection[str]) -> bool:
        """Add what was decided or inferred in these cases, which is their content. Tells whether there was any."""
        taken = {each.row.number for each in self.records}
        decided = lens.every("l.source IN :keys", keys=[PRECEDENTS, ROLES]) if cases else []
        found = [each for each in decided if precedents.case_of(each) in cases and each.row.number not in taken]
        self.mentions += found
        return bool(found)

    def records_that_name(self, lens: Lens) -> list[str]:
        """A name may be someone else's too, so these are left for a person to judge."""
        return list(
            dict.fromkeys(
                f"{record.id} ({record.locator})" if not record.audiences else record.id
                for bounds in survey.subject_ranges(lens)
                for record in survey.every_in(lens, bounds)
                if any(map(self.is_called_in, _texts([record.value, record.details, record.row.quote])))
            )
        )

    def documents_that_name(self, transaction: Transaction, catalogue: Catalogue) -> Iterator[str]:
        """Nobody declared them to be about the subject, so it takes a person to say whether they are."""
        for history in catalogue.histories.values():
            for span in (row_numbers(*history.rows_of(version)) for version in history.editions):
                rows = transaction.query(
                    "SELECT body FROM passages WHERE tenant = :tenant AND number >= :first AND number < :end",
                    first=span.start,
                    end=span.stop,
                )
                if any(self.is_called_in(json.loads(body)["text"]) for (body,) in rows):
                    yield history.id
                    break

    def remove(self, write: Write) -> None:
        transaction = write.transaction
        _remove_documents(transaction, self.documents)
        self._remove_facts(write)
        change_each(
            transaction, "UPDATE cloud_events SET body = NULL, type = '', outcome = 'erased'", "key", self.events
        )
        for table in ("evidence_uses", "evidence_overturns"):
            change_each(transaction, f"DELETE FROM {table}", "source", (each.id for each in self.documents))
        self._remove_alerts(transaction)
        standing.erase(transaction, self.is_called_in)
        snapshots = transaction.query("SELECT id, body FROM knowledge_snapshots WHERE tenant = :tenant")
        change_each(
            transaction,
            "DELETE FROM knowledge_snapshots",
            "id",
            (id for id, body in snapshots if self.subject.is_named_in(body)),
        )

    def _events(self, transaction: Transaction) -> Iterator[str]:
        sql = "SELECT causation FROM fact_writes WHERE tenant = :tenant AND revision IN :keys"
        causes = {key for (key,) in among(transaction, sql, sorted({each.row.revision for each in self.records}))}
        documents = {each.id for each in self.documents}
        for entry in journal.entries(transaction):
            event = entry.event
            called = (event.subject or "", *indexing.texts_in(event.content))
            # A bare number may be anyone's, so it counts only where no mapping has said whose it is.
            named = (each for each in map(fold, called) if not each.isdigit() or entry.outcome != "applied")
            is_known = entry.key in causes or not documents.isdisjoint(called)
            if is_known or self.subject.is_named_in(entry.body or "") or not self.names.isdisjoint(named):
                yield entry.key

    def _remove_facts(self, write: Write) -> None:
        transaction, lines = write.transaction, {each.row.line for each in self.own}
        for table in ("fact_statements", "fact_marks", "fact_lines"):
            change_each(transaction, f"DELETE FROM {table}", "line", lines)
        withdraw = "UPDATE fact_statements SET object = NULL, mention = NULL, details = NULL, quote = '', twin = 0"
        change_each(transaction, withdraw, "number", (each.row.number for each in self.mentions))
        self._remove_quotes(write)
        keys, subjects = {each.key for each in self.records}, {each.subject for each in self.records}
        still_said = indexing.entries_of(write.lens.every("l.subject IN :keys", keys=sorted(subjects)))
        transaction.query_many(
            "DELETE FROM fact_words WHERE tenant = :tenant AND word = :word AND subject = :subject",
            (
                {"word": word, "subject": end}
                for word, end in indexing.entries_of(self.records) - still_said
                if end in subjects or self.subject.is_among([end])
            ),
        )
        for subject, predicate in keys:
            where = "WHERE tenant = :tenant AND subject = :subject AND predicate = :predicate"
            reviews = transaction.query(
                f"DELETE FROM fact_reviews {where} RETURNING review", subject=subject, predicate=predicate
            )
            change_each(transaction, "DELETE FROM reviews", "id", (review for (review,) in reviews))
            if self.subject.is_among([subject]):
                transaction.query(f"DELETE FROM fact_disputes {where}", subject=subject, predicate=predicate)
        conflicts.reconsider(write, {each.key for each in self.mentions})

    def _remove_quotes(self, write: Write) -> None:
        """A spreadsheet's row is quoted whole by every fact that it gave, and a reason may name anyone."""
        rows = {(each.row.upload, each.row.place) for each in self.records if each.row.file}
        quoting = [
            record.row.number
            for bounds in survey.subject_ranges(write.lens)
            for record in survey.every_in(write.lens, bounds)
            if (record.row.upload, record.row.place) in rows or self.subject.is_named_in(record.row.quote)
        ]
        change_each(write.transaction, "UPDATE fact_statements SET quote = COALESCE(object, '')", "number", quoting)
        for (text,) in write.transaction.query("SELECT DISTINCT details FROM fact_marks WHERE tenant = :tenant"):
            if self.is_called_in((said := json.loads(text)).get("reason", "")):
                write.transaction.query(
                    "UPDATE fact_marks SET details = :blank WHERE tenant = :tenant AND details = :text",
                    text=text,
                    blank=json.dumps(said | {"reason": "-"}),
                )

    def _remove_alerts(self, transaction: Transaction) -> None:
        rows = transaction.query("SELECT id, subject, about, message FROM knowledge_alerts WHERE tenant = :tenant")
        gone = [id for id, *texts in rows if self.subject.is_named_in(" ".join(filter(None, texts)))]
        change_each(transaction, "DELETE FROM knowledge_alerts", "id", gone)
        notes = transaction.query("SELECT alert, note FROM alert_acknowledgements WHERE tenant = :tenant")
        gone += (alert for alert, note in notes if self.is_called_in(note))
        change_each(transaction, "DELETE FROM alert_acknowledgements", "alert", gone)


def _remove_documents(transaction: Transaction, documents: Collection[History]) -> None:
    indexed = (change for history in documents for change in history.changes if change.shape)
    spans = [row_numbers(each.first_row or 0, each.shape or b"") for each in indexed]
    if spans:
        upkeep.blank_rows(transaction, spans)
        upkeep.drop_postings(transaction, spans)
    change_each(transaction, "DELETE FROM document_changes", "document", (history.id for history in documents))


def change_each(transaction: Transaction, change: str, column: str, values: Iterable[object]) -> None:
    among(transaction, f"{change} WHERE tenant = :tenant AND {column} IN :keys", list(values))


def _texts(value: object) -> Iterator[str]:
    """Every text in a JSON value, at any depth, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(each)


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))
