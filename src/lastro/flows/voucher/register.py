"""What outlives a run: the batch that holds each transaction, and what the ERP made of each batch."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from lastro import Step
from lastro.flows.voucher.batches import Batch, Booking, Reply
from lastro.flows.voucher.config import Config

T = TypeVar("T")

MOST_REVERSALS = 16
"""Of one transaction. Each takes a numbered key, so two runs cannot both spend what is left of it."""


class Register:
    def __init__(self, config: Config, step: Step) -> None:
        self._step, self._mode = step, config.modo
        source = f"voucher/{json.dumps([config.provedor.nome, config.provedor.conta])}"
        self._transaction, self._reversal = f"{source}/transaction/", f"{source}/reversal/"
        self._month = f"{source}/mode/{config.competencia}"

    def mode(self) -> str:
        """Whether the month was booked by consumption or by loads. If by neither yet, as this run would."""
        return self._step.claimed(str, [self._month]).get(self._month, self._mode)

    def batches_of(self, transactions: Iterable[str]) -> dict[str, Batch]:
        return _under(self._step, Batch, self._transaction, transactions)

    def bookings(self, held_by: Mapping[str, Batch]) -> dict[str, Booking]:
        """How each of these transactions was sealed."""
        batches = {batch.lote_id: batch for batch in held_by.values()}.values()
        sealed = (each for batch in batches for each in self._step.read(batch.transacoes))
        return {each.id_origem: each for each in sealed if each.id_origem in held_by}

    def reversals_of(self, originals: set[str]) -> defaultdict[str, list[Booking]]:
        slots = (f"{slot}/{original}" for original in originals for slot in range(MOST_REVERSALS))
        batches = {batch.lote_id: batch for batch in _under(self._step, Batch, self._reversal, slots).values()}
        found: defaultdict[str, list[Booking]] = defaultdict(list)
        for batch in batches.values():
            for each in self._step.read(batch.transacoes):
                if each.id_original in originals:
                    found[each.id_original].append(each)
        return found

    def seal(self, batches: Sequence[Batch]) -> bool:
        """All of them, or none if another run has sealed any of their transactions otherwise."""
        return self._step.claim([(self._mode, [self._month]), *((batch, self._keys(batch)) for batch in batches)])

    def unseal(self, batch: Batch) -> None:
        """For a batch that is known not to be in the ERP. Its transactions are free for one with a new id."""
        self._step.release(batch, self._keys(batch))

    def _keys(self, batch: Batch) -> Iterator[str]:
        for each in self._step.read(batch.transacoes):
            yield self._transaction + each.id_origem
            if each.id_original:
                yield f"{self._reversal}{each.vaga}/{each.id_original}"


def replies(step: Step, batches: Iterable[str]) -> dict[str, Reply]:
    return _under(step, Reply, "voucher/reply/", batches)


def record_reply(step: Step, batch: str, reply: Reply) -> None:
    step.claim([(reply, [f"voucher/reply/{batch}"])])


def confirmed(step: Step, batches: Iterable[str]) -> set[str]:
    """Those that were once read back from the ERP, or whose import a person confirmed."""
    return set(_under(step, bool, "voucher/confirmed/", batches))


def confirm(step: Step, batches: Iterable[str]) -> None:
    step.claim([(True, [f"voucher/confirmed/{batch}" for batch in batches])])


def _under(step: Step, kind: type[T], prefix: str, names: Iterable[str]) -> dict[str, T]:
    found = step.claimed(kind, map(prefix.__add__, names))
    return {key[len(prefix) :]: value for key, value in found.items()}
