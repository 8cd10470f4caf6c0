"""`lastro sample` and `lastro case export`: from what specialists say of real cases to cases with known answers."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli import cases
from lastro.cli.flow_names import flow_named, name_of
from lastro.cli.options import FlowName
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.cases.sampling import Sampled

app = typer.Typer(help="Send a specialist a regular sample of finished cases.")

_PLAN = Wording(
    "cli.sample.plan",
    en="{flow}: a worker sends {to} up to {size} finished cases every {days} days.",
    pt="{flow}: um worker envia a {to} até {size} casos encerrados a cada {days} dias.",
)
_NO_PLANS = Wording("cli.sample.no_plans", en="No flow is sampled.", pt="Nenhum fluxo tem amostragem.")
_COLUMNS = Wording("cli.sample.columns", en="Case|Flow|Drawn|Review|Verdict", pt="Caso|Fluxo|Sorteio|Revisão|Parecer")
_NONE = Wording("cli.sample.none", en="No case was drawn.", pt="Nenhum caso foi sorteado.")
_NONE_NEW = Wording(
    "cli.sample.none_new",
    en="No case was drawn: none has finished since the last draw. Those that a draw passed over are not drawn later.",
    pt="Nenhum caso foi sorteado: nenhum terminou desde o último sorteio. Os que ficaram de fora não concorrem mais.",
)
_EXPORTED = Wording(
    "cli.export.done",
    en="Cases written to {folder}: {count}. Already there, and left as they are: {kept}.",
    pt="Casos gravados em {folder}: {count}. Já estavam lá, e não foram alterados: {kept}.",
)
_UNANSWERED = Wording(
    "cli.export.unanswered",
    en="In {folder}, for you to write the answer, since a person refused the flow's and gave none: {count}.",
    pt="Em {folder}, para você escrever a resposta, pois alguém recusou a do fluxo sem dar outra: {count}.",
)
_REAL_DATA = Wording(
    "cli.export.real_data",
    en="These files hold real data, beyond the reach of access roles and erasure. Anonymise them before you commit or"
    " share them.",
    pt="Estes arquivos contêm dados reais, fora do alcance dos papéis de acesso e do apagamento. Anonimize-os antes de"
    " versioná-los ou compartilhá-los.",
)


@command(app)
def plan(
    session: Session,
    flow: FlowName,
    to: Annotated[str, typer.Option(metavar="ROLE", help="Whose inbox gets them.")] = "specialist",
    size: Annotated[int, typer.Option(min=1, help="How many cases each time.")] = 5,
    days: Annotated[int, typer.Option(min=1, max=3660, help="Between one draw and the next.")] = 7,
    off: Annotated[bool, typer.Option("--off", help="Stop sampling this flow.")] = False,
) -> None:
    """Have workers draw a flow's finished cases at regular intervals, for a specialist to agree or disagree with."""
    samples = session.lastro.samples
    name = name_of(session, flow, samples.plans())
    if off:
        samples.stop(name)
    else:
        samples.plan(name, to=to, size=size, days=days)
    if session.json:
        session.print_json({"plans": _plans(session)})
    else:
        _say_plans(session)


@command(app)
def draw(session: Session, flow: FlowName) -> None:
    """Draw now, among the cases that finished since the last draw."""
    samples = session.lastro.samples
    _print(session, samples.draw(name_of(session, flow, samples.plans())), _NONE_NEW)


@command(app, "list")
def list_samples(session: Session) -> None:
    """The plans, and each case that was drawn, with its verdict."""
    if not session.json:
        _say_plans(session)
    _print(session, session.lastro.samples.verdicts())


@command(cases.app)
def export(
    session: Session,
    flow: FlowName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The set to add them to. Nothing in it is overwritten.")],
    limit: Annotated[int, typer.Option(min=1, help="Look at this many cases, the newest first.")] = 1000,
) -> None:
    """Write a flow's reviewed cases as cases for `lastro eval`, with the person's decision as the known answer."""
    from lastro.quality.evaluation import export

    done = export.export(session.lastro, flow_named(session, flow), out, limit=limit)
    if session.json:
        session.print_json(vars(done) | {"warning": session.text(_REAL_DATA())})
    else:
        session.say(_EXPORTED(folder=out, count=len(done.answered), kept=len(done.kept)))
        if done.unanswered:
            session.say(_UNANSWERED(folder=out / export.UNANSWERED, count=len(done.unanswered)))
    print(session.text(_REAL_DATA()), file=sys.stderr)


def _plans(session: Session) -> list[dict[str, object]]:
    return [{"flow": flow, **each._asdict()} for flow, each in session.lastro.samples.plans().items()]


def _say_plans(session: Session) -> None:
    for line in [_PLAN(**each) for each in _plans(session)] or [_NO_PLANS()]:
        session.say(line)


def _print(session: Session, drawn: Sequence["Sampled"], if_none: Wording = _NONE) -> None:
    rows = [(each.case, each.flow, str(session.day(each.drawn_at)), each.review, each.verdict or "-") for each in drawn]
    session.listing(
        {"plans": _plans(session), "samples": [each.to_json() for each in drawn]}, _COLUMNS, rows, if_none=if_none
    )
