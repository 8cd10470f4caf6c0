"""A bill as a table, with a row an item."""

from collections import Counter, defaultdict
from decimal import Decimal

from lastro import Problem, Wording
from lastro.flows.audit import columns
from lastro.flows.audit.bill import ONE, Bill, Guide, Kind, Line, add
from lastro.formats import to_cents
from lastro.readers import Row, Source, Table

_LARGEST = Decimal(10) ** 12

NO_AMOUNTS = Problem(
    "bill_no_amounts",
    en=("{file} has no column of amounts.", "Name one valor_unitario or valor_total, or give both."),
    pt=("{file} não tem coluna de valores.", "Chame uma de valor_unitario ou valor_total, ou informe as duas."),
)
UNIT_OR_TOTAL = Wording(
    "audit.unit_or_total",
    en="It could be the unit price or the total. Rename the column valor_unitario or valor_total.",
    pt="Pode ser o valor unitário ou o total. Renomeie a coluna para valor_unitario ou valor_total.",
)
NO_AMOUNT = Wording("audit.no_amount", en="The line has no amount.", pt="A linha não tem valor.")
TOO_LARGE = Wording("audit.too_large", en="The amount is too large to be real.", pt="O valor é alto demais.")
NO_GUIDE = Wording(
    "audit.no_guide",
    en="The cell is blank, and other rows name their guide.",
    pt="A célula está vazia, e outras linhas informam a guia.",
)
TWO_TOTALS = Wording(
    "audit.two_totals",
    en="An earlier row gives another total for this guide.",
    pt="Uma linha anterior informa outro total para esta guia.",
)


def read_flat(source: Source) -> Bill:
    table = source.table(columns.BILL)
    if table.columns.isdisjoint(("valor", "valor_unitario", "valor_total")):
        raise NO_AMOUNTS(file=source.name)
    numbers = {number: index for index, number in enumerate(dict.fromkeys(row["guia"] or "" for row in table))}
    positions: Counter[int] = Counter()
    lines: list[Line] = []
    for row in table:
        if not row["guia"] and len(numbers) > 1:
            raise row.problem("guia", NO_GUIDE())
        guide = numbers[row["guia"] or ""]
        positions[guide] += 1
        lines.append(_line(row, table, index=len(lines), guide=guide, position=positions[guide]))

    billed = defaultdict(list)
    for line in lines:
        billed[line.guide].append(line.total)
    totals = _declared_totals(table)
    guides = (
        Guide(
            number=number,
            layout="table",
            added=add(billed[index]),
            declared=_money(totals[number], "total_guia", totals[number]["total_guia"]) if number in totals else None,
            citation=totals[number].cite() if number in totals else None,
        )
        for number, index in numbers.items()
    )
    return Bill(tiss_version=None, guides=tuple(guides), lines=tuple(lines), notes=table.notes)


def _line(row: Row, table: Table, *, index: int, guide: int, position: int) -> Line:
    unit, total, quantity = row["valor_unitario"], row["valor_total"], row["quantidade"]
    factor = row["fator"] if row["fator"] and row["fator"] > 0 else ONE
    # A column called just "valor" is whichever of the two the table lacks.
    if table.columns.isdisjoint(("valor_unitario", "valor_total")) and quantity != ONE:
        raise row.problem("valor", UNIT_OR_TOTAL())
    if "valor_total" not in table.columns:
        total = row["valor"]
    elif "valor_unitario" not in table.columns:
        unit = row["valor"]
    if total is None and unit is None:
        raise row.problem("valor_total", NO_AMOUNT())

    sequence = row["sequencial"] or ""
    return Line(
        id=index,
        guide=guide,
        sequence=int(sequence) if sequence.isdecimal() and len(sequence) < 10 else position,
        table=row["tabela"] or "",
        code=row["codigo"],
        description=row["descricao"] or "",
        kind=Kind.of(table=row["tabela"] or "", expense=row["codigo_despesa"] or ""),
        day=row["data"],
        quantity=quantity,
        unit_price=unit,
        factor=factor,
        total=_money(row, "valor_total", quantity * unit * factor if total is None else total),
        team="/".join(filter(None, (row["grau_participacao"], row["profissional"]))),
        citation=row.cite(),
    )


def _money(row: Row, column: str, amount: Decimal) -> Decimal:
    if abs(amount) >= _LARGEST:
        raise row.problem(column, TOO_LARGE())
    return to_cents(amount)


def _declared_totals(table: Table) -> dict[str, Row]:
    totals: dict[str, Row] = {}
    for row in table:
        declared = row["total_guia"]
        if declared is not None and totals.setdefault(row["guia"] or "", row)["total_guia"] != declared:
            raise row.problem("total_guia", TWO_TOTALS())
    return totals
