"""The gate on every delivery: its type, its citations, then the role's own criteria."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from lastro.cases.events import Held
from lastro.cases.files import Contents, File
from lastro.cases.roles import Role
from lastro.cases.shown import Shown
from lastro.cases.slots import Slot
from lastro.cases.step import Step
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.store.payloads import Payloads

Wire = bytes | dict[str, bytes]
"""A value as JSON, or one for each item key."""

_WRONG_TYPE = Wording(
    "wrong_type", en="It delivered {found} in place of {wanted}.", pt="Entregou {found} em vez de {wanted}."
)
_NOT_JSON = Wording(
    "not_json", en="{slot} cannot be written as JSON: {cause}.", pt="Não é possível gravar {slot} em JSON: {cause}."
)
_FOREIGN_FILE = Wording(
    "foreign_file",
    en="The file {name} is neither among this step's inputs nor made by it.",
    pt="O arquivo {name} não está nas entradas desta etapa nem foi feito por ela.",
)


class Refusal(Exception):
    def __init__(self, missing: list[Reason], draft: Wire | None = None) -> None:
        self.missing, self.draft = missing, draft


@dataclass(slots=True)
class Parcel:
    """A value that came through JSON and back as its declared type."""

    slot: Slot
    wire: Wire
    value: Any
    contents: Contents
    made: Sequence[File] = ()
    """The files in it that still carry their contents."""

    @property
    def citations(self) -> list[Citation]:
        return self.contents.citations

    @property
    def files(self) -> list[File]:
        sources = {(file.name, file.sha256): file.source for file in self.made}
        return [replace(file, source=sources.get((file.name, file.sha256))) for file in self.contents.files]

    @classmethod
    def pack(cls, slot: Slot, value: Any) -> "Parcel":
        """Raises `Refusal` if the value is not valid, however it was constructed."""
        written = Contents()
        try:
            wire = (
                {key: slot.encode(each, written) for key, each in value.items()}
                if slot.many
                else slot.encode(value, written)
            )
        except PydanticSerializationError as error:
            raise Refusal([_NOT_JSON(slot=slot.label, cause=error)]) from None
        parcel = cls.unpack(slot, wire)
        parcel.made = [file for file in written.files if file.source]
        return parcel

    @classmethod
    def unpack(cls, slot: Slot, wire: Wire) -> "Parcel":
        found = Contents()
        try:
            value = (
                slot.decode(wire, found)
                if isinstance(wire, bytes)
                else {key: slot.decode(each, found) for key, each in wire.items()}
            )
        except ValidationError as error:
            raise Refusal(slot.problems(error), wire) from None
        return cls(slot, wire, value, found)

    @classmethod
    def parse(cls, slot: Slot, text: str | bytes) -> "Parcel":
        """From JSON that a person wrote, with all its items in one object."""
        try:
            return cls.pack(slot, slot.whole.validate_json(text, context=Contents(typed=True)))
        except ValidationError as error:
            raise Refusal(slot.problems(error)) from None

    def stage(self, payloads: Payloads) -> Held:
        return self._named(payloads.stage)

    def held(self, payloads: Payloads) -> Held:
        """What `stage` would give."""
        return self._named(payloads.ref)

    def _named(self, name: Callable[[bytes], str]) -> Held:
        if isinstance(self.wire, bytes):
            return name(self.wire)
        return tuple((name(key.encode()), name(each)) for key, each in self.wire.items())


def size_of(wire: Wire) -> int:
    return len(wire) if isinstance(wire, bytes) else sum(map(len, wire.values()))


def as_json(wire: Wire) -> Any:
    return json.loads(wire) if isinstance(wire, bytes) else {key: json.loads(each) for key, each in wire.items()}


def wire_of(held: Held, payloads: Payloads) -> Wire:
    if isinstance(held, str):
        return payloads[held]
    return {payloads[item].decode(): payloads[ref] for item, ref in held if ref}


@dataclass(slots=True)
class Gate:
    """Checks what one step hands on. Each method raises `Refusal` with what is missing."""

    role: Role
    step: Step
    shown: Shown
    inputs: Mapping[str, Any]

    def accept(self, value: object) -> Parcel:
        for slot in self.role.delivers:
            if slot.holds(value):
                return self.check(Parcel.pack(slot, value))
        wanted = " | ".join(slot.label for slot in self.role.delivers)
        raise Refusal([_WRONG_TYPE(found=type(value).__name__, wanted=wanted)])

    def unshown(self, parcel: Parcel) -> list[Reason]:
        """What is in it that this step had no way to know."""
        self.shown.check_chunks(parcel.contents.chunks)
        missing = self.shown.faults(parcel.citations) if parcel.citations else []
        missing += [
            _FOREIGN_FILE(name=file.name) for file in parcel.files if not (file.source or file in self.shown.files)
        ]
        return missing

    def check(self, parcel: Parcel) -> Parcel:
        missing = self.unshown(parcel)
        values = {**self.inputs, parcel.slot.label: parcel.value}
        for criterion in self.role.criteria:
            if all(slot.name in values for slot in criterion.parameters.values()):  # else it is another branch's
                missing += _reasons(criterion(values, self.step))
        if missing:
            raise Refusal(missing, parcel.wire)
        return parcel

    def cited(self, citations: Iterable[Citation]) -> tuple[Citation, ...]:
        citations = tuple(citations)
        if missing := self.shown.faults(citations):
            raise Refusal(missing)
        return citations


def _reasons(verdict: object) -> list[Reason]:
    if isinstance(verdict, Reason | str):
        return [Reason.of(verdict)]
    if verdict is None or isinstance(verdict, Iterable):
        return [Reason.of(each) for each in verdict or ()]
    # A criterion that returns False would otherwise pass everything.
    raise TypeError(f"a criterion yields what is missing, and this one returned {verdict!r}")
