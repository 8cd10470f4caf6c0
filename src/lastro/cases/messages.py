"""The handoff between two roles, and its validation on entry."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from lastro.cases.events import UNDER, Ref, Task
from lastro.cases.files import Contents
from lastro.cases.notes import Note
from lastro.cases.slots import Slot
from lastro.cases.state import State
from lastro.core.wording import Language, Reason
from lastro.store.payloads import Payloads

CASE = "case"
"""The sender of a case's inputs."""

_Name = Annotated[str, Field(min_length=1)]


class Evidence(TypedDict):
    fonte: _Name
    local: _Name


class Trace(TypedDict):
    etapa: Annotated[int, Field(ge=0)]
    tentativa: Annotated[int, Field(ge=1)]


@dataclass(frozen=True, slots=True)
class Message:
    """One handoff. Its field names are those of the wire format."""

    emissor: _Name
    destinatario: _Name
    tarefa: _Name
    caso_id: _Name
    carga: Any
    evidencia: tuple[Evidence, ...]
    confianca: Annotated[float, Field(ge=0, le=1)]
    pendencias: tuple[str, ...]
    rastro: Trace


_MESSAGE = TypeAdapter(Message).validator


class InvalidMessage(Exception):
    def __init__(self, slot: Slot, item: Ref | None, problems: list[Reason]) -> None:
        self.slot, self.item, self.problems = slot, item, problems


@dataclass(slots=True)
class Received:
    values: dict[str, Any] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    contents: Contents = field(default_factory=Contents)


class Mailroom:
    """Turns what a case has stored into the messages that a role receives."""

    def __init__(self, case: str, payloads: Payloads) -> None:
        self._case = case
        self._payloads = payloads
        self._decoded: dict[Ref, tuple[Any, ...]] = {}

    def keep(self, slot: Slot, ref: Ref, value: Any, contents: Contents) -> None:
        """Spare the next recipient a decoding. A value that a role could change goes to that one recipient alone."""
        self._decoded[ref] = slot.annotation, value, contents

    def receive(self, state: State, task: Task, needs: tuple[Slot, ...]) -> Received:
        """Validate each input against the recipient's own declaration, or raise `InvalidMessage`."""
        received, inputs = Received(), dict(task.inputs)
        for need in needs:
            held = inputs.get(need.name)
            if held is None or isinstance(held, str):
                value = held and self._open(state, task, need, task.item, held, received)
            else:
                value = {
                    self._payloads[item].decode(): ref and self._open(state, task, need, item, ref, received)
                    for item, ref in held
                }
            received.values[need.label] = value
        return received

    def on_the_wire(self, state: State, task: Task, language: Language, limit: int | None) -> Iterator[dict[str, Any]]:
        """A task's messages as JSON. A load of more than `limit` bytes is replaced by its ref and size."""
        for slot, held in task.inputs:
            for item, ref in [(task.item, held)] if isinstance(held, str) else held:
                if ref:
                    message, wire = self._envelope(state, task, slot, item, ref, language), self._payloads[ref]
                    if limit is None or len(wire) <= limit:
                        yield message | {"carga": json.loads(wire)}
                    else:
                        yield message | {
                            "carga": {"ref": ref, "bytes": len(wire)},
                            "evidencia": message["evidencia"][:100],
                        }

    def _open(self, state: State, task: Task, need: Slot, item: Ref | None, ref: Ref, into: Received) -> Any:
        try:
            value, contents = self._decode(need, ref)
            envelope = self._envelope(state, task, need.name, item, ref, "en")
            envelope["carga"] = value
            into.messages.append(_MESSAGE.validate_python(envelope))
        except ValidationError as error:
            raise InvalidMessage(need, item if need.many else None, need.problems(error)) from None
        into.contents.citations += contents.citations
        into.contents.files += contents.files
        into.contents.chunks += contents.chunks
        return value

    def _decode(self, need: Slot, ref: Ref) -> tuple[Any, Contents]:
        annotation, *decoded = self._decoded.pop(ref, (None,))
        if annotation is not need.annotation and annotation != need.annotation:
            contents = Contents()
            decoded = [need.decode(self._payloads[ref], contents), contents]
        if need.shareable:
            self.keep(need, ref, *decoded)
        return decoded[0], decoded[1]

    def _envelope(
        self, state: State, task: Task, slot: str, item: Ref | None, ref: Ref, language: Language
    ) -> dict[str, Any]:
        origin = state.origin(slot, item, ref)
        note = Note.load(self._payloads, origin.delivery.note if origin else None)
        return {
            "emissor": origin.delivery.task.role if origin else task.role.rpartition(UNDER)[0] or CASE,
            "destinatario": task.role,
            "tarefa": f"{task.role}({slot.rpartition('/')[2] if task.key else slot})",
            "caso_id": self._case,
            "carga": None,
            "evidencia": [{"fonte": source, "local": locator} for source, locator in note.evidence],
            "confianca": note.confidence,
            "pendencias": [point.reason.say(language) for point in note.open_points],
            "rastro": {"etapa": origin.stage if origin else 0, "tentativa": origin.attempt if origin else 1},
        }
