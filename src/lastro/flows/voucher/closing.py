"""Stage 8: where every centavo is, what a person must do, and what one command can do for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import ClassVar, Literal

from lastro import Case, Chunks, Reason, Step, Value, Wording
from lastro.flows.voucher.advice import TITLES, Suggestions, recommend
from lastro.flows.voucher.amounts import BRL, FATES, HELD, PENDING, POSTED, RECEIVED, Sum, Tally
from lastro.flows.voucher.batches import Standing, State
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.posting import Clearance, Imports, Rechecked, as_now_known
from lastro.flows.voucher.query import Window, first_day, month_of, next_month
from lastro.flows.voucher.reconciliation import Reconciliation
from lastro.flows.voucher.transactions import Held, Normalised

_FATE_OF: dict[State, str] = {"lancado": POSTED, "duplicado": POSTED, "rejeitado": HELD, "divergente": HELD}
_MENDED_BY_RUNNING_AGAIN = {
    *("consulta_incompleta", "cadastros_indisponiveis", "conflito"),
    *("lote_rejeitado", "lote_nao_confirmado", "lote_acomodando", "lote_selado"),
}

_MOST_ADVICE = 5

_UNRECONCILED = Wording(
    "voucher.unreconciled",
    en="Days with no expected total, and so not reconciled: {count}.",
    pt="Dias sem total esperado, e por isso não reconciliados: {count}.",
)
_TOLERATED = Wording(
    "voucher.tolerated",
    en="{day:date} is within tolerance: expected less found is {difference:money}, which is not booked.",
    pt="{day:date} está na tolerância: esperado menos encontrado dá {difference:money}, que não é lançado.",
)
_RELEASED = Wording(
    "voucher.released",
    en="{day:date} does not match its total, and was released in ajustes.dias_liberados.",
    pt="{day:date} não confere com o total, e foi liberado em ajustes.dias_liberados.",
)
_OTHER_MONTHS = Wording(
    "voucher.other_months",
    en="Transactions of {months} were left for their own month's run.",
    pt="Transações de {months} ficaram para a execução do seu mês.",
)
_OTHER_TOTALS = Wording(
    "voucher.other_totals",
    en="Expected totals outside the month, and so not used: {count:number}, from {first:date} to {last:date}.",
    pt="Totais esperados fora do mês, e por isso não usados: {count:number}, de {first:date} a {last:date}.",
)
_POINT = Wording(
    "voucher.point",
    en="{title} (transactions: {count:number}). {advice:sentences}",
    pt="{title} (transações: {count:number}). {advice:sentences}",
)
_MORE = Wording(
    "voucher.more_matters",
    en="The report has the rest: {count:number}.",
    pt="O relatório traz o restante: {count:number}.",
)
_LEAKS = Wording(
    "voucher.leaks",
    en="In {currency}, what was received is not what was posted, pending, held, duplicate and ignored.",
    pt="Em {currency}, o recebido não é a soma de lançado, pendente, retido, duplicado e ignorado.",
)


class Matter(Value):
    """The items that wait for a person for one cause."""

    motivo: str
    detalhe: str
    moeda: str
    quantidade: int
    """Of transactions, even where the items are batches."""
    centavos: int
    recomendacao: Reason


class Proposal(Value):
    tipo: Literal["reconsulta", "mapeamento", "periodo_aberto"]
    detalhes: dict[str, str]


class Closing(Value):
    answer_fields: ClassVar = ("reconciliacao.por_dia",)

    somas: tuple[Sum, ...]
    lotes: tuple[Standing, ...]
    reconciliacao: Reconciliation
    retidas: Chunks[Held]
    outros_itens: tuple[Held, ...]
    """For a person too, but about a batch, a day or the run."""
    assuntos: tuple[Matter, ...]
    propostas_correcao: tuple[Proposal, ...]
    proximas_janelas_reprocesso: tuple[Window, ...]
    alertas: tuple[Reason, ...]

    def sum(self, destination: str, currency: str = BRL) -> Sum:
        matching = (each for each in self.somas if each[:2] == (destination, currency))
        return next(matching, Sum(destination, currency, 0, 0))

    @property
    def currencies(self) -> list[str]:
        return [BRL, *sorted({each.moeda for each in self.somas} - {BRL})]

    @property
    def net_posted(self) -> int:
        """Purchases less reversals in the month's posted batches, whatever the provider says of them now."""
        posted = (each.lote for each in self.lotes if _FATE_OF.get(each.estado) == POSTED)
        return sum(-batch.centavos if batch.de_estornos else batch.centavos for batch in posted)

    @cached_property
    def advice(self) -> dict[tuple[str, str], Reason]:
        """By motive and detail."""
        return {(each.motivo, each.detalhe): each.recomendacao for each in self.assuntos}

    def leaks(self) -> Iterator[Reason]:
        for currency in self.currencies:
            fates = [self.sum(fate, currency) for fate in FATES]
            accounted = sum(each.quantidade for each in fates), sum(each.centavos for each in fates)
            if accounted != self.sum(RECEIVED, currency)[2:]:
                yield _LEAKS(currency=currency)

    def open_points(self) -> Iterator[Reason]:
        """One for each motive, with the advice for its largest matters."""
        for motive in dict.fromkeys(each.motivo for each in self.assuntos):
            same = [each for each in self.assuntos if each.motivo == motive]
            advice = [each.recomendacao for each in same[:_MOST_ADVICE]]
            advice += [_MORE(count=len(same) - _MOST_ADVICE)] if len(same) > _MOST_ADVICE else []
            yield _POINT(title=TITLES[motive](), count=sum(each.quantidade for each in same), advice=advice)


@dataclass(frozen=True)
class Progress:
    """What has become of the batches. A case that waits for a person has only some of it."""

    rechecked: Rechecked | None
    clearance: Clearance | None
    sent: Iterable[Standing | None]
    imports: Imports | None

    def standings(self, entries: Entries, config: Config) -> list[Standing]:
        is_cleared = self.clearance and self.clearance.liberado
        unsent: State = "simulado" if config.simulacao else "selado" if is_cleared else "a_aprovar"
        known = [
            *(Standing(lote=batch, estado="selado") for batch in entries.anteriores),
            *(Standing(lote=batch, estado=unsent) for batch in entries.lotes),
            *(self.rechecked.lotes if self.rechecked else ()),
            *filter(None, self.sent),
        ]
        latest = {each.lote.lote_id: each for each in known}
        for name in self.imports.lotes if self.imports else ():
            latest[name] = latest[name].model_copy(update={"estado": "lancado"})
        return [latest[name] for name in sorted(latest)]


def close(
    normalised: Normalised,
    reconciliation: Reconciliation,
    entries: Entries,
    progress: Progress,
    suggestions: Suggestions,
    config: Config,
    source: Step | Case,
) -> Closing:
    standings = as_now_known(progress.standings(entries, config), source)
    fates = {each.lote.lote_id: _FATE_OF.get(each.estado, PENDING) for each in standings}
    sums = (
        each._replace(destino=fates.get(each.destino, each.destino)) for each in (*normalised.somas, *entries.somas)
    )
    held = normalised.inconsistencias + entries.rejeicoes
    matters = _matters(source.read(held))
    others = [*_about_batches(standings), *_about_the_run(normalised, reconciliation, entries, matters)]
    sizes = {each.lote.lote_id: len(each.lote.transacoes) for each in standings}
    matters += _matters(others, lambda each: sizes.get(each.id_origem, 0))
    months = [
        next_month(config.competencia),
        config.competencia,
        month_of(first_day(config.competencia) - timedelta(1)),
    ]
    return Closing(
        somas=Tally(sums).sums(),
        lotes=tuple(standings),
        reconciliacao=reconciliation,
        retidas=held,
        outros_itens=tuple(others),
        assuntos=tuple(matters),
        propostas_correcao=tuple(_proposals(matters, suggestions, entries, config, reconciliation)),
        proximas_janelas_reprocesso=tuple(Window.of_month(month, config.fuso) for month in months),
        alertas=tuple(_alerts(normalised, reconciliation, entries)),
    )


def _matters(items: Iterable[Held], size: Callable[[Held], int] = lambda _: 1) -> list[Matter]:
    """The largest first."""
    totals: dict[tuple[str, str, str], tuple[int, int]] = {}
    for each in items:
        count, cents = totals.get(key := (each.motivo, each.detalhe, each.moeda), (0, 0))
        totals[key] = count + size(each), cents + each.centavos
    return [
        Matter(
            motivo=motive,
            detalhe=detail,
            moeda=currency,
            quantidade=count,
            centavos=cents,
            recomendacao=recommend(motive, detail),
        )
        for (motive, detail, currency), (count, cents) in sorted(totals.items(), key=lambda item: -item[1][1])
    ]


def _about_batches(standings: Sequence[Standing]) -> Iterator[Held]:
    for each in standings:
        if each.estado not in ("lancado", "simulado"):
            batch, reply = each.lote, each.retorno
            detail = ("; ".join(reply.erros) or reply.arquivo or reply.protocolo or "") if reply else ""
            yield Held(batch.lote_id, batch.data_lancamento, "", batch.centavos, BRL, f"lote_{each.estado}", detail)


def _about_the_run(
    normalised: Normalised, reconciliation: Reconciliation, entries: Entries, matters: Sequence[Matter]
) -> Iterator[Held]:
    """What needs a person even where it holds no transaction."""
    found = [
        Held(str(day.data), day.data, "", 0, BRL, "divergencia", str(day.data))
        for day in reconciliation.por_dia
        if day.is_held
    ]
    if normalised.falha or normalised.duvida:
        found.append(Held("provedor", None, "", 0, BRL, "consulta_incompleta", ""))
    if entries.falha:
        found.append(Held("erp", None, "", 0, BRL, "cadastros_indisponiveis", ""))
    if reconciliation.excede_tolerancia_mes:
        total = str(reconciliation.diferenca_tolerada)
        found.append(Held("totais_esperados", None, "", 0, BRL, "tolerancia_mensal", total))
    covered = {(each.motivo, each.detalhe) for each in matters}
    return (each for each in found if (each.motivo, each.detalhe) not in covered)


def _proposals(
    matters: Sequence[Matter],
    suggestions: Suggestions,
    entries: Entries,
    config: Config,
    reconciliation: Reconciliation,
) -> Iterator[Proposal]:
    motives = {each.motivo for each in matters}
    windows = [Window.of_day(day.data, config.fuso) for day in reconciliation.por_dia if day.is_held]
    if motives & _MENDED_BY_RUNNING_AGAIN:
        windows = [Window.of_month(config.competencia, config.fuso)]
    yield from (Proposal(tipo="reconsulta", detalhes=window.model_dump()) for window in windows)
    unmapped = {each.detalhe for each in matters if each.motivo == "mapeamento"}
    for each in suggestions.mapeamentos:
        if each.colaborador_id in unmapped:
            yield Proposal(tipo="mapeamento", detalhes=each.model_dump(exclude_none=True))
    if "periodo_fechado" in motives and entries.periodo_aberto:
        yield Proposal(tipo="periodo_aberto", detalhes={"de": config.competencia, "para": entries.periodo_aberto})


def _alerts(normalised: Normalised, reconciliation: Reconciliation, entries: Entries) -> Iterator[Reason]:
    yield from filter(None, (normalised.falha, normalised.duvida, entries.falha, *normalised.notas, *entries.notas))
    yield from reconciliation_alerts(reconciliation)
    if normalised.outras_competencias:
        yield _OTHER_MONTHS(months=normalised.outras_competencias)


def reconciliation_alerts(reconciliation: Reconciliation) -> Iterator[Reason]:
    if unreconciled := reconciliation.having("nao_reconciliado"):
        yield _UNRECONCILED(count=len(unreconciled))
    yield from (
        _TOLERATED(day=day.data, difference=day.diferenca) for day in reconciliation.having("ok") if day.diferenca
    )
    if outside := reconciliation.fora_do_mes:
        yield _OTHER_TOTALS(count=len(outside), first=outside[0], last=outside[-1])
    yield from (_RELEASED(day=day.data) for day in reconciliation.por_dia if day.liberado)
