"""The TUSS tables 18, 19, 20 and 22, with the headers that the ANS gives them."""

from collections.abc import Sequence
from datetime import date

from lastro import Problem
from lastro.flows.audit.background.model import TussTable, TussTerm
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.identifiers import key
from lastro.readers import Column, Row, Source

_COLUMNS = (
    Column("codigo", "code", required=True, synonyms=("codigo do termo", "codigo tuss")),
    Column("vigencia_inicio", "date", synonyms=("data de inicio de vigencia", "inicio de vigencia")),
    Column("vigencia_fim", "date", synonyms=("data de fim de vigencia", "fim de vigencia")),
    Column("fim_implantacao", "date", synonyms=("data de fim de implantacao",)),
)
_DIGITS = 8
_BY_FIRST_DIGIT = {"6": "18", "7": "19", "9": "20"}

NOT_TUSS = Problem(
    "audit_not_tuss",
    en=("{file} has no code of the TUSS tables 18, 19, 20 or 22.", "Give --tuss those tables, as CSV or XLSX."),
    pt=(
        "{file} não tem códigos das tabelas TUSS 18, 19, 20 ou 22.",
        "Informe em --tuss essas tabelas, em CSV ou XLSX.",
    ),
)


def tuss_for(bill: Bill, sources: Sequence[Source]) -> tuple[tuple[TussTable, ...], tuple[TussTerm, ...]]:
    """The tables that were given, and their terms for the billed codes."""
    billed = {key(line.code) for line in bill.lines} if sources else set()
    newest: dict[str, Row] = {}
    terms = []
    for source in sources:
        rows = [(row, table) for row in source.table(_COLUMNS) if (table := _table_of(key(row["codigo"])))]
        if not rows:
            raise NOT_TUSS(file=source.name)
        for row, table in rows:
            if _start(row) > _start(newest.setdefault(table, row)):
                newest[table] = row
            if key(row["codigo"]) in billed:
                terms.append(_term(row))
    return tuple(TussTable(number, _term(row)) for number, row in sorted(newest.items())), tuple(terms)


def _table_of(code: str) -> str | None:
    """The files do not say which table they are, and each table has its own range of codes."""
    if not code.isdecimal() or len(code) < _DIGITS:
        return None
    return "19" if len(code) > _DIGITS else _BY_FIRST_DIGIT.get(code[0], "22")


def _start(row: Row) -> date:
    return row["vigencia_inicio"] or date.min


def _term(row: Row) -> TussTerm:
    """A retired code may still be sent until the deadline for adopting the change."""
    last = row["vigencia_fim"] and max(row["vigencia_fim"], row["fim_implantacao"] or date.min)
    return TussTerm(key(row["codigo"]), row["vigencia_inicio"], last, row.cite())
