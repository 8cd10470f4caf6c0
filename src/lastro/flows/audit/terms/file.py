"""The terms that hold for an audit: those of every terms file among the contract, each cited at its clause."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from pydantic import ValidationError

from lastro import Citation, InputError
from lastro.flows.audit.evidence import Price
from lastro.flows.audit.pricing.evidence import UnreadClause
from lastro.flows.audit.terms.model import ItemPrice, Term, Terms
from lastro.flows.audit.terms.syntax import Heading, Written, is_terms_file, read_terms_file
from lastro.flows.audit.terms.tables import is_imported
from lastro.formats import fold
from lastro.readers import Source

if TYPE_CHECKING:
    from lastro.flows.audit.documents import Paper

_ADDENDUM = re.compile(r"\b(?:aditivo|aditamento|adendo|apostilamento)\b")
_TITLE_LENGTH = 90


def is_data(source: Source) -> bool:
    """A terms file or an imported table, which is neither a price table nor the contract's text."""
    return source.parsed(is_terms_file) or source.parsed(is_imported)


def is_addendum(source: Source) -> bool:
    document = source.document()
    first = document.passages[0]
    opening = next(iter(first.headings), first.plain)[:_TITLE_LENGTH]
    return bool(_ADDENDUM.search(fold(f"{document.title} {opening}").replace("_", " ")))


def is_signed_copy(source: Source) -> bool:
    """A PDF, a scan or a DOCX: a contract as it comes, and not a text that somebody prepared for the audit."""
    return b"%PDF-" in source.data[:1024] or source.is_image or (source.data[:2] == b"PK" and not source.is_table)


def awaiting_confirmation(contract: Sequence["Paper"]) -> list[Source]:
    """The signed copies that no confirmed terms file was read from."""
    files = (paper.source.parsed(read_terms_file) for paper in contract if paper.source.parsed(is_terms_file))
    covered = {version for file in files if file.heading.confirmado for version in file.heading.documentos}
    return [source for source in _texts(contract) if is_signed_copy(source) and source.version not in covered]


def read_terms(contract: Sequence["Paper"]) -> Terms:
    """Each holds only where its file's edition does. A file that cannot be read raises `InputError`."""
    papers = list({paper.content: paper for paper in contract if paper.source.parsed(is_terms_file)}.values())
    if not papers:
        return Terms()
    texts = list(_texts(contract))
    headings = [paper.source.parsed(read_terms_file).heading for paper in papers]
    amended = any(source.parsed(is_addendum) for source in awaiting_confirmation(contract))
    terms = []
    for paper, heading in zip(papers, headings, strict=True):
        outdated = _confirmed_again(heading, headings)
        confirmed = heading.confirmado and not (amended and heading.confirmacao)
        for written in paper.source.parsed(read_terms_file).terms:
            term = written.term
            first = max(filter(None, (term.vigencia_inicio or heading.vigencia_inicio, paper.first_day)), default=None)
            last = min(filter(None, (term.vigencia_fim or heading.vigencia_fim, paper.last_day)), default=None)
            if (first or date.min) <= (last or date.max) and not (term.citacao and term.citacao.version in outdated):
                changes = {
                    "vigencia_inicio": first,
                    "vigencia_fim": last,
                    "confirmado": term.confirmado and confirmed,
                    "citacao": _cite(written, texts),
                }
                terms.append(term.model_copy(update=changes))
    return Terms.model_validate({"termos": terms})


def unread_clauses(contract: Sequence["Paper"]) -> Iterator[UnreadClause]:
    """Those that a terms file lists with their words, unless their document was confirmed again since."""
    headings = [each.source.parsed(read_terms_file).heading for each in contract if each.source.parsed(is_terms_file)]
    texts = {source.version: source for source in _texts(contract)} if headings else {}
    for heading in headings:
        outdated = _confirmed_again(heading, headings)
        for entry in heading.nao_lidas:
            with suppress(ValidationError):  # a list written by hand may only number them
                listed = Term.model_validate({"clausula": entry.get("clausula", "?"), "citacao": entry.get("citacao")})
                if (quoted := listed.citacao) and quoted.version not in outdated:
                    source = texts.get(quoted.version)
                    found = source and quoted.is_quoted_in(source.text_at(quoted) or "")
                    cited = replace(quoted, source=source.name) if source and found else None
                    yield UnreadClause(listed.clausula, quoted.quote, cited)


def prices_in(terms: Terms) -> Iterator[Price]:
    """The confirmed `preco` terms as a price table's rows."""
    for row in terms.of(ItemPrice):
        if row.confirmado and row.citacao:
            yield Price(
                table=row.tabela,
                code=row.codigo,
                value=row.valor,
                first_day=row.vigencia_inicio,
                last_day=row.vigencia_fim,
                clause="",  # the citation is already of the contract's own text
                citation=row.citacao,
            )


def _confirmed_again(heading: Heading, others: Sequence[Heading]) -> set[str]:
    """The versions of its documents whose terms somebody confirmed later, in another file."""
    signed = heading.confirmacao
    later = (each for each in others if signed and each.confirmacao and each.confirmacao.em > signed.em)
    return {version for each in later for version in each.documentos}


def _texts(contract: Sequence["Paper"]) -> Iterator[Source]:
    for source in {paper.source.version: paper.source for paper in contract}.values():
        if not (source.is_table or is_data(source)):
            with suppress(InputError):  # the dossier says which documents could not be read
                source.document()
                yield source


def _cite(written: Written, texts: Sequence[Source]) -> Citation:
    """The passage that the term quotes, or its clause if one document has it. Otherwise its own lines."""
    if quoted := written.term.citacao:
        for source in texts:
            if source.version == quoted.version and quoted.is_quoted_in(source.text_at(quoted) or ""):
                return replace(quoted, source=source.name)
        return written.place
    found = list(_clauses(written.term, texts))
    return found[0] if len(found) == 1 else written.place


def _clauses(term: Term, texts: Sequence[Source]) -> Iterator[Citation]:
    """An addendum numbers its clauses anew, so a term that replaces another is looked for only in addenda."""
    for source in texts:
        passages = source.document().clause(term.clausula) if term.clausula != "-" else ()
        if passages and (source.parsed(is_addendum) or not term.substitui):
            yield source.cite(passages[0])
