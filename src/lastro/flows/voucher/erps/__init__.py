"""Where batches go. Importing a connector's module is what makes its `tipo` known."""

from lastro.flows.voucher.erps import files, generic, tryton
from lastro.flows.voucher.erps.base import Copy, Erp, find_batch, read_master, send_batch

__all__ = ["Copy", "Erp", "files", "find_batch", "generic", "read_master", "send_batch", "tryton"]
