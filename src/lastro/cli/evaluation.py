"""`lastro new` and `lastro eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.flow_names import flow_named
from lastro.cli.options import FlowName, option
from lastro.cli.session import Session
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.quality.evaluation.results import Comparison, Evaluation, Mark
    from lastro.quality.evaluation.service import Report, Version


_MADE = Wording(
    "cli.new.made",
    en="Made {folder}, with two roles in flow.py and three cases with known answers. From this folder, try:",
    pt="Criada a pasta {folder}, com dois papéis em flow.py e três casos de resposta conhecida. Daqui, experimente:",
)
_PASS = Wording("cli.evaluation.pass", en="pass", pt="certo")
_FAIL = Wording("cli.evaluation.fail", en="FAIL", pt="ERRO")
_BLAMED = Wording("cli.evaluation.blamed", en="first wrong handoff: {role}", pt="primeira entrega errada: {role}")
_UNCHECKED = Wording(
    "cli.evaluation.unchecked",
    en="It may have begun earlier: the case expects nothing of {roles}.",
    pt="Pode ter começado antes: o caso nada espera de {roles}.",
)
_SCORE = Wording(
    "cli.evaluation.score",
    en="{passed} of {total} passed: {rate}% (95% interval: {low}% to {high}%).",
    pt="{passed} de {total} certos: {rate}% (intervalo de 95%: {low}% a {high}%).",
)
_BY_ROLE = Wording("cli.evaluation.by_role", en="Blamed: {roles}.", pt="Erros por papel: {roles}.")
_BELOW = Wording(
    "cli.evaluation.below", en="That is below the threshold of {rate}%.", pt="Está abaixo do mínimo de {rate}%."
)
_CHANGE = Wording(
    "cli.evaluation.change",
    en="Against the baseline, on {total} cases: {change} points (95% interval: {low} to {high}).",
    pt="Contra a versão de base, em {total} casos: {change} pontos (intervalo de 95%: {low} a {high}).",
)
_GAINED = Wording("cli.evaluation.gained", en="Now pass: {cases}.", pt="Passaram a acertar: {cases}.")
_LOST = Wording("cli.evaluation.lost", en="Now fail: {cases}.", pt="Passaram a errar: {cases}.")
_LEFT_OUT = Wording(
    "cli.evaluation.left_out",
    en="Not the same in both, so left out: {cases}.",
    pt="Diferem entre as duas, e ficaram de fora: {cases}.",
)
_VERDICTS = {
    "better": Wording("cli.evaluation.better", en="This version is better.", pt="Esta versão é melhor."),
    "worse": Wording("cli.evaluation.worse", en="This version is worse.", pt="Esta versão é pior."),
    "undecided": Wording(
        "cli.evaluation.undecided",
        en="These cases cannot tell which version is better.",
        pt="Estes casos não bastam para dizer qual versão é melhor.",
    ),
}


def new(session: Session, name: Annotated[str, typer.Argument(help="Of the flow, and of its new folder.")]) -> None:
    """Start a flow of your own, from one that works: its roles, their criteria and three cases."""
    from lastro.quality.scaffold import scaffold

    files = scaffold(name)
    folder = files[0].parts[0]
    flow = f"{folder}.flow:flow"
    commands = [
        f"lastro run {flow} --input {folder}/cases/typical/input.json",
        f"lastro eval {flow} {folder}/cases",
        f"lastro check {flow}",
        f"lastro map {flow} --out {folder}/map.html",
    ]
    if session.json:
        session.print_json({"flow": flow, "files": [file.as_posix() for file in files], "next": commands})
        return
    session.say(_MADE(folder=folder))
    for command in commands:
        session.say(command, indent=2)


def evaluate(
    session: Session,
    flow: FlowName,
    cases: Annotated[Path | None, typer.Argument(metavar="[CASES_DIR]", help="By default, the flow's own.")] = None,
    role: Annotated[str | None, option("NAME", "Only this role, and what it depends on.")] = None,
    threshold: Annotated[float, option("SHARE", "From 0 to 1. Exit 1 if a smaller share of cases passes.")] = 1.0,
    knowledge: Annotated[Path | None, option("DIR", "In place of the knowledge that the cases share.")] = None,
    against: Annotated[str | None, option("FLOW|FILE.json", "Compare with another flow, or a saved result.")] = None,
    against_model: Annotated[str | None, option("NAME|FILE", "Compare with another model, or `none`.")] = None,
    against_knowledge: Annotated[Path | None, option("DIR", "Compare with other knowledge.")] = None,
) -> None:
    """Run cases with known answers, with effects disabled, and blame the first handoff that went wrong."""
    from lastro.core.language_models import Model
    from lastro.quality.evaluation import results, service

    lastro = session.lastro
    with session.progress() as progress:
        version = service.Version(flow_named(session, flow), lastro.model, knowledge)
        baseline: Version | Evaluation | None = None
        if against and against.lower().endswith(".json"):
            if against_model or against_knowledge:
                raise session.misuse(
                    en="A saved result in --against has its own model and knowledge.",
                    pt="Um resultado salvo em --against tem seu próprio modelo e conhecimento.",
                )
            baseline = results.Evaluation.read(Path(against))
        elif against or against_model or against_knowledge:
            model = Model.of(against_model) if against_model else lastro.model
            baseline = service.Version(flow_named(session, against or flow), model, against_knowledge or knowledge)
        report = service.evaluate(
            lastro, version, cases, role=role, against=baseline, threshold=threshold, progress=progress
        )
    if session.json:
        session.print_json(report.to_json(session.language))
    else:
        _print(session, report)
    if not report.record.ok:
        raise typer.Exit(1)


def _print(session: Session, report: "Report") -> None:
    evaluation = report.evaluation
    for mark in evaluation.marks:
        _print_mark(session, mark)
    low, high, rate = (round(100 * share) for share in (*evaluation.interval, evaluation.rate))
    session.say()
    session.say(
        _SCORE(passed=evaluation.passed, total=len(evaluation.marks), rate=rate, low=low, high=high), style="bold"
    )
    if evaluation.blamed:
        session.say(_BY_ROLE(roles=[f"{role} ({count})" for role, count in evaluation.blamed.items()]))
    if not report.record.ok:
        session.say(_BELOW(rate=f"{100 * report.record.threshold:g}"), style="red")
    if report.comparison:
        _print_comparison(session, report.comparison)


def _print_mark(session: Session, mark: "Mark") -> None:
    if mark.passed:
        session.say(_PASS(), f"{mark.name} ({mark.kind})", style="green")
        return
    session.say(_FAIL(), f"{mark.name} ({mark.kind}),", _BLAMED(role=mark.blamed), style="red")
    for fault in mark.faults:
        session.say(fault, indent=5)
    if mark.unchecked:
        session.say(_UNCHECKED(roles=mark.unchecked), indent=5, style="dim")


def _print_comparison(session: Session, comparison: "Comparison") -> None:
    low, high, change = (f"{100 * share:+.0f}" for share in (*comparison.interval, comparison.difference))
    session.say()
    session.say(_CHANGE(total=len(comparison.pairs), change=change, low=low, high=high))
    for wording, cases in ((_GAINED, comparison.better), (_LOST, comparison.worse), (_LEFT_OUT, comparison.left_out)):
        if cases:
            session.say(wording(cases=cases))
    session.say(_VERDICTS[comparison.verdict](), style="bold")
