"""The knowledge base: search, documents, entities, permits and alerts."""

from fastapi import APIRouter

from lastro.server.console.knowledge import alerts, documents, entities, permits, search

router = APIRouter()
for _module in (search, documents, entities, permits, alerts):
    router.include_router(_module.router, prefix="/knowledge")
