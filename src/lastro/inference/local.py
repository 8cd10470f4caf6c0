"""An embedder and a reranker that run on this machine, from a Hugging Face name or a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lastro.core.errors import MISSING_EXTRA
from lastro.inference.models import DEFAULT_EMBEDDER, DEFAULT_RERANKER, Vectors

if TYPE_CHECKING:
    from lastro.inference.encoder import Encoder
    from lastro.inference.prepared import Task


@dataclass(frozen=True, slots=True)
class LocalEmbedder:
    """A Sentence Transformers model of the BERT, RoBERTa or XLM-RoBERTa family."""

    model: str = DEFAULT_EMBEDDER

    @property
    def space(self) -> str:
        """Taken from the weights, so a model's name and a copy of it in a folder share their vectors."""
        return _encoder(self.model, "embed").manifest.fingerprint

    def embed_query(self, query: str) -> Vectors:
        encoder = _encoder(self.model, "embed")
        vector: Vectors = encoder.run([encoder.manifest.query_prompt + query])[0]
        return vector

    def embed_passages(self, passages: Sequence[str]) -> Vectors:
        encoder = _encoder(self.model, "embed")
        return encoder.run([encoder.manifest.passage_prompt + passage for passage in passages])


@dataclass(frozen=True, slots=True)
class LocalReranker:
    """A cross-encoder of the same families, with one output."""

    model: str = DEFAULT_RERANKER

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        return [float(row[0]) for row in _encoder(self.model, "rerank").run([(query, each) for each in passages])]


def _encoder(model: str, task: "Task") -> "Encoder":
    try:
        from lastro.inference.encoder import load

        return load(model, task)
    except ImportError as error:
        raise MISSING_EXTRA(extra="semantic") from error
