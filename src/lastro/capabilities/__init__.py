"""The one way to call an outside system: named, versioned capabilities, and the HTTP client behind them."""

from lastro.capabilities.declaration import Capability, capability
from lastro.capabilities.failures import Forbidden, OutcomeUnknown, Unavailable
from lastro.capabilities.http import Http
from lastro.capabilities.paging import Page, Pager
from lastro.capabilities.replies import Reply
from lastro.core.errors import NotSent, Withheld

__all__ = [
    "Capability",
    "Forbidden",
    "Http",
    "NotSent",
    "OutcomeUnknown",
    "Page",
    "Pager",
    "Reply",
    "Unavailable",
    "Withheld",
    "capability",
]
