"""The entries under which a subject is indexed: its kind, its code, its names, and the words said of it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from lastro.core.text import encodable, fold
from lastro.knowledge import survey
from lastro.knowledge.facts.fields import LONGEST_NAME
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Record
from lastro.knowledge.index.terms import tokens, words
from lastro.store.lookup import among

Entry = tuple[str, str]
"""A word and a subject."""
_NAMING = frozenset({"name", "nome", "alias"})
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_MOST_WORDS = 1000


def kind_entry(kind: str) -> str:
    return f":{kind.casefold()}"


def code_entry(code: str) -> str:
    """The same for "WP-10231" and "wp 10231"."""
    return f"#{_NOT_ALPHANUMERIC.sub('', fold(code))}"


def name_entry(name: str) -> str:
    return "=" + encodable(fold(name)).replace("\0", "")[:LONGEST_NAME]


def id_entries(subject: str) -> tuple[str, str]:
    kind, _, code = subject.partition(":")
    return kind_entry(kind), code_entry(code)


@lru_cache(maxsize=4096)
def word_entries(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{word.stems[0]:x}" for word in words(tokens(text)[:_MOST_WORDS])))


def names_in(type: str, predicate: str, value: Any) -> list[str]:
    """What a record calls its subject: a `name`, an `alias`, or an entity's `{"name", "aliases"}`."""
    if isinstance(value, dict) and type == "ENTITY":
        aliases = value.get("aliases")
        found = [value.get("name"), value.get("nome"), *(aliases if isinstance(aliases, list) else ())]
        return [name for name in found if isinstance(name, str)]
    return [value] if predicate in _NAMING and isinstance(value, str) else []


def texts_in(value: Any) -> Iterator[str]:
    """The strings in a value that have words. Dates and numbers are found through their subject."""
    if isinstance(value, str):
        if _LETTERS.search(value):
            yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)


def value_entries(type: str, predicate: str, value: Any) -> Iterator[str]:
    """Those that a record gives its subject, if it is neither a relationship nor advisory."""
    yield from map(name_entry, names_in(type, predicate, value))
    for text in texts_in(value):
        yield from word_entries(text)


def entries_of(statements: Iterable[Record]) -> set[Entry]:
    found: set[Entry] = set()
    for record in statements:
        is_relation = record.type == "RELATIONSHIP"
        for end in (record.subject, *([record.value] if is_relation and record.value else ())):
            found.update((entry, end) for entry in id_entries(end))
        if not is_relation and not record.is_advisory:
            found.update((each, record.subject) for each in value_entries(record.type, record.predicate, record.value))
    return found


def missing_entries(lens: Lens) -> Iterator[Entry]:
    """An entry too many does no harm, since it only makes a search read a subject."""
    for bounds in survey.subject_ranges(lens):
        expected = entries_of(survey.every_in(lens, bounds))
        sql = "SELECT word, subject FROM fact_words WHERE tenant = :tenant AND subject IN :keys"
        yield from sorted(expected.difference(among(lens.rows, sql, sorted({subject for _, subject in expected}))))
