"""`lastro review`: the queue of questions for people."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.cases import load_wording
from lastro.cli.options import AsRole, SignedBy, Why
from lastro.cli.session import Session, Words, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.inbox.reviews import Review

app = typer.Typer(help="See and decide what waits for a person.")

ReviewId = Annotated[str, typer.Argument(metavar="ID")]

_MOST_EVIDENCE = 50

_NONE = Wording("cli.no_reviews", en="Nothing waits for a decision.", pt="Nada aguarda decisão.")
_COLUMNS = Wording(
    "cli.review_columns", en="Review|For|At stake|Question|Choices", pt="Revisão|Para|Em jogo|Pergunta|Opções"
)
_AMOUNT = Wording("cli.review_amount", en="{amount:money}", pt="{amount:money}")
_HEADLINE = Wording(
    "cli.review", en="Review {id} of case {case}, for {to}", pt="Revisão {id} do caso {case}, para {to}"
)
_CASELESS = Wording("cli.caseless_review", en="Review {id}, for {to}", pt="Revisão {id}, para {to}")
_OVERDUE = Wording("cli.overdue", en="(overdue)", pt="(em atraso)")
_OUTDATED = Wording(
    "cli.outdated", en="Outdated: it can no longer be decided.", pt="Sem validade: não pode mais ser decidida."
)
_PROBLEMS = Wording(
    "cli.problems",
    en="The last answer was not accepted. {problems:sentences}",
    pt="A última resposta não foi aceita. {problems:sentences}",
)
_PROPOSAL = Wording("cli.proposal", en="Under review:", pt="Em análise:")
_EVIDENCE = Wording("cli.evidence", en="Evidence:", pt="Evidência:")
_CHOICES = Wording("cli.choices", en="Choices:", pt="Opções:")
_FIELDS = Wording(
    "cli.fields", en="Give --answer as JSON of this form: {form}", pt="Informe --answer em JSON, nesta forma: {form}"
)
_SCOPE = Wording(
    "cli.scope",
    en="For a year, later cases in {scope} will follow this choice, unless you give --only-this-case.",
    pt="Por um ano, os próximos casos em {scope} seguirão esta escolha, a menos que você informe --only-this-case.",
)
_NOT_BY = Wording(
    "cli.not_by",
    en="Requested by {name}, so someone else must decide.",
    pt="Pedido por {name}; outra pessoa deve decidir.",
)
_DECIDED = Wording("cli.decided", en="{by} chose {choice}: {reason}", pt="{by} escolheu {choice}: {reason}")
_RECORDED = Wording("cli.recorded", en="Recorded.", pt="Registrado.")
_GO_ON = Wording(
    "cli.go_on",
    en="Recorded. A worker will go on, or run: lastro case resume {case}",
    pt="Registrado. Um worker dará sequência, ou rode: lastro case resume {case}",
)


@command(app, "list")
def list_reviews(
    session: Session,
    to: Annotated[str | None, typer.Option(help="Only those addressed to this person or team.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many: the most money first, then the oldest.")] = 1000,
) -> None:
    """List what waits for a decision."""
    found = session.lastro.reviews.list(to=to, limit=limit + 1)
    reviews, more = found[:limit], len(found) > limit
    for case in {review.question.text.code: review.case for review in reviews}.values():
        load_wording(session, case)
    rows = [
        (each.id, _recipient(session, each), _at_stake(each), each.question.text, ", ".join(each.choices))
        for each in reviews
    ]
    session.listing(
        {"reviews": [review.to_json(session.language) for review in reviews], "more": more},
        _COLUMNS,
        rows,
        if_none=_NONE,
        more=more,
    )


@command(app)
def show(session: Session, review: ReviewId) -> None:
    """Show a review's question, its evidence, and what each choice will cause."""
    found = session.lastro.reviews.get(review)
    load_wording(session, found.case)
    if session.json:
        session.print_json(found.to_json(session.language))
        return
    headline = _HEADLINE if found.case else _CASELESS
    session.say(headline(id=found.id, case=found.case, to=_recipient(session, found)), style="bold")
    _print_question(session, found)
    if found.decision:
        session.say(_DECIDED(**found.decision.model_dump()), style="bold")
    elif found.status == "outdated":
        session.say(_OUTDATED(), style="bold")
    else:
        session.say(f"lastro review decide {found.id} --choice {'|'.join(found.choices)} --reason TEXT --by NAME")


@command(app)
def decide(
    session: Session,
    review: ReviewId,
    choice: Annotated[str, typer.Option(help="One of the review's choices.")],
    reason: Why,
    by: SignedBy,
    answer: Annotated[str | None, typer.Option(metavar="JSON|@FILE", help="For a choice that takes an answer.")] = None,
    only_this_case: Annotated[bool, typer.Option("--only-this-case", help="Set no precedent.")] = False,
    roles: AsRole = None,
) -> None:
    """Record a decision. A worker or `case resume` then goes on."""
    from lastro.cases.inputs import read_typed
    from lastro.readers import Source

    value = None
    if answer is not None:
        value = read_typed(
            Source.read(Path(answer[1:])) if answer.startswith("@") else Source("--answer", answer.encode())
        )
    load_wording(session, session.lastro.reviews.get(review).case)
    decided = session.lastro.reviews.decide(
        review, choice, by=by, reason=reason, answer=value, precedent=not only_this_case, roles=roles
    )
    if session.json:
        session.print_json(decided.to_json(session.language))
    else:
        goes_on = decided.case and session.lastro.cases.summary(decided.case).status not in ("completed", "partial")
        session.say(_GO_ON(case=decided.case) if goes_on else _RECORDED())


def _print_question(session: Session, review: "Review") -> None:
    question = review.question
    session.say(question.text)
    if question.problems:
        session.say(_PROBLEMS(problems=question.problems))
    if question.proposal is not None:
        session.say(_PROPOSAL(), style="bold")
        for line in json.dumps(question.proposal, indent=2, ensure_ascii=False).splitlines():
            session.say(line, indent=2)
    if question.evidence:
        session.say(_EVIDENCE(), style="bold")
    quoted = [f"{each.source}, {each.locator}: “{each.quote}”" for each in question.evidence]
    session.say_some(quoted, _MOST_EVIDENCE, indent=2)
    session.say(_CHOICES(), style="bold")
    for option in question.options:
        session.say(f"{option.name}:", option.causes, indent=2)
        if option.takes_answer:
            session.say(_FIELDS(form=json.dumps(question.answer_schema, ensure_ascii=False)), indent=4)
    if question.scope:
        session.say(_SCOPE(scope=question.scope))
    if question.not_by:
        session.say(_NOT_BY(name=question.not_by))


def _at_stake(review: "Review") -> Words:
    return "" if review.question.amount is None else _AMOUNT(amount=review.question.amount)


def _recipient(session: Session, review: "Review") -> str:
    return f"{review.to} {session.text(_OVERDUE())}" if review.overdue else review.to
