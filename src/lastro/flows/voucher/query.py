"""Stage 1: the window and the sources to read."""

from datetime import date, datetime, time, timedelta
from hashlib import sha256
from zoneinfo import ZoneInfo

from lastro import Value
from lastro.flows.voucher.config import Config, ErpConfig, LocalMaster, ProviderConfig


class Window(Value):
    """Two instants with the offsets that the company's zone had then. The end is not in it."""

    inicio: str
    fim: str

    @classmethod
    def of_days(cls, first: date, after_last: date, zone: str) -> "Window":
        """Private."""
        start, end = (datetime.combine(day, time(), ZoneInfo(zone)).isoformat() for day in (first, after_last))
        return cls(inicio=start, fim=end)

    @classmethod
    def of_day(cls, day: date, zone: str) -> "Window":
        """Private."""
        return cls.of_days(day, day + timedelta(1), zone)

    @classmethod
    def of_month(cls, month: str, zone: str) -> "Window":
        """Private."""
        return cls.of_days(first_day(month), first_day(next_month(month)), zone)


class Query(Value):
    janela: Window
    idempotency_key: str
    provedor: ProviderConfig
    erp: ErpConfig
    cadastros: LocalMaster


def plan_query(config: Config) -> Query:
    window = Window.of_month(config.competencia, config.fuso)
    key = sha256(f"{config.label} {window.inicio} {window.fim}".encode()).hexdigest()[:32]
    return Query(
        janela=window, idempotency_key=key, provedor=config.provedor, erp=config.erp, cadastros=config.cadastros
    )


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def month_of(day: date) -> str:
    return day.isoformat()[:7]


def next_month(month: str) -> str:
    return month_of(first_day(month) + timedelta(31))
