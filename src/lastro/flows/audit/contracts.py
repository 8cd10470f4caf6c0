"""`Contracts`: propose a contract's terms, confirm them, and see what holds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from lastro import Case, File, Lastro, Problem
from lastro.flows.audit.terms.confirmed import collection_of, finish_decided
from lastro.flows.audit.terms.model import Term, Terms
from lastro.flows.audit.terms.proposal.flow import Agreed, Request, contract, texts_among
from lastro.flows.audit.terms.proposal.reading import Proposal
from lastro.flows.audit.terms.syntax import Entry, Signature, is_terms_file, read_terms_file, to_term, write_terms_file
from lastro.flows.audit.terms.words import WHY, gist
from lastro.formats import Language
from lastro.readers import Source

__all__ = ["Contracts"]  # apart from `lastro.flows.audit`, since an audit need not load what reads contracts
_NOTHING_WAITS = Problem(
    "contract_no_proposal",
    en=(
        "No proposal of terms for {file} waits for a decision.",
        "Run `lastro contract propose` on it, with --again if it was confirmed.",
    ),
    pt=(
        "Nenhuma proposta de termos de {file} aguarda decisão.",
        "Rode `lastro contract propose` nele, com --again se já foi confirmado.",
    ),
)
_NOT_PROPOSED = Problem(
    "contract_not_found",
    en=(
        "{file} has no terms, proposed or confirmed, that you may read.",
        "Run `lastro contract propose` on it, or give --as-role.",
    ),
    pt=(
        "{file} não tem termos, propostos ou confirmados, que você possa ler.",
        "Rode `lastro contract propose` nele, ou use --as-role.",
    ),
)
_NO_SUCH_TERM = Problem(
    "contract_no_such_term",
    en=("There is no term {number}.", "Give a number from 1 to {count}, as `lastro contract show` lists them."),
    pt=("Não há termo {number}.", "Informe um número de 1 a {count}, como na lista de `lastro contract show`."),
)
_OTHER_CONTRACT = Problem(
    "contract_terms_of_another",
    en=("{file} was written for other documents: {documents}.", "Edit the file that `propose --out` wrote for these."),
    pt=(
        "{file} foi escrito para outros documentos: {documents}.",
        "Edite o arquivo que `propose --out` gravou para estes.",
    ),
)


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A contract's terms as they stand. Each is known by its position, from 1."""

    standing: Literal["proposed", "confirmed", "file"]
    documents: dict[str, str]
    """Each one's name, by its version."""
    entries: tuple[Entry, ...]
    """Private."""
    unread: tuple[Entry, ...]
    """Private."""
    signature: Signature | None = None
    case: Case | None = None
    """The one that waits for a decision on a proposal."""

    def terms(self, at: date | None = None) -> dict[int, Term]:
        """By number, each with the end that addenda give it. With a day, those in force on it."""
        terms = Terms.model_validate({"termos": [*map(to_term, self.entries)]}).as_amended()
        return {number: term for number, term in enumerate(terms, 1) if at is None or term.in_force(at)}

    def to_yaml(self) -> str:
        heading = {"confirmado": self.standing != "proposed", "documentos": self.documents}
        return write_terms_file(heading | {"nao_lidas": list(self.unread)}, self.entries)

    def to_json(self, language: Language = "en", at: date | None = None) -> dict[str, Any]:
        return {
            "standing": self.standing,
            "documents": [{"source": name, "version": version} for version, name in self.documents.items()],
            "confirmed": self.signature and {"by": self.signature.por, "at": self.signature.em},
            "terms": [
                {
                    "number": number,
                    "text": gist(term).say(language),
                    "term": term.model_dump(mode="json", exclude={"citacao", "confirmado"}),
                    "citation": term.citacao and term.citacao.to_json(),
                }
                for number, term in self.terms(at).items()
            ],
            "unread": [
                {
                    "clause": each.get("clausula"),
                    "reason": WHY.get(str(each.get("motivo")), WHY["wording"])().say(language),
                    "citation": each.get("citacao"),
                }
                for each in self.unread
            ],
        }


class Contracts:
    """Acts as the workspace's principal. A contract is known by its file's contents, whatever the file is called."""

    def __init__(self, lastro: Lastro) -> None:
        self._lastro = lastro

    def propose(self, files: Sequence[File], *, readers: Sequence[str] = (), again: bool = False) -> Listing:
        """Read a contract and its addenda, and open a review. What is confirmed is asked about only `again`."""
        finish_decided(self._lastro)
        texts = texts_among(_sources(files))
        earlier = self._confirmed(texts[:1])
        if earlier and not again and {text.version for text in texts} <= _listed(earlier).documents.keys():
            return _listed(earlier)
        request = Request(
            documents=tuple(files),
            readers=tuple(readers) or (self._readers_of(earlier) if earlier else ()),
            earlier=File.of(earlier.name, earlier.data) if earlier else None,
            round=sum(status in ("completed", "partial") for _, status in self._cases(texts[:1])),
        )
        return _proposed(self._lastro.run(contract, request))

    def confirm(
        self, files: Sequence[File], *, by: str, reason: str, drop: Collection[int] = (), corrected: File | None = None
    ) -> Listing:
        """Decide the review that waits, with the terms of a `corrected` file or without those numbered in `drop`."""
        sources = _sources(files)
        if not (proposed := self._waiting(sources)) or not proposed.case:
            raise _NOTHING_WAITS(file=sources[0].name if sources else "")
        listing = _listed(_sources([corrected])[0]) if corrected else proposed
        if corrected and listing.documents and listing.documents.keys() != proposed.documents.keys():
            raise _OTHER_CONTRACT(file=corrected.name, documents=list(listing.documents.values()))
        for number in sorted(set(drop) - set(range(1, len(listing.entries) + 1))):
            raise _NO_SUCH_TERM(number=number, count=len(listing.entries))
        kept = tuple(entry for number, entry in enumerate(listing.entries, 1) if number not in drop)
        answer = Agreed(termos=kept, nao_lidas=listing.unread) if drop or corrected else None
        review = proposed.case.reviews[0].id
        self._lastro.reviews.decide(review, "edit" if answer else "approve", by=by, reason=reason, answer=answer)
        return self.show(files)

    def show(self, files: Sequence[File]) -> Listing:
        """The proposal that waits, else the confirmed terms. Of a terms file, its own."""
        finish_decided(self._lastro)
        sources = _sources(files)
        if waiting := self._waiting(sources):
            return waiting
        if found := self._confirmed(sources) or next(filter(is_terms_file, sources), None):
            return _listed(found)
        raise _NOT_PROPOSED(file=sources[0].name if sources else "")

    def _cases(self, sources: Sequence[Source]) -> list[tuple[str, str]]:
        cases = self._lastro.cases
        about = (each for source in sources for each in cases.list(flow=contract.name, intake_key=source.version))
        return [(case.id, case.status) for case in about]

    def _waiting(self, sources: Sequence[Source]) -> Listing | None:
        case = next((case for case, status in self._cases(sources) if status == "waiting"), None)
        return _proposed(self._lastro.cases.get(case)) if case else None

    def _confirmed(self, sources: Sequence[Source]) -> Source | None:
        collections = [collection_of(source.version) for source in sources]
        editions = self._lastro.documents.in_force(collections=collections) if collections else []
        return next((edition.source() for edition in editions if not edition.revoked), None)

    def _readers_of(self, terms: Source) -> tuple[str, ...]:
        return tuple(sorted(self._lastro.documents.get(terms.name).card.readers or ()))


def _sources(files: Sequence[File]) -> list[Source]:
    return [file.source for file in files if file.source]


def _proposed(case: Case) -> Listing:
    proposal = case.get(Proposal) or Proposal(documents={}, terms=(), unread=())
    return Listing(
        standing="proposed", documents=proposal.documents, entries=proposal.terms, unread=proposal.unread, case=case
    )


def _listed(source: Source) -> Listing:
    file = source.parsed(read_terms_file)
    heading = file.heading
    period = heading.model_dump(mode="json", include={"vigencia_inicio", "vigencia_fim"}, exclude_none=True)
    return Listing(
        standing="confirmed" if heading.confirmacao else "file" if heading.confirmado else "proposed",
        documents=heading.documentos,
        entries=tuple(period | each.entry for each in file.terms),
        unread=heading.nao_lidas,
        signature=heading.confirmacao,
    )
