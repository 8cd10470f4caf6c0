"""A report as files for people: a page to send, and a spreadsheet to work in."""

import os
from pathlib import Path

from lastro.flows.audit.report import Report
from lastro.formats import Language
from lastro.reports import write_files


def save(report: Report, folder: str | os.PathLike[str], *, case: str, language: Language = "en") -> list[Path]:
    """Write report.xlsx and report.html, and return their paths. Each is replaced whole or not at all."""
    from lastro.flows.audit.export.page import as_html
    from lastro.flows.audit.export.words import Words
    from lastro.flows.audit.export.workbook import as_xlsx

    words = Words(language)
    contents = {"report.xlsx": as_xlsx(report, case, words), "report.html": as_html(report, case, words).encode()}
    return write_files(folder, contents)
