"""The files of a month, each named by its path within it. A zip is read in memory, and nothing of it is written."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from lastro import File, InputError, LastroError, Problem
from lastro.readers import Source, files_under

MOST_FILES, MOST_MB, MOST_MB_A_FILE = 20_000, 1024, 256

_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # the others cannot be unpacked a bounded piece at a time
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")

BAD_ZIP = Problem(
    "month_bad_zip",
    en=("{file} is damaged, or is not a zip.", "Ask for it again, or unpack it and give the folder."),
    pt=("{file} está danificado, ou não é um zip.", "Peça-o de novo, ou descompacte-o e informe a pasta."),
)
TOO_LARGE = Problem(
    "month_too_large",
    en=(
        "{file} unpacks to more than {files:number} files or {size:number} MB, or has a file above {one} MB.",
        "Split the month into smaller zips.",
    ),
    pt=(
        "{file} descompactado passa de {files:number} arquivos ou {size:number} MB, ou de {one} MB em um só.",
        "Divida o mês em zips menores.",
    ),
)
BAD_MEMBER = Problem(
    "month_bad_member",
    en=(
        "{file} is damaged, has a password, or is packed in an unusual way.",
        "Unpack the zip, and give the folder.",
    ),
    pt=(
        "{file} está danificado, tem senha, ou foi compactado de modo incomum.",
        "Descompacte o zip, e informe a pasta.",
    ),
)
NAMED_TWICE = Problem(
    "month_named_twice",
    en=("{file} has two files named {name}.", "Unpack it, keep the right one, and give the folder."),
    pt=("{file} tem dois arquivos chamados {name}.", "Descompacte-o, fique com o certo, e informe a pasta."),
)


@dataclass
class Tree:
    files: dict[PurePosixPath, File] = field(default_factory=dict)
    unreadable: dict[PurePosixPath, LastroError] = field(default_factory=dict)

    def add(self, path: PurePosixPath, read: Callable[[], bytes]) -> None:
        try:
            self.files[path] = File.of(path.name, read())
        except InputError as error:
            self.unreadable[path] = error


def is_month(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def read_month(
    month: str | os.PathLike[str] | File,
    *,
    contract: Iterable[Path] = (),
    chart: Iterable[Path] = (),
    protocol: Iterable[Path] = (),
    leaving_out: Iterable[Path] = (),
) -> Tree:
    """A folder or a zip, with documents from elsewhere as if they lay in its `contract`, `chart` and `protocol`."""
    tree, given = Tree(), {"contract": [*contract], "chart": [*chart], "protocol": [*protocol]}
    if isinstance(month, File) or not Path(month).is_dir():
        source = month.source if isinstance(month, File) else Source.read(month)
        assert source, "a month is read before any case has stored it"
        _unzip(source, tree)
    else:
        root = Path(month).resolve()
        others = [each.resolve() for paths in (*given.values(), leaving_out) for each in paths]
        others = [each for each in others if not root.is_relative_to(each)]
        for path in files_under([root]):
            if not any(map(path.is_relative_to, others)):
                tree.add(PurePosixPath(*path.relative_to(root).parts), partial(_bytes, path))
    for part, paths in given.items():
        for path, inner in _mounted(paths):
            tree.files[PurePosixPath(part, *inner)] = File.of(path.name, _bytes(path))
    return tree


def _mounted(paths: Iterable[Path]) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Each file under the name of the folder that was given, or of its own, which may say whose it is."""
    for number, given in enumerate(map(Path.resolve, paths)):
        top = (given if given.is_dir() else given.parent).parent
        for path in files_under([given]):
            yield path, (f"given {number + 1}", *path.relative_to(top).parts)


def _bytes(path: Path) -> bytes:
    return Source.read(path).data


def _unzip(source: Source, tree: Tree) -> None:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BAD_ZIP(file=source.name) from None
    members = archive.infolist()
    sizes = [member.file_size for member in members]
    if len(members) > MOST_FILES or sum(sizes) > MOST_MB << 20 or max(sizes, default=0) > MOST_MB_A_FILE << 20:
        raise TOO_LARGE(file=source.name, files=MOST_FILES, size=MOST_MB, one=MOST_MB_A_FILE)
    for member in sorted(members, key=lambda each: each.filename.casefold()):
        name = member.filename.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if name.endswith("/") or not parts or any(map(_is_litter, parts)):
            continue
        if (path := PurePosixPath(*parts)) in tree.files:
            raise NAMED_TWICE(file=source.name, name=path)
        tree.add(path, partial(_unpacked, archive, member))


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in _LITTER


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in _PACKINGS:
        raise BAD_MEMBER(file=member.filename)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # never more than it declares, and its checksum then fails
    except (zipfile.BadZipFile, RuntimeError, EOFError, ValueError, zlib.error):
        raise BAD_MEMBER(file=member.filename) from None
