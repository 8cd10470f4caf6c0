"""Finding what a citation points into, among what one principal may read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lastro.cases.case import Case
from lastro.cases.files import File
from lastro.core.errors import InputError, Problem
from lastro.knowledge.documents.editions import Edition
from lastro.knowledge.facts.history import Version
from lastro.knowledge.facts.rows import KNOWLEDGE_ID
from lastro.readers import Source
from lastro.server.site import Caller

_NOT_FOUND = Problem(
    "evidence_not_found",
    en=("The original cannot be opened here.", "It was not kept, it was erased, or your roles do not read it."),
    pt=("O original não pode ser aberto aqui.", "Ele não foi guardado, foi apagado, ou seus papéis não o leem."),
)


@dataclass(frozen=True)
class Original:
    """One of a case's files, or an edition in the knowledge base."""

    source: Source
    file: File | None = None
    edition: Edition | None = None

    @property
    def has_pages(self) -> bool:
        return self.source.is_pdf or self.source.is_image


class Archive:
    """For one request. The caller has already been let into the case."""

    def __init__(self, caller: Caller, case: Case | None) -> None:
        self._caller, self._case = caller, case

    def open(self, source: str, version: str) -> Original | Version:
        """What is restricted looks like what is missing."""
        lastro, case = self._caller.lastro, self._case
        if case and (file := self._files.get((source, version))):
            return Original(self._parsed_once("file", source, version, lambda: case.open(file)), file=file)
        try:
            if KNOWLEDGE_ID.fullmatch(version):
                return lastro.facts.show(version)
            edition = lastro.documents.edition(source, version)
        except InputError:
            raise _NOT_FOUND() from None
        if edition.redacted:
            return Original(edition.source(), edition=edition)
        return Original(self._parsed_once("edition", source, version, edition.source), edition=edition)

    @cached_property
    def _files(self) -> dict[tuple[str, str], File]:
        files = self._case.files if self._case and not self._case.erased_by else []
        return {(file.name, file.sha256[:16]): file for file in files}

    def _parsed_once(self, kind: str, name: str, version: str, load: Callable[[], Source]) -> Source:
        return _recent(_Wanted((self._caller.site, self._caller.tenant, kind, name, version), load))


@dataclass(frozen=True)
class _Wanted:
    key: tuple[object, ...]
    load: Callable[[], Source] = field(compare=False)


@lru_cache(maxsize=8)
def _recent(wanted: _Wanted) -> Source:
    """A reviewer opens the same few files again and again, and a scan takes seconds a page to recognise."""
    return wanted.load()
