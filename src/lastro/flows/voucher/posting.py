"""Stage 7: approval, sealing, sending, and reading back. Only the ERP's own state makes a batch posted."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import ClassVar
from zoneinfo import ZoneInfo

from lastro import Case, Money, Problem, Step, Value, Wording
from lastro.capabilities import Unavailable
from lastro.flows.voucher import register
from lastro.flows.voucher.amounts import reais
from lastro.flows.voucher.batches import Batch, BatchRecord, Reply, Standing, State
from lastro.flows.voucher.config import Config, ErpConfig
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.erps import Copy, Erp, find_batch
from lastro.reviews import Ask, Choice

ACCOUNTING = "accounting"

_ON_ITS_WAY: tuple[State, ...] = ("a_aprovar", "selado", "exportado", "nao_confirmado", "acomodando")

NOT_YET_VISIBLE = Problem(
    "voucher_not_visible",
    en=("The ERP took the batch {batch}, and does not show it yet.", "It is looked for again."),
    pt=("O ERP aceitou o lote {batch}, e ainda não o mostra.", "Ele será procurado de novo."),
    kind=Unavailable,
)
_POST = Wording(
    "voucher.post",
    en="Post {total:money} of meal vouchers for {label} (transactions: {count:number})? {why:sentences}",
    pt="Lançar {total:money} de vale-refeição de {label} (transações: {count:number})? {why:sentences}",
)
_ABOVE = Wording("voucher.above", en="That is above {limit:money}.", pt="O valor passa de {limit:money}.")
_MOVED = Wording(
    "voucher.moved",
    en="Their period is closed, so they would go into {period}, citing their own dates.",
    pt="O período delas está fechado, e por isso iriam para {period}, citando suas datas.",
)
_REFUSED = Wording(
    "voucher.refused",
    en='{by} rejected the last request for this month, on {day:date}: "{reason}"',
    pt='{by} rejeitou o último pedido deste mês, em {day:date}: "{reason}"',
)
_SENT = Wording("voucher.sent", en="The batches are sealed and sent.", pt="Os lotes são selados e enviados.")
_NOT_SENT = Wording(
    "voucher.not_sent",
    en="Nothing is sent. A later run asks again.",
    pt="Nada é enviado. Outra execução pergunta de novo.",
)
_IMPORTED = Wording(
    "voucher.imported",
    en="Has each of these files, {total:money} in all, been imported into the ERP once? {files}",
    pt="Cada um destes arquivos, {total:money} ao todo, foi importado no ERP uma vez? {files}",
)
_COUNT_AS_POSTED = Wording("voucher.count_posted", en="They count as posted.", pt="Passam a contar como lançados.")
_STAY_EXPORTED = Wording(
    "voucher.stay_exported",
    en="They stay exported and pending. A later run asks again.",
    pt="Seguem exportados e pendentes. Outra execução pergunta de novo.",
)


class Rechecked(Value):
    """Where the batches of earlier runs stand now."""

    lotes: tuple[Standing, ...]


class Proposed(Value):
    lote_id: str
    data_lancamento: date
    quantidade: int
    valor: Money


class Clearance(Value):
    liberado: bool
    lotes: tuple[Proposed, ...] = ()
    """For whoever is asked."""


class Shipment(Value):
    """It is the same in every run that sends this batch."""

    lote: BatchRecord
    erp: ErpConfig

    def batch(self, step: Step) -> Batch:
        return Batch.of(self.lote, step.read(self.lote.transacoes))


class Imports(Value):
    """The exported batches whose import a person has confirmed."""

    lotes: tuple[str, ...] = ()


class PostedElsewhere(Value):
    """A late input, which has a run look again at batches that another has since confirmed. It proves nothing."""

    holds_decisions: ClassVar = True

    lotes: tuple[str, ...]


def as_now_known(standings: Iterable[Standing], source: Step | Case) -> list[Standing]:
    """Those that were on their way count as posted, if any run has since confirmed them."""
    standings = list(standings)
    posted = register.confirmed(source, (each.lote.lote_id for each in standings))
    return [
        each.model_copy(update={"estado": "lancado"})
        if each.estado in _ON_ITS_WAY and each.lote.lote_id in posted
        else each
        for each in standings
    ]


def ask_if_needed(entries: Entries, config: Config, refusal: register.Refusal | None) -> Clearance | Ask:
    total, limit = reais(sum(batch.centavos for batch in entries.lotes)), config.aprovacao_acima_de
    why = [_ABOVE(limit=limit)] if limit is not None and total > limit else []
    why += [_MOVED(period=batch.competencia) for batch in entries.lotes if batch.deslocado][:1]
    if config.simulacao or not why:
        return Clearance(liberado=not config.simulacao)
    if refusal:
        why.append(
            _REFUSED(by=refusal.by, day=refusal.at.astimezone(ZoneInfo(config.fuso)).date(), reason=refusal.reason)
        )
    proposed = tuple(
        Proposed(
            lote_id=each.lote_id,
            data_lancamento=each.data_lancamento,
            quantidade=len(each.transacoes),
            valor=reais(each.centavos),
        )
        for each in entries.lotes
    )
    return Ask(
        _POST(total=total, label=config.label, count=sum(each.quantidade for each in proposed), why=why),
        approve=Choice(_SENT(), Clearance(liberado=True, lotes=proposed)),
        reject=Choice(_NOT_SENT(), Clearance(liberado=False)),
        to=ACCOUNTING,
        amount=total,
        independent=True,
    )


def ask_about_imports(standings: Iterable[Standing]) -> Imports | Ask:
    exported = sorted((each for each in standings if each.estado == "exportado"), key=lambda each: each.lote.lote_id)
    if not exported:
        return Imports()
    files = [each.retorno.arquivo for each in exported if each.retorno]
    total = reais(sum(each.lote.centavos for each in exported))
    return Ask(
        _IMPORTED(total=total, files=files),
        approve=Choice(_COUNT_AS_POSTED(), Imports(lotes=tuple(each.lote.lote_id for each in exported))),
        reject=Choice(_STAY_EXPORTED(), Imports()),
        to=ACCOUNTING,
        amount=total,
    )


def reply_in(shipment: Shipment, step: Step) -> Reply | None:
    """What the lost reply would have said. A draft is not the effect: sending again finishes it."""
    posted = [each for each in step.call(find_batch, shipment.erp, shipment.batch(step)) if not each.rascunho]
    if not posted:
        return None
    return Reply(arquivo=posted[0].protocolo) if Erp.of(shipment.erp).exports else Reply(protocolo=posted[0].protocolo)


def look_up(shipment: Shipment, reply: Reply, step: Step, *, ask_erp: bool = True) -> Standing:
    name = shipment.lote.lote_id
    is_confirmed = bool(register.confirmed(step, [name]))
    state: State = "lancado" if is_confirmed else "exportado" if reply.arquivo else "nao_confirmado"
    if ask_erp and not (reply.arquivo or Erp.of(shipment.erp).exports):
        asked_at = step.now()
        try:
            state = _state(reply, step.call(find_batch, shipment.erp, shipment.batch(step)))
        except Unavailable:
            pass
        else:
            if state == "lancado" and not is_confirmed:
                register.confirm(step, [name])
            if state == "rejeitado" and reply.may_have_been_taken:
                settled_at = register.replied_at(step, name) + timedelta(seconds=Erp.of(shipment.erp).settle)
                state = "acomodando" if asked_at < settled_at else state
    return Standing(lote=shipment.lote, estado=state, retorno=reply)


def has_turned_up(shipment: Shipment, step: Step) -> bool:
    """Whether a batch that was given up is in the ERP after all. A file that is still there says nothing."""
    try:
        return not Erp.of(shipment.erp).exports and reply_in(shipment, step) is not None
    except Unavailable:
        return False


def _state(reply: Reply, copies: list[Copy]) -> State:
    posted = [each for each in copies if not each.rascunho]
    if not posted:
        return "rejeitado" if reply.erros else "ausente"
    if not all(each.confere for each in posted):
        return "divergente"
    protocols = {reply.protocolo, posted[0].protocolo} - {None}
    return "duplicado" if len(copies) > 1 or len(protocols) > 1 else "lancado"
