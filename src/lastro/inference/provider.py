"""Embeddings from a server that speaks OpenAI's `/embeddings`: a hosted provider, Ollama, vLLM or llama.cpp."""

import time
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from lastro.core.errors import LastroError, Problem
from lastro.core.text import encodable
from lastro.inference.models import Vectors

if TYPE_CHECKING:
    import httpx

_BATCH = 32
_MOST_CHARACTERS = 6000
_SECONDS_BEFORE_RETRIES = (1.0, 4.0)
_TIMEOUT_SECONDS = 60.0
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)

_BADLY_SET = Problem(
    "embedder_badly_set",
    en=(
        "An embedding provider needs an http or https address and a model's name.",
        "Set LASTRO_EMBEDDER_URL to an address such as https://HOST/v1, and LASTRO_EMBEDDER to the name.",
    ),
    pt=(
        "Um provedor de vetores precisa de um endereço http ou https e do nome de um modelo.",
        "Defina LASTRO_EMBEDDER_URL com um endereço como https://HOST/v1, e LASTRO_EMBEDDER com o nome.",
    ),
)
_FAILED = Problem(
    "embedder_failed",
    en=(
        "The embedding provider at {host} gave no usable vectors for {model} ({cause}).",
        "Check that it is up, and check LASTRO_EMBEDDER_URL, LASTRO_EMBEDDER and LASTRO_EMBEDDER_KEY.",
    ),
    pt=(
        "O provedor de vetores em {host} não deu vetores válidos para {model} ({cause}).",
        "Veja se ele está no ar, e confira LASTRO_EMBEDDER_URL, LASTRO_EMBEDDER e LASTRO_EMBEDDER_KEY.",
    ),
    kind=LastroError,
)


@dataclass(frozen=True, slots=True)
class ProviderEmbedder:
    """Sends passages and queries to `url`. Errors name its host, and never the key or what the server wrote."""

    url: str = field(repr=False)
    model: str
    _: KW_ONLY
    key: str = field(default="", repr=False)
    sleep: Callable[[float], None] = field(default=time.sleep, repr=False)

    @property
    def space(self) -> str:
        return f"provider:{self.model}"

    def embed_query(self, query: str) -> Vectors:
        vector: Vectors = self.embed_passages([query])[0]
        return vector

    def embed_passages(self, passages: Sequence[str]) -> Vectors:
        import httpx
        import numpy as np

        if not self.model or not self.url.lower().startswith(("http://", "https://")):
            raise _BADLY_SET()
        texts = [encodable(text[:_MOST_CHARACTERS]) for text in passages]
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            with httpx.Client(headers=headers, timeout=_TIMEOUT_SECONDS) as client:
                batches = [self._ask(client, texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
            return np.concatenate(batches) if batches else np.empty((0, 0), np.float32)
        except httpx.InvalidURL as error:
            raise _BADLY_SET() from error
        except (httpx.HTTPError, LookupError, TypeError, ValueError) as error:
            refused = isinstance(error, httpx.HTTPStatusError) and f"HTTP {error.response.status_code}"
            host = urlsplit(self.url).hostname
            raise _FAILED(host=host, model=self.model, cause=refused or type(error).__name__) from None

    def _ask(self, client: "httpx.Client", texts: list[str]) -> Vectors:
        import numpy as np

        by_index = {row["index"]: row["embedding"] for row in self._post(client, texts).json()["data"]}
        vectors = np.array([by_index[index] for index in range(len(texts))], np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if vectors.ndim != 2 or not np.all(np.isfinite(lengths) & (lengths > 0)):
            raise ValueError("not vectors")
        unit: Vectors = vectors / lengths
        return unit

    def _post(self, client: "httpx.Client", texts: list[str]) -> "httpx.Response":
        address = self.url.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        body = {"model": self.model, "input": texts, "encoding_format": "float"}
        response = client.post(address, json=body)
        for seconds in _SECONDS_BEFORE_RETRIES:
            if response.status_code in _WORTH_RETRYING:
                self.sleep(seconds)
                response = client.post(address, json=body)
        return response.raise_for_status()
