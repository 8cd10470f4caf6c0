"""The dependency that gives a route its caller, after checking the one permission that the route names."""

import hmac
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from lastro.core.wording import Language
from lastro.server import problems, refusals
from lastro.server.access.roles import Permission
from lastro.server.gate import SAFE_METHODS
from lastro.server.site import Caller, Site
from lastro.server.uploads import given_in

_BEARER = HTTPBearer(auto_error=False, description="From `lastro token create`.")  # for the API description


@dataclass(frozen=True)
class Needs:
    permission: Permission | None
    """None asks only for a credential."""

    async def __call__(self, request: Request, _: Annotated[object, Depends(_BEARER)] = None) -> Caller:
        caller: Caller | None = request.state.caller
        if caller is None:
            raise refusals.UNAUTHENTICATED()
        if caller.credential.kind == "session" and request.method not in SAFE_METHODS:
            sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
            if not (isinstance(sent, str) and hmac.compare_digest(sent.encode(errors="replace"), caller.csrf.encode())):
                raise refusals.FORGED()
        if self.permission:
            caller.require(self.permission)
        return caller


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _language(request: Request) -> Language:
    return problems.language(request)


Anyone = Annotated[Caller, Depends(Needs(None))]
Reader = Annotated[Caller, Depends(Needs(Permission.READ))]
Demander = Annotated[Caller, Depends(Needs(Permission.DEMAND))]
Decider = Annotated[Caller, Depends(Needs(Permission.DECIDE))]
Runner = Annotated[Caller, Depends(Needs(Permission.RUN))]
Feeder = Annotated[Caller, Depends(Needs(Permission.FEED))]
Curator = Annotated[Caller, Depends(Needs(Permission.CURATE))]
Attester = Annotated[Caller, Depends(Needs(Permission.ATTEST))]
Monitor = Annotated[Caller, Depends(Needs(Permission.MONITOR))]
Administrator = Annotated[Caller, Depends(Needs(Permission.ADMINISTER))]

TheSite = Annotated[Site, Depends(_site)]
Given = Annotated[dict[str, Any], Depends(given_in)]
Lang = Annotated[Language, Depends(_language)]
