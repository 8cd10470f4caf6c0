"""A search: one masked view of the index, and a sequence of stages over it."""

from typing import get_args

from lastro.core.errors import Problem
from lastro.core.evidence import Citation
from lastro.core.period import When
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.scope import Names
from lastro.knowledge.search.acronyms import with_acronyms
from lastro.knowledge.search.joining import with_facts
from lastro.knowledge.search.query import Query
from lastro.knowledge.search.ranking import Ranking
from lastro.knowledge.search.record import Asking
from lastro.knowledge.search.results import Hit, Mode, Results
from lastro.knowledge.search.view import View, best
from lastro.knowledge.settings import GLOSSARY
from lastro.knowledge.shelf import Desk

_BLANK = Problem(
    "query_blank",
    en=("The question is empty.", "Give the words or the identifier to look for."),
    pt=("A pergunta está vazia.", "Informe as palavras ou o identificador a procurar."),
)
_UNKNOWN_MODE = Problem(
    "search_mode_invalid",
    en=("There is no search mode {mode}.", "Use lexical, hybrid or rerank."),
    pt=("Não há modo de busca {mode}.", "Use lexical, hybrid ou rerank."),
)


def search(
    desk: Desk,
    text: str,
    *,
    at: When | None = None,
    known_at: When | None = None,
    roles: Names | None = None,
    collections: Names | None = None,
    mode: Mode | None = None,
    limit: int = 10,
    max_chars: int | None = None,
    case: str | None = None,
    recorded: bool = True,
) -> Results:
    """The passages that best answer a question, among those in force `at` a time as was known at `known_at`.

    `roles` default to the principal's, `collections` to all, and `mode` to the best that the models allow. The
    quotes of the hits add up to `max_chars` at most. The search is recorded, under `case` if one is given.
    Whoever records the answer that it leads to, through `Knowledge.asking`, may turn `recorded` off.
    """
    if not text.strip():
        raise _BLANK()
    if mode not in (None, *get_args(Mode)):
        raise _UNKNOWN_MODE(mode=mode)
    catalogues = desk.catalogues()
    own = catalogues[0]
    scope = desk.scope(own.zone, at=at, known_at=known_at, roles=roles, collections=collections)
    view = View(catalogues, scope)
    query = with_acronyms(view, Query.parse(text, own.settings_of(GLOSSARY, scope.known_at)))
    ranking = Ranking(view, query, desk.models, mode)
    hits = _select(desk, view, ranking, limit, max_chars)
    expansions = tuple(each.text for each in query.expansions)
    results = Results(bool(hits) and ranking.signs.answered, hits, ranking.mode, expansions, tuple(ranking.notes))
    if case is None:  # a role reads facts through its step, which remembers what it was told
        results = with_facts(results, own, scope, text, desk.clock.micros(), max(limit, 0), max_chars)
    if recorded:
        Asking(desk, catalogues, scope, text).record_hits(results, case)
    return results


def _select(desk: Desk, view: View, ranking: Ranking, limit: int, max_chars: int | None) -> tuple[Hit, ...]:
    """The best whose quotes fit. Only the very best is ever cut short, as leaving it out would mislead."""
    hits: list[Hit] = []
    room, now = max_chars, desk.clock.micros()
    scores = ranking.scores
    rows = best(scores, limit) if limit > 0 else []
    for row, passage in zip(rows, view.passages(rows), strict=True):
        edition = Edition(*view.origin(row), view.scope.roles)
        citation = Citation(
            edition.id,
            edition.version,
            passage.locator,
            passage.text,
            page=passage.page,
            row=passage.row,
            clause=passage.clause,
        )
        if room is not None:
            citation = citation if hits else citation.shortened(room)
            if not 0 < len(citation.quote) <= room:
                continue
            room -= len(citation.quote)
        hits.append(
            Hit(
                citation,
                round(float(scores[row]), 6),
                {name: round(float(part[row]), 6) for name, part in ranking.stages.items()},
                edition,
                edition.freshness(now),
                passage.headings,
                passage.semantic_id,
                passage.ocr,
            )
        )
    return tuple(hits)
