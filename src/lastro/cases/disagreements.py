"""Treating a disagreement by its origin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lastro.cases.acceptance import Gate, Parcel
from lastro.cases.outcomes import Disagreement, Origin, Side
from lastro.cases.questions import Matter, Offer
from lastro.cases.slots import Slot
from lastro.core.wording import Reason, Wording

_SIDE = Wording("side", en="{name} holds: {claim}", pt="{name} sustenta: {claim}")
_PREVAILS = Wording(
    "side_prevails", en="The view of {name} prevails: {claim}", pt="Prevalece a posição de {name}: {claim}"
)


@dataclass(frozen=True)
class Treatment:
    origin: Origin
    name: Literal["more_evidence", "precedence", "arbiter", "precedent", "person"]
    record: tuple[Reason, ...]
    """The question, each side, and who prevailed."""
    matter: Matter
    """What a person is asked, now or when more evidence has not settled it."""
    winner: Parcel | None = None
    widen: Slot | None = None
    calls: int = 0


def treat(gate: Gate, disagreement: Disagreement, precedence: Sequence[str]) -> Treatment:
    sides, origin = disagreement.sides, disagreement.origin
    parcels = {side.name: gate.accept(side.delivers) for side in sides}
    if len(parcels) < max(len(sides), 2):
        raise ValueError("a disagreement needs at least two sides, each with its own name")
    question = Reason.of(disagreement.question)
    record = (question, *(_SIDE(name=side.name, claim=side.claim) for side in sides))
    offers = [
        Offer.deliver(side.name, _PREVAILS(name=side.name, claim=side.claim), parcels[side.name]) for side in sides
    ]
    evidence = gate.cited(citation for side in sides for citation in side.evidence)
    matter = Matter(
        "disagreement", question, [*offers, Offer.give_up()], disagreement.to, evidence, scope=disagreement.scope
    )

    if origin == "evidence" and disagreement.widen:
        return Treatment(origin, "more_evidence", record, matter, widen=gate.role.need(disagreement.widen))
    if origin == "rule" and isinstance(followed := matter.by_precedent(gate), Parcel):
        return Treatment(origin, "precedent", record, matter, followed)
    winner, calls = None, 0
    if gate.step.criticality != "critical":  # there, nobody but a person picks a side
        if origin == "goals":
            winner = _first_in(precedence, sides)
        elif origin == "error" and (arbiter := gate.role.hooks.get("arbiter")):
            winner, calls = arbiter({**gate.inputs, Disagreement.__name__: disagreement}, gate.step), 1
    if winner is None:
        return Treatment(origin, "person", record, matter, calls=calls)
    record += (_PREVAILS(name=winner.name, claim=winner.claim),)
    return Treatment(origin, "arbiter" if calls else "precedence", record, matter, parcels[winner.name], calls=calls)


def _first_in(precedence: Sequence[str], sides: Sequence[Side]) -> Side | None:
    """The one side whose goal comes first. None on a tie, or where any side's goal was never ranked."""
    if not all(side.goal in precedence for side in sides):
        return None
    first = next(goal for goal in precedence if any(side.goal == goal for side in sides))
    leaders = [side for side in sides if side.goal == first]
    return leaders[0] if len(leaders) == 1 else None
