"""Naming a revision of the knowledge base, checking that it still reads the same, and going back to it."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from lastro.core.clock import from_micros
from lastro.core.errors import LastroError, Problem
from lastro.core.values import Value
from lastro.knowledge import alert_words
from lastro.knowledge.facts import permissions, refusals
from lastro.knowledge.facts.ledger import writing
from lastro.knowledge.index.rows import count_vectors
from lastro.knowledge.restrictions import opening_roles
from lastro.knowledge.shelf import Desk
from lastro.knowledge.versions.contents import contents, policy_version
from lastro.knowledge.versions.past import Moment, desk_at, erasures_since
from lastro.knowledge.versions.rollback import roll_back
from lastro.store import Duplicate

if TYPE_CHECKING:
    from lastro.knowledge.versions.index_check import IndexReport

Integrity = Literal["intact", "erased", "damaged"]

_UNKNOWN = Problem(
    "snapshot_not_found",
    en=("There is no snapshot or bundle {id}.", "Run `lastro knowledge snapshots`."),
    pt=("Não existe o snapshot ou pacote {id}.", "Rode `lastro knowledge snapshots`."),
)
_BAD_NAME = Problem(
    "bundle_name_invalid",
    en=('"{id}" cannot name a bundle: it is taken, blank or too long.', "A bundle never changes. Choose a new name."),
    pt=('"{id}" não serve como nome: já existe, está vazio ou é longo demais.', "Um pacote não muda. Use outro nome."),
)
DAMAGED = Problem(
    "snapshot_damaged",
    en=("The base no longer gives the checksum of {id} for its revision.", "Restore the store from a backup."),
    pt=("A base não dá mais o checksum de {id} na sua revisão.", "Restaure o banco de um backup."),
    kind=LastroError,
)


class Snapshot(Value):
    """A revision with the checksum of what it says. A bundle is a snapshot of everything, with a name."""

    id: str
    kind: Literal["snapshot", "bundle"]
    tenant: str
    moment: Moment
    scope: tuple[str, ...]
    checksum: str
    policy_version: str
    sources: tuple[str, ...]
    documents: int
    records: int
    embeddings: int
    capabilities: dict[str, str]
    by: str

    def to_json(self) -> dict[str, Any]:
        return {
            "snapshotId": self.id,
            "tenantId": self.tenant,
            "knowledgeVersion": str(self.moment.revision),
            "policyVersion": self.policy_version,
            "manifestVersion": "1",
            "createdAt": from_micros(self.moment.clock).isoformat(),
            **self.model_dump(mode="json", exclude={"id", "tenant", "moment", "policy_version"}),
        }


@dataclass(frozen=True)
class Rollback:
    to: str
    revision: int
    documents: int
    facts: int
    same_checksum: bool
    """False where something was since revoked or erased, which no rollback undoes."""
    same_policies: bool
    """Sources and policies carry permissions, so they are left as they are."""


class Versions:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.own.store

    def snapshot(self, scope: Iterable[str] = ()) -> Snapshot:
        """`scope` lists collections of documents, and the starts of subjects such as `employee:`."""
        entries = [scope] if isinstance(scope, str) else scope
        return self._take(f"s-{secrets.token_hex(6)}", "snapshot", tuple(sorted(set(entries))))

    def bundle(self, name: str) -> Snapshot:
        if not (name.strip() and name.isprintable() and len(name) <= 100):
            raise _BAD_NAME(id=name)
        return self._take(name, "bundle", ())

    def all(self) -> list[Snapshot]:
        """Oldest first."""
        rows = self._store.query("SELECT body FROM knowledge_snapshots WHERE tenant = :tenant ORDER BY created_at, id")
        return [Snapshot.model_validate_json(body) for (body,) in rows]

    def get(self, id: str) -> Snapshot:
        for (body,) in self._store.query(
            "SELECT body FROM knowledge_snapshots WHERE tenant = :tenant AND id = :id", id=id
        ):
            return Snapshot.model_validate_json(body)
        raise _UNKNOWN(id=id)

    def verify(self, id: str) -> Integrity:
        """Compute its checksum again. After an erasure, a difference cannot be told from damage, and is `erased`."""
        snapshot = self.get(id)
        if contents(desk_at(self._desk, snapshot.moment), snapshot.scope).checksum == snapshot.checksum:
            return "intact"
        return "erased" if erasures_since(self._desk, snapshot.moment) else "damaged"

    def rollback(self, id: str, *, reason: str) -> Rollback:
        """Make the documents and facts in its scope answer as they did, in one new revision."""
        if not reason.strip():
            raise refusals.NO_REASON()
        permissions.require(self._desk, id, ([role] for role in opening_roles(self._desk)))
        if self.verify(id) == "damaged":
            raise DAMAGED(id=id)
        snapshot = self.get(id)
        restored = roll_back(self._desk, desk_at(self._desk, snapshot.moment), snapshot.scope, id, reason.strip())
        now = desk_at(self._desk, moment := Moment.of(self._desk))
        same_checksum = contents(now, snapshot.scope).checksum == snapshot.checksum
        same_policies = policy_version(now.own.current()) == snapshot.policy_version
        return Rollback(id, moment.revision, *restored, same_checksum, same_policies)

    def check_index(self) -> "IndexReport":
        """Whether the search index is what the documents and facts would give."""
        from lastro.knowledge.versions.index_check import check

        return self._alerting(check(self._desk))

    def rebuild_index(self) -> "IndexReport":
        """Make it so. The report is that of a check made afterwards."""
        from lastro.knowledge.versions.index_check import rebuild

        return self._alerting(rebuild(self._desk))

    def _alerting(self, report: "IndexReport") -> "IndexReport":
        with writing(self._desk) as write:
            if report.status == "DRIFTED":
                write.alert("KNOWLEDGE_DRIFT", "index", alert_words.DRIFTED())
            else:
                write.all_clear("KNOWLEDGE_DRIFT", "index")
        return report

    def _take(self, id: str, kind: Literal["snapshot", "bundle"], scope: tuple[str, ...]) -> Snapshot:
        moment = Moment.of(self._desk)
        then = desk_at(self._desk, moment)
        found = contents(then, scope)
        snapshot = Snapshot(
            id=id,
            kind=kind,
            tenant=self._store.tenant,
            moment=moment,
            scope=scope,
            policy_version=policy_version(then.own.current()),
            embeddings=count_vectors(self._store),
            capabilities={each.name: each.version for each in self._desk.capabilities},
            by=self._desk.principal.name,
            checksum=found.checksum,
            sources=tuple(sorted(found.sources)),
            documents=found.documents,
            records=found.records,
        )
        try:
            with self._store.transaction() as transaction:
                transaction.query(
                    "INSERT INTO knowledge_snapshots VALUES (:tenant, :id, :at, :body)",
                    id=id,
                    at=moment.clock,
                    body=snapshot.model_dump_json(),
                )
        except Duplicate:
            raise _BAD_NAME(id=id) from None
        return snapshot
