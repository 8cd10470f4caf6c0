"""The spreadsheet: a row an item, a summary, and until it is signed, a sheet to decide in."""

import io
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from lastro.flows.audit.export.review import write_review
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Item, Report
from lastro.reports import AMOUNT_FORMAT, Cell, day_format, workbook, write_cell

_PRICE = "#,##0.00####"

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
    ("billed", 13, AMOUNT_FORMAT, lambda item, _: item.billed),
    ("due", 13, AMOUNT_FORMAT, lambda item, _: item.verdict.due),
    ("refused", 13, AMOUNT_FORMAT, lambda item, _: item.verdict.refused),
    ("pending", 13, AMOUNT_FORMAT, lambda item, _: item.verdict.pending),
    ("verdict", 13, "@", lambda item, _: item.verdict.label),
    ("glosa_code", 12, "@", lambda item, _: ", ".join(item.glosa_codes)),
    ("reason", 90, "General", lambda item, words: item.reason(words.language)),
    ("passed", 34, "@", lambda item, _: ", ".join(item.verdict.passed)),
    ("bill", 28, "General", lambda item, words: words.places(item.verdict.bill)),
    ("contract", 28, "General", lambda item, words: words.places(item.verdict.contract)),
    ("clause", 28, "General", lambda item, words: words.places(item.verdict.clauses)),
    ("chart", 40, "General", lambda item, words: words.places(item.verdict.chart)),
    ("grounds", 40, "General", lambda item, words: words.places(item.verdict.grounds)),
    ("team_role", 22, "@", lambda item, words: words.team(item.team_roles)),
    ("decided_by", 22, "@", lambda item, _: item.ruling.by if item.ruling else None),
]


def as_xlsx(report: Report, case: str, words: Words) -> bytes:
    content = io.BytesIO()
    with workbook(content) as book:
        _write_items(book, report.items, words)
        _write_summary(book, list(_summary(report, case, words)), words)
        if not report.signature:
            write_review(book, report, case, words)
    return content.getvalue()


def _write_items(book: Any, items: Sequence[Item], words: Words) -> None:
    sheet = book.add_worksheet(words["items"])
    header = book.add_format({"bold": True, "bg_color": "#E8ECF1", "text_wrap": True, "valign": "top"})
    day = day_format(words.language)
    for column, (label, width, pattern, value) in enumerate(_COLUMNS):
        style = book.add_format({"num_format": day if pattern == "date" else pattern})
        sheet.set_column(column, column, width)
        write_cell(sheet, 0, column, words[label], header)
        for row, item in enumerate(items, 1):
            write_cell(sheet, row, column, value(item, words), style)
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(items), len(_COLUMNS) - 1)


def _write_summary(book: Any, rows: Sequence[Sequence[Cell]], words: Words) -> None:
    sheet = book.add_worksheet(words["summary"])
    bold, amount = book.add_format({"bold": True}), book.add_format({"num_format": AMOUNT_FORMAT, "align": "left"})
    sheet.set_column(0, 0, 44)
    sheet.set_column(1, 2, 24)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            write_cell(
                sheet, row, column, cell, bold if len(cells) == 1 else amount if isinstance(cell, Decimal) else None
            )


def _summary(report: Report, case: str, words: Words) -> Iterator[Sequence[Cell]]:
    """Rows of a label and its values. A row of one cell is a heading."""
    yield [words["title"]]
    yield [words.signed(report.signature), None]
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
