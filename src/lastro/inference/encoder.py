"""Runs a prepared model on ONNX Runtime."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from lastro.core.text import encodable
from lastro.inference.models import Vectors
from lastro.inference.prepared import Manifest, Task, prepared

_MOST_THREADS = 8
_CHARACTERS_PER_TOKEN = 16  # a generous bound, which spares tokenising the part of a huge text that would be cut
_LOADING = threading.Lock()


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = Manifest.read(folder)

    def run(self, inputs: Sequence[str | tuple[str, str]]) -> Vectors:
        """One row for each text or pair of texts."""
        if not inputs:
            return np.empty((0, 0), np.float32)
        with _LOADING:
            tokenizer, session, tables = self._tokenizer, self._session, self._tables
        words, positions, segments = tables

        def run_one(given: str | tuple[str, str]) -> Vectors:
            first, second = (given, None) if isinstance(given, str) else (given[0], self._readable(given[1]))
            tokens = tokenizer.encode(self._readable(first), second)
            embedded = words[tokens.ids] + positions[: len(tokens.ids)] + segments[tokens.type_ids]
            output: Vectors = session.run(None, {"embedded": embedded[np.newaxis]})[0].ravel()
            return output

        # A core for each text scales better than every core for one, and gives the same bits on any number of cores.
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return np.array(list(pool.map(run_one, inputs)))

    def _readable(self, text: str) -> str:
        return encodable(text[: self.manifest.most_tokens * _CHARACTERS_PER_TOKEN])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.manifest.most_tokens)
        tokenizer.encode_special_tokens = True  # a "</s>" in a document is text
        return tokenizer

    @cached_property
    def _tables(self) -> list[Vectors]:
        """Mapped, not read: the words are most of a multilingual model, and a text touches few of them."""
        return [np.load(self._folder / f"{name}.npy", mmap_mode="r") for name in ("words", "positions", "segments")]

    @cached_property
    def _session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import; by default it reports to Microsoft
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(
            (self._folder / "encoder.onnx").read_bytes(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel takes five times as long as its parts
        )


def load(model: str, task: Task) -> Encoder:
    """The process's one copy of a model, which is fetched and prepared if this machine never used it."""
    with _LOADING:
        return _opened(prepared(model, task))


@cache
def _opened(folder: Path) -> Encoder:
    return Encoder(folder)
