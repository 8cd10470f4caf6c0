"""The generic HTTP ERP: /cadastros, /lotes and /lotes/{lote_id}."""

from contextlib import suppress
from functools import cache
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from pydantic import ValidationError

from lastro import Problem
from lastro.capabilities import OutcomeUnknown, Unavailable
from lastro.flows.voucher.amounts import read_cents
from lastro.flows.voucher.batches import Batch, Reply
from lastro.flows.voucher.config import ErpConfig
from lastro.flows.voucher.connectors import LACKS, http_for
from lastro.flows.voucher.erps.base import Copy, Erp
from lastro.flows.voucher.master import Master
from lastro.formats import exact_json

_REFUSALS = (400, 413, 422)
_GLANCE_SECONDS = 1.5
_MOST_ERRORS = 20

_UNFIT = Problem(
    "voucher_erp_reply",
    en=("What {url} answered is not what was expected: {problem}.", "See whether the address is the ERP's."),
    pt=("A resposta de {url} não é a esperada: {problem}.", "Veja se o endereço é o do ERP."),
    kind=Unavailable,
)
_NO_PROTOCOL = Problem(
    "voucher_no_protocol",
    en=("{url} answered with neither a protocol nor errors.", "Look for the batch in the ERP."),
    pt=("{url} respondeu sem protocolo e sem erros.", "Procure o lote no ERP."),
    kind=OutcomeUnknown,
)


class HttpErp(Erp, tipo="http"):
    def __init__(self, config: ErpConfig) -> None:
        super().__init__(config)
        if not config.url:
            raise LACKS(field="erp.url", example='"url": "https://erp.example/api"')
        self._glance = http_for(self, config, min(self.timeout, _GLANCE_SECONDS), attempts=1)

    def master(self) -> Master:
        reply = self.http.get("cadastros")
        body = reply.json()
        try:
            return Master.model_validate(_without_nulls(body) | {"falha": None})
        except ValidationError as error:
            first = error.errors()[0]
            raise _UNFIT(url=reply.url, problem=f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None

    def send(self, batch: Batch) -> Reply:
        # The case's own record is what prevents a second send. This look only covers a store that was lost.
        with suppress(Unavailable):
            if copies := self._copies(batch, self._glance):
                return Reply(protocolo=copies[0].protocolo)
        key = {"Idempotency-Key": f'"{batch.lote_id}"'}
        reply = self.http.post("lotes", json=as_json(batch), headers=key, accept=_REFUSALS)
        try:
            body = _without_nulls(reply.json())
        except Unavailable:
            body = {}
        errors = _errors(body) or ((f"HTTP {reply.status} {reply.excerpt}",) if reply.status in _REFUSALS else ())
        if not (errors or body.get("protocolo")):
            raise _NO_PROTOCOL(url=reply.url)
        return Reply(protocolo=_protocol(body), erros=errors, status_http=reply.status)

    def find(self, batch: Batch) -> list[Copy]:
        return self._copies(batch, self.http)

    def _copies(self, batch: Batch, http: Any) -> list[Copy]:
        reply = http.get(f"lotes/{batch.lote_id}", accept=(404,))
        body = [] if reply.status == 404 else reply.json()
        found = [_without_nulls(each) for each in (body if isinstance(body, list) else [body])]
        if not all(each.keys() & {"protocolo", "linhas", "lote"} for each in found):
            raise _UNFIT(url=reply.url, problem=reply.excerpt)
        return [Copy(protocolo=_protocol(each), confere=_matches(batch, each)) for each in found]


def as_json(batch: Batch) -> dict[str, object]:
    """The lines are written here, since a million of them are too many for a general encoder."""
    code = cache(quoted)
    lines = ",".join(
        f'{{"historico":{quoted(history)},"conta_debito":{code(debit)},"conta_credito":{code(credit)},'
        f'"centro_custo":{code(centre) if centre else "null"},"valor":{cents // 100}.{cents % 100:02},'
        f'"referencia_externa":{quoted(reference)}}}'
        for history, debit, credit, centre, cents, reference, _, _ in batch.linhas
    )
    return {
        "lote_id": batch.lote_id,
        "competencia": batch.competencia,
        "data_lancamento": batch.data_lancamento.isoformat(),
        "linhas": exact_json.Verbatim(f"[{lines}]"),
    }


def _matches(batch: Batch, found: dict[str, Any]) -> bool:
    """An ERP that does not show the lines is taken at its protocol."""
    lines = _without_nulls(found.get("lote", found)).get("linhas")
    if _errors(found) or lines is None:
        return not _errors(found)
    try:
        theirs = [
            (
                str(each["referencia_externa"]),
                str(each["conta_debito"]),
                str(each["conta_credito"]),
                str(each.get("centro_custo") or ""),
                read_cents(each["valor"], ".") or 0,
            )
            for each in lines
        ]
    except (KeyError, TypeError):
        return False
    ours = [
        (reference, debit, credit, centre, cents) for _, debit, credit, centre, cents, reference, _, _ in batch.linhas
    ]
    return theirs == ours or sorted(theirs) == sorted(ours)


def _errors(body: dict[str, Any]) -> tuple[str, ...]:
    errors = body.get("erros") or []
    listed = errors[:_MOST_ERRORS] if isinstance(errors, list) else [errors]
    return tuple((each if isinstance(each, str) else exact_json.dumps(each))[:500] for each in listed)


def _protocol(body: dict[str, Any]) -> str | None:
    return str(body["protocolo"]) if body.get("protocolo") else None


def _without_nulls(body: object) -> dict[str, Any]:
    return {name: value for name, value in body.items() if value is not None} if isinstance(body, dict) else {}
