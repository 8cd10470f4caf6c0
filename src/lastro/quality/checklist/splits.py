"""Divisions into roles that may buy nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lastro.cases import events as e
from lastro.cases.outcomes import SendBack
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.core.wording import Language, Reason, Wording
from lastro.quality.checklist.decomposition import criteria_of
from lastro.quality.checklist.subject import ENOUGH_RUNS, Subject
from lastro.quality.metrics.counting import Counts, count
from lastro.quality.runs import store_of
from lastro.store.payloads import Payloads

_ONLY_ORGANISES = Wording(
    "check.split.only_organises_code",
    en="{first} works only for {second}, with the same reach and limits, and nothing checks what passes between them. "
    "That organises code and separates no decision: make it a function, or give it a criterion.",
    pt="{first} só trabalha para {second}, com o mesmo alcance e limites, e nada confere o que passa entre eles. "
    "Isso organiza código e não separa decisões: faça dele uma função, ou dê-lhe um critério.",
)
_RECOPIES = Wording(
    "check.split.recopies",
    en="In all {count} recorded deliveries, {role} handed on one of its inputs unchanged. Unless it reviews, drop it.",
    pt="Em todas as {count} entregas registradas, {role} repassou uma entrada sem mudança. Se não revisa, retire-o.",
)
_UNCLEAR = Wording(
    "check.split.unclear_instruction",
    en="Only {count} of {of} deliveries of {role} were accepted first time. More roles will not mend an unclear "
    "instruction: rewrite it.",
    pt="Só {count} de {of} entregas de {role} foram aceitas de primeira. Mais papéis não corrigem instrução "
    "ambígua: reescreva-a.",
)
_NO_CRITERION = Wording(
    "check.split.no_criterion",
    en="Nothing says when {role} has done well. If no criterion can be written, it is not a step of its own.",
    pt="Nada diz quando {role} terminou bem. Se não há critério possível, ele não é uma etapa à parte.",
)


class Split(NamedTuple):
    roles: tuple[str, ...]
    reason: Reason

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        return {"name": self.reason.code.rpartition(".")[2], "roles": [*self.roles], "text": self.reason.say(language)}


def needless_splits(subject: Subject) -> Iterator[Split]:
    order, counts, payloads = subject.flow.order, Counts(), Payloads(store_of(subject.lastro))
    for run in subject.runs:
        count(run, payloads, counts)
    for role in order if len(order) > 1 else ():
        takers = [other for other in order if _names(role.delivers) & _names(other.needs)]
        if not (criteria_of(role) or any(other.may_return(SendBack) for other in takers)):
            if len(takers) == 1 and _setting(role, subject) == _setting(takers[0], subject):
                yield Split((role.name, takers[0].name), _ONLY_ORGANISES(first=role.name, second=takers[0].name))
            else:
                yield Split((role.name,), _NO_CRITERION(role=role.name))
        deliveries, is_a_gate = subject.deliveries(role), role.effect or role.approval
        if len(deliveries) >= ENOUGH_RUNS and not is_a_gate and all(map(_is_a_copy, deliveries)):
            yield Split((role.name,), _RECOPIES(role=role.name, count=len(deliveries)))
        accepted, pieces = counts["role", role.name, "first_time"], counts["role", role.name, "pieces"]
        if pieces >= ENOUGH_RUNS and accepted < pieces / 2:
            yield Split((role.name,), _UNCLEAR(role=role.name, count=accepted, of=pieces))


def _names(slots: tuple[Slot, ...]) -> set[str]:
    return {slot.name for slot in slots}


def _setting(role: Role, subject: Subject) -> tuple[object, ...]:
    """A difference in any of these is a reason for two roles."""
    reach = role.reads, set(role.capabilities), role.delegates, role.effect, role.approval
    return *reach, role.retry, role.sample, role.name in subject.flow.fan_outs


def _is_a_copy(delivery: e.Delivered) -> bool:
    return any(held == delivery.value for _, held in delivery.task.inputs)
