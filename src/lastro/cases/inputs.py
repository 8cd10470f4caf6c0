"""Matching what a caller gives to the inputs that a flow takes."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lastro.cases.acceptance import Parcel, Refusal
from lastro.cases.files import Contents
from lastro.cases.flow import Flow
from lastro.cases.slots import Slot
from lastro.core.errors import Problem
from lastro.core.exact_json import plain_number
from lastro.core.values import AmbiguousAmount, is_ambiguous
from lastro.readers import Source
from lastro.readers.json_text import load_json

_UNMATCHED = Problem(
    "input_unmatched",
    en=(
        "The flow {flow} has no single input for {given}.",
        "It takes: {inputs}. Where types do not tell them apart, give them by name.",
    ),
    pt=(
        "O fluxo {flow} não tem uma entrada única para {given}.",
        "Ele recebe: {inputs}. Se os tipos não as distinguem, informe-as pelo nome.",
    ),
)
MISSING = Problem(
    "input_missing",
    en=(
        "The flow {flow} needs {inputs}.",
        "Give it as an input, or add a role that delivers it. For many of it, deliver a dict[str, X], not a list.",
    ),
    pt=(
        "O fluxo {flow} precisa de {inputs}.",
        "Informe-o como entrada, ou acrescente um papel que o entregue. Para vários, entregue um dict[str, X].",
    ),
)
INVALID = Problem(
    "input_invalid",
    en=("{where} is not valid. {problems:sentences}", "Mend those fields and submit it again."),
    pt=("{where} não é válido. {problems:sentences}", "Corrija esses campos e envie de novo."),
)


def pack(flow: Flow, values: Sequence[object], named: Mapping[str, object]) -> list[Parcel]:
    """Each value as the input that its type, or else its name, stands for."""
    given = dict(named)
    for value in values:
        slots = [name for name, slot in flow.inputs.items() if slot.holds(value)]
        if len(slots) != 1 or slots[0] in given:
            raise _UNMATCHED(flow=flow.name, given=type(value).__name__, inputs=list(flow.inputs))
        given[slots[0]] = value
    for name, value in given.items():
        if name not in flow.inputs or not flow.inputs[name].holds(value):
            raise _UNMATCHED(flow=flow.name, given=f"{name}: {type(value).__name__}", inputs=list(flow.inputs))
    try:
        return [Parcel.pack(flow.inputs[name], given[name]) for name in sorted(given)]
    except Refusal as refusal:
        raise INVALID(where=flow.name, problems=refusal.missing) from None


def read(flow: Flow, path: Path) -> dict[str, object]:
    """Inputs from a JSON file: an object with a key for each, or just the value if only one is required.

    A `File` is written as its path, from the folder of the JSON file.
    """
    source = Source.read(path)
    document, digits = read_json(source), read_typed(source)
    required = [name for name, slot in flow.inputs.items() if not slot.optional] or list(flow.inputs)
    if not (isinstance(document, dict) and document.keys() <= flow.inputs.keys() and (document or not required)):
        if len(required) != 1:
            raise _UNMATCHED(flow=flow.name, given=path.name, inputs=list(flow.inputs))
        document, digits = {required[0]: document}, {required[0]: digits}
    values = {}
    for name, value in document.items():
        slot = flow.inputs[name]
        try:
            if digits[name] != value:
                _refuse_ambiguous(slot, digits[name], path.parent)
            values[name] = _validated(slot, value, path.parent)
        except ValidationError as error:
            raise INVALID(where=path.name, problems=slot.problems(error)) from None
    return values


def read_json(source: Source) -> Any:
    return load_json(source.name, source.text)


def read_typed(source: Source) -> Any:
    """With a number such as 1.200 left as text, since as a float `Money` could not tell it from 1.2."""
    return load_json(
        source.name, source.text, fraction=lambda text: text if is_ambiguous(Decimal(text)) else plain_number(text)
    )


def _validated(slot: Slot, value: object, folder: Path) -> object:
    return slot.whole.validate_json(json.dumps(value), context=Contents(folder=folder, typed=True))


def _refuse_ambiguous(slot: Slot, digits: object, folder: Path) -> None:
    """Only `Money` is asked about a number's digits. Any other field gets the number."""
    try:
        _validated(slot, digits, folder)
    except ValidationError as error:
        if any(isinstance(each.get("ctx", {}).get("error"), AmbiguousAmount) for each in error.errors()):
            raise
