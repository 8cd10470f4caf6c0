"""What several of the contract's rules say."""

from collections.abc import Iterable

from lastro import Citation, Reason, Wording
from lastro.flows.audit.doubts import CONTRACTS, doubt
from lastro.flows.audit.terms.model import Term

NO_TERM = Wording(
    "audit.no_term",
    en="The contract's terms say nothing of it.",
    pt="Os termos do contrato não tratam disso.",
)
_CONFLICTING = doubt(
    "conflicting_terms",
    to=CONTRACTS,
    en=(
        "The terms of clauses {clauses} are in force that day, and disagree.",
        "the contract's terms disagree. Say which holds, with substitui or vigencia_fim.",
    ),
    pt=(
        "Os termos das cláusulas {clauses} vigem nesse dia, e divergem.",
        "os termos do contrato divergem. Indique qual vale, com substitui ou vigencia_fim.",
    ),
)
_UNCONFIRMED = doubt(
    "unconfirmed_term",
    to=CONTRACTS,
    en=(
        "The glosa would rest on a term of clause {clauses} that nobody has confirmed.",
        "a glosa rests on a proposed term. Check it against the contract, and confirm it.",
    ),
    pt=(
        "A glosa se apoiaria em termo da cláusula {clauses} que ninguém confirmou.",
        "a glosa depende de um termo proposto. Confira-o com o contrato, e confirme-o.",
    ),
)


def conflicting(terms: Iterable[Term]) -> Reason:
    return _CONFLICTING(clauses=_clauses(terms))


def unconfirmed(terms: Iterable[Term]) -> Reason | None:
    clauses = _clauses(term for term in terms if not term.confirmado)
    return _UNCONFIRMED(clauses=clauses) if clauses else None


def cited(terms: Iterable[Term]) -> tuple[Citation, ...]:
    return tuple(term.citacao for term in terms if term.citacao)


def _clauses(terms: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(term.clausula for term in terms))
