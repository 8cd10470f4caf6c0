"""A flow's metrics over time, and its checks."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response

from lastro.quality.checklist import service as checklist
from lastro.quality.metrics import words
from lastro.quality.metrics.results import Every, cases_in, flow_figures, role_figures
from lastro.quality.metrics.service import flows_with_cases, measure
from lastro.server import sight
from lastro.server.callers import Reader
from lastro.server.console.charts import chart
from lastro.server.console.rendering import render
from lastro.server.forms.offer import flow_named
from lastro.server.site import Caller

router = APIRouter()


@router.get("/quality")
def show_metrics(
    request: Request,
    caller: Reader,
    flow: str = "",
    since: str = "",
    until: str = "",
    every: Every | Literal[""] = "",
    role: str = "",
) -> Response:
    flows = _flows(caller)
    found = measure(
        caller.lastro,
        flow if flow in flows else next(iter(flows), None),
        since=since or None,
        until=until or None,
        every=every or None,
        may_see=partial(sight.may_see, caller.lastro),
    )
    shown = next(iter(found.flows), None)
    role = role if shown and role in shown.roles else ""
    periods = shown.series if shown else {}
    series = {day: role_figures(counts, role) if role else flow_figures(counts) for day, counts in periods.items()}
    names = list(next(iter(series.values()), ()))
    return render(
        request,
        "quality/metrics.html",
        flows=flows,
        flow=shown.name if shown else "",
        found=found,
        shown=shown,
        cases=cases_in(shown.counts) if shown else 0,
        every=every,
        role=role,
        series=series,
        charts={name: chart({day: figures[name] for day, figures in series.items()}, found.every) for name in names},
        words=words,
    )


@router.get("/quality/checks")
def show_checks(request: Request, caller: Reader, flow: str = "") -> Response:
    offered = caller.site.config.flows_of(caller.tenant)
    flows = [name for name in _flows(caller) if name in offered]
    flow = flow or next(iter(flows), "")
    found = checklist.check(caller.lastro, flow_named(caller, flow))
    return render(request, "quality/checks.html", flows=flows, flow=flow, found=found, labels=checklist.LABELS)


def _flows(caller: Caller) -> list[str]:
    """Those that have cases come first."""
    return list(dict.fromkeys((*flows_with_cases(caller.lastro), *caller.site.config.flows_of(caller.tenant))))
