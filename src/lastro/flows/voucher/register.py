"""What outlives a run: the batch that holds each transaction, and what the ERP made of each batch."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count
from typing import TypeVar

from lastro import Case, Step, Value
from lastro.flows.voucher.batches import BatchRecord, Booking, Reply
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.transactions import Transaction

T = TypeVar("T")

MOST_REVERSALS = 16
"""Of one transaction. Each takes a numbered key, so two runs cannot both spend what is left of it."""
_SEALINGS_AT_ONCE = 50
_GIVEN_UP = "voucher/given_up/"


class Sealing(Value):
    """What one run sealed. A month's are numbered, whatever their source, since claims cannot be listed."""

    origem: str
    lotes: tuple[BatchRecord, ...]


class Refusal(Value):
    by: str
    at: datetime
    reason: str


class Register:
    def __init__(self, config: Config, step: Step, origin: str | None = None) -> None:
        self._config, self._step, self._mode = config, step, config.modo
        names = {"nome": config.provedor.nome, "conta": config.provedor.conta}
        self.origin = origin or json.dumps(names, ensure_ascii=False)
        source = f"voucher/{self.origin}"
        self._transaction, self._reversal = f"{source}/transaction/", f"{source}/reversal/"
        self._month = f"{source}/mode/{config.competencia}"
        self._employee, self._refusal = f"{source}/employee/", f"{source}/refusal/{config.competencia}"

    def mode(self) -> str:
        """Whether the month was booked by consumption or by loads. If by neither yet, as this run would."""
        return self._step.claimed(str, [self._month]).get(self._month, self._mode)

    def centre_of(self, employee: str) -> str | None:
        """As a person confirmed it."""
        return _under(self._step, str, self._employee, [employee]).get(employee)

    def keep_centres(self, centres: Mapping[str, str]) -> None:
        for employee, centre in centres.items():
            self._replace(str, self._employee + employee, centre)

    def refusal(self) -> Refusal | None:
        """Of the month's last approval, unless something has been sealed since."""
        return self._step.claimed(Refusal, [self._refusal]).get(self._refusal)

    def keep_refusal(self, refusal: Refusal | None) -> None:
        self._replace(Refusal, self._refusal, refusal)

    def batches_of(self, transactions: Iterable[str]) -> dict[str, BatchRecord]:
        return _under(self._step, BatchRecord, self._transaction, transactions)

    def bookings(self, held_by: Mapping[str, BatchRecord]) -> dict[str, Booking]:
        """How each of these transactions was sealed."""
        batches = {batch.lote_id: batch for batch in held_by.values()}.values()
        sealed = (each for batch in batches for each in self._step.read(batch.transacoes))
        return {each.id_origem: each for each in sealed if each.id_origem in held_by}

    def reversals_of(self, originals: set[str]) -> defaultdict[str, list[Booking]]:
        slots = (f"{slot}/{original}" for original in originals for slot in range(MOST_REVERSALS))
        batches = {batch.lote_id: batch for batch in _under(self._step, BatchRecord, self._reversal, slots).values()}
        found: defaultdict[str, list[Booking]] = defaultdict(list)
        for batch in batches.values():
            for each in self._step.read(batch.transacoes):
                if each.id_original in originals:
                    found[each.id_original].append(each)
        return found

    def seal(self, batches: Sequence[BatchRecord]) -> bool:
        """All of them, or none if another run has sealed any of their transactions otherwise."""
        month, sealing = self._config.competencia, Sealing(origem=self.origin, lotes=tuple(batches))
        while True:
            place = [_sealing_key(month, len(sealings(self._step, month)))]
            keys = ((batch, self._keys(batch)) for batch in batches)
            if self._step.claim([(self._mode, [self._month]), (sealing, place), *keys]):
                return True
            if not self._step.claimed(Sealing, place):  # so it was not just the number that another run took
                return False

    def batches(self, among_first: int | None = None) -> dict[str, BatchRecord]:
        """All that this source has sealed for the month, even those given up."""
        made = sealings(self._step, self._config.competencia)[:among_first]
        return {batch.lote_id: batch for each in made if each.origem == self.origin for batch in each.lotes}

    def other_name(self, groups: Iterable[Iterable[Transaction | Booking]]) -> str | None:
        """The source that has sealed one of these, with the same id and content, where this one has not."""
        origins = {each.origem for each in sealings(self._step, self._config.competencia)} - {self.origin}
        if not origins or self._config.ajustes.origem_distinta:
            return None
        others = [Register(self._config, self._step, origin) for origin in sorted(origins)]
        for group in groups:
            contents = {each.id_origem: each.hash_dedup for each in group}
            for other in others:
                theirs = other.bookings(other.batches_of(contents))
                same = {name for name, each in theirs.items() if each.hash_dedup == contents[name]}
                if same - self.batches_of(same).keys():
                    return other.origin
        return None

    def unseal(self, batch: BatchRecord) -> None:
        """For a batch that is known not to be in the ERP. Its transactions are free for one with a new id."""
        self._step.claim([(True, [_GIVEN_UP + batch.lote_id])])
        self._step.release(batch, self._keys(batch))

    def reseal(self, batch: BatchRecord) -> bool:
        """For one that was given up, and is in the ERP after all. False if another has taken its place."""
        if is_free := self._step.claim([(batch, self._keys(batch))]):
            self._step.release(True, [_GIVEN_UP + batch.lote_id])
        return is_free

    def _replace(self, kind: type[T], key: str, value: T | None) -> None:
        for old in self._step.claimed(kind, [key]).values():
            self._step.release(old, [key])
        if value is not None:
            self._step.claim([(value, [key])])

    def _keys(self, batch: BatchRecord) -> Iterator[str]:
        for each in self._step.read(batch.transacoes):
            yield self._transaction + each.id_origem
            if each.id_original:
                yield f"{self._reversal}{each.vaga}/{each.id_original}"


def sealings(step: Step, month: str) -> list[Sealing]:
    """The oldest first."""
    found: list[Sealing] = []
    for start in count(0, _SEALINGS_AT_ONCE):
        keys = [_sealing_key(month, start + number) for number in range(_SEALINGS_AT_ONCE)]
        taken = step.claimed(Sealing, keys)
        found += [taken[key] for key in keys if key in taken]
        if len(taken) < len(keys):
            break
    return found


def given_up(step: Step, batches: Iterable[str]) -> set[str]:
    return set(_under(step, bool, _GIVEN_UP, batches))


def replies(step: Step, batches: Iterable[str]) -> dict[str, Reply]:
    return _under(step, Reply, "voucher/reply/", batches)


def record_reply(step: Step, batch: str, reply: Reply) -> None:
    step.claim([(reply, [f"voucher/reply/{batch}"]), (step.now().isoformat(), [f"voucher/replied/{batch}"])])


def replied_at(step: Step, batch: str) -> datetime:
    return datetime.fromisoformat(_under(step, str, "voucher/replied/", [batch])[batch])


def confirmed(step: Step | Case, batches: Iterable[str]) -> set[str]:
    """Those that were once read back from the ERP, or whose import a person confirmed."""
    return set(_under(step, bool, "voucher/confirmed/", batches))


def confirm(step: Step, batches: Iterable[str]) -> None:
    step.claim([(True, [f"voucher/confirmed/{batch}" for batch in batches])])


def _sealing_key(month: str, number: int) -> str:
    return f"voucher/sealing/{month}/{number}"


def _under(step: Step | Case, kind: type[T], prefix: str, names: Iterable[str]) -> dict[str, T]:
    found = step.claimed(kind, map(prefix.__add__, names))
    return {key[len(prefix) :]: value for key, value in found.items()}
