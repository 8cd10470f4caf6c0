"""Writing files for people, each whole or not at all."""

import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lastro.core.errors import Problem

_LOCKED = Problem(
    "report_locked",
    en=(
        "{file} could not be written.",
        "Close it in Excel or any program that has it open, and run the command again.",
    ),
    pt=("Não foi possível gravar {file}.", "Feche-o no Excel ou no programa em que está aberto, e repita o comando."),
)
_UNWRITABLE = Problem(
    "report_unwritable",
    en=("The report could not be written to {folder}: {cause}.", "Give --out a folder that you can write to."),
    pt=("Não foi possível gravar o relatório em {folder}: {cause}.", "Indique em --out uma pasta em que possa gravar."),
)


def write_files(folder: str | os.PathLike[str], contents: Mapping[str, bytes]) -> list[Path]:
    """Give a spreadsheet first: it is the one that Excel locks, and then no file changes."""
    folder = Path(folder)
    drafts = {folder / name: folder / f".{uuid.uuid4().hex}.tmp" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for draft, content in zip(drafts.values(), contents.values(), strict=True):
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            _replace(path, draft)
    except OSError as error:
        raise _UNWRITABLE(folder=folder, cause=error.strerror or error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    return list(drafts)


def _replace(path: Path, draft: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError as error:
        raise _LOCKED(file=path) from error
