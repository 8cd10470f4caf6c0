"""What the patterns tell their roles, and how they hand them work."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic import JsonValue

from lastro.cases.assignments import Assignment
from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role, invalid, role
from lastro.cases.slots import Slot
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.values import Value
from lastro.core.wording import Reason, Wording
from lastro.patterns.building import Known, as_json, description_of, slot_of, typed

NOT_IN_TEAM = Wording(
    "not_in_team",
    en="There is no {name}. The team is: {team}.",
    pt="Não existe {name}. A equipe é: {team}.",
)
_LACKS_INPUT = Wording(
    "pattern_lacks_input",
    en="{role} did not run, since no earlier role delivered {slot}.",
    pt="{role} não rodou, pois nenhum papel anterior entregou {slot}.",
)


class Member(Value):
    name: str
    does: str


class Team(Value):
    """Who can be given work."""

    members: tuple[Member, ...]

    @classmethod
    def of(cls, roles: Iterable[Role]) -> "Team":
        """Private."""
        return cls(members=tuple(Member(name=each.name, does=description_of(each)) for each in roles))

    def strangers(self, names: Iterable[str]) -> list[Reason]:
        """Private."""
        known = [member.name for member in self.members]
        return [NOT_IN_TEAM(name=name, team=known) for name in dict.fromkeys(names) if name not in known]


class Finding(Value):
    """What one role made of one piece of work."""

    by: str
    instruction: str = ""
    value: JsonValue = None
    """Its delivery, as JSON."""
    citations: tuple[Citation, ...] = ()
    """Those in the delivery. Whoever is given the finding may cite them."""
    failed: str | None = None
    """Why it has no delivery."""

    @classmethod
    def of(cls, by: Role, outcome: object, instruction: str = "") -> "Finding":
        """Private."""
        if isinstance(outcome, CannotTell):
            return cls(by=by.name, instruction=instruction, failed=str(outcome.reason))
        value, citations = as_json(slot_of(by, outcome), outcome)
        return cls(by=by.name, instruction=instruction, value=value, citations=tuple(dict.fromkeys(citations)))


class Task(Value):
    """One piece of work, with the earlier findings that it needs."""

    instruction: str
    given: tuple[Finding, ...] = ()


class Board(Value):
    """All that has been found so far, oldest first."""

    findings: tuple[Finding, ...] = ()
    rounds_left: int
    """After this one. At 0, whoever decides must conclude."""


class Critique(Value):
    """What must change. With no problems, the work is approved."""

    problems: tuple[str, ...]


def hand(step: Step, to: Role, known: Known, *extra: object, key: str | None = None) -> Assignment:
    """Give a role the values that its parameters name."""
    values = known | {type(each).__name__: each for each in extra}
    if lacking := [slot.label for slot in to.needs if values.get(slot.label) is None and not slot.optional]:
        return Assignment(True, CannotTell(_LACKS_INPUT(role=to.name, slot=lacking)))
    # With a key an effect is done once whatever its values, and without one it is done once for the same values.
    return step.delegate(to, *(values.get(slot.label) for slot in to.needs), key=None if has_effect(to) else key)


def has_effect(role: Role) -> bool:
    return bool(role.effect) or any(map(has_effect, role.delegates))


def outside(roles: Iterable[Role], *supplied: object) -> list[Slot]:
    """What the roles need and the pattern does not supply, and so takes itself."""
    own = {Slot.of(each).label for each in supplied}
    return [slot for each in roles for slot in each.needs if slot.label not in own]


def results(of: Iterable[Role], *besides: type) -> list[Slot]:
    return list({slot.label: slot for each in of for slot in each.delivers if slot.base not in besides}.values())


def require(pattern: str, of: Role, *, takes: type | None = None, gives: type | None = None) -> None:
    for kind, slots, verb in ((takes, of.needs, "take"), (gives, of.delivers, "deliver")):
        if kind and all(slot.base is not kind for slot in slots):
            raise invalid(pattern, f"{of.name} does not {verb} {kind.__name__}", "Add it, from lastro.patterns")


def routing(
    name: str,
    route: Callable[[Known, Step], object],
    *,
    team: Sequence[Role],
    needs: Iterable[Slot],
    delivers: Sequence[Slot],
    does: str,
) -> Role:
    """A pattern as one role."""
    if not delivers:
        raise invalid(name, "none of its roles delivers a result", "Add the result's type to a return annotation")
    wanted: dict[str, Slot] = {}
    for slot in sorted(needs, key=lambda each: each.optional):  # required, if any role requires it
        wanted.setdefault(slot.label, slot)
    function: Any = typed(route, {f"input{index}": slot for index, slot in enumerate(wanted.values())}, delivers)
    function.__doc__ = does
    return role(name=name, never="do the work itself", delegates=dict.fromkeys(team))(function)


def summary_of(role: Role) -> str:
    return role.body.function.__doc__ or ""
