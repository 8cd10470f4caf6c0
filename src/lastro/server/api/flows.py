"""Starting a case of any flow that the operator offers."""

from fastapi import APIRouter

from lastro.server import forms
from lastro.server.api import shapes
from lastro.server.api.asking import AsRole, acting, takes
from lastro.server.api.replies import Json, Queuing
from lastro.server.callers import Given, Lang, Reader, Runner

router = APIRouter(tags=["flows"])


@router.get("/flows", response_model=shapes.having("Flows", flows=list[shapes.Form]))
def list_flows(caller: Reader, language: Lang) -> Json:
    """The flows that this tenant may start, each with the fields that it takes."""
    return Json({"flows": [form.to_json(language) for form in forms.offered(caller)]})


@router.post("/flows/{flow}/cases", status_code=202, response_model=shapes.Case, openapi_extra=takes(None))
async def start_case(caller: Runner, flow: str, given: Given, queuing: Queuing, as_role: AsRole = None) -> Json:
    """Queue a case, from JSON or a multipart upload. Once it has a result, the answer has that too."""
    return await queuing(lambda: forms.find(caller, flow).start(acting(caller, as_role), given))
