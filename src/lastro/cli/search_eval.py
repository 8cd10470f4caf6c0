"""`lastro search-eval`: search measured on questions whose answers are known."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.options import AsRole, At, Collections, KnownAt
from lastro.cli.search import Mode
from lastro.cli.session import MORE, Session
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.search.evaluation import Evaluation

_MOST_FAILURES = 50

_COUNTS = Wording(
    "cli.eval.counts",
    en="Questions: {questions:number}. With an answer in the base: {with_answer:number}.",
    pt="Perguntas: {questions:number}. Com resposta na base: {with_answer:number}.",
)
_FIGURES = {
    name: Wording(f"cli.eval.{name}", en=f"{english}: {{percent}}%", pt=f"{portuguese}: {{percent}}%")
    for name, english, portuguese in (
        ("first", "Right passage first", "Trecho certo em primeiro"),
        ("found", "Right passage in the top {top}", "Trecho certo entre os {top} primeiros"),
        ("answered", "Answered, where there is an answer", "Respondidas, entre as que têm resposta"),
        ("declined", "Declined, where there is none", "Recusadas, entre as que não têm"),
    )
}
_RANKING = Wording(
    "cli.eval.ranking", en="MRR: {mrr:number}. nDCG@10: {ndcg:number}.", pt="MRR: {mrr:number}. nDCG@10: {ndcg:number}."
)
_COLUMNS = Wording("cli.eval.columns", en="Id|Question|Problem|First hit", pt="Id|Pergunta|Problema|Primeiro trecho")
_NOT_FOUND = Wording("cli.eval.not_found", en="not found", pt="não encontrado")
_TOO_LOW = Wording("cli.eval.too_low", en="found in place {rank}", pt="encontrado na posição {rank}")
_NOT_TRUSTED = Wording("cli.eval.not_trusted", en="found, but declined", pt="encontrado, mas recusado")
_INVENTED = Wording("cli.eval.invented", en="answered, but has no answer", pt="respondida, mas não tem resposta")
_BELOW = Wording("cli.eval.below", en="That is below --threshold.", pt="Isso fica abaixo de --threshold.")


def search_eval(
    session: Session,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Questions and answers: a spreadsheet or .jsonl.")],
    qrels: Annotated[Path | None, typer.Option(metavar="FILE.tsv", help="The answers, as BEIR judgments.")] = None,
    top: Annotated[int, typer.Option(min=1, help="An answer counts as found among this many hits.")] = 5,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Exit 1 if a smaller share is found.")
    ] = 0,
    mode: Mode = None,
    at: At = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
    collections: Collections = None,
) -> None:
    """Measure search on your own questions with known answers, and list those that it gets wrong."""
    from lastro.knowledge.search.questions import read_questions

    questions = read_questions(file, qrels)
    with session.progress() as progress:
        evaluation = session.lastro.knowledge.evaluate(
            questions,
            top=top,
            progress=progress,
            mode=mode,
            at=at,
            known_at=known_at,
            roles=roles,
            collections=collections,
        )
    passed = (evaluation.figures["found"] or 0) >= threshold
    if session.json:
        session.print_json({"passed": passed} | evaluation.to_json(session.language))
    else:
        _print_failures(session, evaluation)
        _print_figures(session, evaluation)
        if not passed:
            session.say(_BELOW(), style="bold")
    if not passed:
        raise typer.Exit(1)


def _print_figures(session: Session, evaluation: "Evaluation") -> None:
    summary = evaluation.summary()
    session.say(_COUNTS(**summary), style="bold")
    for name, wording in _FIGURES.items():
        if summary[name] is not None:
            session.say(wording(percent=round(100 * summary[name]), top=evaluation.top))
    if summary["with_answer"]:
        session.say(_RANKING(mrr=f"{summary['mrr']:.3f}", ndcg=f"{summary['ndcg@10']:.3f}"))
    for note in evaluation.notes:
        session.say(note, style="dim")


def _print_failures(session: Session, evaluation: "Evaluation") -> None:
    if not (failures := evaluation.failures):
        return
    rows = []
    for each in failures[:_MOST_FAILURES]:
        if not each.question.answers:
            problem = _INVENTED()
        elif each.is_found(evaluation.top):
            problem = _NOT_TRUSTED()
        else:
            problem = _TOO_LOW(rank=each.rank) if each.rank else _NOT_FOUND()
        first = [f"{hit.citation.source}, {hit.citation.locator}" for hit in each.results.hits[:1]]
        rows.append((each.question.id, each.question.text, problem, "".join(first)))
    session.table(_COLUMNS, rows)
    if len(failures) > _MOST_FAILURES:
        session.say(MORE(count=len(failures) - _MOST_FAILURES))
    session.say()
