"""How words, vectors and the reranker share one score. Each part is in the same unit, so the parts add up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lastro.knowledge.search.view import Scores, best

# A setting at two values of `Fusion.match`. It moves in a line between them.
_SHARE_OF_WORDS = (0.5, 1.1), (0.2, 0.65)
_REACH = (1.0, 1.7), (0.6, 0.25)
_MOST_RERANKED = 30
_LOG_ODDS_A_POINT = 4.0
_LOWEST_LOG_ODDS = -12.0


@dataclass(frozen=True, slots=True)
class Fusion:
    match: float
    """The best lexical score over that of an ordinary passage with each of the question's words once."""

    def fuse(self, stages: Mapping[str, Scores], cosines: Scores, coverage: Scores) -> dict[str, Scores]:
        """The lexical stages, scaled so that the best passage has all of their share, and `vector` with the rest.

        A row without a vector is taken to be as close in meaning as the share of the question's words that it has.
        """
        has_vector = ~np.isnan(cosines)
        share = float(np.interp(self.match, *_SHARE_OF_WORDS)) if has_vector.any() else 1.0
        closeness = coverage.copy()
        closeness[has_vector] = _closeness(cosines[has_vector])
        return scaled(stages, share) | {"vector": (1 - share) * closeness}

    def contenders(self, scores: Scores) -> list[int]:
        """The rows worth the reranker's time. Where the words are well matched, one far behind does not win."""
        rows = best(scores, _MOST_RERANKED)
        return [row for row in rows if scores[row] >= scores[rows[0]] - np.interp(self.match, *_REACH)]


def scaled(stages: Mapping[str, Scores], top: float) -> dict[str, Scores]:
    """So that the best row's parts add up to `top`."""
    highest = float(np.max(sum(stages.values())))
    return {name: scores * (top / highest if highest else 0.0) for name, scores in stages.items()}


def reranker_parts(log_odds: Sequence[float]) -> Scores:
    """Never negative, so that no contender falls behind the rows that were not read."""
    return np.maximum(np.array(log_odds, np.float64) - _LOWEST_LOG_ODDS, 0) / _LOG_ODDS_A_POINT


def _closeness(cosines: Scores) -> Scores:
    """1 for the nearest and 1/e for an average one, whatever range of cosines the model uses."""
    if not len(cosines) or (spread := cosines.max() - cosines.mean()) <= 0:
        return np.ones_like(cosines)
    closeness: Scores = np.exp((cosines - cosines.max()) / spread)
    return closeness
