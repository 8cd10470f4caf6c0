"""The closing of a month of meal vouchers."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import TypeAdapter
from starlette.responses import Response

from lastro.cases.case import Case
from lastro.core.errors import Problem
from lastro.flows import voucher
from lastro.flows.voucher import runs
from lastro.flows.voucher.amounts import FATES, RECEIVED, reais
from lastro.flows.voucher.closing import Closing
from lastro.flows.voucher.config import Adjustments
from lastro.flows.voucher.posting import ACCOUNTING
from lastro.flows.voucher.report.chart import Chart
from lastro.flows.voucher.report.words import Words
from lastro.flows.voucher.runs import closing_in, closing_of, config_of
from lastro.inbox.reviews import Review
from lastro.server import downloads, forms, problems, refusals, sight
from lastro.server.access.roles import decides_for
from lastro.server.callers import Lang, Reader, Runner
from lastro.server.console import cases, entering
from lastro.server.console.posted import Posted, attempt
from lastro.server.console.result_pages import View, question_brief, result_page
from lastro.server.console.slices import slice_of
from lastro.server.forms.fields import validated
from lastro.server.site import Caller

router = APIRouter(prefix="/cases/{case}/closing")

_MOST_ADJUSTED = 50

_NOTHING_ADJUSTED = Problem(
    "console_no_adjustment",
    en=("Nothing was filled in.", "Choose a cost centre, give an amount or tick a day."),
    pt=("Nada foi preenchido.", "Escolha um centro de custo, informe um valor ou marque um dia."),
)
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
    values: dict[str, object] = {
        "closing": closing,
        "config": config,
        "words": Words(problems.language(request)),
        "chart": Chart(config.competencia, closing.reconciliacao),
        "fates": (RECEIVED, *FATES),
        "matters": slice_of(request, closing.assuntos, 20),
        "may_apply": not case.superseded_by
        and caller.may("run")
        and case.flow in caller.site.config.flows_of(caller.tenant),
    }
    if values["may_apply"] and decides_for(caller.roles, ACCOUNTING):
        values["adjustable"] = _adjustable(case, closing)
    return View("results/closing.html", values)


@question_brief("voucher")
def files_to_import(caller: Caller, case: Case, review: Review) -> View | None:
    closing = closing_of(case) if review.question.text.code == "voucher.imported" and review.status == "open" else None
    batches = [each for each in closing.lotes if each.estado == "exportado"] if closing else []
    return View("inbox/batches.html", {"batches": batches, "reais": reais, "says_the_rest": True}) if batches else None


@router.get("/batch")
def download_batch(caller: Reader, case: str, id: str = "") -> Response:
    """An exported file, while it waits to be imported. Its path is the one that the case wrote to."""
    found = sight.case(caller.lastro, case)
    for each in () if found.superseded_by else closing_in(found).lotes:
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


@router.post("/adjust")
def adjust(request: Request, caller: Runner, case: str, form: Posted, language: Lang) -> Response:
    """These say what is posted, so they are for whoever approves a posting."""
    sight.require(caller.lastro, case)
    if not decides_for(caller.roles, ACCOUNTING):
        raise refusals.ROLE_NOT_HELD(roles=[ACCOUNTING])

    def act() -> str:
        forms.find(caller, voucher.voucher.name)
        typed = {
            "colaboradores": form.under("centre."),
            "valores_brl": {id: entering.figure(text, language) for id, text in form.under("reais.").items()},
            "dias_liberados": form.texts("day"),
        }
        if not any(typed.values()):
            raise _NOTHING_ADJUSTED()
        decided = validated(voucher.voucher.name, TypeAdapter(Adjustments), typed)
        return f"/cases/{runs.adjust(caller.lastro, case, decided, detach=True).id}"

    return attempt(act, lambda error: cases.show(request, caller, case, error=error))


def _adjustable(case: Case, closing: Closing) -> dict[str, object]:
    def details(motive: str) -> list[str]:
        return list(dict.fromkeys(each.detalhe for each in closing.assuntos if each.motivo == motive))[:_MOST_ADJUSTED]

    master = case.get(voucher.Master) or voucher.Master()
    foreign = (each for each in case.read(closing.retidas) if each.motivo == "moeda_invalida")
    return {
        "employees": details("mapeamento"),
        "centres": [each for each in master.centros_custo if each.ativo],
        "foreign": list(islice(foreign, _MOST_ADJUSTED)) if details("moeda_invalida") else [],
        "days": details("divergencia"),
    }
