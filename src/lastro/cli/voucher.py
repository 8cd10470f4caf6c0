"""`lastro voucher`."""

import gc
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.cases import print_case
from lastro.cli.options import AsRole, By, CaseId, Detach
from lastro.cli.session import MORE, Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.case import Case
    from lastro.cases.step import Progress
    from lastro.flows.voucher import Stages
    from lastro.flows.voucher.closing import Closing
    from lastro.flows.voucher.report.words import Words
    from lastro.workspace import Lastro

app = typer.Typer(help="Post meal-voucher transactions to an ERP.")

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write report.html and report.xlsx here.")]

_MOST_ROWS = 12
_MOST_ENTRIES = 200
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_STANDING = Wording("cli.voucher.case", en="Case {case}: {status}", pt="Caso {case}: {status}")
_WRITTEN = Wording("cli.voucher.written", en="Report: {files}", pt="Relatório: {files}")
_DECIDE = Wording(
    "cli.voucher.decide",
    en="Decide with `lastro review decide {review} --choice {choices} --reason TEXT --by NAME`, then run again.",
    pt="Decida com `lastro review decide {review} --choice {choices} --reason TEXTO --by NOME`, e execute de novo.",
)


@command(app)
def run(
    session: Session,
    config: Annotated[Path, typer.Argument(metavar="CONFIG.json", help="The month, the provider and the ERP.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the entries. Seal and send nothing.")] = False,
    out: Out = None,
    detach: Detach = False,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Finish what an earlier run left, read the month again, and post what is not yet posted."""
    from lastro.flows import voucher

    settings = voucher.read_config(session.lastro, config)
    settings = settings.model_copy(update={"simulacao": dry_run or settings.simulacao})
    case = _work(session, by, as_role, lambda lastro, bar: voucher.run(lastro, settings, detach=detach, progress=bar))
    _print(session, case, out)


@command(app)
def apply(
    session: Session,
    case: CaseId,
    only: Annotated[list[int] | None, typer.Option(metavar="N", help="Only this proposal. Repeatable.")] = None,
    out: Out = None,
    by: By = None,
    as_role: AsRole = None,
) -> None:
    """Confirm a run's proposals, and carry them out in a new run. A dry run's stay a dry run."""
    from lastro.flows import voucher

    new = _work(session, by, as_role, lambda lastro, bar: voucher.apply(lastro, case, only=only or (), progress=bar))
    _print(session, new, out)


@command(app)
def show(
    session: Session,
    case: CaseId,
    stage: Annotated[int | None, typer.Option(min=1, max=8, help="Print what this stage handed on, as JSON.")] = None,
    out: Out = None,
) -> None:
    """Show a run's result again, or write its report."""
    from lastro.flows import voucher

    found = session.lastro.cases.get(case)
    if stage:
        _print_json(session, voucher.Stages(found, session.language)[stage])
    else:
        _print(session, found, out)


def _work(
    session: Session, by: str | None, roles: list[str] | None, work: Callable[["Lastro", "Progress"], "Case"]
) -> "Case":
    # A long month makes millions of small objects and few cycles, so collecting often only costs time.
    session.closing.callback(gc.set_threshold, *gc.get_threshold())
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    lastro = session.acting(by, roles)
    with session.progress() as progress:
        return work(lastro, progress)


def _print(session: Session, case: "Case", out: Path | None) -> None:
    from lastro.flows import voucher
    from lastro.flows.voucher.runs import config_of

    if not (stages := voucher.Stages.if_ready(case, session.language)):
        print_case(session, case)
        return
    written, is_dry = voucher.save(stages, out) if out else [], config_of(case).simulacao
    if session.json:
        _print_json(session, stages.to_json() | {"files": [*map(str, written)]})
        return
    _print_summary(session, stages, is_dry=is_dry)
    if written:
        session.say(_WRITTEN(files=written))


def _print_json(session: Session, document: object) -> None:
    from lastro.flows.voucher.stages import in_pieces

    session.stdout.writelines(in_pieces(document))
    print(file=session.stdout)


def _print_summary(session: Session, stages: "Stages", *, is_dry: bool) -> None:
    from lastro.cases.timeline import STATUS
    from lastro.flows.voucher.amounts import FATES, RECEIVED
    from lastro.flows.voucher.report.words import Words

    words, closing, case = Words(session.language), stages.closing, stages.case
    if is_dry:
        _print_entries(session, stages, words)
    sums = [closing.sum(name, currency) for currency in closing.currencies for name in (RECEIVED, *FATES)]
    rows = [
        (words[each.destino], words.number(each.quantidade), words.cents(each.centavos, each.moeda))
        for each in sums
        if each.quantidade or each.moeda == closing.currencies[0]
    ]
    session.table(["", words["count"], words["value"]], rows, right=(1, 2))
    session.say(f"{words['net_posted']}: {words.cents(closing.net_posted)}")
    _print_matters(session, closing, words, case.id)
    session.say()
    session.say(_STANDING(case=case.id, status=STATUS[case.status]()), style="bold")
    if is_dry:
        session.say(words["dry_run"])
    for review in case.reviews:
        session.say(review.question.text)
        session.say(_DECIDE(review=review.id, choices="|".join(review.choices)))


def _print_entries(session: Session, stages: "Stages", words: "Words") -> None:
    from lastro.flows.voucher.report.words import ENTRY_COLUMNS

    batches = (stages.batch(each.lote) for each in stages.closing.lotes if each.estado == "simulado")
    lines = (line for batch in batches for line in batch.linhas)
    rows = [
        (words.day(day), debit, credit, centre, words.cents(cents), history, reference)
        for history, debit, credit, centre, cents, reference, day, _ in islice(lines, _MOST_ENTRIES)
    ]
    if rows:
        session.table([words[each] for each in ENTRY_COLUMNS[1:]], rows, right=(4,))
        if left_out := sum(1 for _ in lines):
            session.say(MORE(count=left_out))
        session.say()


def _print_matters(session: Session, closing: "Closing", words: "Words", case: str) -> None:
    sections = {
        "matters": [
            f"- {words.motive(each.motivo)} ({words.number(each.quantidade)}, "
            f"{words.cents(each.centavos, each.moeda)}). {words.say(each.recomendacao)}"
            for each in closing.assuntos
        ],
        "alerts": [f"- {words.say(each)}" for each in closing.alertas],
        "proposals": [f"{number}. {words.proposal(each)}" for number, each in enumerate(closing.propostas_correcao, 1)],
    }
    for title, lines in sections.items():
        if lines:
            session.say()
            session.say(words[title], style="bold")
        most = len(lines) if title == "proposals" else _MOST_ROWS  # what `apply` confirms is shown whole
        session.say_some(lines, most, indent=2)
    if closing.propostas_correcao:
        session.say(words["to_apply"], f"lastro voucher apply {case}", indent=2)
