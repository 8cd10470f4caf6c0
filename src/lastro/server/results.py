"""A case's result as its flow's command prints it, and the files that the command writes with `--out`."""

import json
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from lastro.cases.case import Case
from lastro.core.wording import Language
from lastro.flows import audit, permit, voucher
from lastro.flows.audit import export
from lastro.flows.audit.exchange.digest import Digest, digest_of_appeal, digest_of_check
from lastro.flows.voucher.stages import in_pieces
from lastro.workspace import Lastro

Outputs = dict[str, Callable[[], bytes]]


def result_text(lastro: Lastro, case: Case, language: Language) -> str:
    """As JSON text, since a voucher's amounts are numbers that no float may hold."""
    if not case.erased_by and (stages := voucher.Stages.if_ready(case, language)):
        return "".join(in_pieces(stages.to_json()))
    return json.dumps(case.to_json(language) | _fields(lastro, case, language))


def outputs(case: Case, language: Language, now: datetime | None = None) -> Outputs:
    """By name. Each is made only when it is asked for."""
    match None if case.erased_by else case.flow:
        case "voucher" if stages := voucher.Stages.if_ready(case, language):
            return voucher.outputs(stages)
        case "audit" if report := audit.report_of(case):
            return export.outputs(report, case=case.id, language=language)
        case "tiss-check" if case.result:
            return _of_digest(digest_of_check(case.result), "check", case, language)
        case "tiss-appeal" if case.result:
            return _of_digest(digest_of_appeal(case.result, today=_day(now)), "recurso", case, language)
        case "factcheck" if case.result:
            return {"revised.md": case.result.revised.encode}
    return {}


def _fields(lastro: Lastro, case: Case, language: Language) -> dict[str, Any]:
    match None if case.erased_by else case.flow:
        case "audit":
            return report.to_json(language) if (report := audit.report_of(case)) else {}
        case "permit":
            return permit.check_json(lastro, case, language)
        case "factcheck" | "factcheck-pairs" | "tiss-check":
            return dict(case.result.to_json(language)) if case.result else {}
        case "tiss-appeal":
            return dict(case.result.to_json(_day(lastro.now()), language)) if case.result else {}
    return {"result": case.result_json()}


def _of_digest(digest: Digest, stem: str, case: Case, language: Language) -> Outputs:
    def maker(name: str) -> Callable[[], bytes]:
        return lambda: digest.files(case=case.id, language=language)[name]

    return {name: maker(name) for name in (f"{stem}.html", f"{stem}.xlsx")}


def _day(now: datetime | None) -> date:
    return (now or datetime.now()).astimezone().date()  # noqa: DTZ005 - the server's own day, as for the command
