"""What one step was shown, which is all that it may cite."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from lastro.capabilities.registry import Caller
from lastro.cases.files import Contents, File
from lastro.cases.library import Reading
from lastro.core.errors import Mistake, Problem
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.knowledge.versions.past import Moment
from lastro.readers import Source
from lastro.store.payloads import Payloads

_UNDECLARED_FILE = Problem(
    "undeclared_file",
    en=("The role {role} may not read {name}.", 'It must be among the role\'s inputs, and "{kind}" in its `reads`.'),
    pt=(
        "O papel {role} não pode ler {name}.",
        'O arquivo deve estar nas entradas do papel, e "{kind}" em seu `reads`.',
    ),
    kind=Mistake,
)
_FOREIGN_CHUNKS = Problem(
    "foreign_chunks",
    en=("The role {role} was not given these chunks, and did not make them.", "Take their delivery as an input."),
    pt=("O papel {role} não recebeu estes blocos, nem os criou.", "Receba a entrega que os contém como entrada."),
)
_NOT_SHOWN = Wording(
    "citation_not_shown",
    en="The citation of {source}, {locator}, is not of anything that this step was shown.",
    pt="A citação de {source}, {locator}, não é de nada que esta etapa tenha recebido.",
)
_MISQUOTED = Wording(
    "citation_misquoted",
    en="The quote is not in {source}, {locator}.",
    pt="O trecho citado não está em {source}, {locator}.",
)


class PinnedFiles:
    """A case's pinned files. Each is loaded and parsed once, however many steps open it."""

    def __init__(self, payloads: Payloads) -> None:
        self._payloads = payloads
        self._sources: dict[tuple[str, str], Source] = {}

    def pin(self, files: Iterable[File]) -> tuple[str, ...]:
        """Stage the contents of files, and give their refs."""
        refs = []
        for file in files:
            if file.source:
                self._payloads.stage(file.source.data)
                self._sources.setdefault((file.name, file.sha256), file.source)
            refs.append(self._ref(file))
        return tuple(dict.fromkeys(refs))

    def source(self, file: File) -> Source:
        key = file.name, file.sha256
        if key not in self._sources:
            self._sources[key] = Source(file.name, self._payloads[self._ref(file)])
        return self._sources[key]

    def _ref(self, file: File) -> str:
        return self._payloads.ref_of_digest(bytes.fromhex(file.sha256))


class Shown:
    def __init__(self, role: str, reads: Collection[str], pinned: PinnedFiles) -> None:
        self.role, self.reads = role, reads
        self.files: list[File] = []
        self.chunks: set[str] = set()
        """The refs of those in its inputs, in claims that it read, or that it made."""
        self.citations: list[Citation] = []
        self.opened: dict[tuple[str, str], Source] = {}
        self.readings: dict[Reading, str] = {}
        self.kept: dict[tuple[str, str], str | None] = {}
        """The (source, version) of what came from the knowledge base, and the time for which it was asked."""
        self.values: list[Citation] = []
        """What the base gave it to work from: values of facts, hits and opened editions."""
        self.uncited_aside = False
        self.followed: tuple[Citation, Reason] | None = None
        """The precedent that took the place of a person."""
        self.moments: list[Moment] = []
        self.caller: Caller | None = None
        """Made at the step's first call to a capability."""
        self._pinned = pinned

    def open(self, file: File) -> Source:
        if file.kind not in self.reads or file not in self.files:
            raise _UNDECLARED_FILE(role=self.role, name=file.name, kind=file.kind)
        source = self._pinned.source(file)
        self.opened[source.name, source.version] = source
        return source

    def receive(self, contents: Contents) -> None:
        """What is in a value that the step was given."""
        self.citations += contents.citations
        self.files += contents.files
        self.chunks.update(contents.chunks)

    def check_chunks(self, refs: Iterable[str]) -> None:
        if not self.chunks.issuperset(refs):
            raise _FOREIGN_CHUNKS(role=self.role)

    def show(self, citations: Iterable[Citation], at: str | None = None) -> None:
        """Let the step cite what the knowledge base has answered."""
        for citation in citations:
            self.citations.append(citation)
            self.kept[citation.source, citation.version] = at

    def faults(self, citations: Iterable[Citation]) -> list[Reason]:
        """What is wrong with each citation that does not resolve to something shown here, with its quote."""
        check = _Check(self)
        return [fault for citation in dict.fromkeys(citations) if (fault := check.fault(citation))]


class _Check:
    def __init__(self, shown: Shown) -> None:
        self._opened = shown.opened
        self._given = set(shown.citations)

    def fault(self, citation: Citation) -> Reason | None:
        if citation in self._given:
            return None
        source = self._opened.get((citation.source, citation.version))
        text = source.text_at(citation) if source else None
        texts = self._quotes.get(replace(citation, quote=""), []) if text is None else [text]
        if any(map(citation.is_quoted_in, texts)):
            return None
        return (_MISQUOTED if texts else _NOT_SHOWN)(source=citation.source, locator=citation.locator)

    @cached_property
    def _quotes(self) -> dict[Citation, list[str]]:
        quotes: dict[Citation, list[str]] = {}
        for citation in self._given:
            quotes.setdefault(replace(citation, quote=""), []).append(citation.quote)
        return quotes
