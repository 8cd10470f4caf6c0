"""The roles that take a contract from its signed copy to terms that audits use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from functools import partial
from typing import Self

from pydantic import ValidationError, model_validator

from lastro import Budget, Citation, Effect, File, Flow, Problem, Profile, Reason, Step, Value, Wording, role
from lastro.checking import judge
from lastro.flows.audit.terms.confirmed import COLLECTION, FLOW, collection_of
from lastro.flows.audit.terms.file import is_addendum, is_data
from lastro.flows.audit.terms.proposal.assistance import clause_reader, read_with_a_model
from lastro.flows.audit.terms.proposal.reading import Proposal, propose
from lastro.flows.audit.terms.syntax import Entry, explain, read_terms_file, to_term, write_terms_file
from lastro.readers import Source
from lastro.reviews import Ask, Choice

_CNPJ = re.compile(r"\b\w{2}\.\w{3}\.\w{3}/\w{4}-\d{2}\b")

NOT_A_TEXT = Problem(
    "contract_not_a_text",
    en=("No document with a contract's text was given.", "Name its PDF or DOCX. Tables go straight to `lastro audit`."),
    pt=("Nenhum documento traz o texto de um contrato.", "Indique o PDF ou DOCX. Tabelas vão direto a `lastro audit`."),
)
_QUESTION = Wording(
    "terms.question",
    en="Confirm the terms read from {files}? Terms: {terms}. Prices: {prices}. Clauses not understood: {unread}.",
    pt="Confirma os termos lidos de {files}? Termos: {terms}. Preços: {prices}. Cláusulas não entendidas: {unread}.",
)
_APPROVES = Wording(
    "terms.approves",
    en="Every audit under this contract applies them. The clauses that were not understood are not applied.",
    pt="Toda auditoria sob este contrato passa a aplicá-los. As cláusulas não entendidas não são aplicadas.",
)
_REJECTS = Wording("terms.rejects", en="No audit applies them.", pt="Nenhuma auditoria os aplica.")
_UNREAD = Wording("terms.document_unread", en="{file} was not read.", pt="{file} não foi lido.")
_UNCITED = Wording(
    "terms.uncited", en="Term {number} cites no clause.", pt="O termo {number} não cita cláusula alguma."
)
_FOREIGN = Wording(
    "terms.foreign_clause",
    en="Term {number} cites {file}, which is not one of this contract's documents. Correct or remove its `citacao`.",
    pt="O termo {number} cita {file}, que não é documento deste contrato. Corrija ou retire a `citacao`.",
)
_NOT_AS_AGREED = Wording(
    "terms.not_as_agreed",
    en="The terms were filed under another contract, or with a clause that nobody confirmed.",
    pt="Os termos foram arquivados sob outro contrato, ou com cláusula que ninguém confirmou.",
)


class Request(Value):
    """A contract and its addenda."""

    documents: tuple[File, ...]
    readers: tuple[str, ...] = ()
    """The roles that may read the confirmed terms. By default, the whole tenant."""
    earlier: File | None = None
    """The terms last confirmed for it, from which the proposal starts."""
    round: int = 0
    """Tells apart the times that the same files are put to a person."""


class Agreed(Value):
    """The terms that a person confirms, as the terms file writes them."""

    termos: tuple[Entry, ...]
    nao_lidas: tuple[Entry, ...] = ()

    @model_validator(mode="after")
    def _each_is_a_term(self) -> Self:
        for number, entry in enumerate(self.termos, 1):
            try:
                to_term(entry)
            except ValidationError as error:
                raise ValueError(f"termos, {number}: {explain(error)[1]}".rstrip(".")) from None
        return self


class Kept(Value):
    document: str
    """The id of the terms file in the knowledge base."""
    clauses: tuple[Citation, ...]
    """Those that the confirmed terms quote from the case's documents."""


@role(reads=["documents", "earlier"], delegates=[clause_reader, judge], never="assume what the contract does not say")
def reader(request: Request, step: Step) -> Proposal:
    """Read the terms and the prices, each with its clause, and list what was not understood."""
    earlier = step.open(request.earlier).parsed(read_terms_file) if request.earlier else None
    helper = partial(read_with_a_model, step) if step.model else None
    return propose(texts_among([step.open(file) for file in request.documents]), earlier=earlier, helper=helper)


@reader.accept
def reads_all_and_cites_each_term(proposal: Proposal, request: Request, step: Step) -> Iterator[Reason]:
    """A person may have written some of the earlier terms, with no clause."""
    texts = texts_among([step.open(file) for file in request.documents])
    yield from (_UNREAD(file=each.name) for each in texts if each.version not in proposal.documents)
    if not request.earlier:
        yield from (_UNCITED(number=at) for at, entry in enumerate(proposal.terms, 1) if not entry.get("citacao"))


@role(reads=["documents"], never="confirm a term by itself")
def presenter(request: Request, proposal: Proposal, step: Step) -> Agreed | Ask:
    """Put the proposal to a person."""
    prices = sum(entry["tipo"] == "preco" for entry in proposal.terms)
    counts = {"terms": len(proposal.terms) - prices, "prices": prices, "unread": len(proposal.unread)}
    return Ask(
        _QUESTION(files=list(proposal.documents.values()), **counts),
        approve=Choice(_APPROVES(), Agreed(termos=proposal.terms, nao_lidas=proposal.unread)),
        reject=Choice(_REJECTS()),
        edit=Agreed,
        evidence=list(_quoted(proposal.terms, [step.open(file) for file in request.documents])),
    )


@presenter.accept
def cites_only_this_contract(agreed: Agreed, proposal: Proposal) -> Iterator[Reason]:
    """It catches the terms file of another contract, given as the correction of this one."""
    for number, term in enumerate(map(to_term, agreed.termos), 1):
        if term.citacao and term.citacao.version and term.citacao.version not in proposal.documents:
            yield _FOREIGN(number=number, file=term.citacao.source)


@role(reads=[COLLECTION, "documents"], effect=Effect(idempotent=True), never="change a term")
def registrar(request: Request, proposal: Proposal, agreed: Agreed, step: Step) -> Kept:
    """File the confirmed terms in the knowledge base, under the contract's version."""
    decision = step.decisions[-1]
    signature = {"por": decision.by, "em": decision.at.astimezone(UTC).isoformat(), "revisao": decision.review}
    heading = {"confirmacao": signature, "documentos": proposal.documents, "nao_lidas": list(agreed.nao_lidas)}
    version = next(iter(proposal.documents))
    file = File.of(_name_of(proposal), write_terms_file(heading, agreed.termos).encode())
    step.publish(file, collection=collection_of(version), owner=decision.by, readers=request.readers, review_every="1y")
    clauses = _quoted(agreed.termos, [step.open(each) for each in request.documents])
    return Kept(document=file.name, clauses=tuple(dict.fromkeys(clauses)))


@registrar.accept
def files_what_was_agreed(kept: Kept, proposal: Proposal, agreed: Agreed) -> Iterator[Reason]:
    quotes = {term.citacao.quote for term in map(to_term, agreed.termos) if term.citacao}
    if kept.document != _name_of(proposal) or any(each.quote not in quotes for each in kept.clauses):
        yield _NOT_AS_AGREED()


contract = Flow(
    FLOW,
    roles=[reader, presenter, registrar],
    goal=Kept,
    purpose="Propose a contract's terms and prices, each with its clause, for a person to confirm once.",
    budget=Budget(calls=5000),
    owner="contracts",
)


@contract.intake
def admit(request: Request, step: Step) -> Profile:
    """Refuse what cannot be read before a case opens. A later proposal for the contract replaces one that waits."""
    main = texts_among([step.open(file) for file in request.documents])[0]
    return Profile(key=main.version, label=_parties(main))


def _parties(text: Source) -> str:
    """By their CNPJs, since a file may be named after anyone."""
    found = dict.fromkeys(cnpj for passage in text.document().passages for cnpj in _CNPJ.findall(passage.plain))
    return f"CNPJ {', '.join(list(found)[:2])}" if found else ""


def texts_among(sources: Sequence[Source]) -> list[Source]:
    """The documents, each once, with the addenda last. A folder's tables and terms files need no proposal."""
    texts = {source.version: source for source in sources if not (source.is_table or is_data(source))}
    if not texts:
        raise NOT_A_TEXT()
    return sorted(texts.values(), key=lambda source: source.parsed(is_addendum))


def _name_of(proposal: Proposal) -> str:
    return f"termos-{next(iter(proposal.documents))}.yaml"


def _quoted(terms: Sequence[Entry], sources: Sequence[Source]) -> Iterator[Citation]:
    by_version = {source.version: source for source in sources}
    for term in map(to_term, terms):
        source = by_version.get(term.citacao.version) if term.citacao else None
        if source and term.citacao and term.citacao.is_quoted_in(source.text_at(term.citacao) or ""):
            yield replace(term.citacao, source=source.name)
