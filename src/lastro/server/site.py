"""What one running server shares between its requests, and who is behind each of them."""

import hashlib
import logging
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property

from lastro.core.clock import Clock
from lastro.inbox.reviews import Review
from lastro.knowledge.scope import Names, names
from lastro.server import refusals, sight
from lastro.server.access import credentials, users
from lastro.server.access.credentials import Credential, Tokens
from lastro.server.access.roles import ADMIN, Permission, decides_for, permissions_of, principal_of
from lastro.server.access.sessions import Sessions
from lastro.server.access.users import User, Users
from lastro.server.config import Config
from lastro.store import Store
from lastro.workspace import Lastro

_logger = logging.getLogger("lastro")


@dataclass(frozen=True)
class Caller:
    """A live credential. Tenant, name and roles come from here, and never from the request."""

    site: "Site"
    credential: Credential
    roles: frozenset[str]
    secret: str = field(repr=False)

    @property
    def tenant(self) -> str:
        return self.credential.tenant

    @property
    def name(self) -> str:
        return self.credential.name

    @cached_property
    def lastro(self) -> Lastro:
        return self.acting_in(self.roles)

    def acting_in(self, roles: frozenset[str]) -> Lastro:
        """Its workspace, reading with these roles."""
        return self.site.workspace(self.tenant, self.name, self.roles, reading_as=roles)

    @property
    def user(self) -> User:
        """Raises for a token, which is nobody's account, whatever its name."""
        if self.credential.kind == "token":
            raise refusals.NOT_A_USER()
        return self.site.users(self.tenant).get(self.name)

    @property
    def csrf(self) -> str:
        """What a page must send back with a change. Only whoever holds the session can work it out."""
        return hashlib.sha256(f"csrf {self.secret}".encode()).hexdigest()

    def may(self, permission: Permission | str) -> bool:
        return permission in permissions_of(self.roles)

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            raise refusals.FORBIDDEN(permission=permission.value, roles=sorted(self.roles))

    def holds(self, role: str) -> bool:
        """An admin may act in any role."""
        return ADMIN in self.roles or names(role) <= self.roles

    def narrowed(self, as_role: Names | None) -> frozenset[str]:
        """The roles to act in: those asked for, which it must hold, or else all of its own."""
        asked = names(as_role or ())
        if missing := sorted(role for role in asked if not self.holds(role)):
            raise refusals.ROLE_NOT_HELD(roles=missing)
        return asked or self.roles

    def may_decide(self, review: Review) -> bool:
        return decides_for(self.roles, review.to)

    def require_decider(self, review: Review) -> None:
        if not self.may_decide(review):
            raise refusals.ROLE_NOT_HELD(roles=[review.to])

    def is_live(self) -> bool:
        """For a long reply, which should end when its credential does."""
        return self.site.identify(self.credential.kind, self.secret) is not None


class Site:
    def __init__(self, lastro: Lastro, config: Config | None = None) -> None:
        self.lastro = lastro
        """The operator's workspace. A request uses its caller's."""
        self.config = config or Config()
        self.clock: Clock = lastro.knowledge.desk.clock
        self.database = lastro.knowledge.desk.own.store.database
        self.sessions = Sessions(self.database, self.clock, self.config)
        self.stopping = threading.Event()
        """Set when the server winds down, for streams to end."""

    def store(self, tenant: str) -> Store:
        return Store(self.database, tenant)

    def workspace(
        self, tenant: str, name: str, roles: frozenset[str], *, reading_as: frozenset[str] | None = None
    ) -> Lastro:
        """Of someone who holds these roles, which say what flows are open to them whichever they read with."""
        closed = self.config.flows_closed_to(tenant, roles)
        principal = replace(principal_of(name, roles if reading_as is None else reading_as), closed_flows=closed)
        return self.lastro.acting_as(principal, tenant=tenant, _guard=sight.require_successor)

    def tokens(self, tenant: str) -> Tokens:
        return Tokens(self.store(tenant), self.clock)

    def users(self, tenant: str) -> Users:
        return Users(self.store(tenant), self.clock)

    def identify(self, kind: credentials.Kind, secret: str) -> Caller | None:
        credential = credentials.find(self.database, self.clock, kind, secret)
        if credential is None:
            return None
        if not self.config.serves(credential.tenant):
            _logger.warning("%s", refusals.UNDECLARED_TENANT(tenant=credential.tenant, known=list(self.config.tenants)))
            return None
        if kind == "token":
            return Caller(self, credential, credential.roles, secret)
        user = self.sessions.admitted(credential.name)
        return Caller(self, credential, user.roles, secret) if user else None

    def welcome(self, tenant: str, name: str) -> str:
        """The path of a sign-in link for whoever starts the server, who if new becomes an admin."""
        if not self.config.serves(tenant):
            raise refusals.UNDECLARED_TENANT(tenant=tenant, known=list(self.config.tenants))
        if users.find(self.database, name) is None:
            self.users(tenant).add(name, ADMIN)
        return self.users(tenant).link(name)

    def recipients(self, tenant: str) -> set[str]:
        """The roles in which some person, token or flow can take a demand."""
        tokens = (each.roles for each in self.tokens(tenant).all() if each.status(self.clock.now()) == "active")
        holders = (*tokens, *(user.roles for user in self.users(tenant).all() if not user.disabled))
        held = {role for roles in holders if Permission.DEMAND in permissions_of(roles) for role in roles}
        return held | self.lastro.acting_as(self.lastro.principal, tenant=tenant).demands.automated().keys()

    def has_users(self) -> bool:
        return bool(self.database.query("SELECT 1 FROM users LIMIT 1", {}))
