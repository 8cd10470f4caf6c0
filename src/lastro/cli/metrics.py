"""`lastro metrics`: how each role and each flow is doing."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lastro.cli.flow_names import name_of
from lastro.cli.session import Session
from lastro.core.wording import format_value

if TYPE_CHECKING:
    from lastro.quality.metrics.results import Every, FlowMetrics


def metrics(
    session: Session,
    flow: Annotated[str | None, typer.Option(help="Only this flow.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Cases opened from this day on.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Cases opened up to this day.")] = None,
    every: Annotated[Literal["day", "week", "month"] | None, typer.Option(help="Show each period too.")] = None,
) -> None:
    """Measure roles, flows and approvals, from the log."""
    from lastro.quality.metrics.service import measure
    from lastro.quality.metrics.words import NO_CASES

    lastro, flow = session.lastro, flow and name_of(session, flow)
    with session.progress() as progress:
        found = measure(lastro, flow, since=since, until=until, every=every, progress=progress)
    if session.json:
        session.print_json(found.to_json(session.language))
    elif not any(each.series for each in found.flows):
        session.say(NO_CASES())
    else:
        for each in found.flows:
            _show(session, each, every)


def _show(session: Session, flow: "FlowMetrics", every: "Every | None") -> None:
    from lastro.quality.figures import number
    from lastro.quality.metrics.results import cases_in, flow_figures
    from lastro.quality.metrics.words import LABELS, MEND_THE_RULE

    session.table(
        [flow.name, ""],
        [
            [LABELS["cases"](), number(cases_in(flow.counts))],
            *([LABELS[name](), figure.words] for name, figure in flow.figures.items()),
        ],
    )
    if every:
        session.say()
        session.table(
            [LABELS[name]() for name in (every, *flow.figures)],
            [
                [format_value(day, "date", session.language), *(each.words for each in flow_figures(counts).values())]
                for day, counts in flow.series.items()
            ],
        )
    if roles := flow.roles:
        session.say()
        session.table(
            [LABELS[name]() for name in ("role", *next(iter(roles.values())))],
            [[role, *(each.words for each in figures.values())] for role, figures in roles.items()],
        )
    if flow.approvals:
        session.say()
        session.table(
            [LABELS[name]() for name in ("approvals", "granted", "seconds_to_decide")] + [""],
            [[each.role, each.granted.words, each.seconds_to_decide.words, each.advice] for each in flow.approvals],
        )
    if flow.conflicts:
        session.say()
        session.table(
            [LABELS["conflicts"](), "", LABELS["cases"](), ""],
            [[each.role, LABELS[each.origin](), each.cases.words, each.words or ""] for each in flow.conflicts],
        )
        session.say(MEND_THE_RULE())
    session.say()
