"""Finding what a citation points into, among what one principal may read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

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
        self._caller, self._case = caller, case if case and not case.erased_by else None

    def open(self, source: str, version: str) -> Original | Version:
        """What is restricted looks like what is missing."""
        found = (
            self._among(self._given, source, version)
            or self._kept(source, version)
            or self._among(self._every_file, source, version)
        )
        if not found:
            raise _NOT_FOUND()
        return found

    def _among(self, files: list[File], name: str, version: str) -> Original | None:
        file = next((each for each in files if (each.name, each.sha256[:16]) == (name, version)), None)
        if not (file and self._case):
            return None
        return Original(self._parsed_once("file", name, version, partial(self._case.open, file)), file=file)

    def _kept(self, id: str, version: str) -> Original | Version | None:
        try:
            if KNOWLEDGE_ID.fullmatch(version):
                return self._caller.lastro.facts.show(version)
            edition = self._caller.lastro.documents.edition(id, version)
        except InputError:
            return None
        source = edition.source() if edition.redacted else self._parsed_once("edition", id, version, edition.source)
        return Original(source, edition=edition)

    @cached_property
    def _given(self) -> list[File]:
        return self._case.given_files if self._case else []

    @cached_property
    def _every_file(self) -> list[File]:
        return self._case.files if self._case else []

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
