"""What a search gives, and the models that it uses."""

from lastro.inference.models import Embedder, Models, Reranker
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.search.results import Hit, Results

__all__ = ["Edition", "Embedder", "Hit", "Models", "Reranker", "Results"]
