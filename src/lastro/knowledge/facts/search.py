"""The facts that bear on a question: those of the subjects that it names or describes, and of their neighbours."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lastro.core.evidence import Citation
from lastro.knowledge.facts import indexing
from lastro.knowledge.facts.answers import Answer, answers
from lastro.knowledge.facts.entities import indexed
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.records import Freshness, Record
from lastro.knowledge.index.terms import Term, tokens, words
from lastro.store.lookup import among

COLLECTION = "facts"
ENOUGH = 0.75
"""The share of a question's words with which a fact answers it."""

_MOST_SUBJECTS = 50
_MOST_WORDS = 64
_LONGEST_CODE = 5
_NEIGHBOUR = 0.8
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DESCRIBED = """
    SELECT subject FROM fact_words WHERE tenant = :tenant AND word IN :keys
    GROUP BY subject ORDER BY COUNT(*) DESC, subject LIMIT :most
"""
# Steps from one predicate to the next in the index, where DISTINCT would read every line.
_PREDICATES = """
    WITH RECURSIVE found (name) AS (
        SELECT MIN(predicate) FROM fact_lines WHERE tenant = :tenant
        UNION ALL
        SELECT (SELECT MIN(predicate) FROM fact_lines WHERE tenant = :tenant AND predicate > name)
        FROM found WHERE name IS NOT NULL
    ) SELECT name FROM found WHERE name IS NOT NULL
"""
_HAVING = "SELECT subject FROM fact_lines WHERE tenant = :tenant AND predicate = :p ORDER BY subject LIMIT :most"
_INWARD = """l.line IN (
    SELECT line FROM fact_lines WHERE tenant = :tenant AND lane = :target AND lane <> '' ORDER BY subject LIMIT :most
)"""


@dataclass(frozen=True)
class FactHit:
    record: Record
    answer: Answer
    coverage: float
    """Private. The share of the question's words that it, or its subject's names, account for."""
    graph: float
    """Private. How much of that is owed to a subject one relation away."""
    score: float = 0.0

    @property
    def citation(self) -> Citation:
        return self.record.cite()

    @property
    def freshness(self) -> Freshness:
        return self.record.freshness

    @property
    def answers(self) -> bool:
        """Private."""
        return self.coverage >= ENOUGH and self.answer.status == "known" and not self.record.revocation

    def to_json(self) -> dict[str, Any]:
        record = self.record
        return {
            "citation": self.citation.to_json(),
            "score": self.score,
            "title": record.locator,
            "semantic_id": record.subject,
            "revoked": bool(record.revocation),
            "fact": record.to_json(),
            "explain": {
                "coverage": self.coverage,
                "graph": self.graph,
                "authority": record.authority,
                "freshness": record.freshness,
                "age_seconds": int(record.age.total_seconds()),
                "status": self.answer.status,
                "collection": COLLECTION,
            },
        }


def predicates_of(lens: Lens) -> list[str]:
    return [name for (name,) in lens.rows.query(_PREDICATES)]


def search(lens: Lens, text: str, predicates: Sequence[str]) -> list[FactHit]:
    """The best first. The index only proposes subjects; what is scored is what the reader may see of them."""
    asked = [frozenset(stems) for stems in dict.fromkeys(w.stems for w in words(_tokens(text)[:_MOST_WORDS]))]
    if not asked:
        return []
    named = set(sorted(indexed(lens, _codes(text)))[:_MOST_SUBJECTS])
    subjects = named | _described(lens, text) | _having(lens, asked, predicates)
    records = {record.row.line: record for record in lens.of_subjects(subjects)}
    for target in named:
        records |= {record.row.line: record for record in lens.latest(_INWARD, target=target, most=_MOST_SUBJECTS)}
    near = dict(list(_neighbours(answers(records.values(), lens.now), named))[:_MOST_SUBJECTS])
    records |= {record.row.line: record for record in lens.of_subjects(near)}
    found = [each for each in answers(records.values(), lens.now) if each.status != "unknown"]
    names: dict[str, str] = {}
    for record in (record for each in found for record in each.evidence):
        said = indexing.names_in(record.type, record.predicate, record.value)
        names[record.subject] = " ".join([names.get(record.subject, record.subject), *said])
    hits = []
    for each in found:
        for record in each.evidence:
            value = record.value if isinstance(record.value, str) else " ".join(indexing.texts_in(record.value))
            own = _terms(names[record.subject]) | _terms(record.predicate) | _terms(names.get(value, value))
            direct = _share(asked, own)
            graph = _NEIGHBOUR * (_share(asked, own | _terms(near.get(record.subject, ""))) - direct)
            if direct:
                hits.append(FactHit(record, each, round(direct + graph, 6), round(graph, 6)))
    return sorted(hits, key=lambda hit: (-hit.coverage, hit.record.subject not in named))


def _codes(text: str) -> Iterator[str]:
    """Each run of tokens as a code, since "WP-10231" may be typed "wp 10231"."""
    found = tokens(text)[:_MOST_WORDS]
    for start in range(len(found)):
        for end in range(start + 1, min(start + _LONGEST_CODE, len(found)) + 1):
            yield indexing.code_entry("".join(found[start:end]))
    yield from map(indexing.code_entry, (word.partition(":")[2] or word for word in text.split()[:_MOST_WORDS]))


def _described(lens: Lens, text: str) -> set[str]:
    found = among(lens.rows, _DESCRIBED, indexing.word_entries(text)[:_MOST_WORDS], most=_MOST_SUBJECTS)
    return {subject for (subject,) in found}


def _having(lens: Lens, asked: Sequence[frozenset[Term]], predicates: Sequence[str]) -> set[str]:
    """Some subjects of the predicates that make up at least half of the question."""
    fitting = sorted((-share, name) for name in predicates if (share := _share(asked, _terms(name))) >= 0.5)[:5]
    return {subject for _, name in fitting for (subject,) in lens.rows.query(_HAVING, p=name, most=_MOST_SUBJECTS // 5)}


def _neighbours(found: Sequence[Answer], named: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each with the named subject that it is related to."""
    for record in (record for each in found if each.status == "known" for record in each.evidence):
        if record.type == "RELATIONSHIP" and record.subject in named:
            yield record.value, record.subject
        elif record.type == "RELATIONSHIP" and record.value in named:
            yield record.subject, record.value


def _share(asked: Sequence[frozenset[Term]], terms: frozenset[Term]) -> float:
    return sum(not stems.isdisjoint(terms) for stems in asked) / len(asked)


def _tokens(text: str) -> list[str]:
    return tokens(_HUMP.sub(" ", text))


@lru_cache(maxsize=4096)
def _terms(text: str) -> frozenset[Term]:
    return frozenset(stem for word in words(_tokens(text)) for stem in word.stems)
