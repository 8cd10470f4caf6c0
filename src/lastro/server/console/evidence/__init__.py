"""Private. Opening a citation on its passage."""

from lastro.server.console.evidence.routes import router as router
