"""`lastro docs`: the documents that the base answers from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastro.cli.cases import MORE
from lastro.cli.session import Session, Words, command
from lastro.core.errors import Problem
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.documents.inventory import Item
    from lastro.knowledge.documents.report import Report
    from lastro.knowledge.documents.service import Documents

app = typer.Typer(help="Add documents, and keep track of who answers for them.")

DocumentId = Annotated[str, typer.Argument(metavar="ID")]
AsRole = Annotated[list[str] | None, typer.Option("--as-role", metavar="ROLE", help="Read as this role. Repeatable.")]
Collections = Annotated[list[str] | None, typer.Option("--collection", metavar="NAME", help="Only these. Repeatable.")]
Global = Annotated[bool, typer.Option("--global", help="Work on the documents that every tenant reads.")]

_MOST_LINES = 50

_EXISTS = Problem(
    "not_saved",
    en=("{file} could not be created: {cause}.", "Name a new file in a writable folder."),
    pt=("Não foi possível criar {file}: {cause}.", "Indique um arquivo novo em uma pasta gravável."),
)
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
    en="Recorded (UTC)|By|Change|Version|Validity|Note",
    pt="Registro (UTC)|Por|Mudança|Versão|Vigência|Nota",
)


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


@command(app)
def add(
    session: Session,
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders or .jsonl.")] = None,
    owner: Annotated[str | None, _text("NAME", "Who answers for the content.")] = None,
    id: Annotated[
        str | None, typer.Option("--id", help="By default the file's name. A known id gains a version.")
    ] = None,
    valid_from: Annotated[str | None, _text("DATE", "The first day on which it holds.")] = None,
    valid_until: Annotated[str | None, _text("DATE", "The last day on which it holds.")] = None,
    readers: Annotated[list[str] | None, _text("ROLE,ROLE", "Who may read it. '*' is the whole tenant.")] = None,
    collection: Annotated[str | None, _text("NAME", "The group that roles ask for. [default: documents]")] = None,
    authority: Annotated[str | None, _text("LEVEL", "authoritative, trusted, verified or unverified.")] = None,
    classification: Annotated[str | None, _text("LEVEL", "Such as public, internal or confidential.")] = None,
    review_every: Annotated[str | None, _text("INTERVAL", "Such as 90d, 6mo or yearly.")] = None,
    sensitive: Annotated[list[str] | None, _text("FIELD|/REGEX/", "What to redact. Repeatable.")] = None,
    cleared: Annotated[list[str] | None, _text("ROLE,ROLE", "Who sees what is sensitive.")] = None,
    status: Annotated[str | None, _text("approved", "Admit what looks like a draft or a superseded copy.")] = None,
    subjects: Annotated[list[str] | None, _text("ID,ID", "The people whom it is about, for erasure.")] = None,
    inventory: Annotated[Path | None, _text("FILE", "A spreadsheet that declares these for each file.")] = None,
    reinstate: Annotated[bool, typer.Option("--reinstate", help="Bring back what was revoked or superseded.")] = False,
    no_embed: Annotated[bool, typer.Option("--no-embed", help="Load no model and make no vectors.")] = False,
    shared: Global = False,
) -> None:
    """Add documents, or bring those already added up to date. Exits 2 if any was refused."""
    with session.progress() as progress:
        report = _documents(session, shared).add(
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
    if session.json:
        session.print_json({"documents": listed})
    elif listed:
        session.table(session.text(_COLUMNS()).split("|"), (_row(session, each) for each in listed))
    else:
        session.say(_NONE())


@command(app)
def show(
    session: Session,
    id: DocumentId,
    version: Annotated[str | None, typer.Option(help="The version to open. By default, the one listed.")] = None,
    locator: Annotated[str | None, _text("PLACE", "Print the text at a citation's locator, or of a clause.")] = None,
    out: Annotated[Path | None, _text("FILE", "Write the original file. Redacted, it is plain text.")] = None,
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
    reason: Annotated[str, typer.Option(help="Why. It is kept in the document's history.")],
    shared: Global = False,
) -> None:
    """Stop a document from answering, at once and everywhere. Cases that cite it can still open it."""
    _print_changed(session, _documents(session, shared).revoke(id, reason=reason))


@command(app)
def reviewed(
    session: Session,
    id: DocumentId,
    note: Annotated[str, typer.Option(help="What was checked.")] = "",
    shared: Global = False,
) -> None:
    """Record that a document was checked and still holds."""
    _print_changed(session, _documents(session, shared).reviewed(id, note=note))


def _documents(session: Session, shared: bool) -> "Documents":
    return (session.lastro.knowledge.shared if shared else session.lastro.knowledge).documents


def _open(
    session: Session, id: str, version: str, place: str | None, out: Path | None, roles: list[str] | None
) -> None:
    edition = session.lastro.documents.edition(id, version, roles=roles)
    passages = edition.passages(place) if place or not out else []
    if out:
        data = edition.source().data
        try:
            with out.open("xb") as file:
                file.write(data)
        except OSError as error:
            raise _EXISTS(file=out, cause=error.strerror) from error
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
        for each in left_out[:_MOST_LINES]:
            session.say(f"{session.text(_WORDS[word]):<11}", each.error.message, each.error.hint, style=style)
        if len(left_out) > _MOST_LINES:
            session.say(MORE(count=len(left_out) - _MOST_LINES))
    for note in report.notes:
        session.say(note)
    counts = [f"{session.text(_WORDS[name])}: {count}" for name, count in report.counts.items() if count]
    session.say(", ".join(counts) or _NONE(), style="bold")


def _print_changed(session: Session, item: "Item") -> None:
    if session.json:
        session.print_json(item.to_json())
    else:
        session.table(session.text(_COLUMNS()).split("|"), [_row(session, item.to_json())])


def _print_document(session: Session, shown: dict[str, Any]) -> None:
    names = "title edition version authority classification sensitive cleared reviewed_on ocr_pages cases"
    more = [
        ", ".join(map(str, value)) if isinstance(value := shown[name], list | tuple) else value
        for name in names.split()
    ]
    labels = f"{session.text(_COLUMNS())}|{session.text(_MORE_COLUMNS())}".split("|")
    for label, value in zip(labels, [*_row(session, shown), *more], strict=True):
        if value:
            session.say(f"{label + ':':<16}", value)
    session.say()
    rows = [
        (
            each["recorded_at"][:19].replace("T", " "),
            each["by"],
            _WORDS[each["change"]],
            each["version"] or "",
            _validity(each),
            each["note"] or "",
        )
        for each in shown["history"]
    ]
    session.table(session.text(_HISTORY()).split("|"), rows)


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
