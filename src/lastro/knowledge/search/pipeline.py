"""A search: one masked view of the index, and a sequence of stages over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lastro.core.errors import Problem
from lastro.core.evidence import Citation
from lastro.core.period import When
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.scope import Names
from lastro.knowledge.search import lexical
from lastro.knowledge.search.query import Query
from lastro.knowledge.search.record import record_query
from lastro.knowledge.search.results import Hit, Results
from lastro.knowledge.search.view import Scores, View, best
from lastro.knowledge.settings import GLOSSARY
from lastro.knowledge.shelf import Desk

_ENOUGH_COVERAGE = 0.5

_BLANK = Problem(
    "query_blank",
    en=("The question is empty.", "Give the words or the identifier to look for."),
    pt=("A pergunta está vazia.", "Informe as palavras ou o identificador a procurar."),
)


@dataclass(frozen=True)
class Ranking:
    rows: Sequence[int]
    """The best first."""
    scores: Scores
    stages: Mapping[str, Scores]
    answered: bool


def search(
    desk: Desk,
    text: str,
    *,
    at: When | None = None,
    known_at: When | None = None,
    roles: Names | None = None,
    collections: Names | None = None,
    limit: int = 10,
    max_chars: int | None = None,
    case: str | None = None,
) -> Results:
    """The passages that best answer a question, among those in force `at` a time as was known at `known_at`.

    `roles` default to the principal's, and `collections` to all. The quotes of the hits add up to `max_chars` at
    most. The search is recorded, under `case` if one is given.
    """
    if not text.strip():
        raise _BLANK()
    catalogues = desk.catalogues()
    own = catalogues[0]
    scope = desk.scope(own.zone, at=at, known_at=known_at, roles=roles, collections=collections)
    view = View(catalogues, scope)
    query = Query.parse(text, own.settings_of(GLOSSARY, scope.known_at))
    ranking = _rank(view, query, max(limit, 1))
    hits = _select(desk, view, ranking, limit, max_chars)
    results = Results(ranking.answered and bool(hits), hits, "lexical", tuple(query.expansions))
    record_query(desk, catalogues, scope, text, results, case)
    return results


def _rank(view: View, query: Query, depth: int) -> Ranking:
    view.load(query.terms())
    stages = {
        "exact": lexical.exact(view, query),
        "keyword": lexical.keywords(view, query),
        "bm25": lexical.bm25(view, query.words),
        "glossary": lexical.glossary(view, query),
    }
    scores = sum(stages.values(), view.zeros())
    stages["links"] = lexical.links(view, scores)
    scores += stages["links"]
    rows = best(scores, depth)
    answered = bool(rows) and lexical.coverage(view, query, rows[0]) >= _ENOUGH_COVERAGE
    return Ranking(rows, scores, stages, answered)


def _select(desk: Desk, view: View, ranking: Ranking, limit: int, max_chars: int | None) -> tuple[Hit, ...]:
    """The best whose quotes fit. Only the very best is ever cut short, as leaving it out would mislead."""
    hits: list[Hit] = []
    room, now = max_chars, desk.clock.micros()
    rows = ranking.rows[: max(limit, 0)]
    for row, passage in zip(rows, view.passages(rows), strict=True):
        quote = passage.text if hits else passage.text[:room]
        if room is not None:
            if not 0 < len(quote) <= room:
                continue
            room -= len(quote)
        edition = Edition(*view.origin(row), view.scope.roles)
        hits.append(
            Hit(
                Citation(
                    edition.id, edition.version, passage.locator, quote, passage.page, passage.row, passage.clause
                ),
                round(float(ranking.scores[row]), 6),
                {name: round(float(scores[row]), 6) for name, scores in ranking.stages.items()},
                edition,
                edition.freshness(now),
                passage.headings,
                passage.semantic_id,
                passage.ocr,
            )
        )
    return tuple(hits)
