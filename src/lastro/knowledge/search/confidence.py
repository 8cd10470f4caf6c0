"""Whether what a search found is good enough to rely on."""

from dataclasses import dataclass

import numpy as np

from lastro.knowledge.search.view import Scores

_ENOUGH_COVERAGE, _ENOUGH_OF_ONE_WORD = 0.26, 0.5
_USUAL_LEAD, _COVERAGE_A_DEVIATION = 3.0, 0.05
_ENOUGH_LOG_ODDS, _LOG_ODDS_OF_COVERAGE = -2.2, 6.0


@dataclass
class Signs:
    """What the stages that ran can tell. The most discerning of them decides."""

    coverage: float
    """The share of the question's words, weighed by rarity, in the passage that matches them best."""
    words: int
    """How many words that is. One alone is often chance."""
    identified: bool | None
    """True if the question names a clause that exists, False if it has a code or a clause that is not there."""
    lead: float = 0.0
    """How far the nearest vector stands out, in standard deviations."""
    log_odds: float | None = None
    """The reranker's best."""

    @property
    def answered(self) -> bool:
        if self.identified is not None:
            return self.identified
        if self.log_odds is not None:
            return self.log_odds + _LOG_ODDS_OF_COVERAGE * self.coverage >= _ENOUGH_LOG_ODDS
        enough = _ENOUGH_COVERAGE if self.words > 1 else _ENOUGH_OF_ONE_WORD
        return self.coverage + _COVERAGE_A_DEVIATION * max(self.lead - _USUAL_LEAD, 0) > enough


def lead_of(cosines: Scores) -> float:
    known = cosines[~np.isnan(cosines)]
    return float((known.max() - known.mean()) / known.std()) if len(known) and known.std() > 0 else 0.0
