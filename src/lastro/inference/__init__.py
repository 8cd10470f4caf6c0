"""Private. Models that turn text into vectors and scores. Importing this loads none of them."""

from lastro.inference.models import Embedder, Models, Reranker

__all__ = ["Embedder", "Models", "Reranker"]
