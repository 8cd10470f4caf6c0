"""Private. A month of lots, from a folder or a zip: a case a lot, and totals over them all."""

from lastro.flows.audit.month.export import save_month as save_month
from lastro.flows.audit.month.run import audit_month as audit_month
from lastro.flows.audit.month.totals import Lot as Lot
from lastro.flows.audit.month.totals import Month as Month
from lastro.flows.audit.month.tree import is_month as is_month
from lastro.flows.audit.month.tree import read_month as read_month
