"""Where an audit's documents come from: the files given, or else the knowledge base."""

import re
from datetime import date

from lastro import Problem, Step
from lastro.flows.audit.bill import Bill, within
from lastro.flows.audit.documents import Paper, Part
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.request import Request
from lastro.flows.audit.terms.confirmed import with_confirmed_terms

TWO_CONTRACTS = Problem(
    "audit_two_contracts",
    en=("--contract and --contract-from both say where the contract is.", "Give only one of them."),
    pt=("--contract e --contract-from indicam, os dois, onde está o contrato.", "Informe só um deles."),
)
NOT_A_CONTRACT = Problem(
    "audit_not_a_contract_collection",
    en=(
        '"{collection}" is not a collection of contracts.',
        "Name contract or one below it, such as contract/1234, as in `lastro docs add … --collection contract/1234`.",
    ),
    pt=(
        '"{collection}" não é uma coleção de contratos.',
        "Indique contract ou uma abaixo dela, como em `lastro docs add … --collection contract/1234`.",
    ),
)
EMPTY_COLLECTION = Problem(
    "audit_empty_collection",
    en=(
        "The collection {collection} has no document that you may read.",
        "Add the contract with `lastro docs add FILE --owner NAME --collection {collection}`, or give --as-role.",
    ),
    pt=(
        "A coleção {collection} não tem documento que você possa ler.",
        "Inclua o contrato com `lastro docs add ARQUIVO --owner NOME --collection {collection}`, ou use --as-role.",
    ),
)


def gather(part: Part, request: Request, bill: Bill, step: Step) -> list[Paper]:
    papers = _papers(part, request, bill, step)
    return with_confirmed_terms(papers, step) if part == "contract" else papers


def _papers(part: Part, request: Request, bill: Bill, step: Step) -> list[Paper]:
    """The part's files, or the editions of its collection that are in force on some day billed."""
    files, named = getattr(request, part), request.contract_from if part == "contract" else None
    if files and named is not None:
        raise TWO_CONTRACTS()
    if files or part == "chart":
        return [Paper(step.open(file)) for file in files]

    collection = _providers(part, bill, step) if named is None else _checked(named)
    # The collections below the top one are other providers'.
    editions = [each for each in step.documents(collection) if collection != part or each.card.collection == part]
    if named is not None and not editions:
        raise EMPTY_COLLECTION(collection=collection)
    days = {line.day for line in bill.lines if line.day}
    papers = []
    for edition in editions:
        # An edition that starts or ends within a day counts for all of it, so two prices that day are a conflict.
        first, last = (date.fromisoformat(end[:10]) if end else None for end in edition.validity_json().values())
        if not edition.revoked and any(within(day, first, last) for day in days):
            papers.append(Paper(step.open(edition), edition.card.collection, first, last))
    return papers


def _providers(part: Part, bill: Bill, step: Step) -> str:
    """The provider's own collection if it has documents, even under a CNPJ with its dots or a code without zeros."""
    if not (code := key(bill.provider)):
        return part
    if bill.provider.isalnum() and step.documents(own := f"{part}/{bill.provider}"):
        return own
    names = sorted({edition.card.collection for edition in step.documents(part)})
    return next((name for name in names if key(name.removeprefix(part)) == code), part)


def _checked(collection: str) -> str:
    if not re.fullmatch(r"contract(/[^,]+)?", name := collection.strip().casefold().rstrip("/")):
        raise NOT_A_CONTRACT(collection=collection)
    return name
