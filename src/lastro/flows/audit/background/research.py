"""Open those inputs, and keep what concerns the bill."""

from collections.abc import Iterable, Iterator
from typing import Final

from lastro import File, Step
from lastro.flows.audit.background.authorisations import authorisations_for
from lastro.flows.audit.background.history import earlier_guides, other_lots
from lastro.flows.audit.background.model import Background
from lastro.flows.audit.background.protocols import guidance_for
from lastro.flows.audit.background.tuss import tuss_for
from lastro.flows.audit.bill import Bill
from lastro.flows.audit.documents import Document, distinct
from lastro.flows.audit.gathering import gather
from lastro.flows.audit.request import Request
from lastro.readers import Source

_FILES: Final = ("authorisations", "history", "tuss")
_LISTED: Final = (*_FILES, "invoices")
BACKGROUND = (*_FILES, "protocol")
"""What a role must be allowed to read, to call `look_up`."""


def listed(request: Request) -> Iterator[Document]:
    """For the report to say what the audit was given."""
    for part in _LISTED:
        for file in getattr(request, part):
            yield Document(
                part=part,
                name=file.name,
                version=file.sha256[:16],
                collection="",
                first_day=None,
                last_day=None,
                rows=None,
                unread=False,
            )


def look_up(request: Request, bill: Bill, step: Step) -> Background:
    """A file that cannot be read raises `InputError`, unless it is a protocol."""

    def once_each(files: Iterable[File]) -> list[Source]:
        return list({source.version: source for source in map(step.open, files)}.values())

    lots = other_lots(bill, once_each(request.history))
    tables, terms = tuss_for(bill, once_each(request.tuss))
    protocols = distinct(gather("protocol", request, bill, step))
    guidance, unread = guidance_for(bill, protocols)
    return Background(
        authorisations=authorisations_for(bill, once_each(request.authorisations)),
        earlier=tuple(earlier_guides(bill, lots)),
        other_lots=len(lots),
        tuss_tables=tables,
        tuss_terms=terms,
        guidance=guidance,
        protocols=len(protocols),
        unread_protocols=unread,
    )
