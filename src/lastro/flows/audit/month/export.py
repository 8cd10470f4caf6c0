"""A month's totals as tables, which the terminal, the page and the spreadsheet all show."""

import io
import os
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from decimal import Decimal
from pathlib import Path

from lastro import reports
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.month.totals import Lot, Month
from lastro.formats import Language
from lastro.reports import Cell, render_page, workbook, write_files, write_table

_AMOUNTS = ("billed", "due", "refused", "pending")
_LABELS = reports.labels(
    "audit.month",
    [
        ("month", "Hospital bills of the month", "Contas hospitalares do mês"),
        ("lots", "Lots", "Lotes"),
        ("by_rule", "By rule", "Por regra"),
        ("by_provider", "By provider", "Por prestador"),
        ("by_item", "By item", "Por item"),
        ("remarks", "Not audited, and notes", "Não auditados, e observações"),
        ("unused", "No lot got this file.", "Nenhum lote recebeu este arquivo."),
        ("name", "Name", "Nome"),
        ("status", "Status", "Situação"),
        ("status.queued", "queued", "na fila"),
        ("status.running", "running", "em execução"),
        ("status.waiting", "waiting", "aguardando"),
        ("status.completed", "completed", "concluído"),
        ("status.partial", "partial", "parcial"),
        ("status.cancelled", "cancelled", "cancelado"),
        ("status.failed", "failed", "com erro"),
        ("status.replaced", "replaced", "substituído"),
        ("status.signed", "signed", "assinado"),
    ],
)


class MonthWords(Words):
    labels = {**Words.labels, **_LABELS}  # noqa: RUF012 - a class variable of its base

    def cell(self, cell: Cell) -> str:
        if isinstance(cell, Decimal):
            return self.amount(cell)
        return self.number(cell) if isinstance(cell, int) else str(cell or "")


@dataclass(frozen=True)
class Section:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def numeric(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column in ("lines", *_AMOUNTS)]


def sections(month: Month, words: MonthWords) -> list[Section]:
    remarks = [[lot.file, remark] for lot in month.lots for remark in _remarks(lot, words)]
    found = [
        Section(
            "lots",
            ("file", "provider", "lot", "case", "status", *_AMOUNTS),
            [_row(lot, words) for lot in month.lots],
        ),
        Section("remarks", ("file", "reason"), [*remarks, *([file, words["unused"]] for file in month.unused)]),
        Section(
            "by_provider",
            ("provider", "name", "lines", *_AMOUNTS),
            [(provider, of.name, of.lines, *astuple(of.totals)) for provider, of in month.by_provider],
        ),
        Section(
            "by_rule",
            ("rule", "lines", "refused"),
            [(words.rule(rule), of.lines, of.refused) for rule, of in month.by_rule],
        ),
        Section(
            "by_item",
            ("table", "code", "description", "lines", *_AMOUNTS),
            [(table, code, of.name, of.lines, *astuple(of.totals)) for (table, code), of in month.by_item],
        ),
    ]
    return [section for section in found if section.rows]


def save_month(month: Month, folder: str | os.PathLike[str], *, language: Language = "en") -> list[Path]:
    """Write month.xlsx and month.html, whose cases link to CASE/report.html."""
    words, content = MonthWords(language), io.BytesIO()
    found = sections(month, words)
    with workbook(content) as book:
        for section in found:
            write_table(book, words[section.name], [words[each] for each in section.columns], section.rows, language)
    reported = {lot.case for lot in month.lots if lot.totals}
    page = render_page(__package__, words, totals=month.whole.totals, sections=found, reported=reported)
    return write_files(folder, {"month.xlsx": content.getvalue(), "month.html": page.encode()})


def _row(lot: Lot, words: MonthWords) -> Sequence[Cell]:
    status = words["status.signed" if lot.signed_by else f"status.{lot.status}"]
    return lot.file, lot.provider, lot.number, lot.case, status, *(astuple(lot.totals) if lot.totals else [None] * 4)


def _remarks(lot: Lot, words: MonthWords) -> list[str]:
    failure = [f"{words.say(lot.error.message)} {words.say(lot.error.hint)}"] if lot.error else []
    return [*failure, *map(words.say, lot.notes)]
