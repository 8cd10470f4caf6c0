"""`lastro facts`: adding records, and what people do to them. The commands that only read are in `fact_queries`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lastro.cli.fact_queries import KnowledgeId, app, print_records, print_version
from lastro.cli.options import AsRole, By, SignedBy, Why, option
from lastro.cli.session import MORE, NOTHING, Session, command
from lastro.cli.sources import WORDS, show_revocation
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.facts.intake import FactsAdded

__all__ = ["app"]

Until = Annotated[str | None, typer.Option(metavar="DATE", help="Until when it holds. By default, 90 days.")]

_MOST_LINES = 50

_UPLOAD = Wording("cli.facts.upload", en="Upload {id}:", pt="Envio {id}:")
_IN_DISPUTE = Wording(
    "cli.facts.in_dispute",
    en="In conflict with another source: {count}. Run `lastro facts conflicts`.",
    pt="Em conflito com outra fonte: {count}. Rode `lastro facts conflicts`.",
)
_CERTIFIED = Wording("cli.facts.certified", en="Records certified: {count}.", pt="Registros certificados: {count}.")
_FEEDBACK = Wording(
    "cli.facts.feedback",
    en="Kept as feedback {id}. It counts once someone else validates it: see `lastro review list`.",
    pt="Guardado como feedback {id}. Passa a valer quando outra pessoa o validar: veja `lastro review list`.",
)


@command(app)
def add(
    session: Session,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines of records, or a spreadsheet.")],
    mapping: Annotated[Path | None, option("FILE.json", "How a spreadsheet's columns make records.")] = None,
    source: Annotated[str | None, option("ID", "The source of the records that name none.")] = None,
    observed_at: Annotated[str | None, option("TIME", "When those that do not say were observed.")] = None,
    readers: Annotated[list[str] | None, option("ROLE,ROLE", "Who may read them. '*' is the whole tenant.")] = None,
    classification: Annotated[str | None, option("LEVEL", "Such as public, internal or confidential.")] = None,
    verified_by: Annotated[str | None, option("NAME", "The person who checked them, and so certifies them.")] = None,
    until: Until = None,
    complete: Annotated[
        Literal["source", "subjects"] | None,
        typer.Option(help="The file lists all that the source has, or all about its subjects. Delete the rest."),
    ] = None,
    reinstate: Annotated[bool, typer.Option("--reinstate", help="Bring back what was revoked or replaced.")] = False,
) -> None:
    """Add records. Adding the same again changes nothing. Exits 2 if any was refused."""
    with session.progress() as progress:
        report = session.lastro.facts.add(
            file,
            mapping=mapping,
            source=source,
            observed_at=observed_at,
            readers=readers,
            classification=classification,
            verified_by=verified_by,
            until=until,
            complete=complete,
            reinstate=reinstate,
            progress=progress,
        )
    if session.json:
        session.print_json(report.to_json(session.language))
    else:
        _print_report(session, report)
    if report.refused:
        raise typer.Exit(2)


@command(app)
def revoke(session: Session, id: KnowledgeId, reason: Why, by: By = None, roles: AsRole = None) -> None:
    """Revoke a record, and list the decisions that rested on it."""
    record, decisions = session.lastro.facts.revoke(id, reason=reason, by=by, roles=roles)
    show_revocation(session, id, record.to_json(), decisions)


@command(app)
def certify(
    session: Session,
    by: SignedBy,
    reason: Why,
    ids: Annotated[list[str] | None, typer.Argument(metavar="KNOWLEDGE_ID...")] = None,
    upload: Annotated[str | None, option("ID", "Every record of this upload.")] = None,
    until: Until = None,
    roles: AsRole = None,
) -> None:
    """Vouch for records, or renew that. They count as VERIFIED until it runs out."""
    if not (ids or upload):
        raise session.misuse(en="Give the ids of records, or --upload.", pt="Informe ids de registros, ou --upload.")
    done = session.lastro.facts.certify(*ids or (), upload=upload, by=by, reason=reason, until=until, roles=roles)
    if session.json:
        session.print_json({"certified": done})
    else:
        session.say(_CERTIFIED(count=len(done)))


@command(app)
def due(
    session: Session,
    within: Annotated[str | None, option("DURATION", "Also those that run out this soon, such as 30d.")] = None,
    roles: AsRole = None,
) -> None:
    """List the records that need to be certified again."""
    from lastro.knowledge.facts.fields import length_of

    records = session.lastro.facts.due(length_of(within, "--within"), roles=roles)
    print_records(session, {"records": [record.to_json() for record in records]}, records)


@command(app)
def settle(
    session: Session, id: KnowledgeId, by: SignedBy, reason: Why, until: Until = None, roles: AsRole = None
) -> None:
    """End a conflict by choosing this record."""
    print_version(session, session.lastro.facts.settle(id, by=by, reason=reason, until=until, roles=roles))


@command(app)
def correct(
    session: Session,
    subject: str,
    predicate: str,
    value: Annotated[str, typer.Argument(help="Text, or a JSON number, true, false, list or object.")],
    reason: Why,
    by: By = None,
    deny: Annotated[bool, typer.Option("--deny", help="Say that this value is wrong.")] = False,
    valid_from: Annotated[str | None, option("DATE", "Since when.")] = None,
) -> None:
    """Propose a correction. It is feedback, and changes nothing until it is validated."""
    from lastro.core import exact_json

    try:
        parsed = exact_json.loads(value, fraction=exact_json.plain_number)
    except ValueError:
        parsed = value
    id = session.lastro.facts.correct(
        subject, predicate, parsed, reason=reason, by=by, deny=deny, valid_from=valid_from
    )
    if session.json:
        session.print_json({"knowledgeId": id})
    else:
        session.say(_FEEDBACK(id=id))


@command(app)
def validate(session: Session, id: KnowledgeId, by: SignedBy, reason: Why, roles: AsRole = None) -> None:
    """Accept someone else's correction, so that it counts."""
    print_version(session, session.lastro.facts.validate(id, by=by, reason=reason, roles=roles))


def _print_report(session: Session, report: "FactsAdded") -> None:
    for refusal in report.refused[:_MOST_LINES]:
        session.say(refusal.error.message)
    if report.counts["refused"] > _MOST_LINES:
        session.say(MORE(count=report.counts["refused"] - _MOST_LINES))
    counts = (f"{session.text(WORDS[name])}: {count}" for name, count in report.counts.items() if count)
    session.say(_UPLOAD(id=report.upload), ", ".join(counts) or NOTHING(), style="bold")
    for note in report.notes:
        session.say(note)
    if report.conflicts:
        session.say(_IN_DISPUTE(count=report.conflicts))
