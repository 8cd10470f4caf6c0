"""Private. The knowledge base: search, documents, entities, permits and alerts."""

from fastapi import APIRouter

from lastro.server.console.knowledge import alerts, documents, entities, permits, search, sheets

router = APIRouter()
for _module in (search, documents, entities, permits, sheets, alerts):
    router.include_router(_module.router, prefix="/knowledge")
