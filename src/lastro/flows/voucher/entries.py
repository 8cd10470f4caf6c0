"""Stage 6: batches for whatever is in none yet and can be booked. Nothing is sealed here."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from itertools import chain, count
from operator import attrgetter

from lastro import Chunks, Reason, Step, Value, Wording
from lastro.flows.voucher import register
from lastro.flows.voucher.amounts import BRL, HELD, IGNORED, Sum, Tally
from lastro.flows.voucher.batches import BatchRecord, Booking
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.erps import Erp
from lastro.flows.voucher.legs import Chart, Unbookable
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.query import first_day
from lastro.flows.voucher.reconciliation import DayCheck, Reconciliation
from lastro.flows.voucher.transactions import NOT_BOOKED, REVERSED, Day, Held, Normalised, Transaction

_MOST_NAMED = 20
_EARLY = Wording(
    "voucher.early_reversals",
    en="Reversals dated before their purchases, and booked on their own dates: {count:number} ({ids}).",
    pt="Estornos com data anterior à da compra, e lançados em suas próprias datas: {count:number} ({ids}).",
)


class Entries(Value):
    lotes: tuple[BatchRecord, ...]
    anteriores: tuple[BatchRecord, ...]
    """Those that earlier runs sealed for this month."""
    abandonados: tuple[BatchRecord, ...]
    """Those that they then gave up."""
    rejeicoes: Chunks[Held]
    somas: tuple[Sum, ...]
    periodo_aberto: str | None
    """The first one, from the run's own month on."""
    falha: Reason | None
    notas: tuple[Reason, ...]


def make_entries(
    normalised: Normalised, reconciliation: Reconciliation, master: Master, config: Config, step: Step
) -> Entries:
    clerk = _Clerk(normalised, master, config, step)
    held = step.chunk(Held, clerk.work({check.data: check for check in reconciliation.por_dia}))
    return Entries(
        lotes=tuple(clerk.binder.batches),
        anteriores=tuple(clerk.earlier),
        abandonados=tuple(clerk.abandoned),
        rejeicoes=held,
        somas=clerk.tally.sums(),
        periodo_aberto=master.first_open(config.competencia),
        falha=master.falha,
        notas=(_EARLY(count=len(clerk.early), ids=clerk.early[:_MOST_NAMED]),) if clerk.early else (),
    )


class _Clerk:
    """Gives each transaction one fate: its earlier batch, a new one, held or ignored."""

    def __init__(self, normalised: Normalised, master: Master, config: Config, step: Step) -> None:
        self._normalised, self._config, self._step = normalised, config, step
        self._register, self._chart = register.Register(config, step), Chart(master, config)
        self._conflicts, self._ignored = set(normalised.conflitos), set(config.ajustes.ignorar)
        self._originals: dict[str, Booking | None] = dict.fromkeys(normalised.estornadas)
        self._reversals: list[Transaction] = []
        period = master.first_open(config.competencia) if config.ajustes.lancar_em_periodo_aberto else None
        self._month_hold = self._hold_on_month(master, period)
        self.tally = Tally()
        self._unbooked_originals: set[str] = set()
        self.early: list[str] = []
        self._found_in = Counter[str]()
        self.earlier: list[BatchRecord] = []
        self.abandoned: list[BatchRecord] = []
        self.binder = _Binder(config, period or config.competencia, self.tally, step)

    def work(self, checks: dict[date, DayCheck]) -> Iterator[Held]:
        """Gives what is held. Reversals come last, in batches of their own, once their originals are placed."""
        for number, day in enumerate(self._normalised.dias, 1):
            yield from self._day(day, self._month_hold or self._hold_on_day(checks[day.data]))
            self._step.progress(number, len(self._normalised.dias))
        self.binder.close()
        wanted = {each.id_original for each in self._reversals}
        originals = self._originals | self._register.bookings(self._register.batches_of(wanted))
        earlier = self._register.reversals_of(wanted)
        for each in self._reversals:
            if each.id_original in self._unbooked_originals:
                yield self._hold(each, Unbookable("estorno_de_ignorada", each.id_original))
                continue
            original = originals.get(each.id_original)
            try:
                booking = self._chart.reverse(each, original, earlier[each.id_original])
            except Unbookable as obstacle:
                yield self._hold(each, obstacle)
            else:
                if original and each.data < original.data:
                    self.early.append(each.id_origem)
                earlier[each.id_original].append(booking)
                self.binder.add(booking)
        self.binder.close()
        self._recall_batches()
        yield from self._vanished()

    def _recall_batches(self) -> None:
        before = self._register.batches(self._normalised.selagens)
        batches = self._register.batches()
        given_up = register.given_up(self._step, batches)
        for name, batch in batches.items():
            if name in self._found_in or (name in before and name not in given_up):
                self.earlier.append(batch)
            elif name in given_up:
                self.abandoned.append(batch)

    def _vanished(self) -> Iterator[Held]:
        """What was sealed and is no longer at the provider. It was not received, so it is in no sum."""
        read, normalised = self._step.read, self._normalised
        before = self._register.batches(normalised.selagens)
        short = [
            each
            for each in self.earlier
            if each.lote_id in before and self._found_in[each.lote_id] < len(each.transacoes)
        ]
        if not short or normalised.falha or normalised.duvida:
            return
        given = chain(read(normalised.inconsistencias), *(read(day.transacoes) for day in normalised.dias))
        accounted = self._ignored | {name for name, *_ in given}
        for batch in short:
            for each in read(batch.transacoes):
                if each.id_origem not in accounted:
                    yield Held(
                        each.id_origem, each.data, each.colaborador_id, each.centavos, BRL, "sumiu", batch.lote_id
                    )

    def _day(self, day: Day, hold: Unbookable | None) -> Iterator[Held]:
        transactions = sorted(self._step.read(day.transacoes), key=attrgetter("id_origem"))
        batches = self._register.batches_of([each.id_origem for each in transactions])
        sealed = self._register.bookings(batches)
        self._found_in.update(batch.lote_id for batch in batches.values())
        for each in transactions:
            name = each.id_origem
            if name in sealed and sealed[name].hash_dedup == each.hash_dedup:
                self.tally.add(batches[name].lote_id, each.moeda, each.centavos)
            elif name in self._ignored or (
                each.status == NOT_BOOKED and not (name in sealed or name in self._conflicts)
            ):
                self.tally.add(IGNORED, each.moeda, each.centavos)
                if name in self._originals and name not in sealed:
                    self._unbooked_originals.add(name)
            elif name in sealed:
                yield self._hold(each, Unbookable("alterada_apos_selar", batches[name].lote_id))
            elif obstacle := self._place(each, hold):
                yield self._hold(each, obstacle)

    def _place(self, each: Transaction, hold: Unbookable | None) -> Unbookable | None:
        if each.id_origem in self._conflicts:
            return Unbookable("conflito")
        if each.motivo == "mapeamento" and hold and hold.motive == "cadastros_indisponiveis":
            return hold
        if each.motivo and not (each.motivo == "mapeamento" and self._config.conta_transitoria):
            return Unbookable(each.motivo, each.detalhe)
        if hold:
            return hold
        if each.status == REVERSED:
            self._reversals.append(each)
            return None
        try:
            booking = self._chart.book(each)
        except Unbookable as obstacle:
            return obstacle
        if each.id_origem in self._originals:
            self._originals[each.id_origem] = booking
        self.binder.add(booking)
        return None

    def _hold(self, each: Transaction, obstacle: Unbookable) -> Held:
        self.tally.add(HELD, each.moeda, each.centavos)
        return Held.of(each, obstacle.motive, obstacle.detail)

    def _hold_on_month(self, master: Master, moved_to: str | None) -> Unbookable | None:
        if master.falha:
            return Unbookable("cadastros_indisponiveis")
        if (policy := master.parametros.politica_rateio or "por_colaborador") not in ("por_colaborador", "fixo"):
            return Unbookable("politica_desconhecida", policy)
        if (mode := self._register.mode()) != self._config.modo:
            return Unbookable("outro_modo", mode)
        if other := self._register.other_name(self._step.read(day.transacoes) for day in self._normalised.dias):
            return Unbookable("outra_origem", other)
        if not (moved_to or master.is_open(self._config.competencia)):
            return Unbookable("periodo_fechado", self._config.competencia)
        return None

    def _hold_on_day(self, check: DayCheck) -> Unbookable | None:
        if check.is_held:
            return Unbookable("divergencia", check.data.isoformat())
        if self._normalised.falha and check.status != "ok":  # a day that matches its total has lost nothing
            return Unbookable("consulta_incompleta")
        return None


class _Binder:
    """Cuts bookings into batches: by size, and by day where the ERP gives a batch one date."""

    def __init__(self, config: Config, period: str, tally: Tally, step: Step) -> None:
        self._config, self._period, self._tally, self._step = config, period, tally, step
        erp = Erp.of(config.erp)
        self._size, self._spans_days = config.erp.transacoes_por_lote or erp.batch_size, erp.exports
        self._open: list[Booking] = []
        self.batches: list[BatchRecord] = []

    def add(self, booking: Booking) -> None:
        so_far = self._open
        if so_far and (len(so_far) >= self._size or (booking.data != so_far[-1].data and not self._spans_days)):
            self.close()
        self._open.append(booking)

    def close(self) -> None:
        bookings, self._open, config = self._open, [], self._config
        if not bookings:
            return
        is_moved = self._period != config.competencia
        day = first_day(self._period) if is_moved else bookings[-1].data
        content = "\n".join([config.label, *(f"{each.id_origem} {each.hash_dedup}" for each in bookings)]).encode()
        batch = BatchRecord(
            lote_id=self._unused(f"VR-{day:%Y%m%d}-{sha256(content).hexdigest()[:16]}"),
            competencia=self._period,
            data_lancamento=day,
            agrupamento=config.agrupamento,
            deslocado=is_moved,
            transacoes=self._step.chunk(Booking, bookings),
            centavos=sum(each.centavos for each in bookings),
            de_estornos=bool(bookings[0].id_original),
        )
        self.batches.append(batch)
        self._tally.add(batch.lote_id, BRL, batch.centavos, len(bookings))

    def _unused(self, name: str) -> str:
        """An ERP may replay its refusal to a key that it has seen, so the same content goes again under another."""
        names = (f"{name}-{attempt}" if attempt > 1 else name for attempt in count(1))
        return next(each for each in names if not register.replies(self._step, [each]))
