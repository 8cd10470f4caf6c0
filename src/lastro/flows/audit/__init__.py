"""Audit a hospital bill against its contract and its chart."""

from lastro.flows.audit.export import save
from lastro.flows.audit.flow import Request, audit
from lastro.flows.audit.report import Item, Report

__all__ = ["Item", "Report", "Request", "audit", "save"]
