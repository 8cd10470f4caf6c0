"""Reading many rows by their keys, in SQL that both stores speak."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from lastro.store import Store, Transaction

_NAMES = [f"k{place}" for place in range(128)]


def among(store: Store | Transaction, sql: str, keys: Sequence[object], /, **parameters: Any) -> list[tuple[Any, ...]]:
    """Run a query that says `IN :keys`. It may take several statements, so the rows have no order."""
    rows = []
    for start in range(0, len(keys), len(_NAMES)):
        some = list(keys[start : start + len(_NAMES)])
        size = -(-len(some) // 8) * 8  # few distinct statements, so that they stay prepared
        some += some[:1] * (size - len(some))
        rows += store.query(_spelled_out(sql, size), **parameters, **dict(zip(_NAMES, some, strict=False)))
    return rows


@cache
def _spelled_out(sql: str, size: int) -> str:
    return sql.replace(":keys", f"(:{', :'.join(_NAMES[:size])})")
