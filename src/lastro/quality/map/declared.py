"""What a role's declaration says, in sentences."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from typing import get_args

from pydantic import BaseModel

from lastro.cases.events import UNDER
from lastro.cases.files import File
from lastro.cases.flow import Flow
from lastro.cases.roles import Role
from lastro.cases.slots import Slot
from lastro.patterns.requesting import REQUEST
from lastro.quality.map.words import Say, together


@dataclass(frozen=True)
class Declared:
    flow: Flow
    role: Role
    say: Say

    @property
    def id(self) -> str:
        return f"role:{self.role.name}"

    @property
    def name(self) -> str:
        """Its label, or its own name, or its whole path where another role has the same."""
        if label := self.flow.labels.get(self.role.name):
            return label.say(self.say.language)
        own = self.role.name.rpartition(UNDER)[2]
        is_shared = sum(each.rpartition(UNDER)[2] == own for each in self.flow.roles) > 1
        return self.role.name if is_shared else own

    def code_name(self) -> str:
        """A sentence, where a label hides the name by which a case's record knows it."""
        return self.say("role.code_name", name=self.role.name) if self.role.name in self.flow.labels else ""

    @property
    def chief(self) -> "Declared | None":
        """The role that hands it work, if the router does not."""
        above = self.flow.roles.get(self.role.name.rpartition(UNDER)[0])
        return Declared(self.flow, above, self.say) if above else None

    @property
    def request(self) -> Role | None:
        """The delegate through which a model role asks its model. It is drawn inside the role."""
        return self.flow.roles.get(f"{self.role.name}{UNDER}{REQUEST}") if self.role.backing else None

    @property
    def is_request(self) -> bool:
        return bool(self.chief and self.chief.request is self.role)

    @property
    def owner(self) -> str:
        return self.flow.around(self.role.name).owner

    def producer(self, slot: Slot) -> "Declared | None":
        role = self.flow.producers.get(slot.name)
        return Declared(self.flow, role, self.say) if role else None

    def returnable(self) -> list[Slot]:
        """The inputs that its code names in a `SendBack`, or where it names none, all that could go back."""
        slots = [each for each in self.role.needs if (by := self.producer(each)) and not by.role.effect]
        try:
            named = re.findall(r"SendBack\(\s*(\w+)", inspect.getsource(self.role.body.function))
        except (OSError, TypeError):
            named = []
        return [each for each in slots if each.label in named] or slots

    def purpose(self) -> str:
        return summary(self.role.body.function) or self.say("role.turns", needs=self.takes(), gives=self.gives())

    def takes(self) -> str:
        return ", ".join(each.label for each in self.role.needs) or self.say("nothing")

    def gives(self) -> str:
        return self.say("or").join(each.label for each in self.role.delivers)

    def start(self) -> str:
        say, role = self.say, self.role
        required = [each.label for each in role.needs if not each.optional]
        awaited = [each.label for each in role.needs if each.optional and self.producer(each)]
        items = [each.label for each in role.needs if each.name in self.flow.fan_outs.get(role.name, ())]
        if self.chief:
            first = say("start.delegate", role=self.name, chief=self.chief.name)
        else:
            first = say("start.router" if required else "start.free", role=self.name, slots=required)
        return together(
            first,
            awaited and say("start.awaits", slots=awaited),
            items and say("start.items", slots=items),
            role.sample and say("start.sample", simple=f"{role.sample.simple:.0%}", normal=f"{role.sample.normal:.0%}"),
            self.approval(),
        )

    def approval(self) -> str:
        if not (approval := self.role.approval):
            return ""
        when = [self.say("approval.above", limit=approval.above)] if approval.above is not None else []
        when += [self.say("approval.critical")] if approval.when_critical else []
        condition = self.say("or").join(when) or self.say("approval.always")
        return self.say("approval.waits", to=approval.to or self.owner, when=condition)

    def authority(self) -> str:
        say, role = self.say, self.role
        return together(
            say("role.never", role=self.name, never=role.never.rstrip(".")),
            role.reads and say("role.reads", names=sorted(role.reads)),
            role.capabilities and say("role.calls", names=list(role.capabilities)),
            say("role.effect" if role.effect else "role.no_effect"),
        )

    def recovery(self) -> str:
        say, role = self.say, self.role
        if role.effect:
            return self.doubt()
        retry = (self.request or role).retry
        return together(
            say(
                "role.model_retry" if self.request else "role.retry", attempts=retry.attempts, to=retry.to or self.owner
            ),
            retry.timeout and say("role.timeout", seconds=str(retry.timeout)),
        )

    def refusal(self) -> str:
        if self.role.effect:
            return self.say("refusal.effect")
        name = "refusal.delegate" if self.chief else "refusal"
        return self.say(name, limit=self.role.rounds.limit, to=self.role.rounds.to or self.owner)

    def doubt(self) -> str:
        say, role = self.say, self.role
        idempotent = role.effect and role.effect.idempotent
        return together(
            say("doubt"),
            idempotent and say("doubt.maybe_resent" if callable(idempotent) else "doubt.resent"),
            "reconcile" in role.hooks and say("doubt.reconciled"),
            say("doubt.person", to=role.retry.to or self.owner),
        )


def summary(function: Callable[..., object]) -> str:
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())


def file_fields(slots: Iterable[Slot]) -> set[str]:
    """The fields that hold files, at any depth. In `reads`, such a name opens a case's files."""
    found: set[str] = set()
    seen: set[type] = set()

    def visit(annotation: object, name: str) -> None:
        if annotation is File:
            found.add(name)
        elif parts := get_args(annotation):
            for part in parts:
                visit(part, name)
        elif isinstance(annotation, type) and annotation not in seen:
            seen.add(annotation)
            if issubclass(annotation, BaseModel):
                for key, each in annotation.model_fields.items():
                    visit(each.annotation, key)
            elif is_dataclass(annotation):
                for member in fields(annotation):
                    visit(member.type, member.name)

    for slot in slots:
        visit(slot.annotation, slot.label)
    return found
