"""Patterns with a fixed order: a sequence, and reflection."""

from lastro.cases.outcomes import Ask, CannotTell, Choice
from lastro.cases.roles import Role, invalid
from lastro.cases.slots import Slot
from lastro.cases.step import Step
from lastro.core.wording import Wording
from lastro.patterns.building import Known, slot_of
from lastro.patterns.teams import Critique, hand, outside, require, routing, summary_of

_UNAPPROVED = Wording(
    "reflection_exhausted",
    en="{critic} still objects after {drafts} drafts. {problems:sentences}",
    pt="{critic} ainda tem objeções após {drafts} versões. {problems:sentences}",
)
_AS_IT_IS = Wording("reflection_as_it_is", en="The last draft is used as it is.", pt="A última versão vale como está.")


def sequence(name: str, *roles: Role) -> Role:
    """Each role in turn, with the latest value of each type that it takes. Unlike in a flow, types may repeat."""
    if not roles:
        raise invalid(name, "it has no roles", "List them in their order")
    needs: list[Slot] = []
    for index, each in enumerate(roles):
        needs += outside([each], *(slot.annotation for earlier in roles[:index] for slot in earlier.delivers))

    def route(known: Known, step: Step) -> object:
        for number, each in enumerate(roles, 1):
            value = hand(step, each, known, key=f"stage {number}").result()
            if isinstance(value, CannotTell):
                break
            known[slot_of(each, value).label] = value
        return value

    return routing(name, route, team=roles, needs=needs, delivers=roles[-1].delivers, does=summary_of(roles[-1]))


def reflection(name: str, author: Role, critic: Role, *, drafts: int = 3, ask: str | None = None) -> Role:
    """The author writes again until the critic has no problems, at most `drafts` times.

    The author takes `Critique | None`, and may take its own last draft in the same way. A draft that was never approved
    is not delivered, unless the person named in `ask` chooses it.
    """
    require(name, author, takes=Critique)
    require(name, critic, gives=Critique)
    if drafts < 1:
        raise invalid(name, "it allows no draft", "Give `drafts` 1 or more")

    def route(known: Known, step: Step) -> object:
        for number in range(1, drafts + 1):
            draft = hand(step, author, known, key=f"draft {number}").result()
            if isinstance(draft, CannotTell):
                return draft
            slot = slot_of(author, draft)
            known[slot.label] = draft
            critique = known["Critique"] = hand(step, critic, known, key=f"draft {number}").result()
            if isinstance(critique, CannotTell):
                return critique
            if not critique.problems:
                return draft
        objection = _UNAPPROVED(critic=critic.name, drafts=drafts, problems=critique.problems)
        if ask:
            return Ask(objection, approve=Choice(_AS_IT_IS(), draft), edit=slot.annotation, to=ask)
        return CannotTell(objection)

    needs = outside([author, critic], Critique, *(slot.annotation for slot in author.delivers))
    return routing(name, route, team=[author, critic], needs=needs, delivers=author.delivers, does=summary_of(author))
