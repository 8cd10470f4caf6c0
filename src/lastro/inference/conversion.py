"""From a model's published files to the ones that `Encoder` runs."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - teaches NumPy bfloat16, in which many weights are published
import numpy as np
from safetensors import SafetensorError, safe_open

from lastro.core.errors import Problem
from lastro.inference.graph import Head, Weights, encoder_graph
from lastro.inference.prepared import Manifest, Task

_MOST_TOKENS = 512
_REQUIRED = ("config.json", "model.safetensors", "tokenizer.json")
_SUPPORTED = {
    "model_type": ("bert", "roberta", "xlm-roberta"),
    "hidden_act": ("gelu",),
    "position_embedding_type": ("absolute", None),
}

_UNSUPPORTED = Problem(
    "model_unsupported",
    en=(
        "The model {model} cannot be run, because of: {part}.",
        "Use a BERT, RoBERTa or XLM-RoBERTa model with config.json, model.safetensors and tokenizer.json: a Sentence "
        "Transformers model to embed, a cross-encoder with one output to rerank. Others can embed through "
        "LASTRO_EMBEDDER_URL.",
    ),
    pt=(
        "Não é possível rodar o modelo {model}, por causa de: {part}.",
        "Use um modelo BERT, RoBERTa ou XLM-RoBERTa com config.json, model.safetensors e tokenizer.json: um modelo "
        "Sentence Transformers para os vetores, um cross-encoder de uma saída para reordenar. Outros podem gerar "
        "vetores por LASTRO_EMBEDDER_URL.",
    ),
)


def convert(model: str, source: Path, task: Task, target: Path) -> Manifest:
    """Write the graph, the embedding tables and the tokenizer into `target`. What would run wrongly is refused."""
    try:
        return _convert(source, task, target)
    except (KeyError, ValueError, SafetensorError) as error:
        raise _UNSUPPORTED(model=model, part=error) from error


def _convert(source: Path, task: Task, target: Path) -> Manifest:
    if missing := [name for name in _REQUIRED if not (source / name).is_file()]:
        raise KeyError(*missing)
    config = _settings(source / "config.json")
    if odd := [f"{key} = {config.get(key)}" for key, allowed in _SUPPORTED.items() if config.get(key) not in allowed]:
        raise ValueError(odd[0])
    weights = _weights(source / "model.safetensors")
    head = _pooling(source) if task == "embed" else _classifier(weights)
    (target / "encoder.onnx").write_bytes(encoder_graph(weights, config, head))

    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    np.save(target / "positions.npy", positions)
    np.save(target / "segments.npy", weights["embeddings.token_type_embeddings.weight"])
    np.save(target / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")

    trained_length = _settings(source / "sentence_bert_config.json").get("max_seq_length") or _MOST_TOKENS
    prompts = _settings(source / "config_sentence_transformers.json").get("prompts") or {}
    with (source / "model.safetensors").open("rb") as file:
        fingerprint = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return Manifest(
        fingerprint=fingerprint,
        most_tokens=min(len(positions), trained_length, _MOST_TOKENS),
        query_prompt=prompts.get("query", ""),
        passage_prompt=prompts.get("passage") or prompts.get("document", ""),
        sizes={file.name: file.stat().st_size for file in target.iterdir()},
    )


def _settings(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        raise ValueError(file.name) from error


def _weights(path: Path) -> Weights:
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return {
            name.removeprefix("bert.").removeprefix("roberta."): file.get_tensor(name).astype(np.float32, copy=False)
            for name in names
        }


def _pooling(source: Path) -> Head:
    stages = {module["type"].rpartition(".")[2] for module in _settings(source / "modules.json")}
    if extra := stages - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError(f"modules.json: {', '.join(sorted(extra))}")
    settings = _settings(source / "1_Pooling" / "config.json")
    modes = [key.removeprefix("pooling_mode_") for key, on in settings.items() if "pooling_mode_" in key and on]
    match modes or [settings.get("pooling_mode")]:
        case ["cls_token" | "cls"]:
            return "first"
        case ["mean_tokens" | "mean"]:
            return "mean"
    raise ValueError("1_Pooling/config.json")


def _classifier(weights: Weights) -> Head:
    if len(weights.get("classifier.out_proj.bias", weights.get("classifier.bias", ()))) != 1:
        raise ValueError("classifier")
    return "score"
