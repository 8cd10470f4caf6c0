"""The file of a backup: gzipped JSON Lines, of which the last is the SHA-256 of all the others."""

import gzip
import json
import os
import tempfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from lastro.core.errors import Problem

_OPENING = b'"lastro backup"\n'
_SEAL = b'{"sha256":'
_BYTES = "base64"

DAMAGED = Problem(
    "backup_damaged",
    en=("{file} is damaged or cut short. Nothing was restored.", "Copy it again, or use an earlier backup."),
    pt=("{file} está danificado ou incompleto. Nada foi restaurado.", "Copie-o de novo, ou use um backup anterior."),
)
_NOT_A_BACKUP = Problem(
    "not_a_backup",
    en=("{file} is not a backup of Lastro.", "Name a file that `lastro backup` wrote."),
    pt=("{file} não é um backup do Lastro.", "Informe um arquivo gravado por `lastro backup`."),
)
_UNREADABLE = Problem(
    "backup_unreadable",
    en=("{file} could not be read: {cause}.", "Check the path and its permissions."),
    pt=("Não foi possível ler {file}: {cause}.", "Confira o caminho e as permissões."),
)
_EXISTS = Problem(
    "backup_exists",
    en=("{file} already exists, and a backup replaces nothing.", "Name a new file, such as lastro-2026-10-01.backup."),
    pt=("{file} já existe, e um backup não substitui nada.", "Informe um arquivo novo, como lastro-2026-10-01.backup."),
)
_UNWRITABLE = Problem(
    "backup_unwritable",
    en=("{file} could not be written: {cause}.", "Name a file in a folder that you can write to, with room to spare."),
    pt=("Não foi possível gravar {file}: {cause}.", "Informe um arquivo em uma pasta gravável, com espaço livre."),
)


def write(path: Path, records: Iterable[object]) -> None:
    """The file appears whole or not at all, and where the system has modes only its owner can read it."""
    if os.path.lexists(path):
        raise _EXISTS(file=path)
    draft = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent)
        with os.fdopen(descriptor, "wb") as file:
            with gzip.open(file, "wb", compresslevel=1) as packed:  # the sooner the snapshot ends, the better
                packed.writelines(_sealed(records))
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    except OSError as error:
        raise _UNWRITABLE(file=path, cause=error.strerror or error) from error
    finally:
        if draft:
            with suppress(OSError):
                Path(draft).unlink()


def read(path: Path) -> Iterator[Any]:
    """The records. They can be trusted only once the last has been read without an error."""
    digest = sha256()
    try:
        with gzip.open(path, "rb") as packed:
            if not _opens_as_a_backup(packed):
                raise _NOT_A_BACKUP(file=path)
            for line in packed:
                if line.startswith(_SEAL):
                    if line == _line({"sha256": digest.hexdigest()}) and not packed.read(1):
                        return
                    break
                digest.update(line)
                yield _DECODER.decode(line.decode())
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        raise DAMAGED(file=path) from error
    except OSError as error:
        raise _UNREADABLE(file=path, cause=error.strerror or error) from error
    raise DAMAGED(file=path)


def _opens_as_a_backup(packed: gzip.GzipFile) -> bool:
    with suppress(gzip.BadGzipFile):
        return packed.read(len(_OPENING)) == _OPENING
    return False


def _sealed(records: Iterable[object]) -> Iterator[bytes]:
    digest = sha256()
    yield _OPENING
    for line in map(_line, records):
        digest.update(line)
        yield line
    yield _line({"sha256": digest.hexdigest()})


def _line(record: object) -> bytes:
    return _ENCODER.encode(record).encode() + b"\n"


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=lambda blob: {_BYTES: b64encode(blob).decode()})
_DECODER = json.JSONDecoder(object_hook=lambda found: b64decode(found[_BYTES]) if _BYTES in found else found)
