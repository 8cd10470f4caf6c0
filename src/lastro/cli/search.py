"""`lastro search`: from a question to the passages that answer it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lastro.cli.fact_queries import print_fact_hit
from lastro.cli.options import AsRole, At, Collections, KnownAt
from lastro.cli.session import Session
from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.search.results import Hit, Results

Mode = Annotated[
    Literal["lexical", "hybrid", "rerank"] | None,
    typer.Option(help="Words alone, with vectors, or also reranked. By default, the best installed."),
]

_SAME_ID = Problem(
    "query_id_twice",
    en=("{place} repeats the id {id}.", "Give each question its own."),
    pt=("{place} repete o id {id}.", "Dê a cada pergunta o seu."),
)
_NO_ANSWER = Wording("cli.no_answer", en="The base has no answer to this.", pt="A base não tem resposta para isto.")
_NEAREST = Wording("cli.nearest", en="The nearest passages:", pt="Os trechos mais próximos:")
_REVOKED = Wording("cli.hit_revoked", en="since revoked", pt="revogado depois")
_STALE = Wording("cli.hit_stale", en="review overdue", pt="revisão atrasada")


def search(
    session: Session,
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY", help="A question or an identifier.")] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE.jsonl", help='Lines of {"_id", "text"}.')] = None,
    at: At = None,
    known_at: KnownAt = None,
    roles: AsRole = None,
    collections: Collections = None,
    mode: Mode = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many passages.")] = 10,
    max_chars: Annotated[int | None, typer.Option(min=1, help="At most this much text in all.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each stage's part in the score.")] = False,
) -> None:
    """Find the passages that answer a question, each with its address and edition."""
    if bool(query) == bool(queries):
        raise session.misuse(en="Give either a question or --queries.", pt="Informe ou uma pergunta ou --queries.")

    def ask(text: str) -> "Results":
        return session.lastro.search(
            text,
            at=at,
            known_at=known_at,
            roles=roles,
            collections=collections,
            mode=mode,
            limit=limit,
            max_chars=max_chars,
        )

    if not queries:
        results = ask(" ".join(query or ()))
        if session.json:
            session.print_json(results.to_json(session.language))
        else:
            _print(session, results, explain)
        return
    questions, answers = _questions(queries), {}
    with session.progress() as progress:
        for done, (id, text) in enumerate(questions.items()):
            progress(queries.name, done, len(questions))
            answers[id] = ask(text)
    if session.json:
        session.print_json({"results": {id: each.to_json(session.language) for id, each in answers.items()}})
        return
    for id, results in answers.items():
        session.say(f"{id}: {questions[id]}", style="bold underline")
        _print(session, results, explain)


def _questions(path: Path) -> dict[str, str]:
    from lastro.knowledge.documents.corpus import read_records

    questions: dict[str, str] = {}
    for place, record in read_records(path, str(path)):
        if isinstance(record, LastroError):
            raise record
        if record["_id"] in questions:
            raise _SAME_ID(place=place, id=record["_id"])
        questions[record["_id"]] = record["text"]
    return questions


def _print(session: Session, results: "Results", explain: bool) -> None:
    from lastro.knowledge.facts.search import FactHit

    if not results.answered:
        session.say(_NO_ANSWER(), _NEAREST() if results.hits else "", style="bold")
    for place, hit in enumerate(results.hits, 1):
        if isinstance(hit, FactHit):
            print_fact_hit(session, place, hit)
        else:
            session.say(f"{place}. {_address(session, hit)}", style="bold")
            session.say(" > ".join(hit.headings), style="dim", indent=3)
            for line in hit.citation.quote.splitlines():
                session.say(line, indent=3)
        if explain:
            session.say(", ".join(f"{name} {part}" for name, part in hit.to_json()["explain"].items()), indent=3)
        session.say()
    for note in results.notes:
        session.say(note, style="dim")


def _address(session: Session, hit: "Hit") -> str:
    citation = hit.citation
    address = [citation.source, citation.locator, citation.page and f"p. {citation.page}"]
    marks = [
        hit.edition.label,
        hit.ocr and "OCR",
        hit.edition.revoked and session.text(_REVOKED()),
        hit.freshness == "STALE" and session.text(_STALE()),
    ]
    return ", ".join(str(part) for part in address if part) + "".join(f" ({mark})" for mark in marks if mark)
