"""The app factory: one gate, then the routes of each part."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from lastro.core.errors import LastroError
from lastro.server import api, console, mcp, monitoring, problems
from lastro.server.gate import Gate
from lastro.server.site import Site


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Lastro",
        version=version("lastro"),
        docs_url=None,  # these pages load scripts from outside
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.site = site
    app.state.lifespans = []
    app.add_middleware(Gate, site=site)
    for kind in (LastroError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, problems.explain)
    monitoring.install(app)
    api.install(app)
    mcp.install(app)
    console.install(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """A part that must be running adds, to `app.state.lifespans`, a function that gives an async context manager."""
    async with AsyncExitStack() as running:
        for lifespan in app.state.lifespans:
            await running.enter_async_context(lifespan())
        yield
