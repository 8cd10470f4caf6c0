"""A sealed batch, the ledger lines that follow from it, and what becomes of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal, NamedTuple

from lastro import Chunks, Value

Leg = tuple[str, str, str, int, str]
"""The debit account, the credit account, the cost centre, the centavos, and `taxa` or `desconto` if it is one."""

State = Literal[
    "simulado", "a_aprovar", "selado", "exportado", "nao_confirmado", "acomodando", "ausente", "rejeitado",
    "ressurgido", "divergente", "duplicado", "lancado",
]  # fmt: skip

_TITLES = {"": "VR", "taxa": "Taxa VR", "desconto": "Desconto VR"}


class Booking(NamedTuple):
    """One transaction as it was sealed. A reversal reuses its original's legs."""

    id_origem: str
    hash_dedup: str
    data: date
    colaborador_id: str
    estabelecimento: str
    centavos: int
    partidas: tuple[Leg, ...]
    id_original: str = ""
    vaga: int = 0
    """Which of its original's reversals this is."""


class BatchRecord(Value):
    """A batch as a case keeps it, unchanging. Its id, also its idempotency key, comes from its transactions."""

    lote_id: str
    competencia: str
    data_lancamento: date
    agrupamento: Literal["transacao", "centro_custo"]
    deslocado: bool
    """Its transactions' own period is closed."""
    transacoes: Chunks[Booking]
    centavos: int
    de_estornos: bool
    """Reversals go in batches of their own."""


class Line(NamedTuple):
    historico: str
    conta_debito: str
    conta_credito: str
    centro_custo: str
    centavos: int
    referencia_externa: str
    data: date
    credita_resultado: bool
    """The cost centre belongs to the credit side, as in a reversal."""


@dataclass(frozen=True)
class Batch:
    """A batch as an ERP gets it."""

    lote_id: str
    competencia: str
    data_lancamento: date
    linhas: list[Line]

    @classmethod
    def of(cls, batch: BatchRecord, bookings: Iterable[Booking]) -> "Batch":
        lines = _by_cost_centre if batch.agrupamento == "centro_custo" else _by_transaction
        return cls(batch.lote_id, batch.competencia, batch.data_lancamento, list(lines(batch, bookings)))


class Reply(Value):
    """What the ERP answered. With `erros` the batch was refused, and with `arquivo` it was only exported."""

    protocolo: str | None = None
    erros: tuple[str, ...] = ()
    status_http: int | None = None
    arquivo: str | None = None

    @property
    def may_have_been_taken(self) -> bool:
        """Private. Errors that come with a protocol or a success may be mere warnings."""
        return bool(self.protocolo) or 200 <= (self.status_http or 0) < 300


class Standing(Value):
    """Where a batch stands, by the ERP's own state."""

    lote: BatchRecord
    estado: State
    retorno: Reply | None = None


def _by_transaction(batch: BatchRecord, bookings: Iterable[Booking]) -> Iterator[Line]:
    moved_to, iso = batch.data_lancamento if batch.deslocado else None, cache(date.isoformat)
    for name, _, day, employee, place, _, legs, original, _ in bookings:
        about = f"{place} {iso(day)} Colab:{employee}" if place else f"{iso(day)} Colab:{employee}"
        for debit, credit, centre, cents, kind in legs:
            history = f"Estorno VR {about} Ref:{original}" if original else f"{_TITLES[kind]} {about}"
            yield Line(
                history, debit, credit, centre, cents, name, moved_to or day, bool(original or kind == "desconto")
            )


def _by_cost_centre(batch: BatchRecord, bookings: Iterable[Booking]) -> Iterator[Line]:
    """Names nobody and no place. The detail stays in the case."""
    groups: defaultdict[tuple[date, bool, str, str, str, str], int] = defaultdict(int)
    for booking in bookings:
        for debit, credit, centre, cents, kind in booking.partidas:
            groups[booking.data, bool(booking.id_original), kind, centre, debit, credit] += cents
    for number, ((day, reverses, kind, centre, debit, credit), cents) in enumerate(sorted(groups.items()), 1):
        history = f"{'Estorno ' * reverses}{_TITLES[kind]} {day} CC:{centre}"
        posted_on, reference = batch.data_lancamento if batch.deslocado else day, f"{batch.lote_id}/{number}"
        yield Line(history, debit, credit, centre, cents, reference, posted_on, reverses or kind == "desconto")
