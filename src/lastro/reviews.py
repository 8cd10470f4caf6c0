"""What a flow asks of people, and what they decide."""

from lastro.cases.outcomes import Ask, Choice, Disagreement, Side
from lastro.cases.policies import Approval, Sample
from lastro.inbox.reviews import Decision, Review

__all__ = ["Approval", "Ask", "Choice", "Decision", "Disagreement", "Review", "Sample", "Side"]
