"""Checking pairs of a premise and a hypothesis. A draft is checked like any flow's input."""

from typing import Annotated

from fastapi import APIRouter, Depends

from lastro.cases.case import Case
from lastro.cases.files import File
from lastro.flows.factcheck.flow import factcheck_pairs
from lastro.flows.factcheck.request import Pairs, read_pairs
from lastro.server import forms
from lastro.server.api import shapes
from lastro.server.api.asking import Upload, sent, takes
from lastro.server.api.replies import Json, Queuing
from lastro.server.callers import Runner
from lastro.server.uploads import scratch

router = APIRouter(tags=["flows"])


class PairsFile(Upload):
    pairs: File
    """JSON Lines, each with a `premise` and a `hypothesis`."""


@router.post("/factchecks/pairs", status_code=202, response_model=shapes.Case, openapi_extra=takes(PairsFile))
async def check_pairs(caller: Runner, body: Annotated[PairsFile, Depends(sent(PairsFile))], queuing: Queuing) -> Json:
    """Queue a case that says of each hypothesis whether its premise backs it."""

    def queue() -> Case:
        forms.find(caller, "factcheck")  # the operator may have turned it off
        fixed = caller.site.config.flow_settings(caller.tenant, "factcheck")
        with scratch() as folder:
            read = read_pairs(folder.put(body.pairs))
        pairs = Pairs(pairs=read.pairs, entailer=fixed.get("entailer", read.entailer))
        return caller.lastro.cases.submit(factcheck_pairs, pairs)

    return await queuing(queue)
