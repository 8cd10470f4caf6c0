"""Erasure, its receipts, and the retention rules that hold it back."""

from fastapi import APIRouter
from pydantic import StrictBool

from lastro.server.api import shapes
from lastro.server.api.asking import Body
from lastro.server.api.replies import Json
from lastro.server.callers import Administrator, Lang
from lastro.server.forms.offer import known_name

router = APIRouter(prefix="/privacy", tags=["privacy"])

_Receipt = shapes.having("Receipt", id=str, by=str, reason=str, removed=dict[str, int])
_Receipts = shapes.having("Receipts", receipts=list[_Receipt])  # type: ignore[valid-type]
_Rules = shapes.having("Retention", rules=list[shapes.Object], notes=list[str])


class Erasure(Body):
    subject: str
    """A semantic id, such as employee:EMP-104."""
    reason: str
    dry_run: StrictBool = False
    """Only show what would go."""


class Keeping(Body):
    keep: str
    """Such as 90d, 6mo or 5y."""


class KeepingCases(Keeping):
    then_erase: StrictBool = False


@router.post("/erase", response_model=_Receipt)
def erase_subject(caller: Administrator, body: Erasure) -> Json:
    """Remove a data subject's content, for good. Refused while an open case or a retention rule holds it."""
    return Json(caller.lastro.privacy.erase(body.subject, reason=body.reason, dry_run=body.dry_run).to_json())


@router.get("/receipts", response_model=_Receipts)
def list_receipts(caller: Administrator, subject: str | None = None) -> Json:
    """The receipts of erasures, or those of one subject."""
    return Json({"receipts": [each.to_json() for each in caller.lastro.privacy.receipts(subject)]})


@router.get("/retention", response_model=_Rules)
def list_retention(caller: Administrator, language: Lang) -> Json:
    """The rules for cases and documents, with a note on each that matches nothing."""
    return Json(caller.lastro.privacy.retention_json(language))


@router.put("/retention/flows/{flow}", response_model=_Rules)
def retain_cases(caller: Administrator, language: Lang, flow: str, body: KeepingCases) -> Json:
    """How long a flow's cases are kept, from each one's last event."""
    caller.lastro.privacy.retain_cases(known_name(caller, flow), body.keep, then_erase=body.then_erase)
    return list_retention(caller, language)


@router.put("/retention/collections/{collection:path}", response_model=_Rules)
def retain_documents(caller: Administrator, language: Lang, collection: str, body: Keeping) -> Json:
    """How long a collection's documents are kept, from each one's last version."""
    caller.lastro.privacy.retain_documents(collection, body.keep)
    return list_retention(caller, language)


@router.delete("/retention/flows/{flow}", response_model=_Rules)
def stop_retaining_cases(caller: Administrator, language: Lang, flow: str) -> Json:
    """Take a flow's rule away."""
    caller.lastro.privacy.retain_cases(flow, None)
    return list_retention(caller, language)


@router.delete("/retention/collections/{collection:path}", response_model=_Rules)
def stop_retaining_documents(caller: Administrator, language: Lang, collection: str) -> Json:
    """Take a collection's rule away."""
    caller.lastro.privacy.retain_documents(collection, None)
    return list_retention(caller, language)
