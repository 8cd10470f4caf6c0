"""`lastro audit` on a folder or a zip."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lastro.cli.audit_report import WRITTEN, print_totals
from lastro.cli.session import MORE, Session

if TYPE_CHECKING:
    from lastro import Case
    from lastro.flows.audit import Report
    from lastro.flows.audit.month import Month

_MOST_ROWS = {"by_item": 10, "remarks": 30}


def saving_in(out: Path | None, session: Session) -> Callable[["Case", "Report"], object]:
    """Each lot's report goes under its case's id, since files are named after patients."""
    from lastro.flows.audit import save

    return lambda case, report: out and save(report, out / case.id, case=case.id, language=session.language)


def print_month(session: Session, month: "Month", out: Path | None) -> None:
    from lastro.flows.audit.month.export import MonthWords, save_month, sections

    written = save_month(month, out, language=session.language) if out else []
    if session.json:
        session.print_json(month.to_json(session.language) | {"files": [*map(str, written)]})
        return
    words = MonthWords(session.language)
    for section in sections(month, words):
        rows = section.rows[: _MOST_ROWS.get(section.name)]
        session.say(words[section.name], style="bold")
        cells = ([*map(words.cell, row)] for row in rows)
        session.table([words[column] for column in section.columns], cells, right=section.numeric)
        if len(rows) < len(section.rows):
            session.say(MORE(count=len(section.rows) - len(rows)))
        session.say()
    print_totals(session, month.whole.totals)
    if written:
        session.say(WRITTEN(files=written))
