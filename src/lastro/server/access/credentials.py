"""Tokens, sessions and sign-in links: random secrets that are shown once, kept as hashes, and expire."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from lastro.core.clock import Clock, from_micros, to_micros
from lastro.core.errors import Problem
from lastro.knowledge.scope import Names, names
from lastro.store import Database, Store, Transaction
from lastro.store.database import Row

Kind = Literal["token", "session", "link"]

TOKEN_LIFE = timedelta(days=90)
TENANT = re.compile(r"\w[\w .@-]*")

_COLUMNS = "tenant, id, kind, name, roles, created_at, expires_at, revoked_at"
_LONGEST_NAME = 120

_BAD_NAME = Problem(
    "access_name",
    en=("“{name}” cannot be a name.", "Give from 1 to {most} printable characters."),
    pt=("“{name}” não serve como nome.", "Informe de 1 a {most} caracteres visíveis."),
)
_BAD_TENANT = Problem(
    "access_tenant",
    en=("Nobody can be given access to the tenant “{tenant}”.", "Name one made of letters, digits, dots and dashes."),
    pt=("Não é possível dar acesso ao tenant “{tenant}”.", "Informe um com letras, dígitos, pontos e hifens."),
)
_BAD_ROLES = Problem(
    "access_roles",
    en=("At least one role is needed, and * is not a role.", "Give one with --role, such as viewer or admin."),
    pt=("É preciso ao menos um papel, e * não é um papel.", "Informe um com --role, como viewer ou admin."),
)
_NO_TOKEN = Problem(
    "token_not_found",
    en=("This tenant has no such token.", "Give an id from `lastro token list`, or the token itself."),
    pt=("Este tenant não tem esse token.", "Informe um id de `lastro token list`, ou o próprio token."),
)


@dataclass(frozen=True)
class Credential:
    tenant: str
    id: str
    kind: Kind
    name: str
    roles: frozenset[str]
    created_at: datetime
    expires_at: datetime
    revoked: bool

    def status(self, now: datetime) -> Literal["active", "expired", "revoked"]:
        return "revoked" if self.revoked else "active" if now < self.expires_at else "expired"

    def to_json(self, now: datetime) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "tenant": self.tenant,
            "roles": sorted(self.roles),
            "status": self.status(now),
            "created_at": self.created_at.isoformat(),
            "expires_at": self.expires_at.isoformat(),
        }


class Tokens:
    """One tenant's tokens."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    def create(self, name: str, roles: Names, *, life: timedelta = TOKEN_LIFE) -> tuple[str, Credential]:
        """The secret, which cannot be had again, and what it stands for."""
        name, held = vetted(self._store.tenant, name, roles)
        with self._store.transaction() as transaction:
            return issue(transaction, self._clock, "token", name, life, held)

    def all(self) -> list[Credential]:
        sql = f"SELECT {_COLUMNS} FROM credentials WHERE tenant = :tenant AND kind = 'token' ORDER BY created_at, id"
        return [_credential(row) for row in self._store.query(sql)]

    def revoke(self, id_or_secret: str) -> Credential:
        with self._store.transaction() as transaction:
            for row in transaction.query(
                "UPDATE credentials SET revoked_at = COALESCE(revoked_at, :now)"
                f" WHERE tenant = :tenant AND kind = 'token' AND (id = :id OR digest = :digest) RETURNING {_COLUMNS}",
                id=id_or_secret,
                digest=_digest(id_or_secret),
                now=self._clock.micros(),
            ):
                return _credential(row)
        raise _NO_TOKEN()


def vetted(tenant: str, name: str, roles: Names) -> tuple[str, frozenset[str]]:
    """A name and roles as they are kept. Raises for those, or for a tenant, that nobody may have."""
    name, held = name.strip(), names(roles)
    if not TENANT.fullmatch(tenant):  # what all tenants share is kept under a name that this refuses
        raise _BAD_TENANT(tenant=tenant)
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise _BAD_NAME(name=name, most=_LONGEST_NAME)
    if not held or "*" in held:
        raise _BAD_ROLES()
    return name, held


def issue(
    transaction: Transaction, clock: Clock, kind: Kind, name: str, life: timedelta, roles: frozenset[str] = frozenset()
) -> tuple[str, Credential]:
    secret, now = f"lastro_{secrets.token_hex(32)}", clock.micros()
    transaction.query(
        "DELETE FROM credentials WHERE tenant = :tenant AND kind <> 'token' AND expires_at <= :now", now=now
    )
    [row] = transaction.query(
        "INSERT INTO credentials VALUES (:tenant, :id, :digest, :kind, :name, :roles, :now, :end, NULL)"
        f" RETURNING {_COLUMNS}",
        id=f"t-{secrets.token_hex(6)}",
        digest=_digest(secret),
        kind=kind,
        name=name,
        roles=",".join(sorted(roles)),
        now=now,
        end=now + to_micros(life),
    )
    return secret, _credential(row)


def find(database: Database, clock: Clock, kind: Kind, secret: str) -> Credential | None:
    """The live credential behind a secret, whatever its tenant: this is how a request comes to have one."""
    for row in database.query(
        f"SELECT {_COLUMNS} FROM credentials"
        " WHERE digest = :digest AND kind = :kind AND revoked_at IS NULL AND expires_at > :now",
        {"digest": _digest(secret), "kind": kind, "now": clock.micros()},
    ):
        return _credential(row)
    return None


def spend(transaction: Transaction, credential: Credential) -> bool:
    """End a session or use up a link. Of two at once, one is told True."""
    sql = "DELETE FROM credentials WHERE tenant = :tenant AND id = :id AND kind <> 'token' RETURNING id"
    return bool(transaction.query(sql, id=credential.id))


def end_all(transaction: Transaction, user: str) -> None:
    """A user's sessions and links."""
    transaction.query("DELETE FROM credentials WHERE tenant = :tenant AND name = :name AND kind <> 'token'", name=user)


def _digest(secret: str) -> str:
    """A secret has 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _credential(row: Row) -> Credential:
    tenant, id, kind, name, roles, created, expires, revoked = row
    return Credential(
        tenant, id, kind, name, names(roles), from_micros(created), from_micros(expires), revoked is not None
    )
