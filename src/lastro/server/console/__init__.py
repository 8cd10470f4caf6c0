"""Private. The console: pages for the people who decide, rendered here, which work without script."""

from fastapi import FastAPI

from lastro.server.console import (
    cases,
    demands,
    evidence,
    frame,
    inbox,
    knowledge,
    maps,
    quality,
    results,
    sign_in,
    starting,
)
from lastro.server.console.outcomes import Outcomes

_PAGES = (frame, sign_in, inbox, evidence, cases, starting, results, knowledge, demands, quality, maps)


def install(app: FastAPI) -> None:
    for module in _PAGES:
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", frame.Assets())
    app.state.outcomes = Outcomes()
    app.state.error_page = frame.error_page
