"""Whether a case can go on under its flow's present code."""

from collections.abc import Iterator

from lastro.cases.acceptance import Parcel, Refusal, wire_of
from lastro.cases.events import Held
from lastro.cases.flow import Flow
from lastro.cases.slots import Slot
from lastro.cases.state import State
from lastro.core.wording import Reason, Wording
from lastro.store.payloads import Payloads

_GOAL = Wording(
    "upgrade_goal",
    en="Its goal is {goal}, and the flow's is now another.",
    pt="Seu objetivo é {goal}, e o do fluxo agora é outro.",
)
_INPUT = Wording(
    "upgrade_input", en="The flow now needs the input {slot}.", pt="O fluxo agora precisa da entrada {slot}."
)
_EFFECT = Wording(
    "upgrade_effect",
    en="It has begun the effect of {role}, which the flow no longer declares in the same way.",
    pt="Ele iniciou o efeito de {role}, que o fluxo não declara mais da mesma forma.",
)
_SLOT = Wording(
    "upgrade_slot", en="{role} no longer takes or delivers {slot}.", pt="{role} não recebe nem entrega mais {slot}."
)


def obstacles(flow: Flow, state: State, payloads: Payloads) -> Iterator[Reason]:
    """What cannot be made again must still fit. Any other delivery that no longer fits just goes back to its role."""
    if set(state.opened.goal) != {slot.name for slot in flow.goal}:
        yield _GOAL(goal=list(state.opened.goal))
    for name, slot in flow.inputs.items():
        if name not in state.inputs and not slot.optional:
            yield _INPUT(slot=name)
        elif name in state.inputs and state.flow_version != flow.version:
            yield from _misfit(slot, state.inputs[name], payloads)
    for task in state.effects.values():
        role = flow.roles.get(task.role)
        required = {slot.name for slot in role.needs if not slot.optional} if role else set()
        if not (role and role.effect) or (task in state.doubts and not required <= dict(task.inputs).keys()):
            yield _EFFECT(role=task.role)
    yield from _lost_slots(flow, state)


def _lost_slots(flow: Flow, state: State) -> Iterator[Reason]:
    used = {(task.role, work.delivery.slot) for task, work in state.work.items() if work.delivery}
    for asked in [*state.reviews.values(), *(work.answered[0] for work in state.work.values() if work.answered)]:
        used |= {(asked.task.role, action.slot) for action in asked.actions.values() if asked.task and action.slot}
    for name, slot in sorted(used):
        if (role := flow.roles.get(name)) and slot not in {each.name for each in (*role.needs, *role.delivers)}:
            yield _SLOT(role=name, slot=slot)


def _misfit(slot: Slot, held: Held, payloads: Payloads) -> list[Reason]:
    try:
        Parcel.unpack(slot, wire_of(held, payloads))
    except Refusal as refusal:
        return refusal.missing
    return []
