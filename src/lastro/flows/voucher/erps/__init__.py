"""Private. Where batches go. Importing a connector's module is what makes its `tipo` known."""

from lastro.flows.voucher.erps import files as files
from lastro.flows.voucher.erps import generic as generic
from lastro.flows.voucher.erps import tryton as tryton
from lastro.flows.voucher.erps.base import Copy as Copy
from lastro.flows.voucher.erps.base import Erp as Erp
from lastro.flows.voucher.erps.base import find_batch as find_batch
from lastro.flows.voucher.erps.base import read_master as read_master
from lastro.flows.voucher.erps.base import send_batch as send_batch
