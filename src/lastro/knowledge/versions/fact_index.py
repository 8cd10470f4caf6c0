"""The entries under which facts are found, as their records would give them."""

from collections.abc import Iterable, Iterator

from lastro.knowledge import survey
from lastro.knowledge.facts import words
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.index.lookup import among

Entry = tuple[str, str]
"""A word and a subject."""


def entries_of(statements: Iterable[Record]) -> set[Entry]:
    found: set[Entry] = set()
    for record in statements:
        is_relation = record.type == "RELATIONSHIP"
        for end in (record.subject, *([record.value] if is_relation and record.value else ())):
            found.update((entry, end) for entry in words.id_entries(end))
        if not is_relation and not record.is_aside:
            named = map(words.name_entry, words.names_in(record.type, record.predicate, record.value))
            said = (entry for text in words.texts_in(record.value) for entry in words.word_entries(text))
            found.update((entry, record.subject) for entry in (*named, *said))
    return found


def missing(lens: Lens) -> Iterator[Entry]:
    """An entry too many does no harm, since it only makes a search read a subject."""
    for bounds in survey.subject_ranges(lens):
        expected = entries_of(survey.every_in(lens, bounds))
        sql = "SELECT word, subject FROM fact_words WHERE tenant = :tenant AND subject IN :keys"
        yield from sorted(expected.difference(among(lens.rows, sql, sorted({subject for _, subject in expected}))))
