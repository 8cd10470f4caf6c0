"""A bill as a table, with a row an item."""

from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal

from lastro import Problem, Wording
from lastro.flows.audit import columns
from lastro.flows.audit.bill import ONE, Bill, Guide, Kind, Line, Senha, add
from lastro.flows.audit.cells import LARGEST_AMOUNT, access_of, sequence_of, time_of, urgency_of
from lastro.flows.audit.footers import footers
from lastro.flows.audit.unread import Leftovers
from lastro.formats import to_cents
from lastro.readers import Row, Source, Table

NO_AMOUNTS = Problem(
    "bill_no_amounts",
    en=("{file} has no column of amounts.", "Name one valor_unitario or valor_total, or give both."),
    pt=("{file} não tem coluna de valores.", "Chame uma de valor_unitario ou valor_total, ou informe as duas."),
)
UNIT_OR_TOTAL = Wording(
    "audit.unit_or_total",
    en="It could be the unit price or the total, since row {row} bills a quantity other than 1.",
    pt="Pode ser o valor unitário ou o total, pois a linha {row} cobra uma quantidade diferente de 1.",
)
EITHER_NAME = Wording("audit.either_name", en="valor_unitario or valor_total", pt="valor_unitario ou valor_total")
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
    leftovers = Leftovers(source.name, table)
    for row in table:
        if not row["guia"] and len(numbers) > 1:
            raise row.problem("guia", NO_GUIDE())
        guide = numbers[row["guia"] or ""]
        positions[guide] += 1
        lines.append(_line(row, table, leftovers, index=len(lines), guide=guide, position=positions[guide]))

    billed = defaultdict(list)
    for line in lines:
        billed[line.guide].append(line.total)
    totals = _declared_totals(table)
    firsts = {row["guia"] or "": row for row in reversed(table.rows)}
    senhas = {row["guia"] or "": row for row in reversed(table.rows) if row["senha"]}
    guides = [
        Guide(
            number=number,
            layout="table",
            added=add(billed[index]),
            declared=_money(totals[number], "total_guia", totals[number]["total_guia"]) if number in totals else None,
            citation=totals[number].cite() if number in totals else None,
            heading=firsts[number].cite() if number else None,
            urgent=urgency_of(firsts[number]["carater_atendimento"] or ""),
            senha=Senha(senhas[number]["senha"], None, None, senhas[number].cite()) if number in senhas else None,
        )
        for number, index in numbers.items()
    ]
    unmatched = []
    for footer in footers(table, lines, column="valor_total" if "valor_total" in table.columns else "valor"):
        guide_of = None if footer.guide is None else guides[footer.guide]
        # A total that adds up some other stretch of lines is not the guide's, whatever it is called.
        if guide_of and guide_of.declared is None and (footer.amount == guide_of.added or not footer.adds_up):
            guides[numbers[guide_of.number]] = replace(guide_of, declared=footer.amount, citation=footer.citation)
        elif not footer.adds_up:
            unmatched.append(footer.complaint())
    return Bill(
        tiss_version=None,
        guides=tuple(guides),
        lines=tuple(lines),
        notes=(*table.notes, *columns.notes_on_ignored([(source.name, table)])),
        unmatched_totals=tuple(unmatched),
    )


def _line(row: Row, table: Table, leftovers: Leftovers, *, index: int, guide: int, position: int) -> Line:
    unit, total, quantity = row["valor_unitario"], row["valor_total"], row["quantidade"]
    factor = row["fator"] if row["fator"] and row["fator"] > 0 else ONE
    # A column called just "valor" is whichever of the two the table lacks.
    if table.columns.isdisjoint(("valor_unitario", "valor_total")) and quantity != ONE:
        raise row.header_problem("valor", UNIT_OR_TOTAL(row=row.number), names=EITHER_NAME())
    if "valor_total" not in table.columns:
        total = row["valor"]
    elif "valor_unitario" not in table.columns:
        unit = row["valor"]
    if total is None and unit is None:
        raise row.problem("valor_total", NO_AMOUNT())

    sequence, description = row["sequencial"] or "", row["descricao"] or ""
    billed = _money(row, "valor_total", quantity * unit * factor if total is None else total)
    return Line(
        id=index,
        guide=guide,
        sequence=sequence_of(sequence, position),
        table=row["tabela"] or "",
        code=row["codigo"],
        description=description,
        kind=Kind.of(
            table=row["tabela"] or "", expense=row["codigo_despesa"] or "", code=row["codigo"], description=description
        ),
        day=row["data"],
        quantity=quantity,
        unit_price=unit,
        factor=factor,
        total=billed,
        team="/".join(filter(None, (row["grau_participacao"], row["profissional"]))),
        team_roles=(row["grau_participacao"],) if row["grau_participacao"] else (),
        professionals=(row["profissional"],) if row["profissional"] else (),
        unit=row["unidade"] or "",
        starts=time_of(row["hora_inicial"] or ""),
        ends=time_of(row["hora_final"] or ""),
        anvisa=row["registro_anvisa"] or "",
        access=access_of(row["via_acesso"] or ""),
        unread=tuple(leftovers.of_line(row, computed_total=billed if total is None else None)),
        citation=row.cite(),
    )


def _money(row: Row, column: str, amount: Decimal) -> Decimal:
    if abs(amount) >= LARGEST_AMOUNT:
        raise row.problem(column, TOO_LARGE())
    return to_cents(amount)


def _declared_totals(table: Table) -> dict[str, Row]:
    totals: dict[str, Row] = {}
    for row in table:
        declared = row["total_guia"]
        if declared is not None and totals.setdefault(row["guia"] or "", row)["total_guia"] != declared:
            raise row.problem("total_guia", TWO_TOTALS())
    return totals
