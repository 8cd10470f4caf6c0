"""Private. MCP, for outside agents. It reads and works on demands. No tool decides, writes a fact or starts a case."""

from fastapi import FastAPI, Response
from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from lastro.core.wording import Language
from lastro.server import problems, refusals
from lastro.server.access.roles import Permission
from lastro.server.callers import Reader
from lastro.server.mcp.tools import Agent, server_for
from lastro.server.site import Caller
from lastro.workspace import Lastro


def serve_stdio(lastro: Lastro, language: Language) -> None:
    """As the workspace's principal, until the client closes standard input."""
    server_for(lambda context: Agent(lastro, language)).run("stdio")


def install(app: FastAPI) -> None:
    """Each request stands alone, so any server can take it and a revoked token stops at once."""
    server = server_for(_agent_behind)
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=app.state.site.config.server.max_body_mb * 1_000_000,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # the gate has checked
    )
    app.state.lifespans.append(server.session_manager.run)

    @app.post("/mcp", include_in_schema=False)
    async def mcp(caller: Reader) -> Response:
        if caller.credential.kind != "token":
            raise refusals.UNAUTHENTICATED()
        return _HandedOver(server.session_manager.handle_request)


class _HandedOver(Response):
    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)


def _agent_behind(context: Context) -> Agent:
    request = context.request_context.request
    assert isinstance(request, Request)
    caller: Caller = request.state.caller
    return Agent(caller.lastro, problems.language(request), lambda: caller.require(Permission.DEMAND))
