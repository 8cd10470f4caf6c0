"""Transactions from a provider's CSV, XLSX or JSON export."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256
from typing import Any

from lastro import Problem, Reason
from lastro.flows.voucher.config import ProviderConfig
from lastro.flows.voucher.day_order import check_day_order
from lastro.flows.voucher.providers.rows import AMOUNTS, Raw, as_raw, dig
from lastro.formats import exact_json, fold
from lastro.readers import Column, Row, Source

_SYNONYMS = {
    "id": ("id_transacao", "id_origem", "transacao", "nsu"),
    "valor": ("valor_brl", "valor_transacao", "montante"),
    "data": ("data_transacao", "data_hora", "data_credito"),
    "status": ("situacao",),
    "colaborador_id": ("colaborador", "id_externo", "funcionario"),
    "estabelecimento": ("movimentacao", "descricao"),
    "id_original": ("transacao_original",),
    "hora": ("horario",),
}
_CODES = ("id", "colaborador_id", "id_original", "mcc")
_CLOCK = re.compile(
    r"(?<![\d/.])(\d{1,2})[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d:?\d\d)?$", re.IGNORECASE
)
_LOAD = re.compile(r"\b(deposito|recarga|carga|credito de beneficio)\b")

_NOT_AN_EXPORT = Problem(
    "voucher_export",
    en=(
        "{file} is not an export of transactions: {cause}.",
        "Give a table, or JSON with a list of transactions or of pages that hold them under `dados`.",
    ),
    pt=(
        "{file} não é uma exportação de transações: {cause}.",
        "Informe uma tabela, ou um JSON com uma lista de transações ou de páginas que as tragam em `dados`.",
    ),
)


class Export:
    def __init__(self, source: Source, config: ProviderConfig) -> None:
        self._config = config
        self._days: list[tuple[Row, str]] = []
        self.notes: tuple[Reason, ...] = ()
        self.missing_pages: list[int] = []
        is_json = source.name.lower().endswith(".json") or (
            not source.is_table and source.text.lstrip()[:1] in ("[", "{")
        )
        self._paths: Mapping[Any, str] = config.campos if is_json else {}
        self._records = self._from_json(source) if is_json else self._from_table(source)

    def check_days(self, month: str) -> None:
        """Days read the wrong way round would be left for other months."""
        check_day_order(self._days, self._column("data").name, month)

    def rows(self) -> list[Raw]:
        rows = as_raw(self._records, self._config, self._paths)
        if self._config.gastos_negativos:
            rows = [_by_sign(row) for row in rows]
        return self._named_by_content(rows) if self._config.sem_id else rows

    def _named_by_content(self, rows: list[Raw]) -> list[Raw]:
        """Two equal lunches are both real, and a row has the same name in every export that holds its whole day."""
        seen, named = Counter[str](), []
        for row, record in zip(rows, self._records, strict=True):
            balance = as_raw([{"valor": dig(record, self._paths.get("saldo", "saldo"))}], self._config, {})[0].valor
            who = row.colaborador_id or self._config.colaborador
            when = datetime.fromisoformat(row.data).isoformat() if _is_iso(row.data) else row.data
            content = repr((when, row.valor, who, fold(row.estabelecimento), balance))
            seen[content] += 1
            named.append(row._replace(id=f"{sha256(content.encode()).hexdigest()[:20]}-{seen[content]}"))
        return named

    def _from_json(self, source: Source) -> list[Any]:
        try:
            document = exact_json.loads(source.text.rstrip("\0\x1a"))
        except ValueError as error:
            raise _NOT_AN_EXPORT(file=source.name, cause=error) from None
        where = self._config.resposta.get("dados", "dados")
        items: list[Any] = document if isinstance(document, list) else [document]
        if items and all(isinstance(dig(each, where), list) for each in items):
            numbers = {dig(each, "pagina") for each in items if type(dig(each, "pagina")) is int}
            last = max((total for each in items if type(total := dig(each, "total_paginas")) is int), default=0)
            self.missing_pages = [n for n in range(1, min(last, len(numbers) + 10) + 1) if n not in numbers]
            return [record for each in items for record in dig(each, where)]
        if items is not document or not all(isinstance(each, dict) for each in items):
            raise _NOT_AN_EXPORT(file=source.name, cause=f"`{where}`?")
        return list(items)

    def _from_table(self, source: Source) -> list[dict[str, Any]]:
        """The time decides the day in another zone, so ISO dates stay text, and other dates get their time back."""
        columns = {name: self._column(name) for name in (*Raw._fields, "hora", "saldo")}
        table = source.table(list(columns.values()), whole=True)
        self.notes = table.notes
        records = [{name: row[column.name] for name, column in columns.items()} for row in table]
        days: list[Row] = []
        if not self._config.formato_data and not all(_is_iso(record["data"]) for record in records):
            dated = self._column("data", "date")
            days = list(source.table([dated if name == "data" else column for name, column in columns.items()]))
            self._days = [(row, record["data"]) for row, record in zip(days, records, strict=True)]
        for index, record in enumerate(records):
            written = " ".join(filter(None, (record["data"], record["hora"])))
            if days:
                written = f"{days[index][columns['data'].name]}{_iso_time(written)}"
            elif record["hora"] and not self._config.formato_data:
                written = f"{record['data'][:10]}{_iso_time(written)}"
            record["data"] = written
        return records

    def _column(self, name: Any, kind: Any = None) -> Column:
        is_number = name in (*AMOUNTS, "saldo") and not self._config.decimal
        kind = kind or ("number" if is_number else "code" if name in _CODES else "text")
        header = self._config.campos.get(name)
        synonyms = () if header else _SYNONYMS.get(name, ())
        required = {"valor": True, "data": True, "id": not self._config.sem_id, "status": not self._config.status}
        return Column(header or name, kind, required=required.get(name, False), synonyms=synonyms)


def _by_sign(row: Raw) -> Raw:
    """On a card's statement spending is negative. Money that comes in is a load if it says so, else a refund."""
    if isinstance(row.valor, str):
        return row
    if row.valor <= 0:
        return row._replace(valor=-row.valor, tipo=row.tipo or "consumo")
    if _LOAD.search(fold(f"{row.tipo} {row.estabelecimento}")):
        return row._replace(tipo="carga")
    return row._replace(status="estornada" if fold(row.status) in ("", "aprovada") else row.status, tipo="consumo")


def _is_iso(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return text[4:5] == "-"


def _iso_time(written: str) -> str:
    if not (clock := _CLOCK.search(written)):
        return ""
    hour, minute, second, half, zone = clock.groups("")
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return f"T{hours:02}:{minute}:{second or '00'}{'Z' if zone.isalpha() else zone}"
