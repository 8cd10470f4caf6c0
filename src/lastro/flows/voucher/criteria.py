"""By what each role's work is accepted. Each yields what is missing."""

from collections.abc import Iterator

from lastro import Reason, Wording
from lastro.flows.voucher.advice import Suggestions
from lastro.flows.voucher.amounts import reais
from lastro.flows.voucher.batches import Standing
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.posting import Clearance, Imports, Rechecked, Shipment
from lastro.flows.voucher.query import Query, next_month
from lastro.flows.voucher.reconciliation import Reconciliation
from lastro.flows.voucher.statement import Statement
from lastro.flows.voucher.transactions import Normalised

_OTHER_WINDOW = Wording(
    "voucher.other_window", en="The window is not the whole of {month}.", pt="A janela não é o mês {month} inteiro."
)
_PAGES_DIFFER = Wording(
    "voucher.pages_differ",
    en="The pages had {read} records, and {kept} were kept.",
    pt="As páginas tinham {read} registros, e {kept} foram guardados.",
)
_REOPENED = Wording(
    "voucher.period_reopened", en="{month} was declared closed, and is open.", pt="{month} foi fechado, e está aberto."
)
_UNCHECKED = Wording(
    "voucher.day_unchecked",
    en="{day:date} was not checked with its own total.",
    pt="{day:date} não foi conferido com o próprio total.",
)
_MADE_UP = Wording(
    "voucher.mapping_made_up",
    en="The proposal for {id} does not lead from an unknown id to an employee.",
    pt="A proposta para {id} não leva de um id desconhecido a um colaborador.",
)
_UNAPPROVED = Wording(
    "voucher.unapproved",
    en="It clears a dry run, or more than the limit without listing the batches for a person.",
    pt="Libera uma simulação, ou valor acima do limite sem listar os lotes para uma pessoa.",
)
_STRAY_BATCH = Wording(
    "voucher.stray_batch",
    en="Batch {batch} is empty, repeated, or not among those that this step was given.",
    pt="O lote {batch} está vazio, repetido, ou não é dos que esta etapa recebeu.",
)


def covers_the_month(query: Query, config: Config) -> Iterator[Reason]:
    month = config.competencia
    if (query.janela.inicio[:10], query.janela.fim[:10]) != (f"{month}-01", f"{next_month(month)}-01"):
        yield _OTHER_WINDOW(month=month)


def keeps_every_page(statement: Statement) -> Iterator[Reason]:
    if (read := sum(page.quantidade for page in statement.paginas)) != len(statement.dados):
        yield _PAGES_DIFFER(read=read, kept=len(statement.dados))


def keeps_closed_periods_closed(master: Master, query: Query) -> Iterator[Reason]:
    yield from (_REOPENED(month=month) for month in query.cadastros.periodos_fechados if master.is_open(month))


def checks_every_day(reconciliation: Reconciliation, normalised: Normalised) -> Iterator[Reason]:
    totals = {check.data: check.total_transacoes for check in reconciliation.por_dia}
    yield from (_UNCHECKED(day=day.data) for day in normalised.dias if totals.get(day.data) != reais(day.liquido))


def proposes_known_employees(suggestions: Suggestions, normalised: Normalised, master: Master) -> Iterator[Reason]:
    unknown, employees = set(normalised.sem_cadastro), {each.id_externo for each in master.colaboradores}
    for each in suggestions.mapeamentos:
        if each.colaborador_id not in unknown or each.parecido_com not in employees:
            yield _MADE_UP(id=each.colaborador_id)


def makes_distinct_batches(entries: Entries) -> Iterator[Reason]:
    seen = {batch.lote_id for batch in entries.anteriores}
    for batch in entries.lotes:
        if batch.lote_id in seen or not len(batch.transacoes):
            yield _STRAY_BATCH(batch=batch.lote_id)
        seen.add(batch.lote_id)


def reports_on_earlier_batches(rechecked: Rechecked, entries: Entries) -> Iterator[Reason]:
    earlier = {batch.lote_id for batch in (*entries.anteriores, *entries.abandonados)}
    yield from (_STRAY_BATCH(batch=each.lote.lote_id) for each in rechecked.lotes if each.lote.lote_id not in earlier)


def respects_the_limit(clearance: Clearance, entries: Entries, config: Config) -> Iterator[Reason]:
    limit = config.aprovacao_acima_de
    is_above = limit is not None and reais(sum(batch.centavos for batch in entries.lotes)) > limit
    is_listed = [each.lote_id for each in clearance.lotes] == [batch.lote_id for batch in entries.lotes]
    if clearance.liberado and (config.simulacao or (is_above and not is_listed)):
        yield _UNAPPROVED()


def ships_what_was_cleared(shipments: dict[str, Shipment], entries: Entries, clearance: Clearance) -> Iterator[Reason]:
    cleared = {batch.lote_id: batch for batch in (*entries.anteriores, *entries.lotes) if clearance.liberado}
    yield from (_STRAY_BATCH(batch=name) for name, each in shipments.items() if each.lote != cleared.get(name))


def is_of_the_batch_sent(standing: Standing, shipment: Shipment) -> Iterator[Reason]:
    if standing.lote != shipment.lote:
        yield _STRAY_BATCH(batch=standing.lote.lote_id)


def confirms_only_exports(imports: Imports, rechecked: Rechecked, sent: dict[str, Standing | None]) -> Iterator[Reason]:
    standings = (*rechecked.lotes, *filter(None, sent.values()))
    exported = {each.lote.lote_id for each in standings if each.estado == "exportado"}
    yield from (_STRAY_BATCH(batch=name) for name in imports.lotes if name not in exported)
