"""The one way to call an outside system: named, versioned capabilities, and the HTTP client behind them."""

from lastro.capabilities.declaration import Capability, capability
from lastro.capabilities.failures import Forbidden, OutcomeUnknown, Unavailable
from lastro.capabilities.http import Http
from lastro.capabilities.paging import Page, Pager
from lastro.capabilities.replies import Reply

__all__ = ["Capability", "Forbidden", "Http", "OutcomeUnknown", "Page", "Pager", "Reply", "Unavailable", "capability"]
