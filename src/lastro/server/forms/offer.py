"""The flows that the operator lets a tenant start. A request can name no other."""

from collections.abc import Mapping
from typing import Any

from lastro.cases.case import Case
from lastro.cases.flow import Flow
from lastro.core.errors import Problem
from lastro.server import sight
from lastro.server.forms import built_in
from lastro.server.forms.form import Form, form_of
from lastro.server.site import Caller

_AUDITING = ("tiss-check", "tiss-appeal")
"""They audit the bill too, so with the same settings."""

_NOT_OFFERED = Problem(
    "flow_not_offered",
    en=("This server does not start {flow}.", "Name one of {known}, or ask the operator to add it to lastro.toml."),
    pt=("Este servidor não inicia {flow}.", "Informe um destes: {known}; ou peça ao operador que o inclua."),
)
_UNKNOWN = Problem(
    "flow_name_not_found",
    en=("This server has no flow {flow}, and no case of it.", "Give its name without a module, such as {known}."),
    pt=("Este servidor não tem o fluxo {flow}, nem casos dele.", "Informe o nome sem módulo, como {known}."),
)


def offered(caller: Caller) -> list[Form]:
    closed = caller.lastro.principal.closed_flows
    return [find(caller, name) for name in caller.site.config.flows_of(caller.tenant) if name not in closed]


def flow_named(caller: Caller, name: str) -> Flow:
    if name not in (known := caller.site.config.flows_of(caller.tenant)):
        raise _NOT_OFFERED(flow=name, known=sorted(known))
    return caller.lastro.cases.flow(name)


def known_name(caller: Caller, name: str) -> str:
    """Of a flow that is offered or has cases, so that a slip is not taken for a flow with none."""
    known = caller.site.config.flows_of(caller.tenant)
    if name not in known and not caller.lastro.cases.list(flow=name, limit=1):
        raise _UNKNOWN(flow=name, known=sorted(known))
    return name


def find(caller: Caller, name: str) -> Form:
    config = caller.site.config
    flow, fixed = flow_named(caller, name), config.flow_settings(caller.tenant, name)
    sight.require_flow(caller.lastro, name)  # a new case may take the place of another, or be one that exists
    if name in _AUDITING:
        fixed = config.flow_settings(caller.tenant, "audit") | fixed
    return built_in.form(name, flow, fixed) or form_of(name, flow, fixed)


def supply(caller: Caller, case: str, given: Mapping[str, Any]) -> Case:
    """Give late inputs to a case that the caller may see, through its flow's form."""
    return find(caller, sight.case(caller.lastro, case).flow).supply(caller.lastro, case, given)
