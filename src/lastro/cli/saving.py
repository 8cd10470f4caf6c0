"""Handing back a file that the store keeps. It may be the only copy of something else, so nothing is overwritten."""

from pathlib import Path

from lastro.core.errors import Problem

_NOT_CREATED = Problem(
    "file_not_created",
    en=("{file} could not be created: {cause}.", "Give --out a new name, in a folder that you can write to."),
    pt=("Não foi possível criar {file}: {cause}.", "Informe em --out um nome novo, em pasta em que possa gravar."),
)


def write_new(path: Path, data: bytes) -> None:
    """A file that already holds the same bytes is left as it is."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (path.exists() and path.read_bytes() == data):
            with path.open("xb") as file:
                file.write(data)
    except OSError as error:
        raise _NOT_CREATED(file=path, cause=error.strerror or error) from error
