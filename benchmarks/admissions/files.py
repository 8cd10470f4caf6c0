"""Write an admission's files, and give the arguments that audit them."""

import csv
import io
import json
from datetime import date
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from . import nursing, pdf, tiss
from .model import DONE, NOT_DONE, PRESCRIBED, Admission, Entry
from .money import brazilian

STATUSES = {
    DONE: ("administrado", "realizado", "utilizado"),
    NOT_DONE: ("não administrado", "não realizado", "suspenso", "recusado"),
    PRESCRIBED: ("prescrito",),
}


def write(admission: Admission, folder: Path, style: str | None = None) -> list[str]:
    """With a style, the ward's part of the chart is a PDF in that style. Theatre, beds and fees stay in a table."""
    chance = Random(admission.name)
    kinds = nursing.KINDS if style else ()
    events = [
        _chart_row(each, entry, chance)
        for each in admission.in_the_lot
        for entry in each.chart
        if entry.item.kind not in kinds
    ]
    contents = {
        **{path: _table(rows) for path, rows in admission.tables.items()},
        "chart/eventos.csv": _table(events),
        "bill.xml": tiss.lot(admission, admission.guide, admission.file_faults),
        "contract/termos.json": json.dumps({"termos": admission.terms}, default=str, indent=1).encode(),
        "protocol/protocolo.md": "\n\n".join(["# Protocolo sintético", *admission.protocol]).encode(),
        **{f"history/{guide.lot}.xml": tiss.lot(admission, guide) for guide in admission.history},
    }
    for each in admission.in_the_lot if style else ():
        blocks = nursing.STYLES[style]([entry for entry in each.chart if entry.item.kind in kinds], chance)
        contents[f"chart/prontuario-{each.guide.number}.pdf"] = pdf.typeset(each, blocks)
    for path, content in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    parts = sorted({path.partition("/")[0] for path in contents if "/" in path})
    return [
        str(folder / "bill.xml"),
        *(f"--{part}={folder / part}" for part in parts),
        *(f"--{part}-complete" for part in sorted(admission.complete)),
        f"--received={admission.received}",
    ]


def _chart_row(admission: Admission, entry: Entry, chance: Random) -> dict[str, Any]:
    return {
        "guia": admission.guide.number,
        "codigo": entry.item.code,
        "descricao": entry.item.description,
        "data": entry.at.date(),
        "quantidade": entry.quantity,
        "situacao": chance.choice(STATUSES[entry.status]),
        "acomodacao_plano": "apartamento" if admission.private_room else "enfermaria",
        **entry.report,
    }


def _table(rows: list[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}), delimiter=";")
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, Decimal):
        return brazilian(value)
    return f"{value:%d/%m/%Y}" if isinstance(value, date) else value
