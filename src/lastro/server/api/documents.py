"""The tenant's documents. The global ones can be read here, and only the operator changes them."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from lastro.cases.files import File
from lastro.server import downloads, sight
from lastro.server.access.roles import ADMIN
from lastro.server.api import shapes
from lastro.server.api.asking import After, AsRole, Body, Limit, Names, Upload, acting, sent, takes
from lastro.server.api.replies import Json, Once
from lastro.server.callers import Curator, Lang, Reader
from lastro.server.uploads import scratch

router = APIRouter(prefix="/documents", tags=["documents"])

_Edition = shapes.having("Edition", id=str, version=str, revoked=bool, redacted=bool, passages=list[shapes.Citation])


class NewDocuments(Upload):
    files: tuple[File, ...]
    """Documents, or .jsonl corpora."""
    inventory: File | None = None
    """A spreadsheet that declares the rest for each file, which it calls by name, without a folder."""
    owner: str | None = None
    """Who answers for the content."""
    id: str | None = None
    """For one file. By default its name. A known id gains a version."""
    valid_from: str | None = None
    valid_until: str | None = None
    readers: list[str] | None = None
    collection: str | None = None
    authority: str | None = None
    classification: str | None = None
    review_every: str | None = None
    sensitive: list[str] | None = None
    cleared: list[str] | None = None
    status: str | None = None
    subjects: list[str] | None = None
    reinstate: bool = False
    embed: bool = True


class Revocation(Body):
    reason: str


class Checked(Body):
    note: str = ""


@router.post("", response_model=shapes.Intake, responses=shapes.PARTLY, openapi_extra=takes(NewDocuments))
def add_documents(
    caller: Curator,
    body: Annotated[NewDocuments, Depends(sent(NewDocuments))],
    once: Once,
    language: Lang,
    as_role: AsRole = None,
) -> Json:
    """Add documents, or new versions of those that you may read in full."""

    def add() -> Any:
        options: dict[str, Any] = body.model_dump(exclude={"files", "inventory"})
        with scratch() as folder:
            options["inventory"] = body.inventory and folder.put(body.inventory)
            report = acting(caller, as_role).documents.upload(*folder.put_all(body.files), **options)
            return folder.hidden(report.to_json(language))

    return once(add)


@router.get("", response_model=shapes.Documents)
def list_documents(
    caller: Reader,
    due: Annotated[bool, Query(description="Only those that need a review.")] = False,
    collection: Names = None,
    as_role: AsRole = None,
    after: After = None,
    limit: Limit = sight.PAGE_SIZE,
) -> Json:
    """The inventory, by id. An admin is shown the cards of restricted documents too, and nothing of their text."""
    lastro = acting(caller, as_role)
    items = lastro.documents.inventory(collections=collection, restricted=ADMIN in lastro.principal.roles)
    left = [item for item in items if item.id > (after or "") and (item.is_due or not due)]
    last = left[limit - 1].id if len(left) > limit else None
    page = [item.to_json() for item in left if last is None or item.id <= last]
    return Json({"documents": page, "more": last is not None, "next": last})


@router.post("/embed", response_model=shapes.having("Embedded", made=int, reused=int, not_needed=int))
def embed_documents(caller: Curator) -> Json:
    """Make the vectors that are lacking."""
    return Json(asdict(caller.lastro.knowledge.embed()))


@router.get("/{document:path}/versions/{version}/file", response_class=Response, responses=shapes.BYTES)
def download_document(caller: Reader, document: str, version: str, as_role: AsRole = None) -> Response:
    """The original file. Redacted, it is plain text."""
    edition = acting(caller, as_role).documents.edition(document, version)
    return downloads.download(f"{document}.txt" if edition.redacted else document, edition.source().data)


@router.get("/{document:path}/versions/{version}", response_model=_Edition)
def open_document(
    caller: Reader,
    document: str,
    version: str,
    locator: Annotated[str | None, Query(description="A citation's locator, or a clause's number.")] = None,
    as_role: AsRole = None,
) -> Json:
    """The passages of a version, even if it was since replaced or revoked."""
    edition = acting(caller, as_role).documents.edition(document, version)
    return Json(edition.opened_json(edition.passages(locator)))


@router.post("/{document:path}/revoke", response_model=shapes.Document)
def revoke_document(caller: Curator, document: str, body: Revocation, as_role: AsRole = None) -> Json:
    """Stop it from answering, at once and everywhere."""
    documents = acting(caller, as_role).documents
    return Json(documents.revoke(documents.get(document).id, reason=body.reason).to_json())


@router.post("/{document:path}/reviewed", response_model=shapes.Document)
def mark_document_reviewed(caller: Curator, document: str, body: Checked | None = None, as_role: AsRole = None) -> Json:
    """Record that it was checked and still holds."""
    documents = acting(caller, as_role).documents
    return Json(documents.reviewed(documents.get(document).id, note=body.note if body else "").to_json())


@router.get("/{document:path}", response_model=shapes.Document)
def show_document(caller: Reader, document: str, as_role: AsRole = None) -> Json:
    """Its card, its history and the cases that cite it."""
    return Json(acting(caller, as_role).documents.describe(document))
