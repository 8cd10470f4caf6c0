"""The result page of each of Lastro's own flows."""

from fastapi import APIRouter

from lastro.server.console.results import bill, claims, closing, digest, permit

__all__ = ["bill", "claims", "closing", "digest", "permit", "router"]

router = APIRouter()
router.include_router(bill.router)
router.include_router(closing.router)
