"""The form of a flow, drawn from the types of its inputs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import GenericAlias
from typing import Any

from pydantic import BaseModel, TypeAdapter, create_model
from pydantic.fields import FieldInfo

from lastro.cases.case import Case
from lastro.cases.flow import Flow
from lastro.cases.slots import Slot
from lastro.core.errors import Problem
from lastro.core.wording import Language, Reason
from lastro.server.forms.fields import Field, fields_of, read, validated
from lastro.workspace import Lastro

Values = dict[str, Any]
Fixed = Mapping[str, Any]
"""What the operator set for a flow, which no request may change."""

_TAKES_NOTHING_LATE = Problem(
    "supply_refused",
    en=("A case of {flow} takes no late inputs.", "Start a new one."),
    pt=("Um caso de {flow} não recebe entradas tardias.", "Inicie um novo."),
)


@dataclass(frozen=True)
class Form:
    name: str
    title: Reason
    fields: tuple[Field, ...]
    open: Callable[[Lastro, Values], Case]
    amend: Callable[[Lastro, str, Values], Case] | None = None

    def start(self, lastro: Lastro, given: Mapping[str, Any]) -> Case:
        """Queue a case, for a worker. The same inputs give the same case."""
        return self.open(lastro, read(self.name, self.fields, given))

    def supply(self, lastro: Lastro, case: str, given: Mapping[str, Any]) -> Case:
        """Give a case late or corrected inputs. Files join those that it has, each replacing any of its name."""
        if not self.amend:
            raise _TAKES_NOTHING_LATE(flow=self.name)
        return self.amend(lastro, case, read(self.name, self.fields, given, partly=True))

    def to_json(self, language: Language = "en") -> dict[str, Any]:
        fields = [field.to_json(language) for field in self.fields]
        return {"flow": self.name, "title": self.title.say(language), "fields": fields}


def form_of(name: str, flow: Flow, fixed: Fixed) -> Form:
    """A flow whose one input is a model has a field for each of the model's. Any other has a field for each input."""
    slots = [slot for slot in flow.inputs.values() if not getattr(slot.base, "holds_decisions", False)]
    title = flow.labels.get(flow.name) or Reason.of(flow.purpose or name)
    model = slots[0].base if len(slots) == 1 and not slots[0].many else None
    if isinstance(model, type) and issubclass(model, BaseModel):
        return _model_form(name, title, flow, slots[0], fixed)
    inputs = {slot.name: _as_field(slot) for slot in slots}

    def named(values: Values) -> Values:
        return {key: validated(key, flow.inputs[key].whole, value) for key, value in values.items()}

    def own() -> Values:
        kept = fixed.keys() & inputs.keys()
        return {key: validated(f"lastro.toml ({key})", flow.inputs[key].whole, fixed[key], Path()) for key in kept}

    return Form(
        name,
        title,
        fields_of(inputs, fixed=fixed, labels=flow.labels),
        lambda lastro, values: lastro.cases.submit(flow, named=named(values) | own()),
        lambda lastro, case, values: lastro.cases.supply(case, named=named(values)),
    )


def _model_form(name: str, title: Reason, flow: Flow, slot: Slot, fixed: Fixed) -> Form:
    inputs: dict[str, FieldInfo] = slot.base.model_fields
    fields = fields_of(inputs, fixed=fixed, labels=flow.labels)

    def open(lastro: Lastro, values: Values) -> Case:
        return lastro.cases.submit(flow, validated(name, slot.adapter, values | _own(name, inputs, fixed)))

    def amend(lastro: Lastro, case: str, values: Values) -> Case:
        late = {key: _field(name, key, inputs[key], value) for key, value in values.items()}

        def change(current: Case) -> object:
            before = dict(current.given(slot.base) or {})
            joined = {
                key: list({file.name: file for file in (*before.get(key, ()), *late[key])}.values())
                for key in (field.name for field in fields if field.kind == "files" and field.name in late)
            }
            return validated(name, slot.adapter, before | late | joined, may_be_stored=True)

        return lastro.cases.revise(case, change)

    return Form(name, title, fields, open, amend)


def _own(name: str, inputs: Mapping[str, FieldInfo], fixed: Fixed) -> Values:
    """What the operator fixed, where alone a file may be given by its path."""
    return {
        key: _field(f"lastro.toml ({name})", key, inputs[key], value, Path())
        for key, value in fixed.items()
        if key in inputs
    }


def _field(where: str, key: str, info: FieldInfo, value: object, folder: Path | None = None) -> Any:
    """Validated as a field of its name, which is what a role knows its files by."""
    fields: dict[str, Any] = {key: (info.annotation, info)}
    return getattr(validated(where, TypeAdapter(create_model("One", **fields)), {key: value}, folder), key)


def _as_field(slot: Slot) -> FieldInfo:
    annotation: Any = GenericAlias(dict, (str, slot.annotation)) if slot.many else slot.annotation
    if slot.optional:
        return FieldInfo.from_annotated_attribute(annotation, None)
    return FieldInfo.from_annotation(annotation)
