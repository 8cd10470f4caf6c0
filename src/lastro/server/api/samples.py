"""The regular sample of finished cases. The specialist answers each one as any review."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from lastro.server import forms
from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.replies import Json
from lastro.server.callers import Administrator
from lastro.workspace import Lastro

router = APIRouter(tags=["quality"])

_Plans = shapes.having("SamplePlans", plans=list[shapes.Object])
_Samples = shapes.having("Samples", plans=list[shapes.Object], samples=list[shapes.Object])


class SamplePlan(Body):
    to: str = "specialist"
    size: Annotated[int, Field(ge=1)] = 5
    days: Annotated[int, Field(ge=1, le=3660)] = 7


@router.get("/samples", response_model=_Samples)
def list_samples(caller: Administrator) -> Json:
    """The plans, and each case that was drawn, with its verdict."""
    drawn = caller.lastro.samples.verdicts()
    return Json(_plans(caller.lastro) | {"samples": [each.to_json() for each in drawn]})


@router.put("/samples/{flow}", response_model=_Plans)
def plan_sample(caller: Administrator, flow: str, body: SamplePlan | None = None) -> Json:
    """Have workers draw a flow's finished cases at regular intervals."""
    caller.lastro.samples.plan(forms.find(caller, flow).name, **dict(body or SamplePlan()))
    return Json(_plans(caller.lastro))


@router.delete("/samples/{flow}", response_model=_Plans)
def stop_sampling(caller: Administrator, flow: str) -> Json:
    """The cases already drawn stay in the specialist's inbox."""
    caller.lastro.samples.stop(flow)
    return Json(_plans(caller.lastro))


@router.post("/samples/{flow}/draw", response_model=_Samples)
def draw_sample(caller: Administrator, flow: str) -> Json:
    """Draw now, among the cases that finished since the last draw."""
    drawn = caller.lastro.samples.draw(flow)
    return Json(_plans(caller.lastro) | {"samples": [each.to_json() for each in drawn]})


def _plans(lastro: Lastro) -> dict[str, object]:
    return {"plans": [{"flow": flow, **plan._asdict()} for flow, plan in lastro.samples.plans().items()]}
