"""Finding files and getting their bytes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from lastro.core.errors import Problem
from lastro.readers.encoding import decode
from lastro.readers.limits import MAX_FILE_MB

_LITTER = {"thumbs.db", "desktop.ini", "__macosx", "_category_.json", "_category_.yml"}

MISSING = Problem(
    "file_missing",
    en=("{file} does not exist.", "Check the path. One with spaces needs quotes."),
    pt=("{file} não existe.", "Confira o caminho. Se ele tem espaços, use aspas."),
)
FOLDER = Problem(
    "file_is_folder",
    en=("{file} is a folder, and a file is needed here.", "Name one of the files in it."),
    pt=("{file} é uma pasta, e aqui é preciso um arquivo.", "Indique um dos arquivos dela."),
)
LOCKED = Problem(
    "file_locked",
    en=("Access to {file} was denied.", "Close it in Excel or any program that has it open, or check its permissions."),
    pt=("O acesso a {file} foi negado.", "Feche-o no Excel ou no programa em que está aberto, ou veja as permissões."),
)
UNREADABLE = Problem(
    "file_unreadable",
    en=("{file} could not be read: {cause}.", "Copy it to a local disk and try again."),
    pt=("Não foi possível ler {file}: {cause}.", "Copie-o para um disco local e tente de novo."),
)
TOO_LARGE = Problem(
    "file_too_large",
    en=("{file} is larger than {limit} MB.", "Split it into smaller files."),
    pt=("{file} tem mais de {limit} MB.", "Divida-o em arquivos menores."),
)


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FOLDER(file=path)
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise TOO_LARGE(file=path, limit=MAX_FILE_MB)
        return path.read_bytes()
    except OSError as error:
        raise _explained(error, path) from error


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. A file of any size streams, if UTF-8 or the like with LF."""
    try:
        if path.is_dir():
            raise FOLDER(file=path)
        with path.open("rb") as file:
            start = file.peek(4)
            is_odd = b"\0" in start[:4] or (b"\r" in start[:-1] and b"\n" not in start)
            lines = re.split(r"\r\n?|\n", decode(read_bytes(path))) if is_odd else map(decode, _bounded(file, path))
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except OSError as error:
        raise _explained(error, path) from error


def files_under(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files as given, and those in the folders in sorted order, each once.

    Folders leave out hidden files, Office's `~$` locks, Thumbs.db, desktop.ini and Docusaurus's `_category_`
    files. A missing path is an error.
    """
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            path.stat()
            for file in _walk(path, set()) if path.is_dir() else [path]:
                found.setdefault(file.resolve(), file)
        except OSError as error:
            raise _explained(error, Path(error.filename or path)) from error
    return list(found.values())


def _bounded(file: BinaryIO, path: Path) -> Iterator[bytes]:
    while line := file.readline(MAX_FILE_MB << 20):
        if len(line) == MAX_FILE_MB << 20:
            raise TOO_LARGE(file=path, limit=MAX_FILE_MB)
        yield line


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # a link may lead back up
    for path in sorted(folder.iterdir(), key=lambda each: (each.name.casefold(), each.name)):
        if path.name.startswith((".", "~$")) or path.name.casefold() in _LITTER:
            continue
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
        elif path.is_file() or not path.exists():  # a broken link is reported when it is read
            yield path


def _explained(error: OSError, path: Path) -> Exception:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return MISSING(file=path)
    if isinstance(error, PermissionError):
        return LOCKED(file=path)
    return UNREADABLE(file=path, cause=error.strerror or error)
