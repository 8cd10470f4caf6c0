import json

import pytest

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "o", "a", "cinto", "altura", "vigia", "exame", "luva", "queda", "de"]
WIDTH, LAYERS, HEADS = 32, 2, 4


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LASTRO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def tiny_model(tmp_path, cache):
    """A folder with a small BERT of random weights, which can both embed and rerank."""
    pytest.importorskip("onnx", reason="needs the semantic extra")
    import numpy as np
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    folder = tmp_path / "tiny"
    (folder / "1_Pooling").mkdir(parents=True)
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.save(str(folder / "tokenizer.json"))

    random = np.random.default_rng(1)
    tables = {"word": len(WORDS), "position": 24, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in tables.items()}
    linear, norms = {"pooler.dense": WIDTH, "classifier": 1}, ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = [f"attention.self.{part}" for part in ("query", "key", "value")]
        parts += ["attention.output.dense", "intermediate.dense", "output.dense"]
        linear |= {f"{layer}.{part}": WIDTH for part in parts}
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name, outputs in linear.items():
        weights[f"{name}.weight"] = random.normal(size=(outputs, WIDTH)) / WIDTH**0.5
        weights[f"{name}.bias"] = random.normal(size=outputs) / 10
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = random.uniform(0.5, 1.5, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = random.normal(size=WIDTH) / 10
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")

    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12, "hidden_size": WIDTH}
    config |= {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "1_Pooling" / "config.json").write_text(json.dumps({"pooling_mode_mean_tokens": True}))
    return folder
