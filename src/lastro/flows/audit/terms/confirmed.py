"""Where confirmed terms are kept, and what an audit says of a contract's files that are not price tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lastro import Lastro, Reason, Step, Wording
from lastro.flows.audit.terms.file import awaiting_confirmation, is_addendum, is_signed_copy, read_terms
from lastro.flows.audit.terms.model import CbhpmPrice, ItemPrice, Opme, TablePrice
from lastro.flows.audit.terms.syntax import is_terms_file, read_terms_file
from lastro.flows.audit.terms.tables import Editions

if TYPE_CHECKING:
    from lastro.flows.audit.documents import Paper

FLOW = "contract"
COLLECTION = "contract/terms"

_UNCONFIRMED = Wording(
    "terms.unconfirmed",
    en="Nobody has confirmed the terms and tables of {files}, so they price and refuse nothing. Run: {command}",
    pt="Ninguém confirmou os termos e as tabelas de {files}, que não dão preço nem glosa. Rode: {command}",
)
_UNCONFIRMED_ADDENDUM = Wording(
    "terms.unconfirmed_addendum",
    en="Nobody has confirmed the addendum {files}, so the terms that it may change are set aside. Run: {command}",
    pt="Ninguém confirmou o aditivo {files}, e os termos que ele pode alterar ficam suspensos. Rode: {command}",
)
_ONLY_PROPOSED = Wording(
    "terms.only_proposed",
    en="{file} has terms that are only proposed, and they back no refusal. Confirm them with lastro contract confirm.",
    pt="{file} tem termos apenas propostos, que não fundamentam glosa. Confirme-os com lastro contract confirm.",
)
_CONFIRMED = Wording(
    "terms.confirmed_by",
    en="The terms of {files} were confirmed by {by} on {day:date}.",
    pt="Os termos de {files} foram confirmados por {by} em {day:date}.",
)
_NOT_APPLIED = Wording(
    "terms.not_applied",
    en="Clauses of the contract that were not understood, and are not applied: {clauses}.",
    pt="Cláusulas do contrato que não foram entendidas, e não são aplicadas: {clauses}.",
)


@dataclass
class Stock:
    notes: list[Reason] = field(default_factory=list)
    prices: dict[str, int] = field(default_factory=dict)
    """How many confirmed terms give a price, by the version of each terms file that has any."""
    unread: set[str] = field(default_factory=set)
    """The files that may hold a price which the audit will not see."""


def collection_of(version: str) -> str:
    """One for each contract, so that confirming it reopens no audit that was given another."""
    return f"{COLLECTION}/{version}"


def finish_decided(lastro: Lastro) -> None:
    """File the terms that somebody has confirmed in a review, where no worker has yet."""
    for case in lastro.cases.list(flow=FLOW, status="queued"):
        lastro.cases.resume(case.id)


def with_confirmed_terms(contract: Sequence["Paper"], step: Step) -> list["Paper"]:
    """The contract's papers, and the terms that people have confirmed for its documents."""
    confirmed = [
        replace(paper, source=step.open(edition), collection=edition.card.collection)
        for paper in contract
        if not paper.source.is_table
        for edition in step.documents(collection_of(paper.source.version))
        if not edition.revoked
    ]
    covered = {version for paper in confirmed for version in paper.source.parsed(read_terms_file).heading.documentos}
    return [*(paper for paper in contract if not (covered and _was_proposed_for(covered, paper))), *confirmed]


def _was_proposed_for(versions: set[str], paper: "Paper") -> bool:
    """The file that `propose --out` left in the contract's folder says nothing once its terms are confirmed."""
    if not paper.source.parsed(is_terms_file):
        return False
    heading = paper.source.parsed(read_terms_file).heading
    return not heading.confirmado and bool(heading.documentos) and heading.documentos.keys() <= versions


def take_stock_of_terms(contract: Sequence["Paper"]) -> Stock:
    """Reads every terms file and imported table. One that cannot be read raises `InputError`."""
    stock = Stock()
    for name, note in Editions(contract, read_terms(contract)).notes():
        stock.notes.append(note)
        stock.unread.add(name)
    signed = False
    for source in (paper.source for paper in contract if paper.source.parsed(is_terms_file)):
        file = source.parsed(read_terms_file)
        heading, terms = file.heading, [each.term for each in file.terms]
        confirmed = [term for term in terms if term.confirmado and heading.confirmado]
        if count := sum(isinstance(term, ItemPrice | TablePrice | CbhpmPrice | Opme) for term in confirmed):
            stock.prices[source.version] = count
        if len(confirmed) < len(terms):
            stock.notes.append(_ONLY_PROPOSED(file=source.name))
        if heading.confirmacao:
            signed, by, day = True, heading.confirmacao.por, heading.confirmacao.em
            stock.notes.append(_CONFIRMED(files=list(heading.documentos.values()), by=by, day=day))
        if heading.nao_lidas:
            clauses = dict.fromkeys(each.get("clausula", "?") for each in heading.nao_lidas)
            stock.notes.append(_NOT_APPLIED(clauses=list(clauses)))
        if len(confirmed) < len(terms) or any(
            each.get("motivo") in ("price", "rise", "unreadable") for each in heading.nao_lidas
        ):
            stock.unread.add(source.name)
    stock.notes[:0] = _ask_to_confirm(contract, stock, signed=signed)
    return stock


def _ask_to_confirm(contract: Sequence["Paper"], stock: Stock, *, signed: bool) -> Iterator[Reason]:
    if not (waiting := awaiting_confirmation(contract)):
        return
    names = dict.fromkeys(paper.source.name for paper in contract if is_signed_copy(paper.source))
    command = " ".join(("lastro contract propose", *(f'"{name}"' if " " in name else name for name in names)))
    if signed and (addenda := [source.name for source in waiting if source.parsed(is_addendum)]):
        stock.unread.update(addenda)
        yield _UNCONFIRMED_ADDENDUM(files=addenda, command=command)
    else:
        yield _UNCONFIRMED(files=[source.name for source in waiting], command=command)
