"""`lastro bottlenecks`: where a manual process waits and does its work twice."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.flow_names import name_of
from lastro.cli.session import Session

if TYPE_CHECKING:
    from lastro.quality.bottlenecks.study import Study

_BAR = 30


def bottlenecks(
    session: Session,
    events: Annotated[Path, typer.Argument(metavar="EVENTS", help="A table of case, step, start and end.")],
    steps: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of each step's owner, system, nature and evidence.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained page.")] = None,
    zone: Annotated[str | None, typer.Option(help="Of times that name none. By default, the tenant's.")] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Leave out the cases with a step that ends before it starts.")
    ] = False,
    flow: Annotated[str | None, typer.Option(help="Record the measurement for this flow's `lastro check`.")] = None,
) -> None:
    """Rank the steps of a manual process by wait and rework, from its log."""
    from lastro.knowledge.settings import zone_named
    from lastro.quality.bottlenecks import drawing, records
    from lastro.quality.bottlenecks.log import read_log
    from lastro.quality.bottlenecks.study import study
    from lastro.readers import Source
    from lastro.reports import write_files

    page = out and _page(session, out)
    name = flow and name_of(session, flow)
    where = zone_named(zone) if zone else session.lastro.settings.zone()
    described = Source.read(steps) if steps else None
    found = study(read_log(Source.read(events), where, skip_invalid=skip_invalid, steps=described))
    if page:
        write_files(page.parent, {page.name: drawing.page(found, session.language).encode()})
    if name:
        records.keep(session.lastro, name, found)
    if session.json:
        session.print_json(found.to_json(session.language) | {"files": [str(page)] if page else []})
    else:
        _show(session, found)
        if page:
            session.say(str(page))


def _page(session: Session, out: Path) -> Path:
    if out.is_dir() or not out.suffix:
        return out / "bottlenecks.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise session.misuse(
            en="Give --out a file that ends in .html, or a folder.",
            pt="Indique em --out um arquivo .html, ou uma pasta.",
        )
    return out


def _show(session: Session, study: "Study") -> None:
    from lastro.quality.bottlenecks import drawing

    rows, columns = list(drawing.rows(study)), session.columns(drawing.COLUMNS)
    bars = ["█" * round(waiting * _BAR) + "░" * round(redoing * _BAR) for waiting, redoing in drawing.bars(study)]
    session.say(drawing.headline(study), style="bold")
    session.say()
    session.table(
        [*columns[:2], f"█ {session.text(drawing.WAITING())}  ░ {session.text(drawing.REDOING())}"],
        [[*row[:2], bar] for row, bar in zip(rows, bars, strict=True)],
        right=[1],
    )
    session.say()
    session.table([columns[0], *columns[2:]], [[row[0], *row[2:]] for row in rows], right=range(1, len(columns)))
    session.say()
    if kinds := drawing.kind_rows(study):
        session.table(drawing.KIND_COLUMNS, kinds)
        session.say()
    for note in drawing.notes(study):
        session.say(note)
