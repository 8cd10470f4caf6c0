"""An audit's case on the terminal, as JSON, and in --out."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from lastro.cli.cases import print_case
from lastro.cli.session import MORE, Session
from lastro.core.wording import Reason, Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.core.evidence import Citation
    from lastro.flows.audit import Item, Report
    from lastro.flows.audit.export.words import Words
    from lastro.flows.audit.report import Totals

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
WRITTEN = Wording("cli.audit.written", en="Report: {files}", pt="Relatório: {files}")
_NOT_WRITTEN = Wording(
    "cli.audit.not_written",
    en="There is no report to write yet. Run the same command without --detach to get it.",
    pt="Ainda não há relatório a gravar. Repita o comando sem --detach para obtê-lo.",
)
_ABOVE = Wording(
    "cli.audit.above",
    en="Above the limit of {limit:money}, and waiting for a person: items {items}.",
    pt="Acima do limite de {limit:money}, e à espera de uma pessoa: itens {items}.",
)
_SUPERSEDED = Wording("cli.audit.superseded", en="Superseded by case {case}.", pt="Substituído pelo caso {case}.")
_TO_DECIDE = Wording(
    "cli.audit.to_decide",
    en="Next: `lastro review list`, `lastro bill decide {case}` or `lastro bill supply {case}`.",
    pt="Em seguida: `lastro review list`, `lastro bill decide {case}` ou `lastro bill supply {case}`.",
)
_TO_SIGN = Wording(
    "cli.audit.to_sign",
    en="To sign it off: lastro bill sign {case} --by NAME",
    pt="Para assinar: lastro bill sign {case} --by NOME",
)


def print_audit(
    session: Session, case: "Case", out: Path | None, *, with_items: bool = True, replaced: Sequence[Reason] = ()
) -> None:
    """Without items, the terminal gets only the totals and what is still open."""
    from lastro.flows.audit import save
    from lastro.flows.audit.deciding.settling import report_of

    report = report_of(case)
    written = save(report, out, case=case.id, language=session.language) if report and out else []
    if session.json:
        fields = report.to_json(session.language) if report else {}
        print_case(session, case, **fields, replaced=[*map(session.text, replaced)], files=[*map(str, written)])
        return
    if report and with_items:
        _print_report(session, report)
    if report:
        for warning in report.warnings[:_MOST_NOTES]:
            session.say(warning, style="bold yellow")
        print_totals(session, report.totals)
        _print_standing(session, case, report)
    else:
        print_case(session, case)
    if written:
        session.say(WRITTEN(files=written))
    elif out and case.status == "queued":
        session.say(_NOT_WRITTEN())
    for each in replaced:
        session.say(each, style="bold yellow")


def print_totals(session: Session, totals: "Totals") -> None:
    from lastro.flows.audit.export.words import Words

    words = Words(session.language)
    session.say(
        "   ".join(f"{words[name]} {words.money(getattr(totals, name))}" for name in totals.__slots__), style="bold"
    )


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
    if report.not_run:
        session.say(f"{words['not_run']}:", style="dim")
    for rules, cause, lines in report.not_run_by_cause():
        some = f" ({words.lines(lines)})" if lines < len(report.items) else ""
        session.say(f"- {', '.join(rules)}{some}:", cause, style="dim", indent=2)
    said = [*report.warnings[:_MOST_NOTES], *(each.cause for each in report.not_run)]
    notes = [note for note in report.notes if note not in said]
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


def _print_standing(session: Session, case: "Case", report: "Report") -> None:
    """What `print_case` says, without the engine's names for things, and what to do next."""
    from lastro.cases.timeline import STATUS
    from lastro.flows.audit.export.words import Words

    words, matters = Words(session.language), report.matters
    session.say(f"{words['case']} {case.id}:", STATUS[case.status](), style="bold")
    if matters:
        session.say(f"{words['open']}:")
    for matter in matters[:_MOST_MATTERS]:
        cause = f"[{matter.cause}]" * bool(matter.cause)
        session.say(f"- {words[matter.to]}:", matter.reason, *filter(None, [cause]), indent=2)
    if len(matters) > _MOST_MATTERS:
        session.say(MORE(count=len(matters) - _MOST_MATTERS), indent=2)
    if above := [report.name_of(item) for item in report.above_the_limit()]:
        named = above[:_MOST_MATTERS] + ["..."] * (len(above) > _MOST_MATTERS)
        session.say(_ABOVE(limit=report.review_above, items=named))
    if case.superseded_by:
        session.say(_SUPERSEDED(case=case.superseded_by))
    elif report.signature:
        session.say(words.signed(report.signature), style="bold")
    elif case.status != "cancelled":
        is_open = any(item.verdict.pending or report.waits(item) for item in report.items)
        session.say((_TO_DECIDE if is_open else _TO_SIGN)(case=case.id), style="dim")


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
            proposed = [f"{words['proposed']}: {words.proposal(item)}."] if item.verdict.proposal else []
            session.say(f"{name(item):>4}  {amount}{codes}", *item.reasons, *proposed)


def _rows(citations: Sequence["Citation"]) -> str:
    """As in `chart.csv:4,5 night.pdf:p2`."""
    files = groupby(citations[:_MOST_ROWS_NAMED], lambda each: each.source)
    named = " ".join(f"{file}:{','.join(dict.fromkeys(map(_place, rows)))}" for file, rows in files)
    return named + ",..." * (len(citations) > _MOST_ROWS_NAMED) or "-"


def _place(citation: "Citation") -> str:
    return str(citation.row or (citation.page and f"p{citation.page}") or citation.clause or citation.locator)


def _clause(citations: Sequence["Citation"]) -> str:
    return f" §{citations[0].clause}" if citations and citations[0].clause else ""


def _shortened(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 3].rstrip()}..."
