"""A provider that is asked page by page."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from typing import Any, ClassVar

from pydantic import InstanceOf

from lastro import Problem
from lastro.capabilities import Http, Page, Reply, Unavailable, capability
from lastro.flows.voucher.config import ProviderConfig
from lastro.flows.voucher.connectors import http_for, named
from lastro.flows.voucher.providers.rows import dig
from lastro.flows.voucher.query import Window

_TIMEOUT = 30.0
_ATTEMPTS = 6

_NOT_A_PAGE = Problem(
    "voucher_not_a_page",
    en=(
        "What {url} answered has no list under `{field}`.",
        "Check the address, or say where it is in provedor.resposta.",
    ),
    pt=(
        "A resposta de {url} não tem uma lista em `{field}`.",
        "Confira o endereço, ou indique-a em provedor.resposta.",
    ),
    kind=Unavailable,
)


class Provider(ABC):
    """Subclass it as `class Mine(Provider, tipo="mine")`, and `provedor.tipo` can name it."""

    kinds: ClassVar[dict[str, type["Provider"]]] = {}
    """Private."""

    config: ProviderConfig

    def __init_subclass__(cls, tipo: str | None = None) -> None:
        if tipo:
            Provider.kinds[tipo] = cls

    def __init__(self, config: ProviderConfig) -> None:
        self.config = config

    @staticmethod
    def of(config: ProviderConfig) -> "Provider":
        """Private."""
        return named(Provider.kinds, config.tipo, "provedor.tipo")(config)

    @abstractmethod
    def page(self, window: Window, number: int, cursor: str | None) -> Page:
        """Transactions of every status, from page 1 on. `cursor` is what the page before gave."""

    @cached_property
    def http(self) -> Http:
        """For `url`, with the token, the rate limit and the retries."""
        return http_for(self, self.config, self.config.prazo or _TIMEOUT, attempts=_ATTEMPTS)


class HttpProvider(Provider, tipo="http"):
    def __init__(self, config: ProviderConfig) -> None:
        super().__init__(config)
        self._get = self.http.get
        self._given: dict[tuple[int, bytes], Page] = {}

    def page(self, window: Window, number: int, cursor: str | None) -> Page:
        names: Mapping[Any, str] = self.config.parametros
        place: dict[str, str | int] = {"cursor": cursor} if cursor else {"pagina": number}
        asked = {"inicio": window.inicio, "fim": window.fim, **place, "tamanho": self.config.tamanho_pagina}
        reply = self._get(
            params={names.get(name, name): value for name, value in asked.items() if names.get(name, name)}
        )
        key = number, sha256(reply.content).digest()
        if key in self._given:
            return self._given[key]
        page = self._parse(reply, cursor)
        # On another reading, an identical page has nothing new. Its first record is enough to stand for it.
        self._given[key] = replace(page, records=page.records[:1])
        return page

    def _parse(self, reply: Reply, cursor: str | None) -> Page:
        paths: Mapping[Any, str] = self.config.resposta
        body = reply.json()
        if isinstance(body, list) and len(body) == 1 and isinstance(body[0], dict) and "dados" in body[0]:
            body = body[0]  # a list of one page

        def field(name: str) -> Any:
            return dig(body, paths.get(name, name))

        if not isinstance(records := field("dados"), list):
            raise _NOT_A_PAGE(url=reply.url, field=paths.get("dados", "dados"))
        following = field("proximo_cursor")
        return Page(
            records,
            total_pages=_whole(field("total_paginas")),
            next_cursor=None if following in (None, "") else str(following),
            is_last=bool(cursor) and following in (None, ""),
            number=None if cursor else _whole(field("pagina")),
            total_records=_whole(field("total")) if "total" in paths else None,
        )


@capability("voucher.provider.page", version="1", effect=False)
def fetch_page(provider: Provider, window: Window, number: int, cursor: str | None) -> InstanceOf[Page]:
    """One page of a meal-voucher provider's transactions."""
    return provider.page(window, number, cursor)


def _whole(value: object) -> int | None:
    return int(text) if (text := str(value)).isdecimal() else None
