"""Post a month of meal-voucher transactions to an ERP, to the centavo and exactly once."""

from lastro.flows.voucher.batches import Batch, Line, Reply
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.erps import Copy, Erp
from lastro.flows.voucher.erps.files import FileErp
from lastro.flows.voucher.flow import voucher
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.providers.api import Provider
from lastro.flows.voucher.report import save
from lastro.flows.voucher.runs import apply, read_config, run
from lastro.flows.voucher.stages import Stages

__all__ = [
    "Batch",
    "Config",
    "Copy",
    "Erp",
    "FileErp",
    "Line",
    "Master",
    "Provider",
    "Reply",
    "Stages",
    "apply",
    "read_config",
    "run",
    "save",
    "voucher",
]
