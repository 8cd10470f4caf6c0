"""Private. A report as files for people: a page to send, and a spreadsheet to work in."""

import os
from collections.abc import Callable
from pathlib import Path

from lastro.flows.audit.report import Report
from lastro.formats import Language
from lastro.reports import write_files


def save(report: Report, folder: str | os.PathLike[str], *, case: str, language: Language = "en") -> list[Path]:
    """Write report.xlsx and report.html, and return their paths. Each is replaced whole or not at all."""
    return write_files(folder, {name: make() for name, make in outputs(report, case=case, language=language).items()})


def outputs(report: Report, *, case: str, language: Language = "en") -> dict[str, Callable[[], bytes]]:
    """What makes each file, by its name."""
    from lastro.flows.audit.export.page import as_html
    from lastro.flows.audit.export.words import Words
    from lastro.flows.audit.export.workbook import as_xlsx

    words = Words(language)
    return {
        "report.xlsx": lambda: as_xlsx(report, case, words),
        "report.html": lambda: as_html(report, case, words).encode(),
    }
