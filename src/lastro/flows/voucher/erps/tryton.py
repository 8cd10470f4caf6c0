"""Tryton, over its REST API. It has no idempotency and no external reference, so a move's description is its key."""

import json
import threading
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from lastro.flows.voucher.amounts import cents_of, reais
from lastro.flows.voucher.batches import Batch, Line, Reply
from lastro.flows.voucher.config import Account, CostCentre, ErpConfig
from lastro.flows.voucher.connectors import LACKS, http_for
from lastro.flows.voucher.erps.base import Copy, Erp
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.query import month_of

Side = tuple[str, str, int]
"""An account, the cost centre if it is this side's, and the debit in centavos, negative for a credit."""

_MOVE_FIELDS = [
    "state", "number", "date", "lines.debit", "lines.credit", "lines.account.code", "lines.analytic_lines.debit",
    "lines.analytic_lines.credit", "lines.analytic_lines.account.code",
]  # fmt: skip


class _Missing(Exception):
    """Something that the move refers to is not in Tryton."""


class Tryton(Erp, tipo="tryton"):
    """A move is created and then posted, in two transactions. Only the oldest draft under a key is ever posted."""

    timeout = 60.0
    settle = 60.0
    batch_size = 100

    def __init__(self, config: ErpConfig) -> None:
        super().__init__(config)
        if not (config.url and config.empresa and config.diario):
            example = '"url": "http://HOST:8000/DATABASE", "empresa": 1, "diario": "VR", "token_env": "TRYTON_KEY"'
            raise LACKS(field="erp.url, erp.empresa, erp.diario", example=example)
        self.http = http_for(
            self, config, self.timeout, headers={"X-Tryton-Context": _packed({"company": config.empresa})}
        )
        self._own = ["company", "=", config.empresa]
        self._numbering = threading.Lock()

    def master(self) -> Master:
        accounts = self._search("account.account", [self._own], "code", "name", "type", "closed")
        centres = self._search(
            "analytic_account.account", [self._own, ["type", "=", "normal"]], "code", "name", "state"
        )
        months = {month for period in self._periods(["state", "=", "open"]) for month in _months(period)}
        return Master(
            contas=tuple(
                Account(codigo=each["code"], nome=each["name"], ativa=not each["closed"], analitica=bool(each["type"]))
                for each in accounts
                if each["code"]
            ),
            centros_custo=tuple(
                CostCentre(codigo=each["code"], nome=each["name"], ativo=each["state"] != "closed")
                for each in centres
                if each["code"]
            ),
            periodos_abertos=tuple(sorted(months)),
        )

    def send(self, batch: Batch) -> Reply:
        """Tryton's errors are prose, so each step is judged by the state that it leaves."""
        if not self._moves(batch):
            try:
                created = self.http.post("rest/model/account.move?f=id", json=self._move(batch), accept=(400,))
            except _Missing as missing:
                return Reply(erros=(str(missing),))
            if created.status == 400:
                return Reply(erros=(created.excerpt,), status_http=400)
        moves, refusal = self._moves(batch), ""
        if all(move["state"] == "draft" for move in moves):
            with self._numbering:  # parallel posts would only contend for the sequence of move numbers
                refusal = self.http.post(
                    f"rest/model/account.move/{moves[0]['id']}/post", json={}, accept=(400,)
                ).excerpt
            moves = self._moves(batch)
        for draft in (move for move in moves if move["state"] == "draft"):  # it would block the period's closing
            self.http.request("DELETE", f"rest/model/account.move/{draft['id']}")
        posted = [move for move in moves if move["state"] != "draft"]
        return (
            Reply(protocolo=posted[0]["number"], status_http=200)
            if posted
            else Reply(erros=(refusal,), status_http=400)
        )

    def find(self, batch: Batch) -> list[Copy]:
        ours = Counter(side for line in batch.linhas for side in _sides(line))
        return [
            Copy(
                protocolo=move["number"],
                confere=_day(move["date"]) == batch.data_lancamento and Counter(map(_side, move["lines"])) == ours,
                rascunho=move["state"] == "draft",
            )
            for move in self._moves(batch, *_MOVE_FIELDS)
        ]

    def _move(self, batch: Batch) -> dict[str, Any]:
        day, sides = batch.data_lancamento, [(line, side) for line in batch.linhas for side in _sides(line)]
        periods = self._periods(["start_date", "<=", _tagged(day)], ["end_date", ">=", _tagged(day)])
        if not periods:
            raise _Missing(f"account.period: {day}")
        accounts = self._ids("account.account", {account for _, (account, _, _) in sides}, self._own)
        centres = self._ids("analytic_account.account", {centre for _, (_, centre, _) in sides if centre}, self._own)

        def move_line(line: Line, side: Side) -> dict[str, Any]:
            account, centre, cents = side
            amounts = {"debit": str(reais(max(cents, 0))), "credit": str(reais(max(-cents, 0)))}
            analytic = [{"account": centres[centre], "date": day.isoformat(), **amounts}] if centre else []
            text = f"{line.historico} [{line.referencia_externa}]"
            return {
                "account": accounts[account],
                "description": _one_line(text),
                **amounts,
                "analytic_lines": [["create", analytic]],
            }

        return {
            "company": self.config.empresa,
            "journal": self._ids("account.journal", {self.config.diario})[self.config.diario],
            "period": periods[0]["id"],
            "date": day.isoformat(),
            "description": batch.lote_id,
            "lines": [["create", [move_line(line, side) for line, side in sides]]],
        }

    def _moves(self, batch: Batch, *fields: str) -> list[dict[str, Any]]:
        found = self._search(
            "account.move", [self._own, ["description", "=", batch.lote_id]], *fields or ("state", "number")
        )
        return sorted(found, key=lambda move: move["id"])

    def _periods(self, *conditions: list[Any]) -> list[dict[str, Any]]:
        domain = [["fiscalyear.company", "=", self.config.empresa], ["type", "=", "standard"], *conditions]
        return self._search("account.period", domain, "start_date", "end_date")

    def _ids(self, model: str, codes: set[str], *conditions: list[Any]) -> dict[str, int]:
        """References are database ids, which differ between installations."""
        found = self._search(model, [["code", "in", sorted(codes)], *conditions], "code")
        if unclear := sorted(code for code in codes if sum(each["code"] == code for each in found) != 1):
            raise _Missing(f"{model}: {', '.join(unclear)}")
        return {each["code"]: each["id"] for each in found}

    def _search(self, model: str, domain: list[Any], *fields: str) -> list[dict[str, Any]]:
        query = "&".join([f"d={_packed(domain)}", *(f"f={field}" for field in fields)])
        return list(self.http.get(f"rest/model/{model}?{query}").json())


def _sides(line: Line) -> tuple[Side, Side]:
    on_debit, on_credit = ("", line.centro_custo) if line.credita_resultado else (line.centro_custo, "")
    return (line.conta_debito, on_debit, line.centavos), (line.conta_credito, on_credit, -line.centavos)


def _side(line: dict[str, Any]) -> Side:
    """Tryton posts a line whose cost centres fall short of it, so that counts here as having none."""
    analytic = line["analytic_lines"] or []
    is_whole = len(analytic) == 1 and _net(analytic[0]) == _net(line)
    return line["account"]["code"], analytic[0]["account"]["code"] if is_whole else "", _net(line)


def _net(line: dict[str, Any]) -> int:
    return cents_of(Decimal(line["debit"]["decimal"]) - Decimal(line["credit"]["decimal"]))


def _months(period: dict[str, Any]) -> Iterator[str]:
    start, end = _day(period["start_date"]), _day(period["end_date"])
    return (month_of(start + timedelta(days)) for days in range((end - start).days + 1))


def _day(tagged: dict[str, int]) -> date:
    return date(tagged["year"], tagged["month"], tagged["day"])


def _tagged(day: date) -> dict[str, object]:
    return {"__class__": "date", "year": day.year, "month": day.month, "day": day.day}


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _packed(value: object) -> str:
    return urlsafe_b64encode(json.dumps(value).encode()).decode()
