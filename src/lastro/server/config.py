"""What `lastro.toml` declares."""

from typing import Any

from pydantic import Field

from lastro.core.values import Value

BUILT_IN_FLOWS = ("audit", "factcheck", "permit", "permit-release")


class Server(Value):
    url: str | None = None
    hosts: tuple[str, ...] = ()
    max_upload_mb: int = 100
    max_body_mb: int = 10
    requests_per_minute: int = 60_000
    session_hours: int = 12


class Config(Value):
    server: Server = Server()
    flows: dict[str, dict[str, Any]] = Field(default_factory=dict)

    def serves(self, tenant: str) -> bool:
        return True

    def flows_of(self, tenant: str) -> tuple[str, ...]:
        """The only names that a request may start."""
        return tuple(dict.fromkeys((*BUILT_IN_FLOWS, *self.flows)))

    def flow_settings(self, tenant: str, flow: str) -> dict[str, Any]:
        """What the operator set for a flow, which no request may change."""
        return dict(self.flows.get(flow, {}))
