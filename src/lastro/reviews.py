"""What people are asked and what they decide, for the flows that read their own reviews."""

from lastro.inbox.reviews import Decision, Review

__all__ = ["Decision", "Review"]
