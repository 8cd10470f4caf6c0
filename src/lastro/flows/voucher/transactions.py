"""Stage 4: each record once, on its day in the company's zone, with its cost centres or what is wrong with it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import cache
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple
from zoneinfo import ZoneInfo

from lastro import Chunks, File, Reason, Step, Value, Wording
from lastro.flows.voucher.amounts import BRL, DUPLICATE, HELD, IGNORED, RECEIVED, Sum, Tally, cents_of, reais
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.master import Master, Split, Staff
from lastro.flows.voucher.providers.rows import Raw
from lastro.flows.voucher.query import first_day, month_of, next_month
from lastro.flows.voucher.statement import Statement
from lastro.formats import fold

APPROVED, REVERSED, NOT_BOOKED = "aprovada", "estornada", "ignorada"

_BUFFER = 2000
_PROVISIONAL = "pendente"
_STATUSES = {
    **dict.fromkeys(("aprovada", "aprovado", "approved"), APPROVED),
    **dict.fromkeys(("estornada", "estornado", "estorno"), REVERSED),
    **{f"{stem}{ending}": NOT_BOOKED for stem in ("cancelad", "negad", "recusad", "rejeitad") for ending in "ao"},
    _PROVISIONAL: NOT_BOOKED,
}
_MODES = {
    **dict.fromkeys(("consumo", "compra"), "consumo"),
    **dict.fromkeys(("carga", "recarga", "deposito"), "carga"),
}

_REMEMBERED = Wording(
    "voucher.remembered",
    en="Not in the master data, and mapped by an earlier `apply`: {mappings}.",
    pt="Fora do cadastro, e mapeados por um `apply` anterior: {mappings}.",
)


class Transaction(NamedTuple):
    id_origem: str
    data: date
    colaborador_id: str
    matricula: str
    rateio: Split
    estabelecimento: str
    mcc: str
    centavos: int
    moeda: str
    status: str
    id_original: str
    hash_dedup: str
    """Of what the provider said that bears on the books, so that a later change to it shows."""
    taxa: int
    desconto: int
    motivo: str
    """Why it cannot be booked, if it cannot."""
    detalhe: str


class Held(NamedTuple):
    id_origem: str
    data: date | None
    colaborador_id: str
    centavos: int
    moeda: str
    motivo: str
    detalhe: str

    @classmethod
    def of(cls, each: Transaction, motive: str, detail: str = "") -> "Held":
        return cls(each.id_origem, each.data, each.colaborador_id, each.centavos, each.moeda, motive, detail)


class Day(Value):
    data: date
    transacoes: Chunks[Transaction]
    quantidade: int
    """Purchases and reversals in reais, whether or not they can be booked."""
    liquido: int


class Normalised(Value):
    dias: tuple[Day, ...]
    inconsistencias: Chunks[Held]
    """Records with no id or no day, and the second versions of an id."""
    somas: tuple[Sum, ...]
    """What was received, and what of it is in no day."""
    conflitos: tuple[str, ...]
    estornadas: tuple[str, ...]
    """The ids that reversals name."""
    sem_cadastro: tuple[str, ...]
    outras_competencias: tuple[str, ...]
    falha: Reason | None
    duvida: Reason | None
    notas: tuple[Reason, ...]
    selagens: int
    totais_esperados: File | None = None
    """The totals that the configuration lists, if it does, as a table."""


def is_counted(each: Transaction) -> bool:
    """Whether it belongs in its day's total."""
    return each.moeda == BRL and each.status in (APPROVED, REVERSED)


def normalise(
    statement: Statement, master: Master, config: Config, centre_of: Callable[[str], str | None], step: Step
) -> Normalised:
    reader = _Reader(master, config, centre_of)
    sorter = _Sorter(reader, config, step)
    held = step.chunk(Held, sorter.sort(step.read(statement.dados)))
    mappings = [f"{employee} → {centre}" for employee, centre in sorted(reader.remembered.items()) if centre]
    return Normalised(
        dias=sorter.days(),
        inconsistencias=held,
        somas=sorter.tally.sums(),
        conflitos=tuple(sorted(sorter.conflicts)),
        estornadas=tuple(sorted(sorter.reversed)),
        sem_cadastro=tuple(sorted(sorter.unmapped)),
        outras_competencias=tuple(sorted(sorter.other_months)),
        falha=statement.falha,
        duvida=statement.duvida,
        notas=(*statement.notas, _REMEMBERED(mappings=mappings)) if mappings else statement.notas,
        selagens=statement.selagens,
    )


class _Reader:
    """What one record means, under the conventions that its source declares."""

    def __init__(self, master: Master, config: Config, centre_of: Callable[[str], str | None]) -> None:
        self._source, self._mode, self._staff = config.provedor, config.modo, Staff(master)
        self._zone, self._source_zone = ZoneInfo(config.fuso), ZoneInfo(config.provedor.fuso or config.fuso)
        self._statuses = _STATUSES | {fold(word): status for word, status in config.provedor.situacoes.items()}
        self._date_format, self._holder = config.provedor.formato_data or "", config.provedor.colaborador or ""
        self._mapped, self._centre_of = config.ajustes.colaboradores, centre_of
        self.remembered: dict[str, str | None] = {}
        self._in_reais = {name: cents_of(amount) for name, amount in config.ajustes.valores_brl.items()}
        self._places: dict[str, tuple[str, Split]] = {}
        self._status, self._currency = cache(self._read_status), cache(self._read_currency)
        self._is_provisional = cache(lambda said: fold(said) == _PROVISIONAL)

    def read(self, raw: Raw) -> Transaction | Held:
        name, written, when, said, unit, employee, place, original, mcc, kind, fee, discount = raw
        cents, currency = (0 if isinstance(written, str) else abs(written)), self._currency(unit)
        employee = employee or self._holder
        day, status = self._day(when), self._status(said, kind)
        if not (name and day):
            return Held(name, day, employee, cents, currency, *(("data_invalida", when) if name else ("sem_id", "")))
        content = f"{written}|{currency}|{day.toordinal()}|{status}|{original}|{fee or 0}|{discount or 0}|{employee}"
        if currency != BRL and name in self._in_reais:
            cents, currency = self._in_reais[name], BRL
        number, shares = self._places.get(employee) or self._place(employee, day)
        motive = detail = ""
        if status == NOT_BOOKED or written == 0:
            is_provisional = status == NOT_BOOKED and self._is_provisional(said)
            status, detail = NOT_BOOKED, _PROVISIONAL if is_provisional else ""
        elif not status:
            motive, detail = "status_desconhecido", said
        elif currency != BRL:
            motive, detail = "moeda_invalida", currency
        elif isinstance(written, str):
            motive, detail = "valor_invalido", written
        elif written < 0 and status == APPROVED:
            motive, detail = "valor_negativo", str(reais(written))
        elif (fee or discount) and not all(each == "" or (type(each) is int and each >= 0) for each in (fee, discount)):
            motive, detail = "valor_invalido", "taxa, desconto"
        elif not shares and status == APPROVED:
            motive, detail = "mapeamento", employee
        fingerprint = blake2b(content.encode(), digest_size=8).hexdigest()
        return Transaction(
            name, day, employee, number, shares, place, mcc, cents, currency, status, original, fingerprint,
            fee if type(fee) is int else 0, discount if type(discount) is int else 0, motive, detail,
        )  # fmt: skip

    def _day(self, text: str) -> date | None:
        pattern = self._date_format
        try:
            is_iso = not pattern or text[4:5] == "-"  # as a spreadsheet's date cell is, whatever it shows
            instant = datetime.fromisoformat(text) if is_iso else datetime.strptime(text, pattern)  # noqa: DTZ007
            if not instant.tzinfo:
                if self._source_zone is self._zone or len(text) <= len("2025-11-30"):
                    return instant.date()
                instant = instant.replace(tzinfo=self._source_zone)
            return instant.astimezone(self._zone).date()
        except (ValueError, OverflowError):
            return None

    def _place(self, employee: str, day: date) -> tuple[str, Split]:
        number, shares = self._staff.place(employee, day)
        if not shares and (centre := self._mapped.get(employee) or self._recall(employee)):
            shares = ((centre, 1),)
        if not self._staff.is_dated(employee):
            self._places[employee] = number, shares
        return number, shares

    def _recall(self, employee: str) -> str | None:
        if employee not in self.remembered:
            self.remembered[employee] = self._centre_of(employee)
        return self.remembered[employee]

    def _read_status(self, said: str, kind: str) -> str:
        """A load and the lunches that it pays for are one expense, so only one of the two kinds is booked."""
        if _MODES.get(fold(kind), self._mode) != self._mode:
            return NOT_BOOKED
        return self._statuses.get(fold(said or self._source.status or ""), "")

    def _read_currency(self, said: str) -> str:
        code = (said or self._source.moeda or "?").upper()
        return BRL if code in ("R$", "986") else code


class _Sorter:
    """Deals transactions out to their days, which are stored as they fill."""

    def __init__(self, reader: _Reader, config: Config, step: Step) -> None:
        self._reader, self._step, self._ignored = reader, step, set(config.ajustes.ignorar)
        self._start, self._end = first_day(config.competencia), first_day(next_month(config.competencia))
        self._buffers: defaultdict[date, list[Transaction]] = defaultdict(list)
        self._days: dict[date, Day] = {}
        self.tally = Tally()
        self.conflicts, self.reversed, self.unmapped, self.other_months = set[str](), set[str](), set[str](), set[str]()

    def sort(self, records: Iterator[Raw]) -> Iterator[Held]:
        """Gives what fits in no day."""
        first_versions: dict[str, int] = {}
        later_versions: set[tuple[str, int]] = set()
        read, add = self._reader.read, self.tally.add
        pending: list[Raw] = []
        is_last_round = False

        def pending_ones() -> Iterator[Raw]:
            """They come last, since any other version of the same id supersedes them."""
            nonlocal is_last_round
            is_last_round = True
            yield from pending

        for raw in chain(records, pending_ones()):
            each = read(raw)
            if each.detalhe == _PROVISIONAL and not is_last_round:
                pending.append(raw)
                continue
            add(RECEIVED, each.moeda, each.centavos)
            name, version = raw.id, hash(raw if isinstance(each, Held) else (each.hash_dedup, each.estabelecimento))
            is_known = name in first_versions
            if is_known and (first_versions[name] == version or (name, version) in later_versions):
                add(DUPLICATE, each.moeda, each.centavos)
                continue
            if is_known and is_last_round and isinstance(each, Transaction):
                add(IGNORED, each.moeda, each.centavos)
                continue
            if is_known:
                later_versions.add((name, version))
                self.conflicts.add(name)
                each = Held(name, each.data, each.colaborador_id, each.centavos, each.moeda, "conflito", "")
            elif name:
                first_versions[name] = version
            if isinstance(each, Held):
                is_ignored = name in self._ignored
                add(IGNORED if is_ignored else HELD, each.moeda, each.centavos)
                yield from () if is_ignored else (each,)
            elif self._start <= each.data < self._end:
                self._deal(each)
            else:
                self.other_months.add(month_of(each.data))
                add(IGNORED, each.moeda, each.centavos)

    def days(self) -> tuple[Day, ...]:
        for day in list(self._buffers):
            self._store(day)
        return tuple(day for _, day in sorted(self._days.items()))

    def _deal(self, each: Transaction) -> None:
        if each.id_original:
            self.reversed.add(each.id_original)
        if each.motivo == "mapeamento":
            self.unmapped.add(each.colaborador_id)
        buffer = self._buffers[each.data]
        buffer.append(each)
        if len(buffer) == _BUFFER:
            self._store(each.data)

    def _store(self, day: date) -> None:
        buffer = self._buffers.pop(day)
        signed = [-each.centavos if each.status == REVERSED else each.centavos for each in filter(is_counted, buffer)]
        so_far = self._days.get(day) or Day(data=day, transacoes=Chunks(), quantidade=0, liquido=0)
        self._days[day] = Day(
            data=day,
            transacoes=so_far.transacoes + self._step.chunk(Transaction, buffer),
            quantidade=so_far.quantidade + len(signed),
            liquido=so_far.liquido + sum(signed),
        )
