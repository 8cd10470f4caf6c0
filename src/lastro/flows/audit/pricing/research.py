"""Gather the contract's terms, the surgical reports and plans among the chart's tables, and the invoices."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lastro import Wording
from lastro.flows.audit import columns
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.cells import access_of, named, time_of, urgency_of
from lastro.flows.audit.documents import Paper, distinct, is_chart_table, is_table, read_events
from lastro.flows.audit.evidence import Use
from lastro.flows.audit.pricing.evidence import (
    SURGEON,
    Agreement,
    Invoice,
    Member,
    Operation,
    Room,
)
from lastro.flows.audit.pricing.formulas import Formulas
from lastro.flows.audit.terms.file import read_terms, unread_clauses
from lastro.flows.audit.terms.model import Terms
from lastro.flows.audit.terms.tables import Editions
from lastro.readers import Row, Source, Table

_OF_AN_OPERATION = ("via_acesso", "hora_inicio", "hora_fim", "equipe", "carater")
_ROLES = {
    SURGEON: "0?0|cirurgiao?( principal)?",
    **{
        f"0{n}": rf"0?{n}|({n}\S?|{word}[oa]) aux(iliar|\.)?"
        for n, word in enumerate(("primeir", "segund", "terceir", "quart"), 1)
    },
    "05": "0?5|instrumentadora?",
    "06": "0?6|anestesi(ologi)?sta",
    **{f"{n:02}": f"0?{n}" for n in range(7, 14)},
}

NOT_POSITIVE = Wording("audit.invoice_not_positive", en="It must be above zero.", pt="Deve ser maior que zero.")


def with_the_terms(
    uses: Iterable[Use], bill: Bill, *, contract: Sequence[Paper], chart: Sequence[Paper], invoices: Sequence[Paper]
) -> tuple[tuple[Use, ...], Agreement]:
    """The uses with the prices that formulas give them, and all else that the contract's rules read."""
    agreement = _agreement(read_terms(contract), chart, invoices)
    agreement = agreement.model_copy(update={"unread_clauses": tuple(unread_clauses(contract))})
    if not agreement.terms:
        return tuple(uses), agreement
    formulas = Formulas(bill, agreement, Editions(contract, agreement.terms))
    priced = tuple(map(formulas.priced, uses))
    return priced, agreement.model_copy(update={"listed": tuple(formulas.listed)})


def _agreement(terms: Terms, chart: Sequence[Paper], invoices: Sequence[Paper]) -> Agreement:
    tables = [paper.source.parsed(read_events) for paper in distinct(chart) if is_chart_table(paper.source)]
    sources = [paper.source for paper in distinct(invoices)]
    return Agreement(
        terms=terms,
        operations=tuple(
            each for table in tables for each in _operations(table, _OF_AN_OPERATION if terms else ("equipe",))
        ),
        rooms=tuple({(room.guide, room.written): room for table in tables for room in _rooms(table)}.values()),
        invoices=tuple(each for source in sources if is_table(source) for each in source.parsed(read_invoices)),
        unread_invoices=tuple(
            source.name for source in sources if not (is_table(source) and source.parsed(read_invoices))
        ),
    )


def read_invoices(source: Source) -> tuple[Invoice, ...]:
    return tuple(map(_invoice, source.table(columns.INVOICES)))


def _invoice(row: Row) -> Invoice:
    for column in ("quantidade", "valor_unitario"):
        if row[column] is not None and row[column] <= 0:
            raise row.problem(column, NOT_POSITIVE())
    return Invoice(
        guide=row["guia"] or "",
        code=row["codigo"],
        quantity=row["quantidade"],
        unit_cost=row["valor_unitario"],
        citation=row.cite(),
    )


def _operations(table: Table, wanted: Sequence[str]) -> Iterator[Operation]:
    given = [column for column in wanted if column in table.columns]
    for row in table if given else ():
        if any(row[column] for column in given):
            yield Operation(
                guide=row["guia"] or "",
                code=row["codigo"],
                day=row["data"],
                access=access_of(row["via_acesso"] or ""),
                starts=time_of(row["hora_inicio"] or ""),
                ends=time_of(row["hora_fim"] or ""),
                urgent=urgency_of(row["carater"] or ""),
                team=_team(row["equipe"] or ""),
                citation=row.cite(),
            )


def _rooms(table: Table) -> Iterator[Room]:
    for row in table if "acomodacao_plano" in table.columns else ():
        if row["acomodacao_plano"]:
            yield Room(row["guia"] or "", row["acomodacao_plano"], row.cite())


def _team(written: str) -> tuple[Member, ...]:
    """With no surgeon, it is not the whole team, and may be only a team's name or number."""
    members = tuple(_member(each) for each in re.split(r"[,;|\n]", written) if each.strip())
    return members if any(member.role == SURGEON for member in members) else ()


def _member(written: str) -> Member:
    role, *who = re.split("[/:]", written, maxsplit=1)
    return Member(named(role, _ROLES), "".join(who).strip())
