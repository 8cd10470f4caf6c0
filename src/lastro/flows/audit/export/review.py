"""The sheet in which a person decides many lines at once, and which `deciding.sheet` reads back."""

from collections.abc import Callable
from typing import Any

from lastro.flows.audit.deciding.keys import keyed
from lastro.flows.audit.deciding.rulings import ACTIONS
from lastro.flows.audit.deciding.sheet import TO_FILL, reference
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Item, Report
from lastro.reports import AMOUNT_FORMAT, Cell, write_cell

_TINT = "#FFF4C2"

# Label, width, number format and value.
_COLUMNS: list[tuple[str, int, str, Callable[[Item, Words], Cell]]] = [
    ("guide", 12, "@", lambda item, _: item.guide),
    ("sequence", 11, "0", lambda item, _: item.sequence),
    ("description", 36, "@", lambda item, _: item.description or item.code),
    ("billed", 12, AMOUNT_FORMAT, lambda item, _: item.billed),
    ("refused", 12, AMOUNT_FORMAT, lambda item, _: item.verdict.refused),
    ("pending", 12, AMOUNT_FORMAT, lambda item, _: item.verdict.pending),
    ("proposed", 18, "@", lambda item, words: words.proposal(item)),
    ("decision", 17, "@", lambda item, _: None),
    ("to_pay", 12, AMOUNT_FORMAT, lambda item, _: None),
    ("code_to_use", 12, "@", lambda item, _: None),
    ("why", 36, "@", lambda item, _: None),
    ("cause", 22, "@", lambda item, words: words.causes(item)),
    ("reason", 110, "General", lambda item, words: item.reason(words.language)),
]


def write_review(book: Any, report: Report, case: str, words: Words) -> None:
    """Every line, those that wait first, and then by the money in dispute."""
    sheet = book.add_worksheet(words["review"])
    header = book.add_format({"bold": True, "bg_color": "#E8ECF1", "text_wrap": True, "valign": "top"})
    lines = sorted(keyed(report.items), key=lambda each: report.urgency(each[1]))
    for column, (label, width, pattern, value) in enumerate(_COLUMNS):
        tint = {"bg_color": _TINT, "border": 1, "border_color": "#D9DEE6"} if label in TO_FILL else {}
        style = book.add_format({"num_format": pattern, **tint})
        sheet.set_column(column, column, width, style if tint else None)
        write_cell(sheet, 0, column, words[label], header)
        for row, (_, item) in enumerate(() if tint else lines, 1):
            write_cell(sheet, row, column, value(item, words), style)
        if label == "decision":
            choices = [words[f"to.{action}"] for action in ACTIONS]
            help_ = {"input_message": words["how_to_decide"]}
            sheet.data_validation(1, column, len(lines), column, {"validate": "list", "source": choices, **help_})
    last, faint = len(_COLUMNS), book.add_format({"font_color": "#8A93A3"})
    sheet.set_column(last, last, 16)
    write_cell(sheet, 0, last, words["reference"], header)
    for row, (key, item) in enumerate(lines, 1):
        write_cell(sheet, row, last, reference(case, key, item), faint)
    sheet.set_row(0, 32)
    sheet.freeze_panes(1, 3)
    sheet.autofilter(0, 0, len(lines), last)
