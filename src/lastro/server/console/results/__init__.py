"""The result page of each of Lastro's own flows."""

from fastapi import APIRouter

from lastro.server.console.results import bill, claims, closing, digest, permit, terms

__all__ = ["bill", "claims", "closing", "digest", "permit", "router", "terms"]

router = APIRouter()
router.include_router(bill.router)
router.include_router(closing.router)
router.include_router(digest.router)
router.include_router(terms.router)
