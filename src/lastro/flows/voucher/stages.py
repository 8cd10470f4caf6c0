"""What each stage hands on, as the JSON of its format. Long lists are iterators, and money is a `Decimal`."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from lastro import Case
from lastro.flows.voucher.advice import TITLES
from lastro.flows.voucher.amounts import BRL, FATES, HELD, PENDING, POSTED, RECEIVED, reais
from lastro.flows.voucher.batches import Batch, BatchRecord, Reply, Standing
from lastro.flows.voucher.closing import Closing, reconciliation_alerts
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.erps.generic import as_json as batch_as_json
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.providers.rows import AMOUNTS, Raw
from lastro.flows.voucher.query import Query, Window, month_of
from lastro.flows.voucher.runs import closing_in, closing_of, config_of
from lastro.flows.voucher.statement import Statement
from lastro.flows.voucher.transactions import Held, Normalised, Transaction
from lastro.formats import Language, exact_json

Json = dict[str, Any]

_ROUTINE = ("lote_a_aprovar", "lote_exportado")


class Stages:
    """Of a case that has got as far as its entries."""

    def __init__(self, case: Case, language: Language = "en", closing: Closing | None = None) -> None:
        self.case, self.language, self.closing = case, language, closing or closing_in(case)

    @classmethod
    def if_ready(cls, case: Case, language: Language = "en") -> "Stages | None":
        """Private."""
        return cls(case, language, closing) if (closing := closing_of(case)) else None

    def __getitem__(self, number: int) -> Any:
        stages = self.query, self.pages, self.master, self.transactions, self.reconciliation, self.entries, self.replies
        return (*stages, self.result)[number - 1]()

    def query(self) -> Json:
        query: Query = self._get(Query)
        source = query.provedor
        return {
            "parametros_consulta": [{**query.janela.model_dump(), "pagina": 1, "tamanho": source.tamanho_pagina}],
            "idempotency_key": query.idempotency_key,
            "headers_padrao": {"Accept": "application/json"},
            "endpoint": source.url or [file.name for file in source.arquivos],
            "criterios_filtro": {},  # a filter would hide reversals and other currencies
        }

    def pages(self) -> Iterator[Json]:
        statement: Statement = self._get(Statement)
        rows = self.case.read(statement.dados)
        for number, total, count in statement.paginas:
            yield {"dados": list(map(_record, islice(rows, count))), "pagina": number, "total_paginas": total}

    def master(self) -> Json:
        return dict(self._get(Master).model_dump(exclude={"falha"}, exclude_none=True))

    def transactions(self) -> Json:
        normalised: Normalised = self._get(Normalised)

        def every() -> Iterator[Transaction]:
            return (each for day in normalised.dias for each in self.case.read(day.transacoes))

        faulty = (Held.of(each, each.motivo, each.detalhe) for each in every() if each.motivo)
        return {
            "transacoes_normalizadas": (_normalised(each) for each in every() if not each.motivo),
            "inconsistencias": map(self._inconsistency, chain(self.case.read(normalised.inconsistencias), faulty)),
        }

    def reconciliation(self) -> Json:
        checked, zone = self.closing.reconciliacao, config_of(self.case).fuso
        divergent = checked.having("divergente")
        summary = {
            "total_ok": len(checked.having("ok")),
            "total_divergente": len(divergent),
            "total_nao_reconciliado": len(checked.having("nao_reconciliado")),
            "valor_divergente": sum((abs(day.diferenca or reais(0)) for day in divergent), reais(0)),
            "valor_tolerado": checked.diferenca_tolerada,
        }
        return {
            "reconciliacao": {
                "por_dia": [day.model_dump(exclude_defaults=True) for day in checked.por_dia],
                "sumario": summary,
            },
            "alertas": [each.say(self.language) for each in reconciliation_alerts(checked)],
            "itens_para_reconsulta": [Window.of_day(day.data, zone) for day in divergent],
        }

    def entries(self) -> Json:
        entries: Entries = self._get(Entries)
        return {
            "lotes": (batch_as_json(self.batch(each)) | {"idempotency_key": each.lote_id} for each in entries.lotes),
            "idempotency_keys": [batch.lote_id for batch in entries.lotes],
            "rejeicoes": map(self._inconsistency, self.case.read(entries.rejeicoes)),
        }

    def replies(self) -> Json:
        return {"retornos": [_reply(each) for each in self.closing.lotes if each.estado != "simulado"]}

    def result(self) -> Json:
        closing = self.closing
        waiting = {
            each: closing.sum(PENDING, each).centavos + closing.sum(HELD, each).centavos for each in closing.currencies
        }
        count = len(closing.retidas) + len(closing.outros_itens)
        return {
            "resumo": {
                "qtd_inconsistencias": count - sum(each.motivo in _ROUTINE for each in closing.outros_itens),
                "qtd_pendentes_humanas": count,
                "valor_pendente": reais(waiting.pop(BRL)),
                "valor_pendente_outras_moedas": {each: reais(cents) for each, cents in waiting.items() if cents},
                "qtd_lancadas": closing.sum(POSTED).quantidade,
                "valor_lancado": reais(closing.sum(POSTED).centavos),
                "valor_lancado_liquido": reais(closing.net_posted),
            },
            "propostas_correcao": closing.propostas_correcao,
            "itens_humanos": map(self._for_a_person, self.items()),
            "proximas_janelas_reprocesso": closing.proximas_janelas_reprocesso,
            "conservacao": {currency: _conservation(closing, currency) for currency in closing.currencies},
            "reconciliacao": self.reconciliation()["reconciliacao"],
            "alertas": [each.say(self.language) for each in closing.alertas],
            **self.replies(),
        }

    def to_json(self) -> Json:
        """The case's fields and its result and, for a dry run, the entries that it would post."""
        entries = self.entries() if config_of(self.case).simulacao else {}
        return self.case.to_json(self.language) | self.result() | entries

    def items(self) -> Iterator[Held]:
        """Everything that waits for a person."""
        return chain(self.case.read(self.closing.retidas), self.closing.outros_itens)

    def batch(self, record: BatchRecord) -> Batch:
        return Batch.of(record, self.case.read(record.transacoes))

    def _inconsistency(self, each: Held) -> Json:
        detail = TITLES[each.motivo]().say(self.language) + f": {each.detalhe}" * bool(each.detalhe)
        return {"id_origem": each.id_origem, "tipo": each.motivo, "detalhe": detail, **_amount(each)}

    def _for_a_person(self, each: Held) -> Json:
        advice = self.closing.advice[each.motivo, each.detalhe].say(self.language)
        about = {"data": each.data and str(each.data), "colaborador_id": each.colaborador_id or None}
        return {"id_origem": each.id_origem, "motivo": each.motivo, "recomendacao": advice, **_amount(each), **about}

    def _get(self, kind: object) -> Any:
        return self.case.get(kind)


def in_pieces(value: object) -> Iterator[str]:
    """As JSON text, without holding any iterator's items at once."""
    if isinstance(value, Iterator):
        yield "["
        yield from (", " * bool(index) + exact_json.dumps(each) for index, each in enumerate(value))
        yield "]"
    elif isinstance(value, dict) and value:
        for index, (key, each) in enumerate(value.items()):
            yield f"{', ' if index else '{'}{exact_json.dumps(key)}: "
            yield from in_pieces(each)
        yield "}"
    else:
        yield exact_json.dumps(value)


def _record(raw: Raw) -> Json:
    fields = {name: value for name, value in raw._asdict().items() if value != ""}
    return fields | {name: reais(cents) for name in AMOUNTS if isinstance(cents := fields.get(name), int)}


def _normalised(each: Transaction) -> Json:
    return {
        "id_origem": each.id_origem,
        "data_transacao": str(each.data),
        "competencia": month_of(each.data),
        "colaborador_id": each.colaborador_id,
        "colaborador_matricula": each.matricula or None,
        "centro_custo": each.rateio[0][0] if len(each.rateio) == 1 else None,
        **({"rateio": [centre for centre, _ in each.rateio]} if len(each.rateio) > 1 else {}),
        "estabelecimento": each.estabelecimento or None,
        "mcc": each.mcc or None,
        "valor_brl": reais(each.centavos) if each.moeda == BRL else None,
        "moeda": each.moeda,
        "status": each.status,
        **({"id_original": each.id_original} if each.id_original else {}),
        "hash_dedup": each.hash_dedup,
    }


def _amount(each: Held) -> Json:
    return {"valor": reais(each.centavos), "moeda": each.moeda}


def _reply(standing: Standing) -> Json:
    batch, reply = standing.lote, standing.retorno or Reply()
    size = {"quantidade": len(batch.transacoes), "valor": reais(batch.centavos)}
    return {"lote_id": batch.lote_id, "estado": standing.estado, **reply.model_dump(), **size}


def _conservation(closing: Closing, currency: str) -> Json:
    sums = (closing.sum(name, currency) for name in (RECEIVED, *FATES))
    return {each.destino: {"quantidade": each.quantidade, "valor": reais(each.centavos)} for each in sums}
