"""A report as files for people: a page to send, and a spreadsheet to work in."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from lastro import Problem
from lastro.flows.audit.report import Report
from lastro.formats import Language

LOCKED = Problem(
    "report_locked",
    en=(
        "{file} could not be written.",
        "Close it in Excel or any program that has it open, and run the command again.",
    ),
    pt=("Não foi possível gravar {file}.", "Feche-o no Excel ou no programa em que está aberto, e repita o comando."),
)
UNWRITABLE = Problem(
    "report_unwritable",
    en=("The report could not be written to {folder}: {cause}.", "Give --out a folder that you can write to."),
    pt=("Não foi possível gravar o relatório em {folder}: {cause}.", "Indique em --out uma pasta em que possa gravar."),
)


def save(report: Report, folder: str | os.PathLike[str], *, case: str, language: Language = "en") -> list[Path]:
    """Write report.xlsx and report.html, and return their paths. Each is replaced whole or not at all."""
    from lastro.flows.audit.export.page import as_html
    from lastro.flows.audit.export.words import Words
    from lastro.flows.audit.export.workbook import as_xlsx

    folder, words = Path(folder), Words(language)
    # The spreadsheet goes first: it is the one that Excel locks, and then neither file changes.
    contents = {
        folder / "report.xlsx": as_xlsx(report, case, words),
        folder / "report.html": as_html(report, case, words).encode(),
    }
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.tmp") for path in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, draft in drafts.items():
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            _replace(path, draft)
    except OSError as error:
        raise UNWRITABLE(folder=folder, cause=error.strerror or error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    return list(contents)


def _replace(path: Path, draft: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError as error:
        raise LOCKED(file=path) from error
