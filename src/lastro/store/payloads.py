"""Content, stored once for each tenant under a salted hash."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b, sha256

from lastro.core.errors import LastroError, Problem
from lastro.store.database import Store, Transaction

_MISSING = Problem(
    "payload_missing",
    en=(
        "The stored content {ref} is missing or was changed.",
        "Run `lastro case verify` on the case, and restore the store from a backup.",
    ),
    pt=(
        "O conteúdo {ref} não está no banco ou foi alterado.",
        "Rode `lastro case verify` no caso e restaure o banco de um backup.",
    ),
    kind=LastroError,
)
_AT_ONCE = 128
_INSERT = "INSERT INTO payloads VALUES (:tenant, :ref, :content) ON CONFLICT DO NOTHING"


class Payloads:
    """One unit of work's access to payloads. It remembers what it has seen, and stages what is new until `save`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._salt = store.database.salt(store.tenant)
        self._known: dict[str, bytes] = {}
        self._staged: list[str] = []

    def ref(self, content: bytes | str) -> str:
        """The name that content has, or would have, in this tenant."""
        return self.ref_of_digest(sha256(content.encode() if isinstance(content, str) else content).digest())

    def ref_of_digest(self, digest: bytes) -> str:
        """The same name, from the content's plain SHA-256."""
        return blake2b(digest, key=self._salt, digest_size=16).hexdigest()

    def hashes(self, keys: Iterable[str]) -> Iterator[bytes]:
        """A salted hash of each of very many short keys."""
        salted = blake2b(key=self._salt, digest_size=16)
        for key in keys:
            one = salted.copy()
            one.update(key.encode())
            yield one.digest()

    def put(self, content: bytes) -> str:
        """Store it now, without remembering it. The commit of whatever refers to it syncs it to disk."""
        ref = self.ref(content)
        self.store.write(lambda transaction: transaction.query(_INSERT, ref=ref, content=content), sync=False)
        return ref

    def once(self, ref: str) -> bytes:
        """Read it without remembering it."""
        return Payloads(self.store)[ref]

    def stage(self, content: bytes) -> str:
        ref = self.ref(content)
        if ref not in self._known:
            self._known[ref] = content
            self._staged.append(ref)
        return ref

    def save(self, transaction: Transaction) -> None:
        """Write what is staged. It stays staged, since the transaction may yet be undone, until `saved` is called."""
        for ref in self._staged:
            transaction.query(_INSERT, ref=ref, content=self._known[ref])

    def saved(self) -> None:
        self._staged = []

    def fetch(self, refs: Iterable[str | None]) -> None:
        """Read many ahead. A query for each would be a trip to the server, or a turn behind every other thread."""
        wanted = list({ref for ref in refs if ref and ref not in self._known})
        for start in range(0, len(wanted), _AT_ONCE):
            named = {f"r{place}": ref for place, ref in enumerate(wanted[start : start + _AT_ONCE])}
            sql = f"SELECT ref, content FROM payloads WHERE tenant = :tenant AND ref IN (:{', :'.join(named)})"
            self._known.update(row for row in self.store.query(sql, **named) if self.ref(row[1]) == row[0])

    def find(self, ref: str) -> bytes | None:
        """None if there is no such content, or what is stored under its name no longer has that hash."""
        if ref not in self._known:
            rows = self.store.query("SELECT content FROM payloads WHERE tenant = :tenant AND ref = :ref", ref=ref)
            if not rows or self.ref(rows[0][0]) != ref:
                return None
            self._known[ref] = rows[0][0]
        return self._known[ref]

    def __getitem__(self, ref: str) -> bytes:
        content = self.find(ref)
        if content is None:
            raise _MISSING(ref=ref)
        return content
