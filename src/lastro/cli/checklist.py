"""`lastro check`: twelve checks of a flow's design."""

from itertools import groupby
from typing import Annotated

import typer

from lastro.cli.flow_names import flow_named
from lastro.cli.options import FlowName
from lastro.cli.session import Session

_STYLES = {"pass": "green", "fail": "bold red", "unknown": "yellow"}


def check(
    session: Session,
    flow: FlowName,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if a check fails.")] = False,
) -> None:
    """Check a flow's design against its definition, the knowledge base and its recorded cases."""
    from lastro.quality.checklist import service
    from lastro.quality.checklist.service import LABELS

    found = service.check(session.lastro, flow_named(session, flow))
    if session.json:
        session.print_json(found.to_json(session.language))
    else:
        for dimension, checks in groupby(found.checks, lambda each: each.dimension):
            session.say(LABELS[dimension](), style="bold")
            for each in checks:
                session.say(
                    f"[{session.text(LABELS[each.status]())}]", each.title, style=_STYLES[each.status], indent=2
                )
                session.say(each.evidence, indent=6)
                if each.action:
                    session.say("->", each.action, indent=6)
        if found.warnings:
            session.say(LABELS["splits"](), style="bold")
        for warning in found.warnings:
            session.say(warning.reason, indent=2)
        totals = ", ".join(f"{session.text(LABELS[status]())}: {count}" for status, count in found.totals.items())
        session.say(f"\n{found.flow}. {totals}", style="bold")
    if strict and found.totals["fail"]:
        raise typer.Exit(1)
