"""`lastro docs`: the documents that the base answers from."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.options import AsRole, By, Collections, Why, option
from lastro.cli.saving import write_new
from lastro.cli.session import MORE, Session, Words, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.documents.inventory import Item
    from lastro.knowledge.documents.report import Report
    from lastro.knowledge.service import Knowledge

app = typer.Typer(help="Add documents, and keep track of who answers for them.")

DocumentId = Annotated[str, typer.Argument(metavar="ID")]
Global = Annotated[bool, typer.Option("--global", help="Work on the documents that every tenant reads.")]

_MOST_LINES = 50

_WORDS = {
    name: Wording(f"cli.docs.{name}", en=english, pt=portuguese)()
    for name, english, portuguese in (
        ("added", "added", "adicionado"),
        ("updated", "updated", "atualizado"),
        ("unchanged", "unchanged", "inalterado"),
        ("superseded", "superseded", "superado"),
        ("removed", "removed", "removido"),
        ("refused", "refused", "recusado"),
        ("skipped", "skipped", "ignorado"),
        ("in_force", "in force", "em vigor"),
        ("not_yet", "not yet in force", "ainda não vigora"),
        ("expired", "expired", "vencido"),
        ("revoked", "revoked", "revogado"),
        ("overdue", "review overdue", "revisão atrasada"),
        ("overturned", "due early: a decision was overturned", "revisão antecipada: decisão revertida"),
        ("open_ended", "open-ended", "sem fim de vigência"),
        ("whole_tenant", "whole tenant", "aberto a todos"),
        ("ocr_unchecked", "OCR unchecked", "OCR não conferido"),
        ("edition", "version", "versão"),
        ("described", "card or path", "ficha ou caminho"),
        ("reviewed", "reviewed", "revisado"),
    )
}
_PASSAGES = Wording("cli.docs.passages", en="passages: {count:number}", pt="trechos: {count:number}")
_OCR = Wording(
    "cli.docs.ocr",
    en="Read by OCR: pages {pages}. Check a sample against the original, then run `lastro docs reviewed`.",
    pt="Lido por OCR: páginas {pages}. Confira uma amostra com o original e rode `lastro docs reviewed`.",
)
_EMBEDDED = Wording(
    "cli.embedded",
    en="Vectors made: {made:number}. Reused: {reused:number}. Passages that need none: {not_needed:number}.",
    pt="Vetores criados: {made:number}. Reaproveitados: {reused:number}. Trechos que dispensam: {not_needed:number}.",
)
_NONE = Wording("cli.docs.none", en="No documents.", pt="Nenhum documento.")
_COLUMNS = Wording(
    "cli.docs.columns",
    en="Document|Status|Owner|Collection|Validity|Readers|Review due|Attention",
    pt="Documento|Situação|Responsável|Coleção|Vigência|Leitores|Revisar em|Atenção",
)
_MORE_COLUMNS = Wording(
    "cli.docs.more_columns",
    en="Title|Edition|Version|Authority|Classification|Sensitive|Cleared|Reviewed|OCR pages|Cited in",
    pt="Título|Edição|Versão|Autoridade|Classificação|Sensível|Liberados|Revisado em|Páginas de OCR|Citado em",
)
_HISTORY = Wording(
    "cli.docs.history",
    en="Recorded|By|Change|Version|Validity|Note",
    pt="Registro|Por|Mudança|Versão|Vigência|Nota",
)


@command(app)
def add(
    session: Session,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders or .jsonl.")] = None,
    owner: Annotated[str | None, option("NAME", "Who answers for the content.")] = None,
    id: Annotated[
        str | None, typer.Option("--id", help="By default the file's name. A known id gains a version.")
    ] = None,
    valid_from: Annotated[str | None, option("DATE", "The first day on which it holds.")] = None,
    valid_until: Annotated[str | None, option("DATE", "The last day on which it holds.")] = None,
    readers: Annotated[list[str] | None, option("ROLE,ROLE", "Who may read it. '*' is the whole tenant.")] = None,
    collection: Annotated[str | None, option("NAME", "The group that roles ask for. [default: documents]")] = None,
    authority: Annotated[str | None, option("LEVEL", "authoritative, trusted, verified or unverified.")] = None,
    classification: Annotated[str | None, option("LEVEL", "Such as public, internal or confidential.")] = None,
    review_every: Annotated[str | None, option("DURATION", "Such as 90d, 6mo or yearly.")] = None,
    sensitive: Annotated[list[str] | None, option("FIELD|/REGEX/", "What to redact. Repeatable.")] = None,
    cleared: Annotated[list[str] | None, option("ROLE,ROLE", "Who sees what is sensitive.")] = None,
    status: Annotated[str | None, option("approved", "Admit what looks like a draft or a superseded copy.")] = None,
    subjects: Annotated[list[str] | None, option("ID,ID", "The people whom it is about, for erasure.")] = None,
    inventory: Annotated[Path | None, option("FILE", "A spreadsheet that declares these for each file.")] = None,
    reinstate: Annotated[bool, typer.Option("--reinstate", help="Bring back what was revoked or superseded.")] = False,
    no_embed: Annotated[bool, typer.Option("--no-embed", help="Load no model and make no vectors.")] = False,
    by: By = None,
    shared: Global = False,
) -> None:
    """Add documents, or bring those already added up to date. Exits 2 if any was refused."""
    with session.progress() as progress:
        report = _knowledge(session, shared, by).documents.add(
            *paths or (),
            id=id,
            inventory=inventory,
            reinstate=reinstate,
            embed=not no_embed,
            progress=progress,
            owner=owner,
            valid_from=valid_from,
            valid_until=valid_until,
            readers=readers,
            collection=collection,
            authority=authority,
            classification=classification,
            review_every=review_every,
            sensitive=sensitive,
            cleared=cleared,
            status=status,
            subjects=subjects,
        )
    if session.json:
        session.print_json(report.to_json(session.language))
    else:
        _print_report(session, report)
    if report.refused:
        raise typer.Exit(2)


@command(app, "list")
def list_documents(
    session: Session,
    due: Annotated[bool, typer.Option("--due", help="Only those that need a review.")] = False,
    collections: Collections = None,
    roles: AsRole = None,
) -> None:
    """The inventory. With --as-role, only what that role may read."""
    items = session.lastro.documents.inventory(collections=collections, roles=roles, restricted=not roles)
    listed = [item.to_json() for item in items if not due or item.is_due]
    session.listing({"documents": listed}, _COLUMNS, (_row(session, each) for each in listed), if_none=_NONE)


@command(app)
def show(
    session: Session,
    id: DocumentId,
    version: Annotated[str | None, typer.Option(help="The version to open. By default, the one listed.")] = None,
    locator: Annotated[str | None, option("PLACE", "Print the text at a citation's locator, or of a clause.")] = None,
    out: Annotated[Path | None, option("FILE", "Write the original file. Redacted, it is plain text.")] = None,
    roles: AsRole = None,
) -> None:
    """Show a document's card and history, or open one of its versions."""
    shown = session.lastro.documents.describe(id, roles=roles)
    if version or locator or out:
        _open(session, id, version or shown["version"], locator, out, roles)
    elif session.json:
        session.print_json(shown)
    else:
        _print_document(session, shown)


@command(app)
def revoke(
    session: Session,
    id: DocumentId,
    reason: Why,
    by: By = None,
    shared: Global = False,
) -> None:
    """Stop a document from answering, at once and everywhere. Cases that cite it can still open it."""
    _print_changed(session, _knowledge(session, shared, by).documents.revoke(id, reason=reason))


@command(app)
def reviewed(
    session: Session,
    id: DocumentId,
    note: Annotated[str, typer.Option(help="What was checked.")] = "",
    by: By = None,
    shared: Global = False,
) -> None:
    """Record that a document was checked and still holds."""
    _print_changed(session, _knowledge(session, shared, by).documents.reviewed(id, note=note))


@command(app)
def embed(session: Session, shared: Global = False) -> None:
    """Make the vectors that are lacking, after `docs add --no-embed` or a change of model."""
    with session.progress() as progress:
        counts = asdict(_knowledge(session, shared).embed(progress))
    if session.json:
        session.print_json(counts)
    else:
        session.say(_EMBEDDED(**counts))


def _knowledge(session: Session, shared: bool, by: str | None = None) -> "Knowledge":
    knowledge = session.acting(by).knowledge
    return knowledge.shared if shared else knowledge


def _open(
    session: Session, id: str, version: str, place: str | None, out: Path | None, roles: list[str] | None
) -> None:
    edition = session.lastro.documents.edition(id, version, roles=roles)
    passages = edition.passages(place) if place or not out else []
    if out:
        write_new(out, edition.source().data)
    if session.json:
        session.print_json(edition.opened_json(passages))
        return
    session.say(id, version, edition.label or "", _WORDS["revoked"] if edition.revoked else "", style="bold")
    for passage in passages:
        session.say(passage.locator + (f", p. {passage.page}" if passage.page else ""), style="bold")
        session.say(passage.text)


def _print_report(session: Session, report: "Report") -> None:
    news = [entry for entry in report.entries if entry.outcome != "unchanged" or entry.notes]
    shown = [entry for place, entry in enumerate(news) if place < _MOST_LINES or entry.notes or entry.ocr_pages]
    for entry in shown:
        about = [entry.edition, session.text(_PASSAGES(count=entry.passages)) if entry.passages else None]
        summary = "; ".join(filter(None, about))
        session.say(f"{session.text(_WORDS[entry.outcome]):<11}", entry.id + (f" ({summary})" if summary else ""))
        for note in (*entry.notes, *([_OCR(pages=entry.ocr_pages)] if entry.ocr_pages else [])):
            session.say(note, indent=12)
    if len(news) > len(shown):
        session.say(MORE(count=len(news) - len(shown)))
    for word, style, left_out in (("skipped", "dim", report.skipped), ("refused", "red", report.refused)):
        label = f"{session.text(_WORDS[word]):<11}"
        lines = [" ".join([label, *map(session.text, (each.error.message, each.error.hint))]) for each in left_out]
        session.say_some(lines, _MOST_LINES, style=style)
    for note in report.notes:
        session.say(note)
    counts = [f"{session.text(_WORDS[name])}: {count}" for name, count in report.counts.items() if count]
    session.say(", ".join(counts) or _NONE(), style="bold")


def _print_changed(session: Session, item: "Item") -> None:
    if session.json:
        session.print_json(item.to_json())
    else:
        session.table(_COLUMNS, [_row(session, item.to_json())])


def _print_document(session: Session, shown: dict[str, Any]) -> None:
    names = "title edition version authority classification sensitive cleared reviewed_on ocr_pages cases"
    more = [
        ", ".join(map(str, value)) if isinstance(value := shown[name], list | tuple) else value
        for name in names.split()
    ]
    labels = [*session.columns(_COLUMNS), *session.columns(_MORE_COLUMNS)]
    for label, value in zip(labels, [*_row(session, shown), *more], strict=True):
        if value:
            session.say(f"{label + ':':<16}", value)
    session.say()
    rows = [
        (
            session.moment(each["recorded_at"], seconds=True),
            each["by"],
            _WORDS[each["change"]],
            each["version"] or "",
            _validity(each),
            each["note"] or "",
        )
        for each in shown["history"]
    ]
    session.table(_HISTORY, rows)


def _row(session: Session, shown: dict[str, Any]) -> list[Words]:
    return [
        shown["id"] + (" (global)" if shown["global"] else ""),
        " ".join(
            filter(
                None, [session.text(_WORDS[shown["status"]]), shown["superseded_by"] and f"> {shown['superseded_by']}"]
            )
        ),
        shown["owner"],
        shown["collection"],
        _validity(shown),
        ", ".join(shown["readers"]),
        shown["review_due"] or "",
        ", ".join(session.text(_WORDS[flag]) for flag in shown["flags"]),
    ]


def _validity(shown: dict[str, Any]) -> str:
    first, last = shown["valid_from"], shown["valid_until"]
    return f"{first or ''} .. {last or ''}".strip() if first or last else ""
