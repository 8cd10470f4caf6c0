"""Prices that the contract gives as a formula, over an imported table or over an invoice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

from lastro import Citation, Reason, Wording
from lastro.flows.audit.bill import Bill, Line, Unread
from lastro.flows.audit.doubts import CONTRACTS, doubt
from lastro.flows.audit.evidence import Price, Use
from lastro.flows.audit.identifiers import key, same_or_blank
from lastro.flows.audit.pricing.evidence import Agreement
from lastro.flows.audit.pricing.wordings import cited, unconfirmed
from lastro.flows.audit.terms.model import CbhpmPrice, Listed, Opme, Rounding, TablePrice, Term
from lastro.flows.audit.terms.tables import Editions
from lastro.formats import CENT, to_cents

ROUNDINGS = {"comercial": ROUND_HALF_UP, "abnt": ROUND_HALF_EVEN, "truncar": ROUND_DOWN}
_FINEST = Decimal("0.000001")

Formula = TablePrice | CbhpmPrice | Opme

OVER_A_TABLE = Wording(
    "audit.over_a_table",
    en="{table} {column} of {pack:money} ÷ {units:number} × {factor:number}",
    pt="{table} {column} de {pack:money} ÷ {units:number} × {factor:number}",
)
OVER_AN_INVOICE = Wording(
    "audit.over_an_invoice",
    en="the invoice's {cost:money} + {handling:number}%",
    pt="{cost:money} da nota fiscal + {handling:number}%",
)
CBHPM_PART = Wording(
    "audit.cbhpm_part",
    en="{count:number} × {name} of {value:money} × {factor:number}",
    pt="{count:number} × {name} de {value:money} × {factor:number}",
)
PLUS = Wording("audit.plus", en="{one} + {other}", pt="{one} + {other}")
FILM = Wording("audit.film", en="film", pt="filme")
UNPRICED = doubt(
    "unpriced_by_formula",
    to=CONTRACTS,
    en=(
        "Clause {clause} prices it by a formula, and {lack}.",
        "the contract's formula lacks a figure. Give the table or the invoice that has it.",
    ),
    pt=(
        "A cláusula {clause} dá o preço por fórmula, e {lack}.",
        "falta um dado à fórmula do contrato. Informe a tabela ou a nota fiscal que o traz.",
    ),
)
NO_ROW = Wording(
    "audit.formula_no_row",
    en="no imported table in force has its price",
    pt="nenhuma tabela importada vigente traz o preço dele",
)
NO_UNITS = Wording(
    "audit.formula_no_units",
    en="the table does not say how many units its pack holds",
    pt="a tabela não diz quantas unidades há na embalagem",
)
NO_VALUE = Wording(
    "audit.formula_no_value", en="the term has no value for {name}", pt="o termo não dá o valor de {name}"
)
NO_COST = Wording("audit.formula_no_cost", en="no invoice gives its cost", pt="nenhuma nota fiscal traz o custo dele")


class Formulas:
    """Sets a formula's price beside the listed ones, so that the two disagreeing is a conflict like any other."""

    def __init__(self, bill: Bill, agreement: Agreement, tables: Editions) -> None:
        terms = agreement.terms
        self._bill, self._tables = bill, tables
        self._formulas: list[Formula] = [
            *terms.of(TablePrice),
            *terms.of(CbhpmPrice),
            *(term for term in terms.of(Opme) if term.taxa is not None),
        ]
        self._roundings = [term for term in terms.of(Rounding) if term.em == "preco_unitario"]
        self._invoices = defaultdict(list)
        for invoice in agreement.invoices:
            self._invoices[key(invoice.code)].append(invoice)
        self.listed: dict[Listed, None] = {}
        """The rows that were used."""

    def priced(self, use: Use) -> Use:
        if not self._formulas or not (day := self._bill.lines[use.lines[0]].day):
            return use
        prices = [price for price in use.prices if price.in_force(day)]
        gaps: list[tuple[Formula, Reason]] = []
        for line in (self._bill.lines[index] for index in use.lines):
            has_listed = any(not price.term and same_or_blank(price.table, line.table) for price in prices)
            for term in (term for term in self._formulas if term.in_force(day) and term.itens.has(line)):
                for found in self._prices(term, line, day):
                    if isinstance(found, Reason):
                        gaps += [] if has_listed else [(term, found)]
                    elif not any(_agree(price, found) for price in prices):
                        prices.append(found)
        if gaps:
            term, lack = gaps[0]
            unpriced = UNPRICED(clause=term.clausula, lack=lack)
            return replace(use, unpriced=unpriced, mentions=(*use.mentions, *cited([term])))
        return replace(use, prices=tuple(prices)) if any(price.term for price in prices) else use

    def _prices(self, term: Formula, line: Line, day: date) -> Iterator[Price | Reason]:
        """Each price that the term gives the line, or what it lacks."""
        if isinstance(term, Opme):
            found: list[Price | Reason] = [*self._over_invoices(term, line, day)]
            yield from found or [NO_COST()]
            return
        rows = self._tables.rows(term, line.code, day, anvisa=line.anvisa)
        for row in rows:
            worked = _over_a_table(term, row) if isinstance(term, TablePrice) else _by_cbhpm(term, row)
            self.listed[row] = None
            yield worked if isinstance(worked, Reason) else self._price(term, line, day, row.citation, *worked)
        if not rows:
            yield NO_ROW()

    def _over_invoices(self, term: Opme, line: Line, day: date) -> Iterator[Price]:
        guide, rows = key(self._bill.guides[line.guide].number), self._invoices.get(key(line.code), ())
        own = [row for row in rows if key(row.guide) == guide] or [row for row in rows if not (row.guide and guide)]
        for row in own:
            if row.unit_cost and term.taxa is not None:
                working = OVER_AN_INVOICE(cost=row.unit_cost, handling=term.taxa)
                yield self._price(term, line, day, row.citation, row.unit_cost * plus(term.taxa), working)

    def _price(self, term: Term, line: Line, day: date, row: Citation, value: Decimal, working: Reason) -> Price:
        roundings = [each for each in self._roundings if each.in_force(day)]
        value = value.quantize(_FINEST)
        value = max((value.quantize(CENT, ROUNDINGS[each.modo]) for each in roundings), default=value)
        proposed = unconfirmed([term, *roundings])
        return Price(
            table=line.table,
            code=line.code,
            value=to_cents(value) if value == to_cents(value) else value.normalize(),
            first_day=day,
            last_day=day,
            clause=term.clausula,
            unread=(Unread("price", proposed),) if proposed else (),
            citation=row,
            working=working,
            term=cited([term, *roundings]),
        )


def plus(percent: Decimal) -> Decimal:
    return 1 + percent / 100


def _agree(known: Price, found: Price) -> bool:
    """A listed price may be the formula's, to the centavo."""
    return same_or_blank(known.table, found.table) and known.value in (found.value, to_cents(found.value))


def _over_a_table(term: TablePrice, row: Listed) -> tuple[Decimal, Reason] | Reason:
    if not row.value:
        return NO_ROW()
    if not row.units:
        return NO_UNITS()
    factor = plus(term.ajuste)
    working = OVER_A_TABLE(
        table=term.referencia.upper(), column=term.coluna, pack=row.value, units=row.units, factor=factor
    )
    return row.value / row.units * factor, working


def _by_cbhpm(term: CbhpmPrice, row: Listed) -> tuple[Decimal, Reason] | Reason:
    portes = {key(name): value for name, value in term.portes.items()}
    parts: Sequence[tuple[str | Reason, Decimal, Decimal | None, Decimal | None]] = (
        (f"porte {row.porte}", row.porte_share * bool(row.porte), portes.get(key(row.porte)), term.ajuste_porte),
        ("UCO", row.uco, term.uco, term.ajuste_uco),
        (FILM(), row.film, term.filme, term.ajuste_filme),
    )
    total, working = Decimal(0), None
    for name, count, value, margin in parts:
        if not count:
            continue
        if value is None or margin is None:
            return NO_VALUE(name=name)
        total += count * value * plus(margin)
        part = CBHPM_PART(count=count, name=name, value=value, factor=plus(margin))
        working = PLUS(one=working, other=part) if working else part
    return (total, working) if working else NO_ROW()
