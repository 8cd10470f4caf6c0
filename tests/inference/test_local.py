import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lastro.core.errors import LastroError
from lastro.inference.local import LocalEmbedder, LocalReranker
from lastro.inference.models import Models

TEXTS = ["o cinto de altura", "a luva", "o vigia de tanque a corda de queda"]


@pytest.fixture
def hub(monkeypatch, tiny_model):
    """Stands in for Hugging Face, where only `lastro/tiny` is published. Lists what was asked of it."""
    asked = []

    def download(name, **_):
        asked.append(name)
        if name != "lastro/tiny":
            raise ConnectionError
        return tiny_model

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    return asked


def test_a_result_does_not_depend_on_the_other_texts(tiny_model):
    embedder, reranker = LocalEmbedder(str(tiny_model)), LocalReranker(str(tiny_model))
    scores = reranker.score("a queda", TEXTS)

    assert len(set(scores)) == len(TEXTS)
    assert scores == [reranker.score("a queda", [text])[0] for text in TEXTS]
    assert np.array_equal(embedder.embed_passages(TEXTS), [embedder.embed_query(text) for text in TEXTS])


@pytest.mark.parametrize("text", ["", "a luva " * 100_000, "o \ud83d cinto\x00"], ids=["empty", "huge", "broken"])
def test_any_text_gives_a_vector_of_length_one_and_a_score(tiny_model, text):
    assert np.linalg.norm(LocalEmbedder(str(tiny_model)).embed_query(text)) == pytest.approx(1)
    assert np.isfinite(LocalReranker(str(tiny_model)).score(text, [text, "a luva"])).all()


def test_a_model_is_fetched_once(hub):
    LocalEmbedder("lastro/tiny").embed_query("a luva")
    LocalEmbedder("lastro/tiny").embed_query("o cinto")

    assert hub == ["lastro/tiny"]


def test_a_name_and_a_copy_in_a_folder_share_their_vectors(hub, tiny_model, tmp_path):
    copy = shutil.copytree(tiny_model, tmp_path / "cópia do modelo")

    assert LocalEmbedder(str(copy)).space == LocalEmbedder("lastro/tiny").space


def test_new_weights_in_the_same_folder_are_another_space(tiny_model):
    from safetensors.numpy import load, save

    before = LocalEmbedder(str(tiny_model)).space
    file = tiny_model / "model.safetensors"
    file.write_bytes(save({name: -value for name, value in load(file.read_bytes()).items()}))

    assert LocalEmbedder(str(tiny_model)).space != before


def test_a_damaged_cache_is_made_again(tiny_model, cache):
    embedder = LocalEmbedder(str(tiny_model))
    assert embedder.space
    next(cache.rglob("encoder.onnx")).write_bytes(b"cut short")

    assert embedder.embed_query("a luva").shape == (32,)


def test_preparing_at_the_same_time_leaves_one_whole_copy(tiny_model, cache):
    from lastro.inference.prepared import prepared

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(prepared, [str(tiny_model)] * 4, ["embed"] * 4))

    assert folders == set((cache / "models").iterdir())
    assert len(folders) == 1


def test_the_models_own_prompts_are_used(tiny_model):
    plain = LocalEmbedder(str(tiny_model)).embed_query("o exame a luva")
    (tiny_model / "config_sentence_transformers.json").write_text(json.dumps({"prompts": {"query": "o exame "}}))

    assert np.array_equal(LocalEmbedder(str(tiny_model)).embed_query("a luva"), plain)


@pytest.mark.parametrize(
    ("file", "content", "named"),
    [
        ("config.json", '{"model_type": "mpnet"}', "mpnet"),
        ("config.json", "{", "config.json"),
        ("tokenizer.json", None, "tokenizer.json"),
        ("model.safetensors", "version https://git-lfs", "header"),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true}', "1_Pooling"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "Dense"),
    ],
)
def test_a_model_that_would_run_wrongly_is_refused_and_nothing_is_cached(tiny_model, cache, file, content, named):
    (tiny_model / file).unlink(missing_ok=True)
    if content:
        (tiny_model / file).write_text(content)

    with pytest.raises(LastroError, match=f"model_unsupported.*{named}"):
        LocalEmbedder(str(tiny_model)).embed_query("a luva")
    assert not list((cache / "models").iterdir())


def test_a_model_that_cannot_be_fetched_says_how_to_work_offline(hub):
    with pytest.raises(LastroError, match=r"model_not_fetched.*hf download lastro/other"):
        LocalReranker("lastro/other").score("a luva", TEXTS)


def test_a_missing_folder_is_not_looked_for_on_the_hub(hub, tmp_path):
    with pytest.raises(LastroError, match="model_not_found"):
        LocalEmbedder(str(tmp_path / "gone")).embed_query("a luva")
    assert hub == []


def test_without_the_extra_there_are_no_models_and_the_error_says_how_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    monkeypatch.delitem(sys.modules, "lastro.inference.encoder", raising=False)
    monkeypatch.delenv("LASTRO_EMBEDDER_URL", raising=False)
    monkeypatch.delenv("LASTRO_EMBEDDER")

    assert Models.from_environment() == Models(lack_extra=True)
    with pytest.raises(LastroError, match=r'pip install "lastro\[semantic\]"'):
        LocalEmbedder().embed_query("a luva")


def test_a_model_that_could_not_be_fetched_is_not_asked_for_at_every_search(cache, monkeypatch):
    hub = pytest.importorskip("huggingface_hub", reason="needs the semantic extra")
    asked = []

    def offline(model, **_):
        asked.append(model)
        raise ConnectionError

    monkeypatch.setattr(hub, "snapshot_download", offline)
    for _ in range(2):
        with pytest.raises(LastroError, match=r"model_not_fetched.*ConnectionError"):
            LocalEmbedder("owner/asked-once").embed_query("luva")
    assert asked == ["owner/asked-once"]
