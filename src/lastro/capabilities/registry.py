"""Which capabilities exist, and the checks that stand before every call."""

from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from lastro.capabilities.declaration import INVALID, Capability
from lastro.capabilities.failures import Forbidden, OutcomeUnknown, Unavailable
from lastro.core.clock import Clock
from lastro.core.errors import NotSent, Problem
from lastro.core.principal import Principal

AnyCapability = Capability[..., Any]

_UNKNOWN = Problem(
    "capability_not_found",
    en=(
        "No capability {name} is registered in this process.",
        "Pass it to Lastro(capabilities=...), or name its module in LASTRO_CAPABILITIES.",
    ),
    pt=(
        "Nenhuma capacidade {name} está registrada neste processo.",
        "Passe-a em Lastro(capabilities=...), ou informe seu módulo em LASTRO_CAPABILITIES.",
    ),
    kind=Unavailable,
)
_UNDECLARED = Problem(
    "undeclared_call",
    en=("This role did not declare that it calls {name}.", "Add it to the role's `calls`."),
    pt=("Este papel não declarou que chama {name}.", "Acrescente-a ao `calls` do papel."),
    kind=Forbidden,
)
_DENIED = Problem(
    "capability_denied",
    en=("{who} may not call {name}.", "It takes one of these access roles: {roles}."),
    pt=("{who} não pode chamar {name}.", "É preciso um destes papéis de acesso: {roles}."),
    kind=Forbidden,
)
_NO_INTENT = Problem(
    "capability_effect",
    en=("{name} has an effect, and no intent was recorded for it.", "Call it from the body of a role with an Effect."),
    pt=("{name} tem efeito, e nenhuma intenção foi registrada.", "Chame-a no corpo de um papel com Effect."),
    kind=Forbidden,
)
_TOO_LATE = Problem(
    "send_too_late",
    en=("The deadline for sending has passed.", "If this goes on, raise the role's Effect(send_within=...)."),
    pt=("O prazo para enviar passou.", "Se isso se repetir, aumente o Effect(send_within=...) do papel."),
    kind=Unavailable,
)
_PARTLY_SENT = Problem(
    "partly_sent",
    en=("{name} stopped after something had been sent. {cause}", "Look at the target before sending again."),
    pt=("{name} parou depois de algo ter sido enviado. {cause}", "Confira no destino antes de enviar de novo."),
    kind=OutcomeUnknown,
)


class Registry:
    """What the operator has registered. It prevails over a flow's own capability of the same name."""

    def __init__(self, capabilities: Iterable[AnyCapability] = ()) -> None:
        self._by_name: dict[str, AnyCapability] = {}
        for each in capabilities:
            if not isinstance(each, Capability):
                raise INVALID(name=each, problem="it is not a capability", fix="Decorate it with @capability(...)")
            if self._by_name.setdefault(each.name, each) is not each:
                raise INVALID(name=each.name, problem="another has the same name", fix="Register one version of it")
        self.refreshes = {each.refreshes: each for each in self._by_name.values() if each.refreshes}
        """By tenant and source."""

    def __iter__(self) -> Iterator[AnyCapability]:
        return iter(sorted(self._by_name.values(), key=lambda each: each.name))

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def find(self, wanted: AnyCapability | str) -> AnyCapability:
        if isinstance(wanted, Capability):
            return self._by_name.get(wanted.name, wanted)
        if wanted not in self._by_name:
            raise _UNKNOWN(name=wanted)
        return self._by_name[wanted]


@dataclass
class Caller:
    """The calls of one piece of work, such as a step, made for one principal."""

    registry: Registry
    principal: Principal
    clock: Clock
    declared: Mapping[str, AnyCapability | str] | None = None
    """All that may be called, by name, where a role has said so."""
    send_by: int | None = None
    """The deadline of the recorded intent. Without one, no effect is allowed."""
    called: dict[str, str] = field(default_factory=dict)
    """The version of each capability that was entered."""
    acted: bool = False
    """Something may have changed outside, so no later failure can claim that nothing was sent."""

    def call(self, wanted: AnyCapability | str, /, *args: object, **kwargs: object) -> Any:
        try:
            capability = self._permitted(wanted)
            bound = capability.bind(args, kwargs)
            self.called[capability.name] = capability.version
            return capability.result(self._enter(capability, bound.args, bound.kwargs))
        except NotSent as error:
            if self.acted:
                raise _PARTLY_SENT(name=name_of(wanted), cause=getattr(error, "message", error)) from error
            raise

    def check_deadline(self) -> None:
        if self.send_by is not None and self.clock.micros() > self.send_by:
            raise _TOO_LATE()

    def _permitted(self, wanted: AnyCapability | str) -> AnyCapability:
        if self.declared is not None:
            if name_of(wanted) not in self.declared:
                raise _UNDECLARED(name=name_of(wanted))
            wanted = self.declared[wanted] if isinstance(wanted, str) else wanted
        capability = self.registry.find(wanted)
        if not capability.admits(self.principal):
            raise _DENIED(who=self.principal.name, name=capability.name, roles=sorted(capability.roles))
        if capability.effect:
            if self.send_by is None:
                raise _NO_INTENT(name=capability.name)
            self.check_deadline()
        return capability

    def _enter(self, capability: AnyCapability, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        entered, unsent = under_way.set((self, capability)), False
        try:
            return capability.function(*args, **kwargs)
        except NotSent:
            unsent = True
            raise
        finally:
            under_way.reset(entered)
            self.acted |= capability.effect and not unsent


under_way: ContextVar[tuple[Caller, AnyCapability] | None] = ContextVar("under_way", default=None)
"""Lets the HTTP client inside a capability use the caller's clock and deadline, and tell it what has left."""


def name_of(capability: AnyCapability | str) -> str:
    return capability if isinstance(capability, str) else capability.name
