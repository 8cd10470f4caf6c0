"""Audit a hospital bill against its contract and its chart."""

from lastro.flows.audit.deciding.selection import Selection
from lastro.flows.audit.deciding.service import Audits
from lastro.flows.audit.export import save
from lastro.flows.audit.flow import audit
from lastro.flows.audit.report import Item, Report
from lastro.flows.audit.request import Request, read_files
from lastro.flows.audit.rules.own import Billed, Objection, own_rule

__all__ = [
    "Audits",
    "Billed",
    "Item",
    "Objection",
    "Report",
    "Request",
    "Selection",
    "audit",
    "own_rule",
    "read_files",
    "save",
]
