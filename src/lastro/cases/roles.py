"""A role: a function whose parameters say what it needs and whose return type says what it delivers."""

import inspect
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import NoneType
from typing import Any, Protocol, TypeVar, get_origin, get_type_hints

from lastro.capabilities.registry import AnyCapability, name_of
from lastro.cases.events import UNDER
from lastro.cases.outcomes import OUTCOMES, Disagreement
from lastro.cases.policies import Approval, Effect, Retry, Rounds, Sample
from lastro.cases.slots import Slot, alternatives
from lastro.cases.step import Step
from lastro.core.errors import LastroError, Problem
from lastro.core.language_models import Model
from lastro.core.wording import Reason

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=Callable[..., Iterable[Reason | str]])

_INVALID = Problem(
    "flow_invalid",
    en=("{name} cannot be built: {problem}.", "{fix}."),
    pt=("Não foi possível montar {name}: {problem}.", "{fix}."),
)


def invalid(name: str, problem: str, fix: str) -> LastroError:
    """A mistake in a flow's code, for its developer."""
    return _INVALID(name=name, problem=problem, fix=fix)


@dataclass(frozen=True)
class Hook:
    """A function that the engine calls with arguments chosen by their types."""

    function: Callable[..., Any]
    parameters: Mapping[str, Slot]
    step_parameter: str | None

    @classmethod
    def of(cls, function: Callable[..., Any], known: Mapping[str, Slot] | None = None) -> "Hook":
        """`known` gives the slots of parameters that have no annotation, as in a lambda."""
        hints = _hints(function)
        parameters, step = {}, None
        for name in inspect.signature(function).parameters:
            if hints.get(name) is Step or (name == "step" and name not in hints):
                step = name
            elif name in hints:
                parameters[name] = Slot.of(hints[name])
            elif known and name in known:
                parameters[name] = known[name]
            else:
                fix = f"Name it as the role does: {', '.join(known)}" if known else "Annotate it with what it needs"
                raise invalid(function.__name__, f"the parameter `{name}` has no type", fix)
        return cls(function, parameters, step)

    def __call__(self, values: Mapping[str, Any], step: Step) -> Any:
        arguments = {name: values[slot.name] for name, slot in self.parameters.items()}
        if self.step_parameter:
            arguments[self.step_parameter] = step
        result = self.function(**arguments)
        return run_to_end(result) if inspect.iscoroutine(result) else result


class Backing(Protocol):
    """What a case must know of a role that a language model plays. `configured` is the workspace's model."""

    @property
    def guidance(self) -> tuple[tuple[str, str], ...]:
        """The (name, version) of each text that its model may be sent."""

    def identity(self, configured: Model | None) -> str:
        """Changes with the model or its guidance, and so makes a new case."""

    def check(self, configured: Model | None) -> None:
        """Raise `InputError` if this process could not ask the model, without asking it."""


@dataclass(eq=False)
class Role:
    """Made by `@role`. Calling it calls the plain function, which is handy in tests."""

    name: str
    body: Hook
    needs: tuple[Slot, ...]
    delivers: tuple[Slot, ...]
    never: str
    """Private."""
    reads: frozenset[str]
    """Private."""
    retry: Retry
    """Private."""
    rounds: Rounds
    """Private."""
    effect: Effect | None
    """Private."""
    approval: Approval | None
    """Private."""
    sample: Sample | None
    """Private."""
    capabilities: Mapping[str, AnyCapability | str]
    """Private."""
    delegates: tuple["Role", ...] = ()
    """Private."""
    backing: Backing | None = None
    criteria: list[Hook] = field(default_factory=list)
    hooks: dict[str, Hook] = field(default_factory=dict)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.body.function(*args, **kwargs)

    def accept(self, criterion: C) -> C:
        """Add an acceptance criterion: from the delivery and any of the role's inputs, it yields what is missing."""
        self.criteria.append(self._hook(criterion, *self.delivers))
        return criterion

    def reconcile(self, function: F) -> F:
        """Say how to ask the target about an effect in doubt: return the delivery if it happened, else None."""
        if not self.effect:
            raise invalid(self.name, "it has a reconcile function but no effect", "Declare it with effect=Effect()")
        self.hooks["reconcile"] = self._hook(function)
        return function

    def arbiter(self, function: F) -> F:
        """Name who settles a `Disagreement` of origin `error`: it returns the right `Side`, or None for a person."""
        self.hooks["arbiter"] = self._hook(function, Slot.of(Disagreement))
        return function

    def may_return(self, outcome: type) -> bool:
        """Private. Whether its return type names an outcome, such as `SendBack`."""
        return outcome in alternatives(_hints(self.body.function).get("return"))

    def need(self, annotation: object) -> Slot:
        return self._find(annotation, self.needs, "inputs")

    def delivery(self, annotation: object) -> Slot:
        return self._find(annotation, self.delivers, "deliveries")

    def nested(self, flow: str, rename: Callable[[Slot], Slot]) -> "Role":
        """This role as part of a flow inside another."""
        needs, delivers = tuple(map(rename, self.needs)), tuple(map(rename, self.delivers))
        return replace(self, name=f"{flow}/{self.name}", needs=needs, delivers=delivers)

    def team(self) -> Iterator["Role"]:
        """Private. Its delegates and theirs, under the names that they have in a case. Their types route nothing."""
        for each in self.delegates:
            name = f"{self.name}{UNDER}{each.name}"
            needs, delivers = (
                tuple(replace(slot, name=f"{name}/{slot.name}") for slot in slots)
                for slots in (each.needs, each.delivers)
            )
            member = replace(each, name=name, needs=needs, delivers=delivers, sample=None)
            yield from (member, *member.team())

    def _find(self, annotation: object, slots: tuple[Slot, ...], what: str) -> Slot:
        wanted = Slot.of(annotation).name
        for slot in slots:
            if slot.label == wanted:
                return slot
        raise invalid(self.name, f"{wanted} is not among its {what}", "Name one of them by its type")

    def _hook(self, function: Callable[..., Any], *also: Slot) -> Hook:
        hook = Hook.of(function, self.body.parameters)
        allowed = {slot.label for slot in (*self.needs, *also)}
        for slot in hook.parameters.values():
            if slot.name not in allowed:
                problem = f"`{function.__name__}` takes {slot.name}, which the role does not have"
                raise invalid(self.name, problem, f"Take only {', '.join(sorted(allowed))} or Step")
        return hook


def role(
    *,
    never: str,
    reads: Iterable[str] = (),
    calls: Iterable[AnyCapability | str] = (),
    delegates: Iterable[Role] = (),
    name: str | None = None,
    retry: Retry = Retry(),  # noqa: B008 - frozen
    rounds: Rounds = Rounds(),  # noqa: B008
    effect: Effect | None = None,
    approval: Approval | None = None,
    sample: Sample | None = None,
) -> Callable[[Callable[..., Any]], Role]:
    """Declare a role, as a `def` or an `async def`.

    It receives only what its parameters name, opens only the files and collections in `reads`, and reaches outside only
    through the capabilities in `calls`. `never` states what is outside its job; these and the criteria enforce it.
    """

    def declare(function: Callable[..., Any]) -> Role:
        called = name or function.__name__
        body = Hook.of(function)
        made = Role(
            called,
            body,
            tuple(body.parameters.values()),
            _deliveries(called, function),
            never,
            frozenset([reads] if isinstance(reads, str) else reads),
            retry,
            rounds,
            effect,
            approval,
            sample,
            {name_of(each): each for each in ([calls] if isinstance(calls, str) else calls)},
            tuple(delegates),
        )
        _check(made)
        declared = {
            **{name: value for name, value in (vars(effect) if effect else {}).items() if callable(value)},
            "question": approval and approval.question,
            "amount": approval and approval.amount,
        }
        made.hooks.update({purpose: made._hook(hook) for purpose, hook in declared.items() if hook})
        if approval and approval.send_back:
            made.need(approval.send_back)
        return made

    return declare


def _check(made: Role) -> None:
    name = made.name
    if not made.never.strip() or "/" in name or UNDER in name:
        raise invalid(name, "it needs a `never`, and a name without / or >", "Say what is outside its job")
    if len({slot.name for slot in made.needs}) < len(made.needs):  # they would get the same value
        fix = 'Put them in one Value, or name variants, as in Annotated[str, "city"]'
        raise invalid(name, "two of its parameters have the same type", fix)
    if made.effect and made.delegates:
        raise invalid(name, "it has both an effect and delegates", "Give the effect to a delegate")
    if len({each.name for each in made.delegates}) < len(made.delegates):
        raise invalid(name, "two of its delegates have the same name", "Rename one, or give it @role(name=...)")
    if not made.effect and any(not isinstance(each, str) and each.effect for each in made.capabilities.values()):
        raise invalid(name, "it calls a capability that has an effect", "Declare it with effect=Effect()")


def _deliveries(name: str, function: Callable[..., Any]) -> tuple[Slot, ...]:
    returned = [each for each in alternatives(_hints(function).get("return", NoneType)) if each not in OUTCOMES]
    if not returned or NoneType in returned:
        raise invalid(
            name, "its return type does not say what it delivers", "Return a type, or CannotTell in place of None"
        )
    slots = tuple(map(Slot.of, returned))
    if len({dict if slot.many else get_origin(slot.base) or slot.base for slot in slots}) < len(slots):
        raise invalid(name, "its branches cannot be told apart by their class", "Give each branch a class of its own")
    return slots


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        return get_type_hints(function, include_extras=True)
    except NameError as error:
        raise invalid(
            function.__name__, str(error), "Define the types in its annotations at module level, first"
        ) from error


def run_to_end(coroutine: Coroutine[Any, Any, T]) -> T:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:  # the caller's thread may already have an event loop, as in a notebook
        return thread.submit(asyncio.run, coroutine).result()
