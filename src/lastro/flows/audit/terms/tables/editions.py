"""Which edition of an imported table holds on a day, and which of its rows a billed code is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import PurePath
from typing import TYPE_CHECKING

from lastro import Problem, Reason, Wording
from lastro.flows.audit.bill import within
from lastro.flows.audit.identifiers import key
from lastro.flows.audit.terms.model import CbhpmPrice, Listed, Pack, TableEdition, TablePrice, Terms
from lastro.flows.audit.terms.tables.layouts import Imported, price_name, read_imported

if TYPE_CHECKING:
    from lastro.flows.audit.documents import Paper

_UNSTATED_LIFE = timedelta(days=30)  # editions come at least monthly, and a stale price would make a false glosa
_REGISTRATION_DIGITS = 13  # with fewer, it names a product and not one of its packs

_NO_COLUMN = Problem(
    "terms_no_such_price",
    en=('{file} has no price "{column}", which clause {clause} names.', "Set coluna to one of: {known}."),
    pt=('{file} não tem o preço "{column}", que a cláusula {clause} indica.', "Informe em coluna um destes: {known}."),
)
_UNUSED = Wording(
    "terms.unused_table",
    en="{file} is a {reference} table, and prices nothing until a term of the contract refers to it.",
    pt="{file} é uma tabela {reference}, e não dá preço enquanto um termo do contrato não se referir a ela.",
)
_UNDATED = Wording(
    "terms.undated_table",
    en="{file} has no date, and prices nothing. Put its day in its name, as in 2026-09-05, or add an edicao term.",
    pt="{file} não tem data, e não dá preço. Ponha o dia no nome, como 2026-09-05, ou inclua um termo edicao.",
)


@dataclass(frozen=True, slots=True)
class _Edition:
    table: Imported
    first: date | None
    last: date | None

    def serves(self, term: TablePrice | CbhpmPrice) -> bool:
        reference = term.referencia if isinstance(term, TablePrice) else "cbhpm"
        return self.table.reference == reference and (not term.arquivo or _is_named(self.table, term.arquivo))

    def has_price_of(self, term: TablePrice | CbhpmPrice) -> bool:
        return isinstance(term, CbhpmPrice) or price_name(term.coluna) in self.table.prices

    def needs_a_date_for(self, term: TablePrice | CbhpmPrice) -> bool:
        return isinstance(term, TablePrice) and not (term.arquivo or self.first or self.last)


class Editions:
    """The imported tables among a contract's files."""

    def __init__(self, contract: Sequence["Paper"], terms: Terms) -> None:
        self._terms = terms
        self._packs = terms.of(Pack)
        self._editions = [
            edition
            for paper in {paper.content: paper for paper in contract}.values()
            if (table := paper.source.parsed(read_imported))
            for edition in _dated(table, paper, terms)
        ]

    def rows(self, term: TablePrice | CbhpmPrice, code: str, day: date, *, anvisa: str = "") -> Sequence[Listed]:
        """The row for a billed code, or else for its registration. Rows that disagree are no match."""
        pack = next((each for each in self._packs if key(each.codigo) == key(code) and each.in_force(day)), None)
        codes = [pack.codigo_na_tabela] if pack and pack.codigo_na_tabela else [code]
        if len(key(anvisa)) == _REGISTRATION_DIGITS:
            codes.append(anvisa)
        column = term.coluna if isinstance(term, TablePrice) else ""
        tables = self._on(day, term)
        found = next(
            filter(None, ([row for one in tables for row in one.rows(each, column, day)] for each in codes)), []
        )
        if pack and pack.confirmado:
            found = [replace(row, units=pack.unidades) for row in found]
        return found[:1] if all(replace(row, citation=found[0].citation) == found[0] for row in found) else ()

    def notes(self) -> Iterator[tuple[str, Reason]]:
        """Each table that can price nothing, and why. A term that names a price which its table lacks is an error."""
        terms: list[TablePrice | CbhpmPrice] = [*self._terms.of(TablePrice), *self._terms.of(CbhpmPrice)]
        for term in self._terms.of(TablePrice):
            editions = [each for each in self._editions if each.serves(term)]
            if editions and term.confirmado and not any(each.has_price_of(term) for each in editions):
                table = editions[0].table
                known = [name.upper() for name in table.prices]
                raise _NO_COLUMN(file=table.name, column=term.coluna, clause=term.clausula, known=known)
        for edition in self._editions:
            name, served = edition.table.name, list(filter(edition.serves, terms))
            if not served:
                yield name, _UNUSED(file=name, reference=edition.table.reference.upper())
            elif all(map(edition.needs_a_date_for, served)):
                yield name, _UNDATED(file=name)

    def _on(self, day: date, term: TablePrice | CbhpmPrice) -> list[Imported]:
        """The edition that the term fixes, or the latest to have started. It may come in several files."""
        editions = [each for each in self._editions if each.serves(term) and each.has_price_of(term)]
        if not term.arquivo:
            held = [each for each in editions if within(day, each.first, each.last) and not each.needs_a_date_for(term)]
            latest = max((each.first or date.min for each in held), default=None)
            editions = [each for each in held if (each.first or date.min) == latest]
        return [each.table for each in editions]


def _dated(table: Imported, paper: "Paper", terms: Terms) -> list[_Edition]:
    """By a term, else by the knowledge base, else by what it says of itself. A contract keeps one CBHPM for years."""
    if stated := [each for each in terms.of(TableEdition) if _is_named(table, each.arquivo)]:
        return [_Edition(table, each.vigencia_inicio, each.vigencia_fim) for each in stated]
    if paper.first_day or paper.last_day or table.reference == "cbhpm" or not table.published:
        return [_Edition(table, paper.first_day, paper.last_day)]
    return [_Edition(table, table.published, table.published + _UNSTATED_LIFE)]


def _is_named(table: Imported, name: str) -> bool:
    return name.casefold() in (table.name.casefold(), PurePath(table.name).name.casefold())
