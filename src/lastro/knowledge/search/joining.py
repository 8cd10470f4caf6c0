"""Facts among the passages, under the same scope."""

from dataclasses import replace

from lastro.knowledge.facts import search as facts
from lastro.knowledge.facts.lens import Lens
from lastro.knowledge.facts.search import FactHit
from lastro.knowledge.scope import Scope
from lastro.knowledge.search.results import Hit, Results
from lastro.knowledge.shelf import Catalogue


def with_facts(
    results: Results, catalogue: Catalogue, scope: Scope, text: str, now: int, limit: int, max_chars: int | None
) -> Results:
    """A fact that answers comes level with the best passage, and the rest in proportion.

    Facts take no more than half the places that passages could fill.
    """
    if not scope.reaches(facts.COLLECTION, ()):
        return results
    lens = Lens.over(catalogue, now, scope.at, scope.known_at, scope.roles)
    if not (predicates := catalogue.remember("predicates", lambda: facts.predicates_of(lens))):
        return results
    best = max((hit.score for hit in results.hits), default=facts.ENOUGH)
    found = facts.search(lens, text, predicates)[: max(limit - len(results.hits), (limit + 1) // 2)]
    scored = [replace(hit, score=round(best * hit.coverage / facts.ENOUGH, 6)) for hit in found]
    both: list[Hit | FactHit] = [*results.hits, *scored]
    hits, room = [], max_chars
    for hit in sorted(both, key=lambda hit: -hit.score)[:limit]:
        if room is None or len(hit.citation.quote) <= room:
            hits.append(hit)
            room = None if room is None else room - len(hit.citation.quote)
    answered = any(hit.answers if isinstance(hit, FactHit) else results.answered for hit in hits)
    return replace(results, answered=answered, hits=tuple(hits))
