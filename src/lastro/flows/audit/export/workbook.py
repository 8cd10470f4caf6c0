"""The spreadsheet: a row an item, and a summary."""

import io
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import xlsxwriter

from lastro.flows.audit.export.words import Words, visible
from lastro.flows.audit.report import Item, Report

Cell = str | int | Decimal | date | None

_AMOUNT, _PRICE = "#,##0.00", "#,##0.00####"
_FIRST_EXCEL_DAY = date(1900, 3, 1)

# Label, width, number format and value.
_COLUMNS: list[tuple[str, int, str, Callable[[Item, Words], Cell]]] = [
    ("guide", 14, "@", lambda item, _: item.guide),
    ("sequence", 11, "0", lambda item, _: item.sequence),
    ("table", 8, "@", lambda item, _: item.table),
    ("code", 13, "@", lambda item, _: item.code),
    ("description", 44, "@", lambda item, _: item.description),
    ("date", 12, "date", lambda item, _: item.day),
    ("quantity", 12, "General", lambda item, _: item.quantity),
    ("supported", 12, "General", lambda item, _: item.verdict.supported),
    ("unit_price", 14, _PRICE, lambda item, _: item.unit_price),
    ("agreed_price", 14, _PRICE, lambda item, _: item.verdict.agreed_price),
    ("billed", 13, _AMOUNT, lambda item, _: item.billed),
    ("due", 13, _AMOUNT, lambda item, _: item.verdict.due),
    ("refused", 13, _AMOUNT, lambda item, _: item.verdict.refused),
    ("pending", 13, _AMOUNT, lambda item, _: item.verdict.pending),
    ("verdict", 13, "@", lambda item, _: item.verdict.label),
    ("glosa_code", 12, "@", lambda item, _: ", ".join(item.glosa_codes)),
    ("reason", 90, "General", lambda item, words: item.reason(words.language)),
    ("passed", 34, "@", lambda item, _: ", ".join(item.verdict.passed)),
    ("bill", 28, "General", lambda item, words: words.places(item.verdict.bill)),
    ("contract", 28, "General", lambda item, words: words.places(item.verdict.contract)),
    ("clause", 28, "General", lambda item, words: words.places(item.verdict.clauses)),
    ("chart", 40, "General", lambda item, words: words.places(item.verdict.chart)),
    ("team_role", 22, "@", lambda item, words: words.team(item.team_roles)),
]


def as_xlsx(report: Report, case: str, words: Words) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        _write_items(book, report.items, words)
        _write_summary(book, list(_summary(report, case, words)), words)
    return content.getvalue()


def _write_items(book: Any, items: Sequence[Item], words: Words) -> None:
    sheet = book.add_worksheet(words["items"])
    header = book.add_format({"bold": True, "bg_color": "#E8ECF1", "text_wrap": True, "valign": "top"})
    day = "dd/mm/yyyy" if words.language == "pt" else "yyyy-mm-dd"
    for column, (label, width, pattern, value) in enumerate(_COLUMNS):
        style = book.add_format({"num_format": day if pattern == "date" else pattern})
        sheet.set_column(column, column, width)
        _write(sheet, 0, column, words[label], header)
        for row, item in enumerate(items, 1):
            _write(sheet, row, column, value(item, words), style)
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(items), len(_COLUMNS) - 1)


def _write_summary(book: Any, rows: Sequence[Sequence[Cell]], words: Words) -> None:
    sheet = book.add_worksheet(words["summary"])
    bold, amount = book.add_format({"bold": True}), book.add_format({"num_format": _AMOUNT, "align": "left"})
    sheet.set_column(0, 0, 44)
    sheet.set_column(1, 2, 24)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            _write(sheet, row, column, cell, bold if len(cells) == 1 else amount if isinstance(cell, Decimal) else None)


def _summary(report: Report, case: str, words: Words) -> Iterator[Sequence[Cell]]:
    """Rows of a label and its values. A row of one cell is a heading."""
    yield [words["title"]]
    yield from ([words["case"], case], [words["bill"], report.bill], [words["issued"], words.day(report.issued)])
    if report.from_tiss:
        yield [words["tiss_version"], report.tiss_version]
    yield []
    yield from ([words[name], getattr(report.totals, name)] for name in ("billed", "due", "refused", "pending"))
    sections: dict[str, list[Sequence[Cell]]] = {
        "by_cause": [
            [f"{words.rule(rule)} ({code})", amount, words.lines(lines)]
            for rule, code, lines, amount in report.refused_by_cause()
        ],
        "open": [[words[matter.to], words.say(matter.reason)] for matter in report.matters],
        "not_run": [[words.rule(each.rule), words.lines(each.lines), words.say(each.cause)] for each in report.not_run],
        "notes": [[words.say(note), None] for note in report.notes],
        "documents": [[each.name, words[each.part], each.version, words.edition(each)] for each in report.documents],
    }
    for title, rows in sections.items():
        yield from ([], [words[title]], *rows) if rows else ()


def _write(sheet: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    """Never `sheet.write`, which would turn text into formulas and links."""
    cell = visible(cell) if isinstance(cell, str) else cell
    if isinstance(cell, date) and cell >= _FIRST_EXCEL_DAY:
        sheet.write_datetime(row, column, cell, style)
    elif isinstance(cell, int | Decimal):
        sheet.write_number(row, column, cell, style)
    elif isinstance(cell, str) and cell.startswith("<r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    elif cell:
        sheet.write_string(row, column, str(cell), style)
