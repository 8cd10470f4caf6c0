"""What `lastro.toml` declares. It names the variables that hold secrets, and never a secret."""

import base64
import os
from email.utils import parseaddr
from fnmatch import fnmatchcase
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from lastro.core.hosts import is_loopback
from lastro.core.language_models import Model
from lastro.core.values import Value
from lastro.knowledge.scope import names
from lastro.server.access.credentials import TENANT
from lastro.server.access.roles import ADMIN
from lastro.server.access.users import ADDRESS
from lastro.server.config_fixes import unfit

BUILT_IN_FLOWS = ("audit", "factcheck", "permit", "permit-release", "contract", "tiss-check", "tiss-appeal")
"""Those that need no settings. The voucher needs a provider and an ERP."""

_FOR_PATIENTS_DATA = ("auditor", "reviewer", "operator", "billing", "contracts", "medical_records")
_OPEN_TO = dict.fromkeys(("audit", "tiss-check", "tiss-appeal"), _FOR_PATIENTS_DATA)
"""Any other flow's cases are open to every role, unless the operator says otherwise."""

EVENTS = (
    *(f"case.{status}" for status in ("waiting", "completed", "partial", "cancelled")),
    *(f"review.{state}" for state in ("opened", "overdue")),
    *(f"demand.{status}" for status in ("new", "taken", "answered", "needs_clarification", "withdrawn")),
    "alert.raised",
    "fact.changed",
    "document.changed",
)

_SHORTEST_KEY = 24


def _url(text: str) -> str:
    try:
        port = (parts := urlsplit(text)).port
    except ValueError:
        raise unfit("url") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or port == 0:
        raise unfit("url")
    if not text.isascii() or not text.isprintable() or " " in text:
        raise unfit("ascii")
    return text


def _origin(text: str) -> str:
    parts = urlsplit(_url(text))
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise unfit("origin")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _variable(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name.isupper()):
        raise unfit("variable")
    if not os.environ.get(name):
        raise unfit("unset", name=name)
    return name


def _existing(path: Path, info: ValidationInfo) -> Path:
    path = Path(info.context or "", path.expanduser()).resolve()
    if not path.exists():
        raise unfit("path", path=path)
    return path


def _network(text: str) -> str:
    try:
        ip_network(text)
    except ValueError:
        raise unfit("network") from None
    return text


def _event(pattern: str) -> str:
    if not any(fnmatchcase(each, pattern) for each in EVENTS):
        raise unfit("event", events=EVENTS)
    return pattern


def _sender(text: str) -> str:
    if not (text.isprintable() and ADDRESS.fullmatch(parseaddr(text)[1])):
        raise unfit("sender")
    return text


def _tenant(name: str) -> str:
    if not TENANT.fullmatch(name):
        raise unfit("tenant")
    return name


def _named_model(given: object) -> object:
    return {"name": given} if isinstance(given, str) else given


Variable = Annotated[str, AfterValidator(_variable)]
Place = Annotated[Path, AfterValidator(_existing)]
"""From the folder of the file."""
Count = Annotated[int, Field(ge=1, le=10_000_000, strict=True)]
Hosts = tuple[Annotated[str, Field(pattern=r"^[\w.-]+$|^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*$")], ...]


class Server(Value):
    url: Annotated[str, AfterValidator(_origin)] | None = None
    """As people type it."""
    hosts: Hosts = ()
    """Names that it answers under, beside that of `url` and loopback's."""
    proxies: tuple[Annotated[str, AfterValidator(_network)], ...] = ()
    """Whose `X-Forwarded-For` and `X-Forwarded-Proto` are believed."""
    max_upload_mb: Count = 200
    max_body_mb: Count = 20
    requests_per_minute: Count = 60_000
    anonymous_per_minute: Count = 6_000
    session_hours: Annotated[Count, Field(le=8760)] = 12


class Models(Value):
    """Each stands in for its `LASTRO_` variable, where that is not set."""

    language: Annotated[Model, BeforeValidator(_named_model)] | None = None
    embedder: str | None = None
    embedder_url: Annotated[str, AfterValidator(_url)] | None = None
    reranker: str | None = None
    entailer: str | None = None


class Mail(Value):
    host: Annotated[str, Field(pattern=r"^[\w-]+(\.[\w-]+)*$|^[0-9a-fA-F:]+$")]
    sender: Annotated[str, AfterValidator(_sender)]
    security: Literal["starttls", "tls", "none"] = "starttls"
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    user: str | None = None
    password_env: Variable | None = None
    every_minutes: Count = 5

    @model_validator(mode="after")
    def _keeps_its_password(self) -> Self:
        if (self.user is None) != (self.password_env is None):
            raise unfit("login")
        if self.user and self.security == "none" and not is_loopback(self.host):
            raise unfit("clear")
        return self

    @property
    def domain(self) -> str:
        return parseaddr(self.sender)[1].partition("@")[2]


class Webhook(Value):
    name: Annotated[str, Field(pattern=r"^[\w.-]{1,100}$")]
    url: Annotated[str, AfterValidator(_url)]
    secret_env: Variable
    events: tuple[Annotated[str, AfterValidator(_event)], ...] = ("case.*", "review.*", "demand.*", "alert.*")
    roles: tuple[str, ...] = ()
    """With which it reads changes of facts."""

    @model_validator(mode="after")
    def _can_sign(self) -> Self:
        try:
            key = self.key()
        except ValueError:
            raise unfit("base64", name=self.secret_env) from None
        if len(key) < _SHORTEST_KEY:
            raise unfit("secret", size=_SHORTEST_KEY, name=self.secret_env)
        return self

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def key(self) -> bytes:
        secret = os.environ[self.secret_env].strip()
        return base64.b64decode(secret[6:] + "==") if secret.startswith("whsec_") else secret.encode()

    def wants(self, type: str) -> bool:
        return any(fnmatchcase(type, pattern) for pattern in self.events)


class FlowEntry(Value):
    """Any other key is an input of the flow, which requests then cannot give."""

    model_config = ConfigDict(extra="allow")

    code: Annotated[str, Field(pattern=r"^[\w.]+:\w+$")] | None = None
    enabled: bool = True
    open_to: tuple[str, ...] | None = None
    """The roles, beside `admin`, that may open its cases. `*` is every role."""


class Tenant(Value):
    zone: str | None = None
    sources: Place | None = None
    connectors: Place | None = None
    flows: dict[str, FlowEntry] = Field(default_factory=dict)
    webhooks: tuple[Webhook, ...] = ()

    @model_validator(mode="after")
    def _tells_webhooks_apart(self) -> Self:
        if len({each.name for each in self.webhooks}) < len(self.webhooks):
            raise unfit("webhooks")
        return self


class Config(Value):
    server: Server = Server()
    models: Models = Models()
    mail: Mail | None = None
    capabilities: tuple[str, ...] = ()
    """Modules."""
    flows: dict[str, FlowEntry] = Field(default_factory=dict)
    """For every tenant."""
    tenants: dict[Annotated[str, AfterValidator(_tenant)], Tenant] = Field(default_factory=dict)

    def serves(self, tenant: str) -> bool:
        """Where no tenant is declared, any that the operator gave a credential."""
        return not self.tenants or tenant in self.tenants

    def flows_of(self, tenant: str) -> tuple[str, ...]:
        """The only names that a request may start."""
        known = dict.fromkeys((*BUILT_IN_FLOWS, *self.flows, *self._own(tenant)))
        enabled = [name for name in known if self._entry(tenant, name).get("enabled", True)]
        return tuple(name for name in enabled if name != "permit-release" or "permit" in enabled)

    def flows_closed_to(self, tenant: str, roles: frozenset[str]) -> frozenset[str]:
        """Those whose cases none of these roles may open."""
        held = names(roles) | {"*"}
        flows = () if ADMIN in held else {*_OPEN_TO, *self.flows, *self._own(tenant)}
        return frozenset(flow for flow in flows if held.isdisjoint(names(self._open_to(tenant, flow))))

    def flow_settings(self, tenant: str, flow: str) -> dict[str, Any]:
        """What the operator set for a flow, which no request may change."""
        return {key: value for key, value in self._entry(tenant, flow).items() if key not in FlowEntry.model_fields}

    def _open_to(self, tenant: str, flow: str) -> tuple[str, ...]:
        entries = (flows[flow] for flows in (self._own(tenant), self.flows) if flow in flows)
        return next((each.open_to for each in entries if each.open_to is not None), _OPEN_TO.get(flow, ("*",)))

    def _entry(self, tenant: str, flow: str) -> dict[str, Any]:
        """A tenant's key replaces the one that all have."""
        found = [
            flows[flow].model_dump(exclude_unset=True) for flows in (self.flows, self._own(tenant)) if flow in flows
        ]
        return {key: value for entry in found for key, value in entry.items()}

    def _own(self, tenant: str) -> dict[str, FlowEntry]:
        return self.tenants[tenant].flows if tenant in self.tenants else {}
