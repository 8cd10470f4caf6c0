"""A capability: a typed function with a name, a version, and a statement of what it does and who may call it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

from pydantic import ConfigDict, PydanticInvalidForJsonSchema, TypeAdapter, ValidationError

from lastro.capabilities.failures import Forbidden, OutcomeUnknown, Unavailable
from lastro.core.errors import Problem
from lastro.core.principal import Principal

P = ParamSpec("P")
R = TypeVar("R")

INVALID = Problem(
    "capability_invalid",
    en=("The capability {name} cannot be registered: {problem}.", "{fix}."),
    pt=("Não foi possível registrar a capacidade {name}: {problem}.", "{fix}."),
)
_BAD_ARGUMENTS = Problem(
    "capability_arguments",
    en=("{name} was not called, since its arguments do not fit: {problem}.", "It takes {signature}."),
    pt=("{name} não foi chamada, pois os argumentos não servem: {problem}.", "Ela recebe {signature}."),
    kind=Forbidden,
)
UNFIT_REPLY = Problem(
    "capability_reply",
    en=("What {name} answered does not fit its type: {problem}.", "See whether the outside system has changed."),
    pt=("A resposta de {name} não cabe no seu tipo: {problem}.", "Veja se o sistema externo mudou."),
    kind=Unavailable,
)


@dataclass(frozen=True, eq=False)
class Capability(Generic[P, R]):
    """Made by `@capability`. It is called through a step or a registry; `function` is there for its own tests."""

    name: str
    version: str
    effect: bool
    roles: frozenset[str]
    """The access roles of which a caller needs one. With none, anyone in the tenant may call it."""
    function: Callable[P, R]
    """Private."""
    refreshes: tuple[str, str] | None = None
    """The tenant and the source whose stale facts it fetches again."""

    def admits(self, principal: Principal) -> bool:
        """Private."""
        return not self.roles or not self.roles.isdisjoint(role.casefold() for role in principal.roles)

    @cached_property
    def signature(self) -> inspect.Signature:
        """Private. With every annotation resolved to its type."""
        hints, plain = get_type_hints(self.function, include_extras=True), inspect.signature(self.function)
        parameters = [each.replace(annotation=hints[name]) for name, each in plain.parameters.items()]
        return plain.replace(parameters=parameters, return_annotation=hints["return"])

    def to_json(self) -> dict[str, Any]:
        """Private. Its declaration, with the JSON Schema of each parameter and of the result."""
        return {
            "name": self.name,
            "version": self.version,
            "effect": self.effect,
            "roles": sorted(self.roles),
            "refreshes": self.refreshes and dict(zip(("tenant", "source"), self.refreshes, strict=True)),
            "description": inspect.getdoc(self.function) or "",
            "parameters": [
                {"name": name, "required": each.default is each.empty, "schema": _schema(self._types[name])}
                for name, each in self.signature.parameters.items()
            ],
            "returns": _schema(self._types["return"]),
        }

    def bind(self, args: Iterable[object], kwargs: Mapping[str, object]) -> inspect.BoundArguments:
        """Private. The arguments as their declared types. Raises `Forbidden` if they do not fit."""
        try:
            bound = self.signature.bind(*args, **kwargs)
            bound.arguments.update({name: self._checked(name, value) for name, value in bound.arguments.items()})
        except TypeError as error:
            raise _BAD_ARGUMENTS(name=self.name, problem=error, signature=self.signature) from None
        return bound

    def result(self, value: object) -> R:
        """Private."""
        try:
            checked: R = self._checked("return", value)
        except TypeError as error:
            unfit = UNFIT_REPLY(name=self.name, problem=error)
            raise (OutcomeUnknown(unfit.message, unfit.hint) if self.effect else unfit) from None
        return checked

    def _checked(self, name: str, value: object) -> Any:
        try:
            return self._types[name].validate_python((value,))[0]
        except ValidationError as error:
            first = error.errors()[0]  # without the value, which may be personal
            raise TypeError(f"{'.'.join([name, *map(str, first['loc'][1:])])}: {first['msg']}") from None

    @cached_property
    def _types(self) -> dict[str, TypeAdapter[Any]]:
        hints = {name: each.annotation for name, each in self.signature.parameters.items()}
        hints["return"] = self.signature.return_annotation
        # Pydantic takes no configuration for a bare model, so each type goes inside a tuple.
        config = ConfigDict(arbitrary_types_allowed=True)
        return {name: TypeAdapter(tuple[hint], config=config) for name, hint in hints.items()}  # type: ignore[valid-type]


def capability(
    name: str,
    *,
    version: str,
    effect: bool,
    roles: Iterable[str] = (),
    refreshes: str | None = None,
    tenant: str = "default",
) -> Callable[[Callable[P, R]], Capability[P, R]]:
    """Declare a way to reach an outside system. `effect` says whether it changes anything there.

    One that `refreshes` a source of one `tenant` takes a subject and a predicate, and returns the source's records.
    """

    def declare(function: Callable[P, R]) -> Capability[P, R]:
        allowed = frozenset(each.strip().casefold() for each in ([roles] if isinstance(roles, str) else roles))
        made = Capability(name, version, effect, allowed, function, (tenant, refreshes) if refreshes else None)
        if not (name.strip() and version.strip()):
            raise INVALID(name=function.__name__, problem="it lacks a name or a version", fix="Give it both")
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            raise INVALID(name=name, problem="it would run after its call had ended", fix="Write a plain `def`")
        try:
            parameters = made.signature.parameters.values()
        except (KeyError, NameError) as error:
            fix = "Annotate every parameter and the result, with types defined at module level"
            raise INVALID(name=name, problem=f"a type is missing ({error})", fix=fix) from None
        if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
            raise INVALID(name=name, problem="it takes *args or **kwargs", fix="Name each parameter")
        if refreshes and (effect or len(parameters) != len(("subject", "predicate"))):
            raise INVALID(name=name, problem="it cannot refresh", fix="Take a subject and a predicate, with no effect")
        return made

    return declare


def _schema(adapter: TypeAdapter[Any]) -> dict[str, Any]:
    try:
        wrapped = adapter.json_schema()
    except PydanticInvalidForJsonSchema:  # a plain class
        return {}
    schema: dict[str, Any] = wrapped["prefixItems"][0]
    return schema | ({"$defs": wrapped["$defs"]} if "$defs" in wrapped else {})
