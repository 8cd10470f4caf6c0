"""`lastro ask`."""

from typing import Annotated

import typer

from lastro.cli.options import AsRole, At, KnownAt
from lastro.cli.permit import print_citations
from lastro.cli.session import Session
from lastro.core.wording import Wording

_ORIGIN = Wording("cli.ask.origin", en="Source: {source}, {age} old.", pt="Fonte: {source}, dado de {age} atrás.")
_STALE = Wording("cli.ask.stale", en="That is stale.", pt="Está desatualizado.")


def ask(
    session: Session,
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In Portuguese or English.")],
    about: Annotated[str | None, typer.Option(metavar="NAME|ID", help='Who "he", "she" or "it" is.')] = None,
    at: At = None,
    known_at: KnownAt = None,
    as_role: AsRole = None,
) -> None:
    """Answer a question from the facts or the documents, naming the evidence."""
    from lastro.flows import ask
    from lastro.knowledge.facts.fields import spoken

    reply = ask.ask(session.acting(roles=as_role), " ".join(question), about=about, at=at, known_at=known_at)
    if session.json:
        session.print_json(reply.to_json(session.language))
        return
    for text, citations, origins in reply.statements:
        session.say(text)
        for source, age, freshness in origins:
            session.say(_ORIGIN(source=source, age=spoken(age)), *[_STALE()] * (freshness == "STALE"), indent=4)
        print_citations(session, (each.quoting("") if reply.how == "passages" else each for each in citations))
    for note in reply.notes:
        session.say(note, style="dim")
