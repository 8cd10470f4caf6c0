"""Keys that a flow claims for its own items, across the tenant's cases. The first writer wins."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from lastro.cases.chunks import refuse_if_it_holds
from lastro.cases.files import Contents, File
from lastro.cases.shown import Shown
from lastro.cases.slots import Slot
from lastro.core.evidence import Citation
from lastro.store import Store, Transaction
from lastro.store.payloads import Payloads

Claim = tuple[object, Iterable[str]]
"""A value, and the keys that it is to hold."""

_KEYS_A_STATEMENT = 50  # SQLite finds a named parameter by walking them all
_NAMES = [f"k{index}" for index in range(_KEYS_A_STATEMENT)]
_VALUE_NAMES = [f"v{index}" for index in range(_KEYS_A_STATEMENT)]


class _Taken(Exception):
    """Undoes the transaction."""


class Claims:
    """One step's access to the claims. They take effect at once, whatever becomes of the step."""

    def __init__(self, store: Store, shown: Shown) -> None:
        self._store, self._shown = store, shown
        self._payloads = Payloads(store)

    def take(self, claims: Iterable[Claim]) -> bool:
        wanted: dict[bytes, str] = {}
        for value, keys in claims:
            ref = self._payloads.stage(self._wire(value))
            if any(wanted.setdefault(key, ref) != ref for key in self._payloads.hashes(keys)):
                return False
        in_order = sorted(wanted)  # each page of the index is written once, and two writers cannot deadlock

        def write(transaction: Transaction) -> None:
            for keys in _slabs(in_order):
                _insert(transaction, keys, wanted)
            self._payloads.save(transaction)

        try:
            self._store.write(write)
        except _Taken:
            return False
        return True

    def find(self, kind: Any, keys: Iterable[str]) -> dict[str, Any]:
        keys = list(keys)
        by_hash = dict(zip(self._payloads.hashes(keys), keys, strict=True))
        slot, contents, found = _slot(kind), Contents(), {}
        decoded = cache(lambda ref: slot.decode(self._payloads[ref], contents))
        for slab in _slabs(sorted(by_hash)):
            found.update({by_hash[key]: decoded(ref) for key, ref in _select(self._store, slab)})
        self._shown.chunks.update(contents.chunks)
        return found

    def release(self, value: object, keys: Iterable[str]) -> None:
        ref, in_order = self._payloads.ref(self._wire(value)), sorted(self._payloads.hashes(keys))

        def write(transaction: Transaction) -> None:
            for slab in _slabs(in_order):
                delete = f"DELETE FROM claims WHERE {_among(len(slab))} AND holder = :holder"
                transaction.query(delete, holder=ref, **dict(zip(_NAMES, slab, strict=False)))

        self._store.write(write)

    def _wire(self, value: object) -> bytes:
        slot, contents = _slot(type(value)), Contents()  # type: ignore[arg-type]
        wire = slot.encode(value, Contents())
        slot.decode(wire, contents)
        self._shown.check_chunks(contents.chunks)
        return wire


def _insert(transaction: Transaction, keys: Sequence[bytes], wanted: dict[bytes, str]) -> None:
    values: dict[str, object] = dict(zip(_NAMES, keys, strict=False))
    values.update(zip(_VALUE_NAMES, map(wanted.__getitem__, keys), strict=False))
    all_were_free = len(transaction.query(_insertion(len(keys)), **values)) == len(keys)
    if not all_were_free and dict(_select(transaction, keys)) != {key: wanted[key] for key in keys}:
        raise _Taken


def _select(store: Store | Transaction, keys: Sequence[bytes]) -> list[tuple[Any, ...]]:
    select = f"SELECT key, holder FROM claims WHERE {_among(len(keys))}"
    return store.query(select, **dict(zip(_NAMES, keys, strict=False)))


def _slabs(keys: list[bytes]) -> Iterator[list[bytes]]:
    return (keys[start : start + _KEYS_A_STATEMENT] for start in range(0, len(keys), _KEYS_A_STATEMENT))


@cache
def _insertion(count: int) -> str:
    rows = ", ".join(f"(:tenant, :k{index}, :v{index})" for index in range(count))
    return f"INSERT INTO claims VALUES {rows} ON CONFLICT DO NOTHING RETURNING 1"


@cache
def _among(count: int) -> str:
    return f"tenant = :tenant AND key IN ({', '.join(f':{name}' for name in _NAMES[:count])})"


@cache
def _slot(kind: Any) -> Slot:
    refuse_if_it_holds(kind, Citation, File)
    return Slot.of(kind)
