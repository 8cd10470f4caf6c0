"""What the flows' reports share: the page's frame, cells that stay text, labels, and a folder written whole."""

from lastro.core.text import visible
from lastro.reports.folder import write_files
from lastro.reports.page import render_page
from lastro.reports.sheets import AMOUNT_FORMAT, Cell, as_csv_text, day_format, workbook, write_cell, write_table
from lastro.reports.words import Words, labels

__all__ = [
    "AMOUNT_FORMAT",
    "Cell",
    "Words",
    "as_csv_text",
    "day_format",
    "labels",
    "render_page",
    "visible",
    "workbook",
    "write_cell",
    "write_files",
    "write_table",
]
