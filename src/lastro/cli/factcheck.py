"""`lastro factcheck`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.cases import print_case, start
from lastro.cli.options import AsRole, At, By, Detach
from lastro.cli.session import Session
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.checking import Finding

_VERDICTS = {
    verdict: Wording(f"cli.factcheck.{verdict}", verdict, portuguese)
    for verdict, portuguese in (
        ("supported", "sustentada"),
        ("contradicted", "contradita"),
        ("unsupported", "sem sustentação"),
        ("undecided", "indefinida"),
    )
}
_REVISED = Wording("cli.factcheck.revised", en="Revised draft:", pt="Texto revisado:")
_WRITTEN = Wording("cli.factcheck.written", en="Revised draft: {file}", pt="Texto revisado: {file}")
_NO_CLAIMS = Wording("cli.factcheck.no_claims", en="It makes no claims.", pt="Não há afirmações.")


def factcheck(
    session: Session,
    files: Annotated[list[Path] | None, typer.Argument(metavar="DRAFT", help="The text to check.")] = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="FILE...", help="What to check it against: files or folders.")
    ] = None,
    collection: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A collection of the knowledge base, as a source. Repeatable."),
    ] = None,
    at: At = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help='In place of a draft, {"premise", "hypothesis"} lines.')
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the revised draft here, as Markdown.")] = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Check each claim of a draft against its sources, and revise it."""
    from lastro import File
    from lastro.flows import factcheck as flow
    from lastro.flows.audit import read_files
    from lastro.flows.factcheck.flow import Findings, factcheck_pairs
    from lastro.flows.factcheck.request import read_pairs
    from lastro.readers import files_under

    if pairs and not (files or source or collection or out):
        case = start(session, factcheck_pairs, read_pairs(pairs), detach=detach, by=by)
    elif files and not pairs and (source or len(files) == 1):
        draft, sources = files[0], [*(source or ()), *files[1:]]  # in `--source A B`, B comes as an argument
        if out and out.resolve() in [path.resolve() for path in (draft, *sources)]:
            raise session.misuse(en="--out would overwrite an input.", pt="--out apagaria uma entrada.")
        # A draft that lies in a folder of sources would support itself.
        given = read_files(
            path for path in files_under(sources) if path in sources or path.resolve() != draft.resolve()
        )
        request = flow.Request(draft=File.read(draft), sources=given, collections=tuple(collection or ()), at=at)
        case = start(session, flow.factcheck, request, detach=detach, by=by, roles=as_role)
    else:
        raise session.misuse(
            en="Give one DRAFT with --source or --collection, or else only --pairs.",
            pt="Informe um DRAFT com --source ou --collection, ou então só --pairs.",
        )

    report: Findings | None = case.result
    revised = report.revised if isinstance(report, flow.Report) else None
    if out and revised is not None:
        _save(revised, out)
    if session.json:
        written = {"files": [str(out)]} if out and revised is not None else {}
        print_case(session, case, **(report.to_json(session.language) if report else {}), **written)
        return
    if report:
        _print_claims(session, report.claims)
    if revised is not None:
        session.say(_WRITTEN(file=out) if out else _REVISED(), style="bold")
        session.say("" if out else revised.strip() + "\n")
    print_case(session, case)


def _print_claims(session: Session, claims: Sequence["Finding"]) -> None:
    for number, claim in enumerate(claims, 1):
        session.say(f"{number}. [{session.text(_VERDICTS[claim.verdict]())}]", _one_line(claim.text), style="bold")
        session.say(claim.reason, indent=3)
        for citation in claim.citations:
            session.say(f"{citation.source}, {citation.locator}: “{_one_line(citation.quote)}”", indent=3, style="dim")
    counts = Counter(claim.verdict for claim in claims)
    totals = "   ".join(f"{session.text(_VERDICTS[verdict]())}: {count}" for verdict, count in counts.most_common())
    session.say(f"\n{totals}\n" if claims else _NO_CLAIMS())


def _save(text: str, path: Path) -> None:
    from lastro.reports import write_files

    write_files(path.parent, {path.name: text.encode()})


def _one_line(text: str) -> str:
    return " ".join(text.split())
