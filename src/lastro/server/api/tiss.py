"""TISS messages out, and a contract's terms. The hospital's check, its appeal and a proposal of terms are flows."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from lastro.cases.files import File
from lastro.core.errors import Problem
from lastro.flows.audit.contracts import Contracts, Listing
from lastro.flows.audit.exchange.demonstrativo import Issue
from lastro.flows.audit.exchange.recurso import Filing
from lastro.flows.audit.exchange.schema import inspect
from lastro.server import sight
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, Body, Upload, acting, sent, takes
from lastro.server.api.replies import Json
from lastro.server.audits import demonstrativo_of, recurso_of, schemas_of
from lastro.server.callers import Decider, Lang, Reader, Runner
from lastro.server.uploads import sources_of
from lastro.workspace import Lastro

router = APIRouter(tags=["audits"])

_Terms = shapes.having("Terms", standing=str, terms=list[shapes.Object], unread=list[shapes.Object])

_NO_SCHEMAS = Problem(
    "tiss_no_schemas",
    en=("This server has no TISS schemas.", "The operator can set `xsd` under [flows.audit] in lastro.toml."),
    pt=("Este servidor não tem os esquemas TISS.", "O operador pode definir `xsd` em [flows.audit] no lastro.toml."),
)


class Demonstrativo(Issue, Body):
    """What a demonstrativo says and an audit does not know."""


class Recurso(Filing, Body):
    """The hospital's number for the appeal. The rest replaces what the demonstrativo gives, or lacks."""


class Message(Upload):
    file: File


class Contract(Upload):
    documents: Annotated[tuple[File, ...], Field(min_length=1)]
    """The contract and its addenda, which are known by their contents."""


class Showing(Contract):
    at: date | None = None
    """Only the terms in force on this day."""


class Confirmation(Contract):
    reason: str
    drop: tuple[int, ...] = ()
    """The numbers of the terms to leave out."""
    terms: File | None = None
    """A corrected terms file."""


@router.post("/audits/{case}/demonstrativo", response_class=Response, responses=shapes.BYTES)
def write_demonstrativo(caller: Runner, case: str, body: Demonstrativo) -> Response:
    """For the payer: the XML of a signed audit, checked against the operator's schemas if there are any."""
    return demonstrativo_of(caller, case, body)


@router.post("/appeals/{case}/recurso", response_class=Response, responses=shapes.BYTES)
def write_recurso(caller: Runner, case: str, body: Recurso) -> Response:
    """For the hospital: the XML of a `tiss-appeal` case or, where it takes several messages, a zip of them."""
    return recurso_of(caller, case, body)


@router.post("/tiss/validate", response_model=shapes.having("Inspection"), openapi_extra=takes(Message))
def validate_message(caller: Reader, body: Annotated[Message, Depends(sent(Message))], language: Lang) -> Json:
    """Check any TISS message against the XSD of its version, and check its hash."""
    if not (folder := schemas_of(caller)):
        raise _NO_SCHEMAS()
    return Json(inspect(sources_of([body.file])[0], folder).to_json(language))


@router.post("/contracts/terms", response_model=_Terms, openapi_extra=takes(Showing))
def show_terms(
    caller: Reader, body: Annotated[Showing, Depends(sent(Showing))], language: Lang, as_role: AsRole = None
) -> Json:
    """A contract's terms, proposed or confirmed. `yaml` is the file to correct."""
    listing = _listing(acting(caller, as_role), body)
    case = listing.case.to_json(language) if listing.case else {}
    return Json(case | listing.to_json(language, body.at) | {"yaml": listing.to_yaml()})


@router.post("/contracts/confirm", response_model=_Terms, openapi_extra=takes(Confirmation))
def confirm_terms(caller: Decider, body: Annotated[Confirmation, Depends(sent(Confirmation))], language: Lang) -> Json:
    """Confirm the proposal that waits. From then on, every audit under this contract applies it."""
    waiting = _listing(caller.lastro, body).case
    for review in waiting.reviews if waiting else ():
        caller.require_decider(review)
    confirmed = Contracts(caller.lastro).confirm(
        body.documents, by=caller.name, reason=body.reason, drop=body.drop, corrected=body.terms
    )
    return Json(confirmed.to_json(language))


def _listing(lastro: Lastro, contract: Contract) -> Listing:
    listing = Contracts(lastro).show(contract.documents)
    if listing.case:
        sight.require(lastro, listing.case.id)
    return listing
