"""What a model may write, as a schema, and how its JSON becomes typed values with whole citations."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from lastro.cases.acceptance import Parcel, Refusal
from lastro.cases.outcomes import CannotTell
from lastro.cases.slots import Slot
from lastro.core.evidence import Citation
from lastro.core.wording import Wording
from lastro.patterns.exchange import CANNOT_TELL

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_ADDRESS = ("source", "locator", "quote")
_MALFORMED = Wording(
    "answer_malformed",
    en='The answer must be JSON, as {{"result": {{"kind": KIND, "value": VALUE}}}}, with one of these kinds: {kinds}.',
    pt='A resposta deve ser JSON, como {{"result": {{"kind": TIPO, "value": VALOR}}}}, com um destes tipos: {kinds}.',
)
_ABSTAINED = Wording("model_abstained", en="{role} cannot tell: {why}", pt="{role} não sabe dizer: {why}")


class Evidence:
    """The citations that a model was shown. It names a place and quotes it, and the rest of the address is added."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], list[Citation]] = {}

    def show(self, citations: Iterable[Citation]) -> tuple[tuple[str, str], ...]:
        """Gives their (source, version)."""
        sources: dict[tuple[str, str], None] = {}
        for citation in citations:
            self._places.setdefault((citation.source, citation.locator), []).append(citation)
            sources[citation.source, citation.version] = None
        return tuple(sources)

    def read(self, slot: Slot, written: object) -> Any:
        """Raises `Refusal` if it is not of the slot's type. Whether its quotes are real is for the gate to say."""
        return Parcel.parse(slot, json.dumps(written)).value

    def loads(self, text: str) -> Any:
        return json.loads(text, object_hook=self._completed)

    def _completed(self, found: dict[str, Any]) -> dict[str, Any]:
        if not (found.keys() <= set(Citation.__slots__) and all(isinstance(found.get(key), str) for key in _ADDRESS)):
            return found
        cited = Citation(found["source"], "", found["locator"], found["quote"])
        shown = self._places.get((cited.source, cited.locator), [cited])
        return next((each for each in shown if cited.is_quoted_in(each.quote)), shown[0]).quoting(cited.quote).to_json()


def schema_of(fields: Mapping[str, Slot]) -> Schema:
    """Of an object with these fields."""
    schemas, definitions = _schemas(list(fields.values()))
    required = [name for name, slot in fields.items() if not slot.optional]
    return _object(dict(zip(fields, schemas, strict=True)), required) | definitions


def answer_schema(delivers: Sequence[Slot]) -> Schema:
    """Any one of the role's types, or an abstention. Providers want an object, so the choice is inside one."""
    schemas, definitions = _schemas(delivers)
    kinds = {slot.label: schema for slot, schema in zip(delivers, schemas, strict=True)} | {CANNOT_TELL: _TEXT}
    choices = [_object({"kind": {"type": "string", "enum": [kind]}, "value": value}) for kind, value in kinds.items()]
    return _object({"result": {"anyOf": choices}}) | definitions


def read_answer(role: str, delivers: Sequence[Slot], text: str, evidence: Evidence) -> object:
    """The delivery, or `CannotTell`. Raises `Refusal` for anything else."""
    slots = {slot.label: slot for slot in delivers}
    try:
        written = evidence.loads(text[text.find("{") : text.rfind("}") + 1])  # it may come in a code fence
    except (ValueError, RecursionError):
        written = None
    match written:
        case {"result": {"kind": str(kind), "value": value}} if kind in slots:
            return evidence.read(slots[kind], value)
        case {"result": {"kind": kind, "value": why}} if kind == CANNOT_TELL:
            return CannotTell(_ABSTAINED(role=role, why=why))
    raise Refusal([_MALFORMED(kinds=[*slots, CANNOT_TELL])], text.encode())


def _schemas(slots: Sequence[Slot]) -> tuple[list[Schema], Schema]:
    found, shared = TypeAdapter.json_schemas([(index, "validation", slot.whole) for index, slot in enumerate(slots)])
    if Citation.__name__ in shared.get("$defs", ()):
        shared["$defs"][Citation.__name__] = _object(dict.fromkeys(_ADDRESS, _TEXT))
    return list(found.values()), shared


def _object(properties: Mapping[str, object], required: Iterable[str] | None = None) -> Schema:
    names = list(properties if required is None else required)
    return {"type": "object", "properties": dict(properties), "required": names, "additionalProperties": False}
