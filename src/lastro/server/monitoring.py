"""Health and metrics."""

from fastapi import APIRouter, FastAPI

from lastro.server.callers import TheSite

router = APIRouter(tags=["monitoring"])


def install(app: FastAPI) -> None:
    app.include_router(router)


@router.get("/healthz")
def health(site: TheSite) -> dict[str, str]:
    """Whether the server can reach its store. It needs no credential."""
    site.database.query("SELECT 1", {})
    return {"status": "ok"}
