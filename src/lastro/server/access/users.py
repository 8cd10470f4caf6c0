"""Named people, who sign in with a password or a one-time link and then hold a session."""

import re
import threading
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from lastro.core.clock import Clock
from lastro.core.errors import MISSING_EXTRA, Problem
from lastro.core.wording import Language
from lastro.knowledge.scope import Names, names
from lastro.server.access import credentials
from lastro.store import Database, Duplicate, Store
from lastro.store.database import Row

if TYPE_CHECKING:
    from argon2 import PasswordHasher

LINK_LIFE = timedelta(hours=24)
SHORTEST_PASSWORD = 12
ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(\.[\w-]+)*", re.ASCII)

_COLUMNS = "tenant, name, roles, email, language, disabled, password"
_HASHING = threading.BoundedSemaphore(4)  # each hash takes 64 MB

_TAKEN = Problem(
    "user_exists",
    en=("There is already a user {name}, in this tenant or another.", "Choose another name, or `lastro user change`."),
    pt=("Já existe o usuário {name}, neste tenant ou em outro.", "Escolha outro nome, ou use `lastro user change`."),
)
_UNKNOWN = Problem(
    "user_not_found",
    en=("This tenant has no user {name}.", "See `lastro user list`."),
    pt=("Este tenant não tem o usuário {name}.", "Veja `lastro user list`."),
)
_DISABLED = Problem(
    "user_disabled",
    en=("The user {name} is disabled.", "Run `lastro user enable` first."),
    pt=("O usuário {name} está desativado.", "Rode antes `lastro user enable`."),
)
_BAD_ADDRESS = Problem(
    "user_email",
    en=("“{email}” is not an e-mail address.", "Write one address, as in ana@example.com."),
    pt=("“{email}” não é um endereço de e-mail.", "Escreva um só endereço, como ana@example.com."),
)
_WEAK = Problem(
    "password_weak",
    en=("This password is too easy to guess.", "Use {least} characters or more, varied, and not your name."),
    pt=("Esta senha é fácil de adivinhar.", "Use {least} caracteres ou mais, variados, e que não sejam o seu nome."),
)


@dataclass(frozen=True)
class User:
    tenant: str
    name: str
    roles: frozenset[str]
    email: str | None
    language: Language
    """Of the e-mails that they get."""
    disabled: bool = False
    password_hash: str | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        shown = {name: getattr(self, name) for name in ("name", "tenant", "email", "language", "disabled")}
        return shown | {"roles": sorted(self.roles), "has_password": self.password_hash is not None}


class Users:
    """One tenant's users. Names are compared without case."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    def add(
        self,
        name: str,
        roles: Names,
        *,
        email: str | None = None,
        language: Language = "pt",
        password: str | None = None,
    ) -> User:
        name, held = credentials.vetted(self._store.tenant, login(name), roles)
        hashed = None if password is None else _hash(name, password)
        user = User(self._store.tenant, name, held, _address(email), language, password_hash=hashed)
        try:
            with self._store.transaction() as transaction:
                transaction.query(
                    "INSERT INTO users VALUES (:tenant, :name, :roles, :email, :language, 0, :password)",
                    password=hashed,
                    **_details(user),
                )
        except Duplicate:
            raise _TAKEN(name=name) from None
        return user

    def get(self, name: str) -> User:
        user = find(self._store.database, name)
        if user is None or user.tenant != self._store.tenant:
            raise _UNKNOWN(name=name)
        return user

    def all(self) -> list[User]:
        rows = self._store.query(f"SELECT {_COLUMNS} FROM users WHERE tenant = :tenant ORDER BY name")
        return [_user(row) for row in rows]

    def change(
        self, name: str, *, roles: Names | None = None, email: str | None = None, language: Language | None = None
    ) -> User:
        """New roles hold from the user's next request. An empty `email` removes the address."""
        user = self.get(name)
        _, held = credentials.vetted(user.tenant, user.name, user.roles if roles is None else roles)
        address = user.email if email is None else _address(email)
        user = replace(user, roles=held, email=address, language=language or user.language)
        with self._store.transaction() as transaction:
            transaction.query(
                "UPDATE users SET roles = :roles, email = :email, language = :language"
                " WHERE tenant = :tenant AND name = :name",
                **_details(user),
            )
        return user

    def set_password(self, name: str, password: str | None) -> User:
        """It ends their sessions and links. None leaves them no password."""
        hashed = None if password is None else _hash(self.get(name).name, password)
        return self._sign_out_with(name, "password", hashed)

    def disable(self, name: str) -> User:
        """It ends their sessions and links."""
        return self._sign_out_with(name, "disabled", 1)

    def enable(self, name: str) -> User:
        return self._sign_out_with(name, "disabled", 0) if self.get(name).disabled else self.get(name)

    def link(self, name: str, *, life: timedelta = LINK_LIFE, to_password: bool = False) -> str:
        """The path of a page that signs them in, once, and then may ask them to choose a password."""
        user = self.get(name)
        if user.disabled:
            raise _DISABLED(name=user.name)
        with self._store.transaction() as transaction:
            secret, _ = credentials.issue(transaction, self._clock, "link", user.name, life)
        return f"/sign-in/link?code={secret}" + ("&next=/account/password" if to_password else "")

    def _sign_out_with(self, name: str, column: str, value: object) -> User:
        name = self.get(name).name
        with self._store.transaction() as transaction:
            sql = f"UPDATE users SET {column} = :value WHERE tenant = :tenant AND name = :name"
            transaction.query(sql, name=name, value=value)
            credentials.end_all(transaction, name)
        return self.get(name)


def login(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find(database: Database, name: str) -> User | None:
    """Whatever their tenant."""
    if not name.isprintable():
        return None
    rows = database.query(f"SELECT {_COLUMNS} FROM users WHERE name = :name", {"name": login(name)})
    return _user(rows[0]) if rows else None


def has_password(user: User | None, password: str) -> bool:
    """It takes as long for a user who does not exist, so that timing tells no names."""
    hasher, typed = _hasher(), _typed(password)
    from argon2.exceptions import VerificationError

    with _HASHING:
        if user is None or user.password_hash is None:
            hasher.hash(typed)
            return False
        try:
            return hasher.verify(user.password_hash, typed)
        except VerificationError:
            return False


def _hash(name: str, password: str) -> str:
    if len(password) < SHORTEST_PASSWORD or len(set(password)) < 5 or login(password) == name:
        raise _WEAK(least=SHORTEST_PASSWORD)
    with _HASHING:
        return _hasher().hash(_typed(password))


def _typed(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _hasher() -> "PasswordHasher":
    try:
        from argon2 import PasswordHasher
    except ModuleNotFoundError as error:
        raise MISSING_EXTRA(extra="server") from error
    return PasswordHasher()


def _address(email: str | None) -> str | None:
    if email and not ADDRESS.fullmatch(email):
        raise _BAD_ADDRESS(email=email)
    return email or None


def _details(user: User) -> dict[str, object]:
    return {"name": user.name, "roles": ",".join(sorted(user.roles)), "email": user.email, "language": user.language}


def _user(row: Row) -> User:
    tenant, name, roles, email, language, disabled, password = row
    return User(tenant, name, names(roles), email, language, bool(disabled), password)
