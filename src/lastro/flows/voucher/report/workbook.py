"""The spreadsheet: the proof, the days with their chart, and every held item, batch and entry."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lastro.flows.voucher.amounts import BRL, FATES, RECEIVED, reais
from lastro.flows.voucher.batches import Reply
from lastro.flows.voucher.erps.files import as_cells
from lastro.flows.voucher.report.words import ENTRY_COLUMNS, Words
from lastro.flows.voucher.runs import config_of
from lastro.flows.voucher.stages import Stages
from lastro.reports import Cell, day_format, workbook, write_table

Rows = Iterator[Sequence[Cell]]


def as_xlsx(stages: Stages, words: Words) -> bytes:
    content = io.BytesIO()
    with workbook(content, streaming=True) as book:

        def table(name: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Any:
            return write_table(book, words[name], [words[each] for each in columns], rows, words.language)

        table("summary", ("title", "count", "value", "currency"), _summary(stages, words))
        days = table(
            "days", ("day", "expected", "found", "difference", "count", "expected_count", "state"), _days(stages, words)
        )
        if count := len(stages.closing.reconciliacao.por_dia):
            days.insert_chart(1, 8, _chart(book, count, words))
        table("matters", ("id", "day", "employee", "value", "currency", "motive", "advice"), _items(stages, words))
        table("batches", ("batch", "day", "count", "value", "state", "protocol"), _batches(stages, words))
        table("entries", (*ENTRY_COLUMNS, "state"), _entries(stages, words))
    return content.getvalue()


def _summary(stages: Stages, words: Words) -> Rows:
    closing, config = stages.closing, config_of(stages.case)
    for each in (closing.sum(name, currency) for currency in closing.currencies for name in (RECEIVED, *FATES)):
        yield words[each.destino], each.quantidade, reais(each.centavos), each.moeda
    yield ()
    yield words["net_posted"], None, reais(closing.net_posted), BRL
    yield ()
    yield (words["conservation"],)
    yield (f"{words['month']} {config.label}. {words['case']} {stages.case.id}. {words['dry_run'] * config.simulacao}",)
    yield from ((words.say(each),) for each in closing.alertas)


def _days(stages: Stages, words: Words) -> Rows:
    for day in stages.closing.reconciliacao.por_dia:
        amounts = day.total_esperado, day.total_transacoes, day.diferenca
        yield day.data, *amounts, day.quantidade, day.quantidade_esperada, words[f"day.{day.verdict}"]


def _items(stages: Stages, words: Words) -> Rows:
    for name, day, employee, cents, currency, motive, detail in stages.items():
        advice = stages.closing.advice[motive, detail]
        yield name, day, employee, reais(cents), currency, words.motive(motive), words.say(advice)


def _batches(stages: Stages, words: Words) -> Rows:
    for each in stages.closing.lotes:
        batch, reply = each.lote, each.retorno or Reply()
        size = len(batch.transacoes), reais(batch.centavos)
        yield (
            batch.lote_id,
            batch.data_lancamento,
            *size,
            words[f"batch.{each.estado}"],
            reply.protocolo or reply.arquivo,
        )


def _entries(stages: Stages, words: Words) -> Rows:
    for each in stages.closing.lotes:
        batch, state = stages.batch(each.lote), words[f"batch.{each.estado}"]
        yield from ([*as_cells(batch, line), state] for line in batch.linhas)


def _chart(book: Any, days: int, words: Words) -> Any:
    chart, sheet = book.add_chart({"type": "column"}), words["days"]
    for column, label, colour in ((1, "expected", "#9AA5B5"), (2, "found", "#1A54A8")):
        cells = {"categories": [sheet, 1, 0, days, 0], "values": [sheet, 1, column, days, column]}
        chart.add_series({"name": words[label], "fill": {"color": colour}, **cells})
    chart.set_title({"name": words["chart"], "name_font": {"size": 12}})
    chart.set_x_axis({"num_format": day_format(words.language)})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 900, "height": 380})
    return chart
