"""The closing of a month of meal vouchers."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.responses import Response

from lastro.cases.case import Case
from lastro.core.errors import Problem
from lastro.flows import voucher
from lastro.flows.voucher.amounts import FATES, RECEIVED
from lastro.flows.voucher.report.chart import Chart
from lastro.flows.voucher.report.words import Words
from lastro.flows.voucher.runs import closing_in, closing_of, config_of
from lastro.server import downloads, forms, problems, sight
from lastro.server.callers import Reader, Runner
from lastro.server.console import cases
from lastro.server.console.posted import Posted, attempt
from lastro.server.console.result_pages import View, result_page
from lastro.server.console.slices import slice_of
from lastro.server.site import Caller

router = APIRouter(prefix="/cases/{case}/closing")

_NONE_TICKED = Problem(
    "console_no_proposal",
    en=("No proposal was chosen.", "Tick those that you agree with."),
    pt=("Nenhuma proposta foi escolhida.", "Marque aquelas com que você concorda."),
)


@result_page("voucher")
def page(request: Request, caller: Caller, case: Case) -> View | None:
    if not (closing := closing_of(case)):
        return None
    config = config_of(case)
    values = {
        "closing": closing,
        "config": config,
        "words": Words(problems.language(request)),
        "chart": Chart(config.competencia, closing.reconciliacao),
        "fates": (RECEIVED, *FATES),
        "matters": slice_of(request, closing.assuntos, 20),
        "may_apply": caller.may("run") and case.flow in caller.site.config.flows_of(caller.tenant),
    }
    return View("results/closing.html", values)


@router.get("/batch")
def download_batch(caller: Reader, case: str, id: str = "") -> Response:
    """An exported file, while it waits to be imported. Its path is the one that the case wrote to."""
    for each in closing_in(sight.case(caller.lastro, case)).lotes:
        if each.lote.lote_id == id and each.estado == "exportado" and each.retorno and each.retorno.arquivo:
            with suppress(OSError):
                path = Path(each.retorno.arquivo)
                return downloads.download(path.name, path.read_bytes())
    raise downloads.NO_SUCH_FILE(owner=case, name=id)


@router.post("/apply")
def apply(request: Request, caller: Runner, case: str, form: Posted) -> Response:
    sight.require(caller.lastro, case)

    def act() -> str:
        forms.find(caller, voucher.voucher.name)
        if not (ticked := [int(each) for each in form.texts("proposal") if each.isdecimal() and len(each) < 10]):
            raise _NONE_TICKED()
        return f"/cases/{voucher.apply(caller.lastro, case, only=ticked, detach=True).id}"

    return attempt(act, lambda error: cases.show(request, caller, case, error=error))
