"""A month of lots, from a folder or a zip: a case a lot, and totals over them all."""

from lastro.flows.audit.month.export import save_month
from lastro.flows.audit.month.run import audit_month
from lastro.flows.audit.month.totals import Lot, Month
from lastro.flows.audit.month.tree import is_month, read_month

__all__ = ["Lot", "Month", "audit_month", "is_month", "read_month", "save_month"]
