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


class SampledFlow(Body):
    flow: str


class SamplePlan(SampledFlow):
    to: str = "specialist"
    size: Annotated[int, Field(ge=1)] = 5
    days: Annotated[int, Field(ge=1, le=3660)] = 7
    off: bool = False
    """Stop sampling this flow."""


@router.get("/samples", response_model=_Samples)
def list_samples(caller: Administrator) -> Json:
    """The plans, and each case that was drawn, with its verdict."""
    drawn = caller.lastro.samples.verdicts()
    return Json(_plans(caller.lastro) | {"samples": [each.to_json() for each in drawn]})


@router.post("/samples/plans", response_model=_Plans)
def plan_sample(caller: Administrator, body: SamplePlan) -> Json:
    """Have workers draw a flow's finished cases at regular intervals."""
    if body.off:
        caller.lastro.samples.stop(body.flow)
    else:
        flow = caller.lastro.cases.flow(forms.find(caller, body.flow).name)
        caller.lastro.samples.plan(flow.name, to=body.to, size=body.size, days=body.days)
    return Json(_plans(caller.lastro))


@router.post("/samples/draws", response_model=_Samples)
def draw_sample(caller: Administrator, body: SampledFlow) -> Json:
    """Draw now, among the cases that finished since the last draw."""
    drawn = caller.lastro.samples.draw(body.flow)
    return Json(_plans(caller.lastro) | {"samples": [each.to_json() for each in drawn]})


def _plans(lastro: Lastro) -> dict[str, object]:
    return {"plans": [{"flow": flow, **plan._asdict()} for flow, plan in lastro.samples.plans().items()]}
