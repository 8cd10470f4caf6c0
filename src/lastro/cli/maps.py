"""`lastro map`: what a flow or a design is made of, and how much of it a case has exercised."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.flow_names import flow_named
from lastro.cli.session import Session
from lastro.core.wording import Language, Wording

if TYPE_CHECKING:
    from lastro.quality.map.model import Map, View

_FORMATS = (".html", ".htm", ".json", ".mmd")

_COLUMNS = Wording("cli.map.columns", en="From|Relation|To|Standing", pt="De|Relação|Para|Condição")
_WRITTEN = Wording("cli.map.written", en="Written: {files}", pt="Gravado: {files}")
_MORE = Wording("cli.map.more", en="--out map.html draws it.", pt="--out mapa.html o desenha.")


def draw(
    session: Session,
    flow: Annotated[str, typer.Argument(metavar="FLOW", help="A flow, or a design in a .yaml or .json file.")],
    out: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A .html page, .json, or .mmd for Mermaid. Repeatable.")
    ] = None,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print Mermaid.")] = False,
    inside: Annotated[
        str | None, typer.Option(metavar="ROLE", help="In Mermaid and the table, this role's view.")
    ] = None,
    cases: Annotated[int, typer.Option(min=0, help="How many of the newest cases to read.")] = 500,
) -> None:
    """Map a flow: solid where a recorded case has exercised it, and dashed where it is only declared."""
    from lastro.quality.map.design import SUFFIXES, read_design
    from lastro.quality.map.mermaid import as_mermaid
    from lastro.quality.map.of_flow import map_of
    from lastro.readers import Source
    from lastro.reports import write_files

    paths, language = out or [], session.language
    for path in paths:
        if path.suffix.lower() not in _FORMATS:
            raise session.misuse(
                en=f"End the name {path} in .html, .json or, for Mermaid, .mmd.",
                pt=f"Termine o nome {path} em .html, .json ou, para Mermaid, .mmd.",
            )
        if path.resolve() == Path(flow).resolve():
            raise session.misuse(en="--out would overwrite the design.", pt="--out apagaria o desenho.")
    if flow.lower().endswith(SUFFIXES):
        drawn = read_design(Source.read(flow), language)
    else:
        drawn = map_of(session.lastro, flow_named(session, flow), language, cases=cases)
    view = drawn.view(inside)
    for path in paths:
        write_files(path.parent, {path.name: _as(path.suffix.lower(), drawn, view, language).encode(errors="replace")})
    if session.json:
        session.print_json(drawn.to_json() | ({"mermaid": as_mermaid(view, language)} if mermaid else {}))
    elif mermaid:
        print(as_mermaid(view, language), end="", file=session.stdout)
    else:
        _show(session, drawn, view, paths)


def _as(suffix: str, drawn: "Map", view: "View", language: Language) -> str:
    from lastro.quality.map.mermaid import as_mermaid
    from lastro.quality.map.page import as_page

    if suffix == ".json":
        return json.dumps(drawn.to_json(), indent=2, ensure_ascii=False) + "\n"
    return as_mermaid(view, language) if suffix == ".mmd" else as_page(drawn, language)


def _show(session: Session, drawn: "Map", view: "View", written: list[Path]) -> None:
    from lastro.quality.map.words import Say

    say, names = Say(session.language), {each.id: each.name for each in view.components}
    if not written:
        rows = [(names[each.origin], each.label, names[each.target], say.standing(each)) for each in view.relations]
        session.table(_COLUMNS, rows)
    session.say(f"{drawn.title}:", say.tally(drawn))
    session.say(_WRITTEN(files=written) if written else _MORE())
