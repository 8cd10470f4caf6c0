"""The files of a month, each named by its path within it. A zip is read in memory, and nothing of it is written."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from lastro import File, InputError, LastroError
from lastro.readers import Archive, Source, files_under

_LITTER = ("__macosx", "thumbs.db", "desktop.ini")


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
    archive = Archive(source.name, source.data)
    for name in sorted(archive.names, key=str.casefold):
        if not any(map(_is_litter, (path := PurePosixPath(name)).parts)):
            tree.add(path, partial(archive.read, name))


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in _LITTER
