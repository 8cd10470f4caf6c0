"""The roles. What each one is given is all that it sees.

planner ─┬─ fetcher ────┬─ normaliser ─ reconciler ─ bookkeeper ─ rechecker ─ approver ─ sealer
         └─ registrar ──┘                               ─ for each batch: sender ─ verifier ─ importer ─ monitor
"""

from collections.abc import Iterator
from datetime import timedelta

from lastro import Budget, Effect, Flow, Profile, Reason, Retry, Rounds, SendBack, Step, Wording, role
from lastro.capabilities import Unavailable
from lastro.flows.voucher import criteria, posting, register
from lastro.flows.voucher.advice import Suggestions, suggest
from lastro.flows.voucher.amounts import RECEIVED
from lastro.flows.voucher.assistant import adviser, guesser, with_guesses, with_wording
from lastro.flows.voucher.batches import Reply, Standing
from lastro.flows.voucher.closing import Closing, Progress, close
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.entries import Entries, make_entries
from lastro.flows.voucher.erps import Erp, find_batch, read_master, send_batch
from lastro.flows.voucher.master import Master, with_local
from lastro.flows.voucher.posting import ACCOUNTING, Clearance, Imports, PostedElsewhere, Rechecked, Shipment
from lastro.flows.voucher.providers.api import Provider, fetch_page
from lastro.flows.voucher.providers.exports import Export
from lastro.flows.voucher.query import Query, plan_query
from lastro.flows.voucher.reconciliation import Reconciliation, expected_totals, listed_totals, reconcile
from lastro.flows.voucher.statement import FAILED, Statement, read_statement
from lastro.flows.voucher.transactions import Normalised, normalise
from lastro.reviews import Ask

_PLANS = Rounds(limit=10, stalled=10)
_LOOKS_AT_A_NEW_BATCH = 5
_SHORTEST_SEND_WINDOW = 5.0

_LOST_RECORDS = Wording(
    "voucher.lost_records",
    en="{given} records were fetched, and {counted} are accounted for.",
    pt="{given} registros foram obtidos, e {counted} estão contados.",
)
_UNSEALED = Wording(
    "voucher.unsealed",
    en="These batches are not in the ERP, and their transactions are free again: {batches}.",
    pt="Estes lotes não estão no ERP, e suas transações estão livres de novo: {batches}.",
)
_RESEALED = Wording(
    "voucher.resealed",
    en="These batches were given up, and are in the ERP after all: {batches}.",
    pt="Estes lotes foram abandonados, e afinal estão no ERP: {batches}.",
)
_OVERTAKEN = Wording(
    "voucher.overtaken",
    en="Another run has sealed some of these transactions meanwhile.",
    pt="Outra execução selou algumas destas transações nesse meio-tempo.",
)


@role(never="call an outside system")
def planner(config: Config) -> Query:
    return plan_query(config)


@role(reads=["arquivos"], calls=[fetch_page], never="filter or judge a transaction")
def fetcher(query: Query, step: Step) -> Statement:
    sealed_before = len(register.sealings(step, query.janela.inicio[:7]))
    return read_statement(query, step).model_copy(update={"selagens": sealed_before})


@role(reads=["contas", "centros_custo", "colaboradores"], calls=[read_master], never="see a transaction")
def registrar(query: Query, step: Step) -> Master:
    try:
        master = step.call(read_master, query.erp)
    except Unavailable as error:
        master = Master(falha=FAILED(message=error.message, hint=error.hint))
    return with_local(master, query.cadastros, step)


@role(never="convert a currency, or guess an amount, a date or a cost centre")
def normaliser(statement: Statement, master: Master, config: Config, step: Step) -> Normalised:
    book = register.Register(config, step)
    book.keep_centres({} if config.simulacao else config.confirmados)
    normalised = normalise(statement, master, config, book.centre_of, step)
    return normalised.model_copy(update={"totais_esperados": listed_totals(config)})


@normaliser.accept
def counts_every_record(normalised: Normalised, statement: Statement) -> Iterator[Reason]:
    counted = sum(each.quantidade for each in normalised.somas if each.destino == RECEIVED)
    if counted != len(statement.dados):
        yield _LOST_RECORDS(given=len(statement.dados), counted=counted)


@role(reads=["totais_esperados"], never="plug a difference")
def reconciler(normalised: Normalised, config: Config, step: Step) -> Reconciliation:
    return reconcile(normalised, config, step)


@role(delegates=[guesser], never="map an employee")
def matcher(normalised: Normalised, master: Master, step: Step) -> Suggestions:
    return with_guesses(suggest(normalised.sem_cadastro, master), normalised.sem_cadastro, master, step)


@role(never="seal or send a batch")
def bookkeeper(
    normalised: Normalised, reconciliation: Reconciliation, master: Master, config: Config, step: Step
) -> Entries:
    return make_entries(normalised, reconciliation, master, config, step)


@role(calls=[find_batch], rounds=_PLANS, never="send a batch")
def rechecker(entries: Entries, config: Config, step: Step) -> Rechecked | SendBack:
    """Reads back what earlier runs sent, which is how a late duplicate or a deletion comes to light."""
    abandoned = () if config.simulacao else entries.abandonados
    back = [batch for batch in abandoned if posting.has_turned_up(Shipment(lote=batch, erp=config.erp), step)]
    if resealed := [batch.lote_id for batch in back if register.Register(config, step).reseal(batch)]:
        return SendBack(Entries, [_RESEALED(batches=resealed)])
    replies = register.replies(step, (batch.lote_id for batch in entries.anteriores))
    standings = [
        posting.look_up(Shipment(lote=batch, erp=config.erp), reply, step, ask_erp=not config.simulacao)
        for batch in entries.anteriores
        if (reply := replies.get(batch.lote_id))
    ]
    given_up = () if config.simulacao else config.ajustes.reenviar
    void = [
        each.lote
        for each in standings
        if each.estado == "rejeitado" or (each.estado in ("ausente", "exportado") and each.lote.lote_id in given_up)
    ]
    for batch in void:
        register.Register(config, step).unseal(batch)
    if void:
        return SendBack(Entries, [_UNSEALED(batches=[batch.lote_id for batch in void])])
    standings += [
        Standing(lote=batch, estado="ressurgido") for batch in back if batch.lote_id not in config.ajustes.ignorar
    ]
    return Rechecked(lotes=tuple(standings))


@role(never="approve what is above the limit")
def approver(entries: Entries, rechecked: Rechecked, config: Config, step: Step) -> Clearance | Ask:
    """It comes before sealing, so every sealed batch is an approved one, whichever run ends up sending it."""
    return posting.ask_if_needed(entries, config, register.Register(config, step).refusal())


@role(rounds=_PLANS, never="change a batch")
def sealer(
    entries: Entries, rechecked: Rechecked, clearance: Clearance, config: Config, step: Step
) -> dict[str, Shipment] | SendBack:
    book, new = register.Register(config, step), entries.lotes
    if not clearance.liberado:
        if refusals := [each for each in step.decisions if each.choice == "reject"]:
            book.keep_refusal(register.Refusal(by=refusals[-1].by, at=refusals[-1].at, reason=refusals[-1].reason))
        return {}
    if new and (book.other_name(step.read(batch.transacoes) for batch in new) or not book.seal(new)):
        return SendBack(Entries, [_OVERTAKEN()])
    if new:
        book.keep_refusal(None)
    answered = {each.lote.lote_id for each in rechecked.lotes}
    unsent = [batch for batch in (*entries.anteriores, *entries.lotes) if batch.lote_id not in answered]
    return {batch.lote_id: Shipment(lote=batch, erp=config.erp) for batch in unsent}


@role(
    calls=[send_batch, find_batch],
    effect=Effect(
        key=lambda shipment: f"voucher:{shipment.lote.lote_id}",
        send_within=lambda shipment: max(Erp.of(shipment.erp).timeout, _SHORTEST_SEND_WINDOW),
        settle=lambda shipment: Erp.of(shipment.erp).settle,
        idempotent=lambda shipment: shipment.erp.idempotente,
    ),
    retry=Retry(attempts=4),
    never="choose what goes in a batch",
)
def sender(shipment: Shipment, step: Step) -> Reply:
    return step.call(send_batch, shipment.erp, shipment.batch(step))


sender.reconcile(posting.reply_in)


@role(calls=[find_batch], retry=Retry(attempts=_LOOKS_AT_A_NEW_BATCH + 2), never="take a reply for a posting")
def verifier(shipment: Shipment, reply: Reply, config: Config, step: Step) -> Standing:
    register.record_reply(step, shipment.lote.lote_id, reply)
    standing = posting.look_up(shipment, reply, step)
    if standing.estado in ("ausente", "acomodando") and step.attempt < _LOOKS_AT_A_NEW_BATCH:
        raise posting.NOT_YET_VISIBLE(batch=shipment.lote.lote_id)
    if standing.estado == "rejeitado":
        register.Register(config, step).unseal(shipment.lote)
    return standing


@role(never="take an export for a posting")
def importer(
    rechecked: Rechecked, sent: dict[str, Standing | None], news: PostedElsewhere | None, config: Config, step: Step
) -> Imports | Ask:
    standings = () if config.simulacao else (*rechecked.lotes, *filter(None, sent.values()))
    return posting.ask_about_imports(posting.as_now_known(standings, step))


@role(delegates=[adviser], never="carry out its own proposals")
def monitor(
    normalised: Normalised,
    reconciliation: Reconciliation,
    entries: Entries,
    rechecked: Rechecked,
    clearance: Clearance,
    sent: dict[str, Standing | None],
    imports: Imports,
    news: PostedElsewhere | None,
    suggestions: Suggestions,
    config: Config,
    step: Step,
) -> Closing:
    if imports.lotes:
        register.confirm(step, imports.lotes)
    progress = Progress(rechecked, clearance, sent.values(), imports)
    closing = close(normalised, reconciliation, entries, progress, suggestions, config, step)
    closing = with_wording(closing, step)
    for point in closing.open_points():
        step.leave_open(point)
    return closing


@monitor.accept
def loses_nothing(closing: Closing) -> Iterator[Reason]:
    return closing.leaks()


planner.accept(criteria.covers_the_month)
fetcher.accept(criteria.keeps_every_page)
registrar.accept(criteria.keeps_closed_periods_closed)
reconciler.accept(criteria.checks_every_day)
matcher.accept(criteria.proposes_known_employees)
bookkeeper.accept(criteria.makes_distinct_batches)
rechecker.accept(criteria.reports_on_earlier_batches)
approver.accept(criteria.respects_the_limit)
sealer.accept(criteria.ships_what_was_cleared)
verifier.accept(criteria.is_of_the_batch_sent)
importer.accept(criteria.confirms_only_exports)

voucher = Flow(
    "voucher",
    roles=[
        *(planner, fetcher, registrar, normaliser, reconciler, matcher, bookkeeper),
        *(rechecker, approver, sealer, sender, verifier, importer, monitor),
    ],
    goal=Closing,
    purpose="Post a month of meal-voucher transactions to the ERP, to the centavo and exactly once.",
    owner=ACCOUNTING,
    budget=Budget(calls=1_000_000),
    deadline=timedelta(days=15),
    parallel=4,
)


@voucher.intake
def check_sources(config: Config, step: Step) -> Profile:
    """A bad file or setting is refused before anything is fetched. It gives no key: two runs may go on side by side."""
    Erp.of(config.erp)
    if not config.provedor.arquivos:
        Provider.of(config.provedor)
    for file in config.provedor.arquivos:
        Export(step.open(file), config.provedor).check_days(config.competencia)
    with_local(Master(), config.cadastros, step)
    expected_totals(config, step)
    return Profile(label=config.label)
