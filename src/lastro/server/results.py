"""A case's result as its flow's command prints it, and the files that the command writes with `--out`."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from lastro.cases.case import Case
from lastro.core.wording import Language
from lastro.flows import voucher
from lastro.flows.audit import export
from lastro.flows.audit.deciding.settling import report_of
from lastro.flows.audit.exchange.digest import Digest, digest_of_appeal, digest_of_check
from lastro.flows.permit.runs import check_json
from lastro.flows.voucher import report as voucher_report
from lastro.flows.voucher.stages import in_pieces
from lastro.workspace import Lastro

Outputs = dict[str, Callable[[], bytes]]


def result_text(lastro: Lastro, case: Case, language: Language) -> str:
    """As JSON text, since a voucher's amounts are numbers that no float may hold."""
    if not case.erased_by and (stages := voucher.Stages.if_ready(case, language)):
        return "".join(in_pieces(stages.to_json()))
    return json.dumps(case.to_json(language) | _fields(lastro, case, language))


def outputs(lastro: Lastro, case: Case, language: Language) -> Outputs:
    """By name. Each is made only when it is asked for."""
    match None if case.erased_by else case.flow:
        case "voucher" if stages := voucher.Stages.if_ready(case, language):
            return voucher_report.outputs(stages)
        case "audit" if report := report_of(case):
            return export.outputs(report, case=case.id, language=language)
        case "tiss-check" if case.result:
            return _of_digest(digest_of_check(case.result), "check", case, language)
        case "tiss-appeal" if case.result:
            return _of_digest(digest_of_appeal(case.result, today=local_now(lastro).date()), "recurso", case, language)
        case "factcheck" if case.result:
            return {"revised.md": case.result.revised.encode}
    return {}


def local_now(lastro: Lastro) -> datetime:
    """A deadline is a day in the tenant's zone, wherever the server is."""
    return lastro.now().astimezone(lastro.settings.zone())


def _fields(lastro: Lastro, case: Case, language: Language) -> dict[str, Any]:
    match None if case.erased_by else case.flow:
        case "audit":
            return report.to_json(language) if (report := report_of(case)) else {}
        case "permit":
            return check_json(lastro, case, language)
        case "factcheck" | "factcheck-pairs" | "tiss-check":
            return dict(case.result.to_json(language)) if case.result else {}
        case "tiss-appeal":
            return dict(case.result.to_json(local_now(lastro).date(), language)) if case.result else {}
    return {"result": case.result_json()}


def _of_digest(digest: Digest, stem: str, case: Case, language: Language) -> Outputs:
    def maker(name: str) -> Callable[[], bytes]:
        return lambda: digest.files(case=case.id, language=language)[name]

    return {name: maker(name) for name in (f"{stem}.html", f"{stem}.xlsx")}
