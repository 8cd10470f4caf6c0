"""The regular sample of finished cases that goes to a specialist. Each one drawn is a review."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from lastro.cases.sampling import Sampled
from lastro.server import forms
from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Administrator, Reader
from lastro.server.site import Caller

router = APIRouter(prefix="/samples", tags=["samples"])

_Samples = shapes.having("Samples", plans=list[shapes.Object], samples=list[shapes.Object])


class SamplePlan(Body):
    to: str = "specialist"
    """The role whose inbox gets them."""
    size: Annotated[int, Field(ge=1, le=10_000, strict=True)] = 5
    days: Annotated[int, Field(ge=1, le=3660, strict=True)] = 7
    """Between one draw and the next."""


@router.get("", response_model=_Samples)
def list_samples(caller: Reader) -> Json:
    """The plans, and each case that was drawn, with its verdict."""
    return Json(_with_plans(caller, caller.lastro.samples.verdicts()))


@router.put("/{flow}", response_model=_Samples)
def plan_sample(caller: Administrator, flow: str, body: SamplePlan) -> Json:
    """Have workers draw a flow's finished cases at regular intervals."""
    caller.lastro.samples.plan(forms.find(caller, flow).name, **dict(body))
    return list_samples(caller)


@router.delete("/{flow}", response_model=_Samples)
def stop_sampling(caller: Administrator, flow: str) -> Json:
    """What was drawn stays."""
    caller.lastro.samples.stop(flow)
    return list_samples(caller)


@router.post("/{flow}/draws", response_model=_Samples)
def draw_sample(caller: Administrator, flow: str, once: Once) -> Json:
    """Draw now, among the cases that finished since the last draw."""
    return once(lambda: _with_plans(caller, caller.lastro.samples.draw(flow)))


def _with_plans(caller: Caller, drawn: Iterable[Sampled]) -> shapes.Object:
    plans = [{"flow": flow, **each._asdict()} for flow, each in caller.lastro.samples.plans().items()]
    return {"plans": plans, "samples": [each.to_json() for each in drawn]}
