"""A model that says whether one text follows from another. It runs on this machine, with the `entailment` extra."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple, Protocol

from lastro.core.errors import MISSING_EXTRA, LastroError, Problem
from lastro.core.text import encodable
from lastro.core.wording import Wording
from lastro.inference.hub import model_folder

DEFAULT_ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

_EXTRA = ("huggingface_hub", "tokenizers", "torch", "transformers")
_MOST_TOKENS = 512
_ONE_AT_A_TIME = threading.Lock()

_WHERE_TO_GET_IT = Wording(
    "entailer_hint",
    en="Set LASTRO_ENTAILER to a Hugging Face name that this machine can reach, to a folder, or to none.",
    pt="Aponte LASTRO_ENTAILER para um nome do Hugging Face ao alcance desta máquina, para uma pasta, ou use none.",
)
_UNFIT = Problem(
    "entailer_unfit",
    en=(
        "The model {model} cannot judge entailment: {cause}.",
        "Name in LASTRO_ENTAILER a classifier with the labels entailment and contradiction, as safetensors.",
    ),
    pt=(
        "O modelo {model} não serve para julgar implicação: {cause}.",
        "Indique em LASTRO_ENTAILER um classificador com os rótulos entailment e contradiction, em safetensors.",
    ),
)


class Odds(NamedTuple):
    """Two probabilities. What is left is that the premise does not say."""

    entailment: float
    contradiction: float


class Entailer(Protocol):
    def weigh(self, premise: str, hypothesis: str) -> Odds: ...


@dataclass(frozen=True, slots=True)
class LocalEntailer:
    """A Hugging Face name or a folder. It is fetched and loaded when it is first needed."""

    model: str = DEFAULT_ENTAILER

    def weigh(self, premise: str, hypothesis: str) -> Odds:
        with _ONE_AT_A_TIME:
            tokenizer, network, labels = _load(self.model)
            import torch

            ids: Sequence[int] = tokenizer.encode(encodable(premise), encodable(hypothesis)).ids
            if len(ids) > _MOST_TOKENS:  # what would be cut off may be the very words that matter
                return Odds(0.0, 0.0)
            with torch.inference_mode():
                odds = network(input_ids=torch.tensor([ids])).logits[0].softmax(0)
        return Odds(*(float(odds[index]) for index in labels))


def entailer_in_environment() -> str | None:
    """The model in `LASTRO_ENTAILER`, where "none" turns it off, or else the default if the extra is installed."""
    if name := os.environ.get("LASTRO_ENTAILER"):
        return None if name == "none" else name
    return DEFAULT_ENTAILER if all(map(find_spec, _EXTRA)) else None


@cache
def _load(model: str) -> tuple[Any, Any, list[int]]:
    if not all(map(find_spec, _EXTRA)):
        raise MISSING_EXTRA(extra="entailment")
    try:
        folder = model_folder(model)
    except LastroError as error:
        raise type(error)(error.message, _WHERE_TO_GET_IT()) from error
    import torch
    from tokenizers import Tokenizer
    from transformers import AutoModelForSequenceClassification
    from transformers.utils import logging

    if "OMP_NUM_THREADS" not in os.environ:  # on a busy machine, threads that wait for each other take far longer
        torch.set_num_threads(1)
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        network = AutoModelForSequenceClassification.from_pretrained(folder, dtype="float32", use_safetensors=True)
        labels = {name.lower(): index for index, name in network.config.id2label.items()}
        wanted = [labels[name] for name in Odds._fields]
    except Exception as error:  # the tokenizer raises a bare Exception
        raise _UNFIT(model=model, cause=f"{type(error).__name__}: {error}"[:200]) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "[SEP]" in a document is text
    return tokenizer, network.eval(), wanted
