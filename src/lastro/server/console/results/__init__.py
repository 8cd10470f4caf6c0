"""Private. The result page of each of Lastro's own flows."""

from fastapi import APIRouter

from lastro.server.console.results import bill as bill
from lastro.server.console.results import claims as claims
from lastro.server.console.results import closing as closing
from lastro.server.console.results import digest as digest
from lastro.server.console.results import permit as permit
from lastro.server.console.results import terms as terms

router = APIRouter()
router.include_router(bill.router)
router.include_router(closing.router)
router.include_router(digest.router)
router.include_router(terms.router)
