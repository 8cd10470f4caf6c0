"""The expected figures are those of transformers 5.27 on PyTorch 2.13, in 32-bit floats."""

import pytest

from lastro.core.errors import LastroError
from lastro.inference.local import LocalEmbedder, LocalReranker

QUERY = "quem paga o capacete?"
PASSAGES = [
    "A empresa fornece o equipamento de proteção sem custo para o empregado.",
    "O capacete deve ser trocado após qualquer impacto.",
    "The canteen opens at noon.",
]


def unless_unavailable(work):
    try:
        return work()
    except LastroError as error:
        if error.code not in ("missing_extra", "model_not_fetched"):
            raise
        pytest.skip(str(error.message))


def test_the_default_embedder_agrees_with_transformers():
    embedder = LocalEmbedder()
    cosines = unless_unavailable(lambda: embedder.embed_passages(PASSAGES) @ embedder.embed_query(QUERY))

    assert cosines == pytest.approx([0.658, 0.716, 0.541], abs=0.03)


def test_the_default_reranker_agrees_with_transformers():
    scores = unless_unavailable(lambda: LocalReranker().score(QUERY, PASSAGES))

    assert scores == pytest.approx([-3.90, -4.96, -5.61], abs=0.4)
