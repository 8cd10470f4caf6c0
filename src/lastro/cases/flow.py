"""A flow: a set of roles and a goal, checked when it is built."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from lastro.cases.policies import Budget, Profile
from lastro.cases.roles import Hook, Role, invalid
from lastro.cases.slots import Slot, alternatives
from lastro.core.wording import Reason

P = TypeVar("P", bound=Callable[..., Profile | None])
T = TypeVar("T", bound=Callable[..., object])


class Flow:
    """Roles that reach a goal. Order, parallel branches and fan-out follow from their types.

    Whatever a role needs and no role delivers is an input of the case. Listing `inputs` has that checked, and is how
    a case takes many of something, as in `inputs=[dict[str, Order]]`. A flow listed among `roles` works inside this
    one, under both budgets, and only its inputs and its goal are visible outside it.
    """

    name: str
    version: str

    def __init__(
        self,
        name: str,
        *,
        roles: Iterable["Role | Flow"],
        goal: object,
        inputs: Iterable[object] = (),
        purpose: str = "",
        labels: Mapping[str, tuple[str, str]] | None = None,
        version: str = "1",
        owner: str = "operator",
        budget: Budget = Budget(),  # noqa: B008 - frozen
        deadline: timedelta = timedelta(days=7),
        precedence: Sequence[str] = (),
        parallel: int = 8,
    ) -> None:
        self.name = name
        self.goal = tuple(map(Slot.of, alternatives(goal)))
        self.purpose = purpose
        """The goal in words, for roles to read. Like the goal, it is fixed when a case opens."""
        self.labels = {name: Reason.in_both(en=en, pt=pt) for name, (en, pt) in (labels or {}).items()}
        """What people call the flow, its roles and the fields of its values, by their names in the code."""
        self.version = version
        self.owner = owner
        """Who gets open points and escalations that name nobody else."""
        self.budget = budget
        self.deadline = deadline
        """How long a case may stay unfinished before it goes to the owner."""
        self.precedence = tuple(precedence)
        """The goals that a `Disagreement` may name, the one that prevails first."""
        self.parallel = max(parallel, 1)
        self.module: str = sys._getframe(1).f_globals.get("__name__", "")
        """Where a worker finds this flow again."""
        self.nested: dict[str, Flow] = {}
        self.intake_hook: Hook | None = None
        self.rest_hook: Callable[..., object] | None = None
        self.triggers: list[tuple[tuple[str, ...], Hook]] = []

        members = [each for member in roles for each in self._members(member)]
        self.producers = self._producers(members)
        self.order = self._in_order(members)
        """The roles that the router calls by their types."""
        self.roles = {each.name: each for role in self.order for each in (role, *role.team())}
        self.reads = frozenset(name for role in self.roles.values() for name in role.reads)
        self.calls = frozenset(name for role in self.roles.values() for name in role.capabilities)
        self.backings = [role.backing for role in self.roles.values() if role.backing]
        self.inputs = self._inputs([Slot.of(each) for each in inputs])
        self.fan_outs = self._fan_outs()
        """For each role that runs once an item, the slots that give it its items."""
        self._check_goal_and_samples()

    def intake(self, function: P) -> P:
        """Look at the inputs before a case opens: raise `InputError` to refuse them, or return their `Profile`."""
        hook = Hook.of(function)
        if unknown := [slot.name for slot in hook.parameters.values() if slot.name not in self.inputs]:
            raise invalid(
                self.name, f"its intake takes {unknown[0]}, which is not an input", "Take only inputs or Step"
            )
        self.intake_hook = hook
        return function

    def at_rest(self, function: T) -> T:
        """Tidy up between cases, whenever one ends or begins to wait, in whichever process ran it.

        The function takes the `Lastro` and the `Case`. It may be called twice, and must not run or resume a case.
        """
        self.rest_hook = function
        return function

    def on(self, *types: str) -> Callable[[T], T]:
        """Say which events start the flow, where a tenant has subscribed it. A type may have `*`.

        The function takes the `CloudEvent`, and may take a `Step` to read with. It returns or yields an input, or a
        tuple of inputs, for each case to open.
        """

        def declare(function: T) -> T:
            hook = Hook.of(function)
            if not types or any(slot.name != "CloudEvent" for slot in hook.parameters.values()):
                fix = 'Write @flow.on("EventType"), and take only a CloudEvent and a Step'
                raise invalid(self.name, f"`{function.__name__}` cannot answer events", fix)
            self.triggers.append((types, hook))
            return function

        return declare

    def roles_behind(self, kind: object) -> list[Role]:
        """The role that delivers a type and all that it depends on, for another flow to start from."""
        wanted, found = {Slot.of(kind).name}, []
        for role in reversed(self.order):
            if any(slot.name in wanted for slot in role.delivers):
                wanted.update(slot.name for slot in role.needs)
                found.append(role)
        return found[::-1]

    def around(self, role: str) -> "Flow":
        """Private. The innermost flow that a role belongs to."""
        return self.nested.get(role.rpartition("/")[0], self)

    def _members(self, member: "Role | Flow") -> list[Role]:
        if isinstance(member, Role):
            return [member]
        if not isinstance(member, Flow):
            raise invalid(self.name, f"{member!r} is not a role", "Decorate it with @role(never=...)")
        public = {*member.inputs, *(slot.name for slot in member.goal)}

        def rename(slot: Slot) -> Slot:
            return slot if slot.name in public else replace(slot, name=f"{member.name}/{slot.name}")

        self.nested |= {member.name: member} | {f"{member.name}/{path}": flow for path, flow in member.nested.items()}
        return [each.nested(member.name, rename) for each in member.order]

    def _producers(self, roles: list[Role]) -> dict[str, Role]:
        producers: dict[str, Role] = {}
        types: dict[str, object] = {}
        for role in roles:
            for slot in role.delivers:
                if (other := producers.setdefault(slot.name, role)) is not role:
                    problem = f"{other.name} and {role.name} both deliver {slot.name}"
                    raise invalid(self.name, problem, f'Tell them apart, as in Annotated[{slot.label}, "draft"]')
            for slot in (*role.needs, *role.delivers):
                if types.setdefault(slot.name, slot.base) != slot.base:
                    raise invalid(self.name, f"two different types are called {slot.name}", "Rename one of them")
        return producers

    def _in_order(self, roles: list[Role]) -> list[Role]:
        by_name = {role.name: role for role in roles}
        if len(by_name) < len(roles):
            raise invalid(self.name, "two roles have the same name", "Rename one, or give it @role(name=...)")
        waits = {
            role.name: [self.producers[slot.name].name for slot in role.needs if slot.name in self.producers]
            for role in roles
        }
        try:
            return [by_name[name] for name in TopologicalSorter(waits).static_order()]
        except CycleError as error:
            problem = f"these roles wait for each other: {' -> '.join(error.args[1])}"
            raise invalid(self.name, problem, "To go round again, have the later role return SendBack") from None

    def _inputs(self, declared: list[Slot]) -> dict[str, Slot]:
        inputs: dict[str, Slot] = {}
        for role in self.order:
            for slot in role.needs:
                if slot.name not in self.producers:
                    seen = inputs.get(slot.name, slot)
                    inputs[slot.name] = replace(
                        seen, optional=seen.optional and slot.optional, many=seen.many or slot.many
                    )
        if declared and (odd := inputs.keys() ^ {slot.name for slot in declared}):
            problem = f"its roles and its `inputs` disagree on {', '.join(sorted(odd))}"
            raise invalid(self.name, problem, "List just what a role needs and no role delivers")
        return inputs | {slot.name: slot for slot in declared}

    def _fan_outs(self) -> dict[str, tuple[str, ...]]:
        many = {name for name, slot in self.inputs.items() if slot.many}
        fan_outs = {}
        for role in self.order:
            for slot in role.needs:
                if slot.many and slot.name not in many:
                    problem = f"{role.name} takes many of {slot.name}, and there is only one"
                    raise invalid(self.name, problem, "Deliver a dict of items, or list one among the flow's `inputs`")
            per_item = [slot for slot in role.needs if slot.name in many and not slot.many]
            if per_item:
                if any(slot.many for slot in role.delivers):
                    problem = f"{role.name} runs once an item and delivers items of its own"
                    raise invalid(self.name, problem, "Deliver a tuple, and split it in a role that takes them all")
                required = [slot for slot in per_item if not slot.optional]
                fan_outs[role.name] = tuple(slot.name for slot in required or per_item)
            many.update(slot.name for slot in role.delivers if slot.many or per_item)
        return fan_outs

    def _check_goal_and_samples(self) -> None:
        for slot in self.goal:
            if slot.name not in self.producers:
                raise invalid(self.name, f"no role delivers the goal {slot.name}", "Add one, or change the goal")
        required = [slot for role in self.order for slot in role.needs if not slot.optional]
        for slot in (*required, *self.goal):
            if (producer := self.producers.get(slot.name)) and producer.sample:
                problem = f"{slot.name} is required, but {producer.name} runs only in a sample of cases"
                raise invalid(self.name, problem, f"Take it as `{slot.label} | None`")
