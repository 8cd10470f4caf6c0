"""What the flow asks of an ERP, and the capabilities through which it asks."""

from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import ClassVar

from pydantic import InstanceOf

from lastro import Value
from lastro.capabilities import Http, capability
from lastro.flows.voucher.batches import Batch, Reply
from lastro.flows.voucher.config import ErpConfig
from lastro.flows.voucher.connectors import http_for, named
from lastro.flows.voucher.master import Master


class Copy(Value):
    """Something that the ERP holds under a batch's id."""

    protocolo: str | None
    confere: bool = True
    """Its lines are the batch's."""
    rascunho: bool = False


class Erp(ABC):
    """Subclass it as `class Mine(Erp, tipo="mine")`, and `erp.tipo` can name it. Threads share an instance."""

    kinds: ClassVar[dict[str, type["Erp"]]] = {}
    """Private."""
    timeout: float = 5.0
    settle: float = 5.0
    batch_size: int = 2000
    exports: bool = False
    """It only writes a file, which a person imports."""

    config: ErpConfig

    def __init_subclass__(cls, tipo: str | None = None) -> None:
        if tipo:
            Erp.kinds[tipo] = cls

    def __init__(self, config: ErpConfig) -> None:
        self.config = config
        self.timeout = config.prazo or self.timeout
        self.settle = self.settle if config.acomodacao is None else config.acomodacao

    @staticmethod
    def of(config: ErpConfig) -> "Erp":
        """Private."""
        return _shared(named(Erp.kinds, config.tipo, "erp.tipo"), config.model_dump_json())

    def master(self) -> Master:
        """Whatever it leaves out must come from `cadastros` in the configuration."""
        return Master()

    @abstractmethod
    def send(self, batch: Batch) -> Reply:
        """Post it. Answer with `erros` only if it was surely refused, and raise if the outcome is unknown."""

    @abstractmethod
    def find(self, batch: Batch) -> list[Copy]:
        """Everything held under `batch.lote_id`. Raise if that cannot be told: an empty list allows another send."""

    @cached_property
    def http(self) -> Http:
        """For `url`, with the token and the rate limit. It retries only what reads."""
        return http_for(self, self.config, self.timeout)


@capability("voucher.erp.master", version="1", effect=False)
def read_master(erp: ErpConfig) -> Master:
    """An ERP's accounts, cost centres, employees and periods."""
    return Erp.of(erp).master()


@capability("voucher.erp.find", version="1", effect=False)
def find_batch(erp: ErpConfig, batch: InstanceOf[Batch]) -> list[Copy]:
    """What an ERP holds under a batch's id."""
    return Erp.of(erp).find(batch)


@capability("voucher.erp.send", version="1", effect=True)
def send_batch(erp: ErpConfig, batch: InstanceOf[Batch]) -> Reply:
    """Post a batch of entries to an ERP, or export it."""
    return Erp.of(erp).send(batch)


@lru_cache(maxsize=8)
def _shared(kind: type[Erp], config: str) -> Erp:
    """One for all the batches of a run, so that they share its connections and its rate limit."""
    return kind(ErpConfig.model_validate_json(config))
