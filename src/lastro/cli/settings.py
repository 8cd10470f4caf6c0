"""`lastro settings` and `lastro glossary`: a tenant's time zone, what may leave it, and its own words."""

from typing import Annotated

import typer

from lastro.cli.session import Session, command
from lastro.core.wording import Wording

app = typer.Typer(help="The tenant's time zone, and what a remote model may be sent.")
glossary = typer.Typer(help="The tenant's abbreviations, which a search expands.")

_COLUMNS = Wording("cli.glossary_columns", en="Term|Meaning", pt="Termo|Significado")
_EMPTY = Wording("cli.glossary_empty", en="The glossary is empty.", pt="O glossário está vazio.")


@command(glossary)
def add(session: Session, term: str, meaning: list[str]) -> None:
    """Define a term, or define it again."""
    session.lastro.settings.define(term, " ".join(meaning))
    list_terms(session)


@command(glossary, "list")
def list_terms(session: Session) -> None:
    """List the terms with their meanings."""
    terms = session.lastro.settings.glossary()
    session.listing({"glossary": terms}, _COLUMNS, terms.items(), if_none=_EMPTY)


@command(glossary)
def remove(session: Session, term: str) -> None:
    """Take a term out."""
    session.lastro.settings.undefine(term)
    list_terms(session)


@command(app)
def remote_models(
    session: Session,
    allow: Annotated[
        str | None, typer.Option(metavar="LEVEL,LEVEL", help="The classifications that may leave, or none.")
    ] = None,
) -> None:
    """Show or set which classifications of knowledge may be sent to a model outside the organisation."""
    settings = session.lastro.settings
    if allow is not None:
        settings.set_remote_levels([] if allow.strip().lower() == "none" else allow.split(","))
    if session.json:
        session.print_json({"allow": settings.remote_levels()})
    else:
        session.say(", ".join(settings.remote_levels()) or "none")


@command(app)
def zone(session: Session, name: Annotated[str | None, typer.Argument(help="Such as America/Manaus.")] = None) -> None:
    """Show or set the time zone in which the tenant's dates are whole days."""
    settings = session.lastro.settings
    if name is not None:
        settings.set_zone(name)
    if session.json:
        session.print_json({"zone": settings.zone().key})
    else:
        session.say(settings.zone().key)
