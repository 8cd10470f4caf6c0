"""What search asks of a model, and which models answer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol, TypeAlias

from lastro.core.errors import MISSING_EXTRA, LastroError, Problem

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

_EXTRA = ("huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers")
_OFF = "none"

_TURNED_OFF = Problem(
    "model_turned_off",
    en=("No model is set for it.", "Unset {variable}, or name a model in it."),
    pt=("Nenhum modelo está definido para isso.", "Remova {variable}, ou indique um modelo nela."),
    kind=LastroError,
)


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
    lack_extra: bool = False
    """Private. A local model is wanted, but the `semantic` extra is not installed."""

    @staticmethod
    def from_environment() -> "Models":
        """Those that `LASTRO_EMBEDDER`, `LASTRO_EMBEDDER_URL` and `LASTRO_RERANKER` name. "none" turns one off."""
        from lastro.inference.local import LocalEmbedder, LocalReranker
        from lastro.inference.provider import ProviderEmbedder

        embedder, reranker, url, key = (
            os.environ.get(f"LASTRO_{name}", "") for name in ("EMBEDDER", "RERANKER", "EMBEDDER_URL", "EMBEDDER_KEY")
        )
        local = Models(
            embedder=None if url or embedder == _OFF else LocalEmbedder(embedder or DEFAULT_EMBEDDER),
            reranker=None if reranker == _OFF else LocalReranker(reranker or DEFAULT_RERANKER),
        )
        if local != Models() and not all(map(find_spec, _EXTRA)):
            local = Models(lack_extra=True)
        return replace(local, embedder=ProviderEmbedder(url, embedder, key=key)) if url and embedder != _OFF else local

    def required_embedder(self) -> Embedder:
        """Private."""
        if self.embedder is None:
            raise self._lack("LASTRO_EMBEDDER")
        return self.embedder

    def required_reranker(self) -> Reranker:
        """Private."""
        if self.reranker is None:
            raise self._lack("LASTRO_RERANKER")
        return self.reranker

    def _lack(self, variable: str) -> LastroError:
        return MISSING_EXTRA(extra="semantic") if self.lack_extra else _TURNED_OFF(variable=variable)
