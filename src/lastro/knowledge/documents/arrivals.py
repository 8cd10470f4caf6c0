"""What was offered to the base, a document at a time: files, the files in folders, and the lines of a corpus."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lastro.core.errors import InputError, LastroError, Problem
from lastro.core.text import encodable
from lastro.knowledge.documents.corpus import is_corpus, read_corpus
from lastro.knowledge.documents.history import History
from lastro.knowledge.documents.report import LeftOut, Report
from lastro.knowledge.documents.sources import KeptSource
from lastro.knowledge.documents.spreadsheet import Listing, read_inventory
from lastro.readers import Source, files_under
from lastro.readers.files import MISSING, read_bytes

# Some of these cannot be read, and are here so that their owner hears of it.
_DOCUMENT_SUFFIX = re.compile(
    r"(?i)(\.(pdf|docx?|rtf|od[ts]|pptx?|x?html?|mdx?|markdown|te?xt|rst|tiff?|[ct]sv|xls[xmb]?|(nd)?jsonl?|ya?ml))?"
)

_NOT_A_DOCUMENT = Problem(
    "not_a_document",
    en=("{file} does not look like a document.", "If it is one, such as a scan, add it by its own name."),
    pt=("{file} não parece ser um documento.", "Se for, como uma digitalização, adicione-o pelo próprio nome."),
)
_ONE_ID = Problem(
    "id_for_many",
    en=("--id names one document, and {paths} may hold several.", "Add one file, or give ids in an inventory."),
    pt=("--id nomeia um documento, e {paths} pode ter vários.", "Adicione um arquivo, ou dê os ids em um inventário."),
)
NOT_THEIRS = Problem(
    "document_restricted",
    en=("The id {id} belongs to a document that you may not read in full.", "Give yours another name or id."),
    pt=("O id {id} pertence a um documento que você não pode ler por inteiro.", "Dê ao seu outro nome ou id."),
)
_NOTHING = Problem(
    "nothing_to_add",
    en=("No file was given.", "Name files or folders, or an inventory that lists them."),
    pt=("Nenhum arquivo foi informado.", "Indique arquivos ou pastas, ou um inventário que os liste."),
)


@dataclass(frozen=True, slots=True)
class Arrival:
    source: Source
    """Named by the document's id."""
    place: str
    """How to tell a person where it is."""
    path: str
    file: str | None = None
    """The file's name, where the document is a whole file."""
    folders: tuple[str, ...] = ()
    """Those between it and the folder that was given."""
    found: bool = False
    """In a folder, and not asked for by name."""
    listed: Mapping[str, Any] = field(default_factory=dict)
    """What the inventory declares."""
    has_own_id: bool = True
    """Somebody chose its id. Otherwise it is only called after its file."""


class Offer:
    """The paths of one `docs add`. What cannot even be opened goes to the report."""

    def __init__(
        self,
        paths: Sequence[Path],
        report: Report,
        *,
        id: str | None,
        inventory: Path | None,
        options: Collection[str],
        sender: frozenset[str] | None = None,
    ) -> None:
        self._report, self._id = report, id
        listings, notes = read_inventory(inventory, options, names_only=sender is not None) if inventory else ([], [])
        report.notes += notes
        if inventory and not paths:
            paths = [path for each in listings if (path := inventory.parent / each.file).exists()]
        elif not paths:
            raise _NOTHING()
        self.folders = [path.resolve() for path in paths if path.is_dir()]
        if id is not None and (len(paths) != 1 or self.folders or is_corpus(paths[0])):
            raise _ONE_ID(paths=list(paths))
        self._named = {path.resolve() for path in paths}
        self.files = [file for file in self._walk(paths) if not inventory or file.resolve() != inventory.resolve()]
        self._listings = self._match(listings, inventory.parent) if inventory else {}
        self._names = Counter(_text(file.name) for file in self.files)
        self.read_whole: dict[str, set[str]] = {}
        """The ids in each corpus whose every line could be read."""
        self.sender = sender
        """The access roles of whoever uploaded the files, if they are uploads."""

    def arrivals(self, file: Path, histories: Mapping[str, History]) -> Iterator[Arrival]:
        for arrival in self._in(file, histories):
            history = histories.get(arrival.source.name)
            if self.sender is None:
                yield arrival
            elif history and not history.card.opens_fully_to(self.sender):
                self._report.refused.append(LeftOut(arrival.place, NOT_THEIRS(id=history.id)))
            else:
                yield replace(arrival, path=f"upload/{_text(file.name)}", has_own_id=True)

    def _in(self, file: Path, histories: Mapping[str, History]) -> Iterator[Arrival]:
        real, listing = file.resolve(), self._listings.get(file)
        is_listed = listing is not None and Path(listing.file).name.casefold() == _text(file.name).casefold()
        found = real not in self._named and not is_listed
        if found and not _DOCUMENT_SUFFIX.fullmatch(file.suffix):
            self._report.skipped.append(LeftOut(_text(file), _NOT_A_DOCUMENT(file=_text(file))))
            return
        try:
            listed = listing.declared if listing else {}
            if isinstance(listed, LastroError):
                raise listed
            if is_corpus(file):
                yield from self._lines(file, listed)
            else:
                name, path = _text(file.name), path_text(real)
                chosen = self._id or (listing and listing.id)
                id = chosen or self._default_id(file, histories)
                read = Source(name, read_bytes(file))
                source = KeptSource(id, read.version, read.data, name, read.document)
                inside = next((real.relative_to(each) for each in self.folders if real.is_relative_to(each)), Path())
                yield Arrival(source, _text(file), path, name, inside.parts[:-1], found, listed, bool(chosen))
        except InputError as error:
            self._report.leave_out(_text(file), error, found=found)

    def _lines(self, file: Path, listed: Mapping[str, Any]) -> Iterator[Arrival]:
        path, ids, whole = path_text(file.resolve()), set(), True
        for place, line in read_corpus(file, _text(file)):
            if isinstance(line, LastroError):
                self._report.refused.append(LeftOut(place, line))
                whole = False
            else:
                ids.add(line.name)
                yield Arrival(line, place, path, listed=listed)
        if whole:
            self.read_whole[path] = ids

    def _default_id(self, file: Path, histories: Mapping[str, History]) -> str:
        """The file's name. Where several have it, their paths, but a document never changes its id."""
        name, path = _text(file.name), path_text(file.resolve())
        parts = _text(file.absolute().as_posix()).split("/")
        for id in ("/".join(parts[-depth:]) for depth in range(1, len(parts))):
            if id in histories and histories[id].path == path:
                return id
        if self._names[name] == 1:
            return name
        return _text(file.absolute().relative_to(self._root).as_posix())

    @cached_property
    def _root(self) -> str:
        return os.path.commonpath([file.absolute().parent for file in self.files])

    def _walk(self, paths: Sequence[Path]) -> list[Path]:
        files: dict[Path, Path] = {}
        for path in paths:
            try:
                files |= {file.resolve(): file for file in files_under([path])}
            except InputError as error:
                self._report.refused.append(LeftOut(_text(path), error))
        return list(files.values())

    def _match(self, listings: Sequence[Listing], home: Path) -> dict[Path, Listing]:
        """A row names a file or a folder from the inventory's own, or else a file by the end of its path.

        Of two rows that reach a file, the more exact one holds.
        """
        by_name: dict[str, list[Path]] = {}
        for file in self.files:
            by_name.setdefault(_text(file.name).casefold(), []).append(file)
        matched: dict[Path, Listing] = {}
        for listing in sorted(listings, key=lambda each: (not (home / each.file).is_dir(), each.file.count("/"))):
            wanted, beside = "/" + _text(listing.file).casefold().lstrip("/"), (home / listing.file).resolve()
            alike = by_name.get(wanted.rpartition("/")[2], [])
            files = [file for file in alike if file.resolve() == beside] or [
                file for file in alike if _text(file.absolute().as_posix()).casefold().endswith(wanted)
            ]
            if beside.is_dir():
                files = [file for file in self.files if file.resolve().is_relative_to(beside)]
            matched |= dict.fromkeys(files, listing)
            if not files and not beside.exists():
                error = listing.row.problem("file", MISSING(file=listing.file).message)
                self._report.refused.append(LeftOut(listing.file, error))
        return matched


def path_text(path: Path) -> str:
    """A path as the store can hold it, even where its name is in no known encoding."""
    return encodable(str(path))


def _text(path: Path | str) -> str:
    # macOS writes an accent as a separate character, and nobody types it so.
    return unicodedata.normalize("NFC", encodable(str(path)))
