"""`lastro knowledge`: its health, its versions and its index."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lastro.cli.options import By, Why
from lastro.cli.session import Session, command
from lastro.core.wording import Wording

if TYPE_CHECKING:
    from lastro.knowledge.versions.index_check import IndexReport
    from lastro.knowledge.versions.service import Snapshot

app = typer.Typer(help="The health, the versions and the index of the knowledge base.")

SnapshotId = Annotated[str, typer.Argument(metavar="ID", help="A snapshot's id or a bundle's name.")]

_MOST_FAULTS = 20


def _words(name: str, english: str, portuguese: str) -> Wording:
    return Wording(f"cli.knowledge.{name}", en=english, pt=portuguese)


_MEASURES = _words("measures", "Measure|Value|Count|What it counts", "Medida|Valor|Contagem|O que conta")
_NOT_MEASURED = _words("not_measured", "Not measured: {why}", "Não medido: {why}")
_SOURCES = _words("sources", "Source|FRESH|STALE|UNKNOWN", "Fonte|FRESH|STALE|UNKNOWN")
_ALERTS = _words(
    "alerts", "Revision {revision}. Open alerts: {alerts}", "Revisão {revision}. Alertas abertos: {alerts}"
)
_SNAPSHOTS = _words(
    "snapshots",
    "Id|Taken|Revision|Scope|Documents|Records|Checksum",
    "Id|Criado|Revisão|Escopo|Documentos|Registros|Checksum",
)
_NO_SNAPSHOTS = _words("no_snapshots", "No snapshots or bundles.", "Nenhum snapshot nem pacote.")
_INTEGRITY = {
    "intact": _words("intact", "{id} is intact.", "{id} está íntegro."),
    "erased": _words(
        "erased",
        "{id} no longer gives its checksum, and there has been an erasure since.",
        "{id} não dá mais o seu checksum, e houve um apagamento depois dele.",
    ),
}
_ROLLED_BACK = _words(
    "rolled_back",
    "Revision {revision} goes back to {to}. Documents changed: {documents}. Facts changed: {facts}.",
    "A revisão {revision} volta a {to}. Documentos alterados: {documents}. Fatos alterados: {facts}.",
)
_NOT_THE_SAME = _words(
    "not_the_same", "What was since revoked or erased stays so.", "O que foi revogado ou apagado depois continua assim."
)
_OTHER_POLICIES = _words(
    "other_policies",
    "Sources or policies have changed since, and were left as they are.",
    "Fontes ou políticas mudaram desde então, e ficaram como estão.",
)
_INDEX = _words(
    "index",
    "{status}. Versions: {versions:number}. Passages: {passages:number}. Vectors: {vectors:number}."
    " Missing entries for facts: {missing_fact_entries:number}.",
    "{status}. Versões: {versions:number}. Trechos: {passages:number}. Vetores: {vectors:number}."
    " Entradas de fatos em falta: {missing_fact_entries:number}.",
)
_REINDEX = _words(
    "reindex",
    "`lastro knowledge reindex` mends it. What that cannot mend has lost its file, and takes a backup.",
    "`lastro knowledge reindex` o conserta. O que ele não conserta perdeu o arquivo, e pede um backup.",
)


@command(app)
def health(
    session: Session,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Questions with known answers, as for `search-eval`.")
    ] = None,
    index: Annotated[bool, typer.Option("--index", help="Check the index too, which takes longer.")] = False,
) -> None:
    """Freshness, coverage, conflicts, staleness, validation, authority, retrieval and drift."""
    from lastro.knowledge.search.questions import read_questions

    found = session.lastro.knowledge.health(read_questions(questions, None) if questions else (), index=index)
    if session.json:
        session.print_json(found.to_json(session.language))
        return
    rows = [
        (name, "-", "", _NOT_MEASURED(why=each.lacking))
        if each.value is None
        else (name, f"{each.value:.1%}", f"{each.count}/{each.of}", each.meaning)
        for name, each in found.measures.items()
    ]
    session.table(_MEASURES, rows, right=(1, 2))
    if found.sources:
        session.say()
        columns = session.columns(_SOURCES)
        counts = [(id, *(str(each[name]) for name in columns[1:])) for id, each in sorted(found.sources.items())]
        session.table(columns, counts, right=(1, 2, 3))
    session.say()
    session.say(_ALERTS(revision=found.revision, alerts=[f"{kind} {n}" for kind, n in found.alerts.items()] or 0))


@command(app)
def snapshot(
    session: Session,
    scope: Annotated[
        list[str] | None,
        typer.Option(metavar="COLLECTION|PREFIX", help="Only this collection, or these subjects. Repeatable."),
    ] = None,
) -> None:
    """Record the present revision, with a checksum of what it says."""
    _print_snapshot(session, session.lastro.knowledge.versions.snapshot(scope or ()))


@command(app)
def bundle(session: Session, name: Annotated[str, typer.Argument(help="Such as a release's version.")]) -> None:
    """Name the present revision of everything, with its manifest."""
    _print_snapshot(session, session.lastro.knowledge.versions.bundle(name))


@command(app)
def snapshots(session: Session) -> None:
    """List snapshots and bundles."""
    found = session.lastro.knowledge.versions.all()
    session.listing(
        {"snapshots": [each.to_json() for each in found]},
        _SNAPSHOTS,
        (_row(session, each) for each in found),
        if_none=_NO_SNAPSHOTS,
    )


@command(app)
def verify(session: Session, id: SnapshotId) -> None:
    """Check that a snapshot's revision still gives its checksum. Exits with 1 if it was damaged."""
    from lastro.knowledge.versions.service import DAMAGED

    if (integrity := session.lastro.knowledge.versions.verify(id)) == "damaged":
        raise DAMAGED(id=id)
    if session.json:
        session.print_json({"snapshotId": id, "integrity": integrity})
    else:
        session.say(_INTEGRITY[integrity](id=id))


@command(app)
def rollback(session: Session, id: SnapshotId, reason: Why, by: By = None) -> None:
    """Make documents and facts answer as they did in a snapshot or bundle. History stays as it is."""
    done = session.acting(by).knowledge.versions.rollback(id, reason=reason)
    if session.json:
        session.print_json(vars(done))
        return
    session.say(_ROLLED_BACK(**vars(done)))
    for is_same, words in ((done.same_checksum, _NOT_THE_SAME), (done.same_policies, _OTHER_POLICIES)):
        if not is_same:
            session.say(words())


@command(app)
def check_index(session: Session) -> None:
    """Check that the search index matches the records. Exits with 1 if it has drifted."""
    _print_index(session, session.lastro.knowledge.versions.check_index())


@command(app)
def reindex(session: Session) -> None:
    """Make the search index again from the records. Other writers wait meanwhile."""
    _print_index(session, session.lastro.knowledge.versions.rebuild_index())


def _print_snapshot(session: Session, taken: "Snapshot") -> None:
    if session.json:
        session.print_json(taken.to_json())
    else:
        session.table(_SNAPSHOTS, [_row(session, taken)])


def _row(session: Session, taken: "Snapshot") -> tuple[str, ...]:
    at, counts = session.moment(taken.to_json()["createdAt"]), map(str, (taken.documents, taken.records))
    return taken.id, at, str(taken.moment.revision), ", ".join(taken.scope) or "*", *counts, taken.checksum[:16]


def _print_index(session: Session, report: "IndexReport") -> None:
    if session.json:
        session.print_json(report.to_json())
    else:
        session.say(_INDEX(**report.to_json()))
        for fault in report.faults[:_MOST_FAULTS]:
            session.say(f"{fault.document} {fault.version}: {fault.part}", indent=2)
        if report.status == "DRIFTED":
            session.say(_REINDEX())
    if report.status == "DRIFTED":
        raise typer.Exit(1)
