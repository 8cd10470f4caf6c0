"""`lastro serve`."""

from typing import Annotated

import typer

from lastro.cli.session import Session


def serve(session: Session, port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Serve the console, the API and MCP, with a worker."""
    import threading

    import uvicorn

    from lastro.server.app import create_app
    from lastro.server.site import Site

    site = Site(session.lastro)
    threading.Thread(target=site.lastro.work, kwargs={"stop": site.stopping}, daemon=True).start()
    uvicorn.run(create_app(site), port=port, access_log=False, timeout_graceful_shutdown=3)
    site.stopping.set()
