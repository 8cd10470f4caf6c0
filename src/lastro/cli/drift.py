"""`lastro drift`: where documentation, contracts, code, screens and replies disagree."""

from pathlib import Path
from typing import Annotated

import typer

from lastro.cli.session import Session
from lastro.core.wording import Wording

_COMPARED = Wording(
    "cli.drift.compared",
    en="{left} against {right}. Operations compared: {compared}. Drifted: {drifted}.",
    pt="{left} contra {right}. Operações comparadas: {compared}. Divergentes: {drifted}.",
)
_NO_DRIFT = Wording("cli.drift.none", en="No drift.", pt="Nenhuma divergência.")
_MINOR = Wording(
    "cli.drift.minor",
    en="Additions and other minor changes: {count}. --minor lists them.",
    pt="Acréscimos e outras mudanças menores: {count}. --minor os lista.",
)


def drift(
    session: Session,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="OpenAPI, TypeDoc, UI manifests, replies, or folders. Older ones first."
        ),
    ],
    capabilities: Annotated[
        list[str] | None, typer.Option(metavar="MODULE", help="Compare its capabilities too, beside those registered.")
    ] = None,
    minor: Annotated[bool, typer.Option("--minor", help="List additions and other minor changes too.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if there is drift.")] = False,
) -> None:
    """Compare the descriptions of a system, and raise KNOWLEDGE_DRIFT where they disagree."""
    from lastro.knowledge.drift.words import SIDE

    report = session.lastro.drift(*paths, capabilities=capabilities or ())
    if session.json:
        session.print_json(report.to_json(session.language, minor=minor))
    else:
        for finding in [*report.findings, *(report.minor if minor else ())]:
            session.say("KNOWLEDGE_DRIFT" if finding.is_drift else "·", finding.message, style="bold")
            for citation in finding.citations:
                session.say(SIDE(**citation.to_json()), indent=2)
        for each in report.comparisons:
            session.say(_COMPARED(left=each.left.name, right=each.right.name, **each.counts))
        if report.comparisons and not report.findings:
            session.say(_NO_DRIFT())
        if report.minor and not minor:
            session.say(_MINOR(count=len(report.minor)))
        for note in report.notes:
            session.say(note)
    if strict and report.findings:
        raise typer.Exit(1)
