"""Private. The closing report: a page to read and send, and a spreadsheet with every item and entry."""

import os
from collections.abc import Callable
from pathlib import Path

from lastro.flows.voucher.amounts import FATES, RECEIVED
from lastro.flows.voucher.report.chart import Chart
from lastro.flows.voucher.report.words import Words
from lastro.flows.voucher.report.workbook import as_xlsx
from lastro.flows.voucher.runs import config_of
from lastro.flows.voucher.stages import Stages
from lastro.reports import render_page, write_files


def save(stages: Stages, folder: str | os.PathLike[str]) -> list[Path]:
    """Write report.xlsx and report.html, and return their paths. Each is replaced whole or not at all."""
    return write_files(folder, {name: make() for name, make in outputs(stages).items()})


def outputs(stages: Stages) -> dict[str, Callable[[], bytes]]:
    """What makes each file, by its name."""
    words = Words(stages.language)
    return {"report.xlsx": lambda: as_xlsx(stages, words), "report.html": lambda: _page(stages, words).encode()}


def _page(stages: Stages, words: Words) -> str:
    config = config_of(stages.case)
    return render_page(
        __name__,
        words,
        case=stages.case.id,
        config=config,
        closing=stages.closing,
        chart=Chart(config.competencia, stages.closing.reconciliacao),
        fates=(RECEIVED, *FATES),
    )
