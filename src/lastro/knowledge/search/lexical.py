"""The stages that need no model. Their scores are in the same unit, so they add up."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from lastro.knowledge.index import addresses
from lastro.knowledge.index.terms import Word, keyword
from lastro.knowledge.search.query import GLOSSARY_HEADINGS, Query, codes_in, pairs
from lastro.knowledge.search.view import Matches, Scores, View, best

_K1, _B = 0.6, 0.9
_WHOLE_WORD = 0.3
_PAIR = 0.3
_KEYWORD = 0.2
_GLOSSARY = 0.7
_MENTION = 1.0
_OWN_ADDRESS = 4.0  # above a passage that only cites the clause, which scores as a mention and as words
_LINK = 0.1
_DEFINITION = 0.08
_MOST_LINKING, _MOST_LINKS, _MOST_TARGETS = 5, 8, 4


def stages(view: View, query: Query) -> dict[str, Scores]:
    view.load(query.terms)
    parts = {
        "exact": exact(view, query),
        "keyword": keywords(view, query),
        "bm25": bm25(view, query.words),
        "glossary": glossary(view, query),
    }
    return parts | {"links": links(view, sum(parts.values(), view.zeros()))}


def exact(view: View, query: Query) -> Scores:
    """Passages that mention an identifier of the question, and above them those that it names."""
    scores = view.zeros()
    for weight, identifiers in ((_MENTION, query.identifiers), (_OWN_ADDRESS, query.addresses)):
        for identifier in identifiers:
            found = view.matches(*identifier.spellings)
            scores[found.rows] += weight * _rarity(view, found)
    return scores


def keywords(view: View, query: Query) -> Scores:
    """Passages with words of the question in their own heading, or in their document's aliases and tags."""
    scores = view.zeros()
    for word in _distinct(query.words):
        found = view.matches(keyword(word))
        scores[found.rows] += _KEYWORD * min(_rarity(view, found), _rarity(view, view.matches(*word.stems)))
    return scores


def bm25(view: View, phrase: Sequence[Word]) -> Scores:
    """Over stems, whole words and pairs of stems, in a passage and in the headings above it."""
    weights = {word.stems: 1.0 for word in phrase} | {(word.whole,): _WHOLE_WORD for word in phrase}
    found = [
        (weight, view.matches(*terms)) for terms, weight in (weights | dict.fromkeys(pairs(phrase), _PAIR)).items()
    ]
    if not any(len(each.rows) for _, each in found):
        return view.zeros()
    rows = np.concatenate([each.rows for _, each in found])
    counts = np.concatenate([each.counts for _, each in found]).astype(np.float64)
    worth = np.repeat([weight * _rarity(view, each) for weight, each in found], [len(each.rows) for _, each in found])
    saturation = _K1 * (1 - _B + _B * view.lengths[rows] / view.lengths.mean())
    return np.bincount(rows, worth * counts * (_K1 + 1) / (counts + saturation), view.size).astype(np.float64)


def glossary(view: View, query: Query) -> Scores:
    return sum((_GLOSSARY * bm25(view, each.words) for each in query.expansions), view.zeros())


def links(view: View, scores: Scores) -> Scores:
    """What the best passages point to gains a share of their score: one step, and never past them."""
    linking = best(scores, _MOST_LINKING)
    followed = [
        (row, target)
        for row, passage in zip(linking, view.passages(linking), strict=True)
        for link in passage.links[:_MOST_LINKS]
        if (target := addresses.target(view.origin(row).history.id, link))
    ]
    view.load([target for _, target in followed])
    gains = view.zeros()
    for row, target in followed:
        rows = np.sort(view.matches(target).rows)[:_MOST_TARGETS]
        gains[rows] = np.maximum(gains[rows], _LINK * (scores[row] - scores[rows]))
    return gains


def definitions(view: View, query: Query, scores: Scores) -> Scores:
    """An entry of a document's glossary repeats the term and states no rule, so it yields unless a meaning is asked."""
    losses = view.zeros()
    for heading in () if query.asks_for_a_meaning else GLOSSARY_HEADINGS:
        rows = view.matches(heading).rows
        losses[rows] = -_DEFINITION * scores[rows]
    return losses


def coverage(view: View, query: Query) -> tuple[Scores, float]:
    """The share of the question's words that each row has, the rare ones counting for more, and their total rarity.

    A row with all that the glossary adds for some words has those words.
    """
    held, total = view.zeros(), 0.0
    for word in _distinct(query.words):
        found = view.matches(*word.stems)
        rows = found.rows
        for expansion in query.expansions:
            if expansion.words and word.stems[0] in expansion.stands_for:
                with_all = reduce(np.intersect1d, (view.matches(*each.stems).rows for each in expansion.words))
                rows = np.union1d(rows, with_all)
        held[rows] += (rarity := _rarity(view, found))
        total += rarity
    return (held / total if total else held), total


def words_in(view: View, query: Query, row: int) -> int:
    """How many of the question's words, and of those added to it, the row has."""
    asked = [*query.words, *(word for each in query.expansions for word in each.words)]
    return sum(row in view.matches(*word.stems).rows for word in _distinct(asked))


def is_named(view: View, query: Query, row: int) -> bool:
    """Whether the question gives this row's own clause number or semantic id."""
    return any(row in view.matches(*each.spellings).rows for each in query.sure_addresses)


def is_of_another_document(view: View, query: Query, row: int) -> bool:
    """Whether the question names documents by their codes, as NR 33 does, and this row is in none of them."""
    codes = [each for each in query.identifiers if each.is_surely_a_code]
    asked = {term for each in codes for term in each.spellings}
    rows = {int(found) for each in codes for found in view.matches(*each.spellings).rows}
    editions = {origin.history.id: origin.piece.edition for origin in map(view.origin, rows)}
    named = {id for id, each in editions.items() if asked & codes_in(f"{id}; {each.says.get('title', '')}")}
    return bool(named) and view.origin(row).history.id not in named


def lacks_a_code(view: View, query: Query) -> bool:
    """Nothing mentions WP-10232, however much WP-10231 looks like it."""
    return any(each.is_surely_a_code and not len(view.matches(*each.spellings).rows) for each in query.identifiers)


def _rarity(view: View, found: Matches) -> float:
    return math.log1p((view.size - len(found.rows) + 0.5) / (len(found.rows) + 0.5))


def _distinct(phrase: Sequence[Word]) -> list[Word]:
    return list({word.stems[0]: word for word in phrase}.values())
