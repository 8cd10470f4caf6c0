"""What follows a meal-voucher run. It is started, and its result is read, like any other case."""

from typing import Annotated

from fastapi import APIRouter, Path

from lastro.cases.case import Case
from lastro.flows import voucher
from lastro.flows.voucher.stages import Stages, in_pieces
from lastro.server import forms, sight
from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.replies import Json, Queuing
from lastro.server.callers import Lang, Reader, Runner

router = APIRouter(prefix="/vouchers", tags=["vouchers"])


class Proposals(Body):
    only: tuple[int, ...] = ()
    """By their numbers, from 1. Left out, all but a model's guesses."""


@router.get("/{case}/stages/{stage}", response_model=shapes.Object | list[shapes.Object])
def voucher_stage(caller: Reader, case: str, stage: Annotated[int, Path(ge=1, le=8)], language: Lang) -> Json:
    """What one stage of a run handed on."""
    return Json("".join(in_pieces(Stages(sight.case(caller.lastro, case), language)[stage])).encode())


@router.post("/{case}/apply", status_code=202, response_model=shapes.Case)
async def apply_voucher_proposals(caller: Runner, case: str, queuing: Queuing, body: Proposals | None = None) -> Json:
    """Confirm a run's proposals, and queue a new run that carries them out."""

    def apply() -> Case:
        sight.require(caller.lastro, case)
        forms.find(caller, voucher.voucher.name)
        return voucher.apply(caller.lastro, case, only=body.only if body else (), detach=True)

    return await queuing(apply)
