"""A case's result as its flow's command prints it, and the files that it has."""

import io
import json
from collections.abc import Callable, Mapping
from mimetypes import guess_type
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from starlette.responses import Response

from lastro.cases.case import Case
from lastro.core.errors import Problem
from lastro.core.wording import Language
from lastro.server.uploads import file_name
from lastro.workspace import Lastro

Outputs = dict[str, Callable[[], bytes]]

NO_SUCH_FILE = Problem(
    "file_not_found",
    en=("{owner} has no file {name}.", "List its files, or wait until it has a result."),
    pt=("{owner} não tem o arquivo {name}.", "Liste os seus arquivos, ou aguarde até haver resultado."),
)


def result_text(lastro: Lastro, case: Case, language: Language) -> str:
    """As JSON text, since a voucher's amounts are numbers that no float may hold."""
    flow = None if case.erased_by else case.flow
    document = case.to_json(language)
    if flow == "voucher":
        from lastro.flows.voucher.stages import Stages, in_pieces

        if stages := Stages.if_ready(case, language):
            return "".join(in_pieces(stages.to_json()))
    elif flow == "permit":
        from lastro.flows.permit import check_json

        document = check_json(lastro, case, language)
    elif flow == "audit":
        from lastro.flows.audit import report_of

        document |= report.to_json(language) if (report := report_of(case)) else {}
    elif flow == "factcheck":
        document |= case.result.to_json(language) if case.result else {}
    else:
        document["result"] = case.result_json()
    return json.dumps(document)


def outputs(case: Case, language: Language) -> Outputs:
    """What the flow's command writes with `--out`. Each is made only when it is asked for."""
    flow = None if case.erased_by else case.flow
    if flow == "voucher":
        from lastro.flows import voucher

        stages = voucher.Stages.if_ready(case, language)
        return voucher.outputs(stages) if stages else {}
    if flow == "audit":
        from lastro.flows.audit import report_of
        from lastro.flows.audit.export.page import as_html
        from lastro.flows.audit.export.words import Words
        from lastro.flows.audit.export.workbook import as_xlsx

        if not (report := report_of(case)):
            return {}
        words = Words(language)
        return {
            "report.html": lambda: as_html(report, case.id, words).encode(),
            "report.xlsx": lambda: as_xlsx(report, case.id, words),
        }
    if flow == "factcheck" and (revised := getattr(case.result, "revised", None)) is not None:
        return {"revised.md": revised.encode}
    return {}


def download(name: str, data: bytes) -> Response:
    """Always saved and never shown, since an uploaded page must not run on this origin."""
    disposition = f"attachment; filename*=UTF-8''{quote(file_name(name), safe='')}"
    headers = {
        "Content-Disposition": disposition,
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "Content-Type": guess_type(file_name(name))[0] or "application/octet-stream",  # no charset: it is not ours
    }
    return Response(data, headers=headers)


def zipped(name: str, files: Mapping[str, bytes]) -> Response:
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for each, data in files.items():
            archive.writestr(each, data)
    return download(name, buffer.getvalue())
