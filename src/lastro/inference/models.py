"""What search asks of a model, and which models answer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

_EXTRA = ("huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers")


class Embedder(Protocol):
    """Turns texts into vectors of length one. No text's vector depends on the others in the call."""

    @property
    def space(self) -> str:
        """Names the model's vectors. Those of two spaces are never compared."""

    def embed_query(self, query: str) -> Vectors: ...

    def embed_passages(self, passages: Sequence[str]) -> Vectors:
        """One row a passage."""


class Reranker(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> Sequence[float]:
        """The log-odds that each passage answers the query. No passage's score depends on the others."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Models:
    """The models that search may use. Each is fetched and loaded when it is first needed."""

    embedder: Embedder | None = None
    reranker: Reranker | None = None

    @staticmethod
    def from_environment() -> "Models":
        """Those that `LASTRO_EMBEDDER`, `LASTRO_EMBEDDER_URL` and `LASTRO_RERANKER` name, as far as installed."""
        from lastro.inference.local import LocalEmbedder, LocalReranker
        from lastro.inference.provider import ProviderEmbedder

        installed = all(map(find_spec, _EXTRA))
        name = os.environ.get("LASTRO_EMBEDDER", "")
        embedder: Embedder | None = None
        if url := os.environ.get("LASTRO_EMBEDDER_URL"):
            embedder = ProviderEmbedder(url, name, key=os.environ.get("LASTRO_EMBEDDER_KEY", ""))
        elif installed:
            embedder = LocalEmbedder(name or DEFAULT_EMBEDDER)
        reranker = LocalReranker(os.environ.get("LASTRO_RERANKER") or DEFAULT_RERANKER) if installed else None
        return Models(embedder=embedder, reranker=reranker)
