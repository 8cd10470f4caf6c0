"""Audit a hospital bill against its contract and its chart."""

from lastro.flows.audit.export import save
from lastro.flows.audit.flow import audit
from lastro.flows.audit.report import Item, Report
from lastro.flows.audit.request import Request, read_files

__all__ = ["Item", "Report", "Request", "audit", "read_files", "save"]
