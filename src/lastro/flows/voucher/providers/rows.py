"""A provider's record under the flow's field names. Only its amounts are read here, where their notation is known."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from lastro.flows.voucher.amounts import read_cents
from lastro.flows.voucher.config import ProviderConfig

AMOUNTS = ("valor", "taxa", "desconto")


class Raw(NamedTuple):
    """What is absent is empty. An amount is in centavos, or else the text that could not be read as one."""

    id: str
    valor: int | str
    data: str
    status: str
    moeda: str
    colaborador_id: str
    estabelecimento: str
    id_original: str
    mcc: str
    tipo: str
    taxa: int | str
    desconto: int | str


def as_raw(records: Sequence[Any], config: ProviderConfig, paths: Mapping[Any, str]) -> list[Raw]:
    """`paths` says where a field is in a record, if not under its own name."""
    records = [each if isinstance(each, dict) else {} for each in records]
    present, blank = set[str]().union(*records), [""] * len(records)
    mark, scale = config.decimal, 1 if config.em_centavos else 100

    def column(name: str) -> Sequence[Any]:
        path = paths.get(name, name)
        if path in present:
            values: list[Any] = list(map(dict.get, records, repeat(path)))
        elif "." in path:
            values = [dig(each, path) for each in records]
        else:
            return blank
        if name in AMOUNTS:
            return [_text(each) if (cents := read_cents(each, mark, scale)) is None else cents for each in values]
        try:
            "".join(values).encode()
        except (TypeError, UnicodeError):  # not all are plain text
            return ["" if each is None else _text(each) for each in values]
        return list(map(str.strip, values))

    return list(map(tuple.__new__, repeat(Raw), zip(*map(column, Raw._fields), strict=True)))


def dig(document: Any, path: str) -> Any:
    """The value at a dotted path, or None."""
    for key in filter(None, path.split(".")):
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _text(value: object) -> str:
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
