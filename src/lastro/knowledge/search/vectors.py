"""Vectors for the passages that gain from them."""

from lastro.knowledge.shelf import Desk, Progress


def embed_missing(desk: Desk, progress: Progress | None) -> None:
    """Make the vectors that the tenant's committed passages still lack."""
