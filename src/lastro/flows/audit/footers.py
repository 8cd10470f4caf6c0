"""The rows of totals in a bill that is a table, set against the lines that they add up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise

from lastro import Citation, Reason, Wording
from lastro.flows.audit.bill import ZERO, Line
from lastro.flows.audit.cells import LARGEST_AMOUNT
from lastro.formats import to_cents
from lastro.readers import Aside, Table

_TOTAL = re.compile(r"(valor |grand )?(sub ?)?(tota(l|is)|soma|sum)\b")
_COUNT = re.compile(r"\b(de|of) (itens|registros|linhas|guias|items|rows)\b|\b(quantidade|qtde?)\b")
_OF_EVERYTHING = re.compile(r"(valor |grand )?(total|soma|sum)( geral| (da |do )?(conta|fatura|lote))?( r)?[ \d]*")
_OF_A_GUIDE = re.compile(r"(valor )?total( (da )?guia\b.*|( r)?[ \d]*)")

UNMATCHED = Wording(
    "audit.unmatched_total",
    en="Row {row} of the bill gives a total of {amount:money}, and the lines do not add up to it. "
    "Ask whether any are missing.",
    pt="A linha {row} da conta traz um total de {amount:money}, e os itens não somam esse valor. "
    "Pergunte se falta algum.",
)


@dataclass(frozen=True, slots=True)
class Footer:
    amount: Decimal
    citation: Citation
    guide: int | None
    """The guide that it is the total of. None where it covers several, or part of one."""
    adds_up: bool
    """It is the sum of some stretch of lines that ends or starts at it, or of them all."""

    def complaint(self) -> Reason:
        return UNMATCHED(row=self.citation.row, amount=self.amount)


def footers(table: Table, lines: Sequence[Line], *, column: str) -> Iterator[Footer]:
    """`column` is the one that has the lines' totals."""
    totals = [(aside, amount) for aside in table.asides if (amount := _amount(aside, column)) is not None]
    if not totals or not lines:
        return
    running = list(accumulate((line.total for line in lines), initial=ZERO))
    breaks = {0, len(lines), *(aside.position for aside in table.asides)}
    breaks |= {after.id for line, after in pairwise(lines) if (line.guide, line.day) != (after.guide, after.day)}
    sums = {running[position] for position in breaks}
    ends = {line.guide: line.id + 1 for line in lines}
    closed = {aside.position for aside, _ in totals}
    each_has_one = closed >= set(ends.values())
    for aside, amount in totals:
        here = running[aside.position]
        adds_up = amount == running[-1] or (amount != 0 and not sums.isdisjoint((here - amount, here + amount)))
        label, above = aside.cells[0].words, lines[aside.position - 1].guide
        if len(ends) == 1:
            whole = aside.position == len(lines) and (_OF_EVERYTHING.fullmatch(label) or _OF_A_GUIDE.fullmatch(label))
        else:
            whole = each_has_one and aside.position == ends[above] and _OF_A_GUIDE.fullmatch(label)
        yield Footer(amount, aside.citation, above if whole else None, adds_up)


def _amount(aside: Aside, column: str) -> Decimal | None:
    label = aside.cells[0].words
    if not _TOTAL.match(label) or _COUNT.search(label):
        return None
    # A total that is typed beside its label falls under any header. Under these two it adds up something else.
    other_sums = [aside.under.get("quantidade"), aside.under.get("valor_unitario")]
    beside = [cell for cell in aside.cells[1:] if cell not in other_sums and re.search(r"[.,]\d\d$", cell.text)]
    cell = aside.under.get(column) or (beside[0] if len(beside) == 1 else None)
    return to_cents(cell.number) if cell and cell.number is not None and abs(cell.number) < LARGEST_AMOUNT else None
