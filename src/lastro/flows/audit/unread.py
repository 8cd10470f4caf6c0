"""Columns and titles that the audit does not read, and that look as if they could change a verdict.

No list of synonyms has every header, so these are known by a word in the header and by what the cell holds. They are
never used to decide a line: one that they would change is held, with what to rename.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from lastro import Reason
from lastro.flows.audit import columns, doubts
from lastro.flows.audit.bill import Like, Unread
from lastro.formats import CENT, fold
from lastro.readers import Aside, Loose, Row, Table


def _starting(stems: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^| )(?:{stems})")


_VALIDITY = _starting(r"vig|val(?:id|e\b)|periodo|competencia|a partir|effective")
_END = _starting(r"fim|final|ate\b|term|venc|expir|validade|encerr|until|end|to$")
_START = _starting(r"ini|desde|partir|from|start")
_BOOKKEEPING = _starting("atualiz|alter|cadastr|emi[st]|export|gera|impress|cria|updat|creat")
_AMOUNT = _starting(r"valor|vl|preco|tota?l?\b|cobrad|liquido|price|amount")
_OTHER_AMOUNT = _starting("anterior|antigo|refer|custo|descont|glos|pago|liberad|unit|guia|geral|lote")
_FACTOR = _starting(r"fator|factor|acr[e ]|red(?:u|\b)|adicional|majora|multiplic|[di][en]flator|perc|%|taxa adm")
_OTHER_RATE = _starting(r"icms|iss\b|impost|descont|copart")
_GUIDE = _starting(r"guia|atend|contas?\b|internac|admiss|guide")
_PATIENT = _starting("paciente|benefici|carteir|prontuario|patient")
_GIVEN = re.compile(r"(?=.*\b(?:qt|quant))(?=.*\b(?:adm|util|realiz|exec|checad))")
_MEASURE = re.compile(r"\b\d*(?:mg|mcg|ug|g|gr|kg|ml|l|ui|meq|gts?|gotas?|min|minutos?|(?:mili)?(?:gramas?|litros?))\b")
_PACK = re.compile(r"\b(?:caixas?|cx|pacotes?|pcte?|cartelas?|duzias?|c \d+)\b")
_YEAR = re.compile(r"\b20\d\d\b")


class Leftovers:
    """What one table holds besides what is read of it."""

    def __init__(self, file: str, table: Table) -> None:
        self._file, self._table = file, table
        self._ignored = frozenset(columns.ignored(table))

    def of_line(self, row: Row, *, computed_total: Decimal | None) -> Iterator[Unread]:
        for header, cell in self._beside(row):
            if not row["guia"] and _names_a_guide(header, cell):
                yield self._column("guide", header, cell)
            elif _is_factor(header, cell):
                yield self._column("factor", header, cell)
            elif computed_total is not None and abs((_amount(header, cell) or computed_total) - computed_total) > CENT:
                yield self._column("total", header, cell)

    def of_price(self, row: Row) -> Iterator[Unread]:
        dated = []
        for header, cell in self._beside(row):
            if _VALIDITY.search(header.words) or (cell.dates and not _BOOKKEEPING.search(header.words)):
                dated.append((header, cell))
            elif _is_factor(header, cell) or (_amount(header, cell) or 0) > max(row["valor"], 0):
                yield self._column("price", header, cell)
        if dated and not {"vigencia_inicio", "vigencia_fim"} <= self._table.columns:
            cause = doubts.UNREAD_VALIDITY(file=self._file, columns=[header.text for header, _ in dated])
            label = " ".join(header.words for header, _ in dated)
            yield _validity(cause, label, [cell for _, cell in dated], has_start=bool(row["vigencia_inicio"]))
        if not (row["vigencia_inicio"] or row["vigencia_fim"]) and (title := self._title_over(row)):
            cause = doubts.VALIDITY_IN_TITLE(file=self._file, row=title.citation.row)
            yield _validity(cause, "", title.cells, has_start=False)

    def of_event(self, row: Row) -> Iterator[Unread]:
        for header, cell in self._beside(row):
            if not row["guia"] and (_names_a_guide(header, cell) or header.text in self._several_patients):
                yield self._column("guide", header, cell)
            elif row["quantidade"] and _GIVEN.match(header.words) and cell.number not in (None, row["quantidade"]):
                yield self._column("quantity", header, cell)
        unit = " ".join(re.findall(r"\w+", fold(row["unidade"] or "")))
        if unit and (_MEASURE.fullmatch(unit) or _PACK.search(unit)):
            yield Unread("unit", doubts.OTHER_UNIT(file=self._file, unit=row["unidade"]), value=unit)

    def _beside(self, row: Row) -> list[tuple[Loose, Loose]]:
        return [other for other in row.others() if other[0].text in self._ignored] if self._ignored else []

    def _column(self, like: Like, header: Loose, cell: Loose) -> Unread:
        cause = doubts.UNREAD_COLUMN(file=self._file, column=header.text, fix=doubts.FIXES[like]())
        return Unread(like, cause, value=cell.text)

    def _title_over(self, row: Row) -> Aside | None:
        """The nearest above the row that states a validity, else one below it."""
        titles = self._titles.get(row.sheet, ())
        above = [title for title in titles if (title.citation.row or 0) < row.number]
        return above[-1] if above else next(iter(titles), None)

    @cached_property
    def _titles(self) -> dict[str, list[Aside]]:
        titles = defaultdict(list)
        for aside in self._table.asides:
            words = " ".join(cell.words for cell in aside.cells)
            if _VALIDITY.search(words) and (_YEAR.search(words) or any(cell.dates for cell in aside.cells)):
                titles[aside.sheet].append(aside)
        return titles

    @cached_property
    def _several_patients(self) -> set[str]:
        """The headers under which the chart names more than one patient."""
        patients = defaultdict(set)
        for header, cell in (other for row in self._table for other in self._beside(row)):
            if _PATIENT.search(header.words):
                patients[header.text].add(cell.words)
        return {header for header, names in patients.items() if len(names) > 1}


def _validity(cause: Reason, label: str, cells: Sequence[Loose], *, has_start: bool) -> Unread:
    """The widest period that the cells can mean."""
    days = sorted(day for cell in cells for day in cell.dates)
    if not days:
        years = [int(year) for cell in cells for year in _YEAR.findall(cell.words)]
        days = [date(min(years), 1, 1), date(max(years), 12, 31)] if years else []
    if not days:
        return Unread("validity", cause)
    if len(days) > 1:
        return Unread("validity", cause, first_day=days[0], last_day=days[-1])
    words = " ".join((label, *(cell.words for cell in cells)))
    if (has_start or _END.search(words)) and not _START.search(words):
        return Unread("validity", cause, last_day=days[0])
    return Unread("validity", cause, first_day=days[0])


def _names_a_guide(header: Loose, cell: Loose) -> bool:
    """Under "Atendimento" there may as well be a date, a time or a ward."""
    return bool(_GUIDE.search(header.words) and re.fullmatch(r"[A-Za-z]*[-\d./]+", cell.text) and not cell.dates)


def _is_factor(header: Loose, cell: Loose) -> bool:
    named = _FACTOR.search(header.words) and not _OTHER_RATE.search(header.words)
    return bool(named and re.search("[1-9]", cell.text)) and cell.number != 1


def _amount(header: Loose, cell: Loose) -> Decimal | None:
    return cell.number if _AMOUNT.search(header.words) and not _OTHER_AMOUNT.search(header.words) else None
