"""The abbreviations that the documents themselves define, as in "Análise de Risco - AR", and then use alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from lastro.knowledge.index.terms import Word, words
from lastro.knowledge.search.query import Expansion, Query, pairs
from lastro.knowledge.search.view import View

_MOST_LETTERS = 5


def with_acronyms(view: View, query: Query) -> Query:
    """Adds the initials of each run of the question's words that a visible passage follows with those initials."""
    view.load(query.terms)
    known = {word.text for phrase in (query.words, *(each.words for each in query.expansions)) for word in phrase}
    spelled = [[*run, short] for run in _written_runs(view, query.words) for short in _initials(run, known)]
    view.load({term for phrase in spelled for term in pairs(phrase)[-1]})
    found = {
        short.text: Expansion(short.text.upper(), [short], [word.stems[0] for word in run])
        for *run, short in spelled
        if len(view.matches(*pairs([run[-1], short])[0]).rows)
        and len(reduce(np.intersect1d, (view.matches(*each).rows for each in pairs([*run, short]))))
    }
    return replace(query, expansions=[*query.expansions, *found.values()]) if found else query


def _written_runs(view: View, phrase: list[Word]) -> Iterator[list[Word]]:
    """Those in which each two neighbours are neighbours in some passage too."""
    first = 0
    for last, spellings in enumerate(pairs(phrase), 1):
        if not len(view.matches(*spellings).rows):
            first = last
        yield from (phrase[start : last + 1] for start in range(max(first, last + 1 - _MOST_LETTERS), last))


def _initials(run: list[Word], known: set[str]) -> list[Word]:
    letters = "".join(word.text[0] for word in run)
    return words([letters]) if letters.isalpha() and letters not in known else []
