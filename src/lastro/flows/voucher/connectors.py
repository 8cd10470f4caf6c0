"""What providers and ERPs share: being found by name, and an HTTP client made from the configuration."""

import weakref
from collections.abc import Mapping
from typing import Any, TypeVar

from lastro import Problem
from lastro.capabilities import Http
from lastro.flows.voucher.config import Connection

T = TypeVar("T")

_UNKNOWN = Problem(
    "voucher_unknown_type",
    en=(
        '{field} is "{name}", and there is no such connector.',
        "Use one of {known}, or name the module that defines yours in LASTRO_CAPABILITIES.",
    ),
    pt=(
        '{field} é "{name}", e esse conector não existe.',
        "Use um destes: {known}; ou informe em LASTRO_CAPABILITIES o módulo que define o seu.",
    ),
)
LACKS = Problem(
    "voucher_setting",
    en=("The configuration needs a valid {field}.", "Write it as in: {example}"),
    pt=("A configuração precisa de um {field} válido.", "Escreva como em: {example}"),
)


def named(kinds: Mapping[str, T], name: str, field: str) -> T:
    if name not in kinds:
        raise _UNKNOWN(field=field, name=name, known=sorted(kinds))
    return kinds[name]


def http_for(owner: object, config: Connection, timeout: float, **options: Any) -> Http:
    """A client that closes when its owner goes."""
    http = Http(
        config.url,
        token_env=config.token_env,
        token_header=config.token_cabecalho,
        token_prefix="Bearer " if config.token_cabecalho.lower() == "authorization" else "",
        timeout=timeout,
        per_second=config.por_segundo,
        **options,
    )
    weakref.finalize(owner, http.close)
    return http
