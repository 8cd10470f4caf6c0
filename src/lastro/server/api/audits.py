"""What people do with the audit of a hospital bill. It is started, and its result is read, like any other case."""

from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field, StrictBool

from lastro.cases.files import File
from lastro.flows.audit import Selection
from lastro.flows.audit.deciding.rulings import Action
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, Body, Upload, acting, sent, takes
from lastro.server.api.replies import Json, Once, Queuing
from lastro.server.audits import auditing
from lastro.server.callers import Decider, Given, Lang, Runner
from lastro.server.forms.month import MonthForm

router = APIRouter(prefix="/audits", tags=["audits"])

_Month = shapes.having("Month", totals=dict[str, str], lots=list[shapes.Object])


class Ruling(Body):
    choice: Action
    lines: Selection
    reason: str
    due: Annotated[str | None, Field(pattern=r"^[0-9]{1,15}(\.[0-9]{1,2})?$")] = None
    """For `part`, the amount to pay."""
    glosa: str | None = None
    """The code of what is refused."""
    precedent: StrictBool = False


class Sheet(Upload):
    sheet: File
    """The case's report.xlsx, filled in."""


class Reopening(Body):
    reason: str


@router.post("/months", status_code=202, response_model=_Month, openapi_extra=takes(None))
def audit_a_month(caller: Runner, given: Given, once: Once, language: Lang, as_role: AsRole = None) -> Json:
    """Queue a case for each lot in the zip `month`, with the audit's options. Sent again, it gives the totals."""
    form, lastro = MonthForm.of(caller), acting(caller, as_role)
    return once(lambda: form.start(lastro, given).to_json(language), 202)


@router.post("/{case}/decide", status_code=202, response_model=shapes.Case)
async def decide_items(caller: Decider, case: str, body: Ruling, queuing: Queuing) -> Json:
    """One ruling on some lines of the bill."""
    due = None if body.due is None else Decimal(body.due)
    return await queuing(
        lambda: auditing(caller, case).decide(
            case,
            body.choice,
            body.lines,
            by=caller.name,
            reason=body.reason,
            due=due,
            glosa=body.glosa,
            precedent=body.precedent,
        )
    )


@router.post("/{case}/sheet", status_code=202, response_model=shapes.Case, openapi_extra=takes(Sheet))
async def hand_sheet_back(
    caller: Decider, case: str, body: Annotated[Sheet, Depends(sent(Sheet))], queuing: Queuing
) -> Json:
    """Take the decisions that were filled into the spreadsheet: all of them, or none."""
    return await queuing(lambda: auditing(caller, case).hand_back(case, body.sheet, by=caller.name))


@router.post("/{case}/sign", status_code=202, response_model=shapes.Case)
async def sign_audit(caller: Decider, case: str, queuing: Queuing) -> Json:
    """Sign it off as it stands. Refused while any line is pending."""
    return await queuing(lambda: auditing(caller, case).sign(case, by=caller.name))


@router.post("/{case}/reopen", status_code=202, response_model=shapes.Case)
async def reopen_audit(caller: Decider, case: str, body: Reopening, queuing: Queuing) -> Json:
    """Take the signature off, so that it can change."""
    return await queuing(lambda: auditing(caller, case).reopen(case, by=caller.name, reason=body.reason))
