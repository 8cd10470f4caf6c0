"""`lastro audit`."""

import gc
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.cases import MORE, AsRole, By, Detach, print_case, start
from lastro.cli.session import Session
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.core.evidence import Citation
    from lastro.flows.audit import Item, Report
    from lastro.flows.audit.export.words import Words

_WHOLE_BILL_UP_TO = 60
_LARGEST_SHOWN = 10
_MOST_ROWS_NAMED = 6
_MOST_NOTES = 10
_MOST_MATTERS = 20
_NARROWEST_DESCRIPTION, _WIDEST_DESCRIPTION = 12, 30

_LARGEST = Wording(
    "cli.audit.largest",
    en="{shown} of {count:number} lines, those with the most refused or pending. --out and --json have them all.",
    pt="{shown} de {count:number} linhas, as de maior valor glosado ou pendente. --out e --json trazem todas.",
)
_WRITTEN = Wording("cli.audit.written", en="Report: {files}", pt="Relatório: {files}")
_NOT_WRITTEN = Wording(
    "cli.audit.not_written",
    en="There is no report to write yet. Run the same command without --detach to get it.",
    pt="Ainda não há relatório a gravar. Repita o comando sem --detach para obtê-lo.",
)


def _paths(what: str) -> object:
    return typer.Option(metavar="PATH", help=f"{what} A file or a folder; may be repeated.")


def audit(
    session: Session,
    bill: Annotated[Path, typer.Argument(help="A lot of TISS guides as XML, or the items as CSV or XLSX.")],
    contract: Annotated[list[Path] | None, _paths("Price tables, and the contract's text.")] = None,
    contract_from: Annotated[
        str | None,
        typer.Option(
            metavar="COLLECTION",
            help="Without --contract, the collection that has it. [default: contract/PROVIDER, else contract]",
        ),
    ] = None,
    chart: Annotated[list[Path] | None, _paths("Tables of what was administered, done or used.")] = None,
    protocol: Annotated[list[Path] | None, _paths("Clinical protocols, to list in the report.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write report.html and report.xlsx here.")] = None,
    chart_complete: Annotated[
        bool, typer.Option("--chart-complete", help="Refuse what has no row in the chart.")
    ] = False,
    contract_complete: Annotated[
        bool, typer.Option("--contract-complete", help="Refuse what has no price in force.")
    ] = False,
    tiss_version: Annotated[
        str | None, typer.Option(metavar="VERSION", help="For a table, whose glosa codes to use. [default: 4.03.00]")
    ] = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Audit a hospital bill against its contract and its chart."""
    from lastro import File
    from lastro.flows import audit as flow

    # A long lot makes millions of objects and no cycles, so collecting only costs time.
    gc.disable()
    session.closing.callback(gc.enable)
    request = flow.Request(
        bill=File.read(bill),
        contract=flow.read_files(contract or ()),
        chart=flow.read_files(chart or ()),
        protocol=flow.read_files(protocol or ()),
        contract_from=contract_from,
        chart_complete=chart_complete,
        contract_complete=contract_complete,
        tiss_version=tiss_version,
    )
    case = start(session, flow.audit, request, detach=detach, by=by, roles=as_role)
    report: Report | None = case.result
    written = flow.save(report, out, case=case.id, language=session.language) if report and out else []

    if session.json:
        print_case(session, case, **(report.to_json(session.language) if report else {}), files=[*map(str, written)])
        return
    if report:
        _print_report(session, report)
        _print_standing(session, case, report)
    else:
        print_case(session, case)
    if written:
        session.say(_WRITTEN(files=written))
    elif out and detach:
        session.say(_NOT_WRITTEN())


def _print_report(session: Session, report: "Report") -> None:
    from lastro.flows.audit.export.words import Words

    words, items = Words(session.language), report.items
    if len(items) > _WHOLE_BILL_UP_TO:
        disputed = sorted(items, key=lambda item: item.verdict.due - item.billed)[:_LARGEST_SHOWN]
        items = tuple(item for item in disputed if item.verdict.label != "devido")
        session.say(_LARGEST(shown=len(items), count=len(report.items)))
    if items:
        _print_items(session, words, items, with_guide=len(report.guides) > 1)

    session.say()
    for each in report.not_run:
        session.say(
            f"{words['not_run']}: {words.rule(each.rule)} ({words.lines(each.lines)}).", each.cause, style="dim"
        )
    notes = [note for note in report.notes if all(note != each.cause for each in report.not_run)]
    for note in notes[:_MOST_NOTES]:
        session.say(note)
    if len(notes) > _MOST_NOTES:
        session.say(MORE(count=len(notes) - _MOST_NOTES))
    for document in report.documents:
        if document.collection:
            session.say(f"{words[document.part]}: {document.name} ({document.version}), {words.edition(document)}.")
    for hint in report.hints:
        session.say(hint)
    session.say()
    totals = [(words[name], getattr(report.totals, name)) for name in ("billed", "due", "refused", "pending")]
    session.say("   ".join(f"{label} {words.money(amount)}" for label, amount in totals), style="bold")


def _print_standing(session: Session, case: "Case", report: "Report") -> None:
    """What `print_case` says, without the engine's names for things."""
    from lastro.cases.timeline import STATUS
    from lastro.flows.audit.export.words import Words

    words = Words(session.language)
    session.say(f"{words['case']} {case.id}:", STATUS[case.status](), style="bold")
    if report.matters:
        session.say(f"{words['open']}:")
    for matter in report.matters[:_MOST_MATTERS]:
        session.say(f"- {words[matter.to]}:", matter.reason, indent=2)
    if len(report.matters) > _MOST_MATTERS:
        session.say(MORE(count=len(report.matters) - _MOST_MATTERS), indent=2)


def _print_items(session: Session, words: "Words", items: Sequence["Item"], *, with_guide: bool) -> None:
    def name(item: "Item") -> str:
        return f"{item.guide}/{item.sequence}" if with_guide else str(item.sequence)

    columns: dict[str, list[str]] = {
        "item": [name(item) for item in items],
        "description": [item.description or item.code for item in items],
        "billed": [words.amount(item.billed) for item in items],
        "due": [words.amount(item.verdict.due) for item in items],
        "verdict": [item.verdict.label for item in items],
        "contract": [_rows(item.verdict.contract) + _clause(item.verdict.clauses) for item in items],
        "chart": [_rows(item.verdict.chart) for item in items],
    }

    def room_for_description() -> int:
        others = (max(map(len, [words[label], *cells])) for label, cells in columns.items() if label != "description")
        return session.console.width - sum(width + 2 for width in others)

    if room_for_description() < _NARROWEST_DESCRIPTION:  # the amounts at stake are listed below as well
        del columns["billed"], columns["due"]
    width = min(max(room_for_description(), _NARROWEST_DESCRIPTION), _WIDEST_DESCRIPTION)
    columns["description"] = [_shortened(text, width) for text in columns["description"]]
    right = [index for index, label in enumerate(columns) if label in ("item", "billed", "due")]
    session.table([words[label] for label in columns], zip(*columns.values(), strict=True), right=right)

    for label, part in (("indevido", "refused"), ("inconclusivo", "pending")):
        if section := [item for item in items if item.verdict.label == label]:
            session.say()
            session.say(words[label], style="bold")
        for item in section:
            codes = f" [{', '.join(item.glosa_codes)}]" if item.glosa_codes else ""
            amount = words.money(getattr(item.verdict, part))
            session.say(f"{name(item):>4}  {amount}{codes}", *item.verdict.reasons)


def _rows(citations: Sequence["Citation"]) -> str:
    """As in `chart.csv:4,5 night.csv:2`."""
    files = groupby(citations[:_MOST_ROWS_NAMED], lambda each: each.source)
    named = " ".join(f"{file}:{','.join(str(each.row) for each in rows)}" for file, rows in files)
    return named + ",..." * (len(citations) > _MOST_ROWS_NAMED) or "-"


def _clause(citations: Sequence["Citation"]) -> str:
    return f" §{citations[0].clause}" if citations and citations[0].clause else ""


def _shortened(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 3].rstrip()}..."
