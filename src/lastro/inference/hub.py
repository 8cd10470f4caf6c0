"""Finds a model's published files: in a folder, or on Hugging Face."""

import re
import time
from pathlib import Path

from lastro.core.errors import LastroError, Problem

_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS = "model.safetensors"
_FILES = [
    "config.json",
    "config_sentence_transformers.json",
    _WEIGHTS,
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
]

_SECONDS_BEFORE_ASKING_AGAIN = 300  # else every search on a machine without a network would wait for a timeout

_failures: dict[str, tuple[float, str]] = {}

_NO_SUCH_MODEL = Problem(
    "model_not_found",
    en=(
        "The model {model} is neither a folder nor a Hugging Face name.",
        "Set LASTRO_EMBEDDER or LASTRO_RERANKER to a folder that exists, or to a name such as owner/model.",
    ),
    pt=(
        "O modelo {model} não é uma pasta nem um nome do Hugging Face.",
        "Aponte LASTRO_EMBEDDER ou LASTRO_RERANKER para uma pasta que exista, ou para um nome como dono/modelo.",
    ),
)
_NOT_FETCHED = Problem(
    "model_not_fetched",
    en=(
        "The model {model} could not be fetched from Hugging Face ({cause}).",
        "Check the name and the network. Or run `hf download {model} --local-dir FOLDER` on a connected machine, "
        "copy the folder here and name it in LASTRO_EMBEDDER or LASTRO_RERANKER.",
    ),
    pt=(
        "Não foi possível baixar o modelo {model} do Hugging Face ({cause}).",
        "Confira o nome e a rede. Ou rode `hf download {model} --local-dir PASTA` numa máquina conectada, "
        "copie a pasta para cá e indique-a em LASTRO_EMBEDDER ou LASTRO_RERANKER.",
    ),
    kind=LastroError,
)


def is_at_hand(model: str) -> bool:
    """Whether its weights are in its folder or in Hugging Face's cache. Nothing is fetched."""
    if (folder := Path(model).expanduser()).is_dir():
        return (folder / _WEIGHTS).is_file()
    try:
        from huggingface_hub import try_to_load_from_cache

        return isinstance(try_to_load_from_cache(model, _WEIGHTS), str)
    except (ModuleNotFoundError, ValueError):
        return False


def model_folder(model: str) -> Path:
    """Only weights and settings are fetched. No code from a model's repository is ever run."""
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    if not _NAME.fullmatch(model):
        raise _NO_SUCH_MODEL(model=model)
    until, cause = _failures.get(model, (0.0, ""))
    if time.monotonic() < until:
        raise _NOT_FETCHED(model=model, cause=cause)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=_FILES))
    except Exception as error:  # the hub's client and its HTTP library share no base class
        _failures[model] = time.monotonic() + _SECONDS_BEFORE_ASKING_AGAIN, type(error).__name__
        raise _NOT_FETCHED(model=model, cause=type(error).__name__) from error
