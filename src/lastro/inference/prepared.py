"""The cache of models that are ready to run. What is in it needs no network, and is whole or absent."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from lastro.core.errors import LastroError, Problem

Task = Literal["embed", "rerank"]

_LAYOUT = 1  # raise it when the prepared files change, so that older ones are not read
_MANIFEST = "manifest.json"

_CANNOT_WRITE = Problem(
    "model_cache_unwritable",
    en=("The model cannot be kept in {folder}: {cause}.", "Set LASTRO_CACHE to a folder with 500 MB free."),
    pt=(
        "Não foi possível guardar o modelo em {folder}: {cause}.",
        "Aponte LASTRO_CACHE para uma pasta com 500 MB livres.",
    ),
    kind=LastroError,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    fingerprint: str
    most_tokens: int
    query_prompt: str
    passage_prompt: str
    sizes: dict[str, int]
    """Of each prepared file, to notice one that a cleaner or a full disk has taken."""

    @staticmethod
    def read(folder: Path) -> "Manifest":
        return Manifest(**json.loads((folder / _MANIFEST).read_bytes()))


def prepared(model: str, task: Task) -> Path:
    """The folder of a model's prepared files, made on first use. A name stays at the revision first fetched."""
    folder = _folder(model, task)
    if _is_whole(folder):
        return folder
    from lastro.inference.conversion import convert
    from lastro.inference.hub import model_folder

    source = model_folder(model)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="partial-", dir=folder.parent) as scratch:
            (draft := Path(scratch, "model")).mkdir()
            manifest = convert(model, source, task, draft)
            (draft / _MANIFEST).write_text(json.dumps(asdict(manifest)), encoding="utf-8")
            if folder.exists() and not _is_whole(folder):
                shutil.rmtree(folder)
            draft.rename(folder)
    except OSError as error:
        if not _is_whole(folder):  # else another process was first, with the same files
            raise _CANNOT_WRITE(folder=folder.parent, cause=error.strerror or error) from error
    return folder


def is_prepared(model: str, task: Task) -> bool:
    return _is_whole(_folder(model, task))


def _folder(model: str, task: Task) -> Path:
    return _cache_root() / "models" / _key(model, task)


def _is_whole(folder: Path) -> bool:
    try:
        return all((folder / name).stat().st_size == size for name, size in Manifest.read(folder).sizes.items())
    except (OSError, ValueError, TypeError):
        return False


def _cache_root() -> Path:
    if chosen := os.environ.get("LASTRO_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lastro")


def _key(model: str, task: Task) -> str:
    """A folder's key follows its files, so a model that is trained again in place is prepared again."""
    identity: list[object] = [_LAYOUT, task, model]
    if (folder := Path(model).expanduser()).is_dir():
        files = sorted([*folder.glob("*.json"), *folder.glob("*/config.json"), *folder.glob("*.safetensors")])
        identity += [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    label = re.sub(r"[^\w.-]", "_", folder.name)[:60]
    return f"{label}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:12]}"
