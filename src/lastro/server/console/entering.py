"""What people type into a form, as the values that a flow or a review takes."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from lastro.core.wording import Language, Reason
from lastro.server.console.vocabulary import word
from lastro.server.forms.fields import Field, Kind, read
from lastro.server.uploads import Entered

ANSWER = "answer."
"""Starts the name of each field of a review's answer."""
_WHOLE = "value"

_GROUPED = {"en": re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"), "pt": re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")}
_KINDS: dict[str, Kind] = {"number": "decimal", "integer": "integer", "boolean": "boolean", "string": "text"}


def as_typed(fields: Iterable[Field], given: Mapping[str, Any], language: Language) -> dict[str, Any]:
    """With figures read as the language writes them, and a list taken a line at a time."""
    kinds = {field.name: field.kind for field in fields}

    def tidy(name: str, value: Any) -> Any:
        if not (isinstance(value, Entered) and all(isinstance(each, str) for each in value)):
            return value
        if kinds.get(name) == "texts":
            return Entered(line.strip() for text in value for line in str(text).splitlines() if line.strip())
        if kinds.get(name) in ("decimal", "integer"):
            return Entered(figure(str(text), language) for text in value)
        return value

    return {name: tidy(name, value) for name, value in given.items()}


def figure(text: str, language: Language) -> str:
    """In Portuguese "1.230" is over a thousand. What fits neither way of writing is left for validation to refuse."""
    text = text.strip().removeprefix("R$").strip()
    if _GROUPED[language].fullmatch(text):
        text = text.replace("." if language == "pt" else ",", "")
    return text.replace(",", ".") if re.fullmatch(r"-?\d+,\d+", text) else text


def texts_in(given: Mapping[str, Any]) -> dict[str, str]:
    """To fill a form again after an error. A browser lets nobody refill a file."""
    typed = {name: value[-1] for name, value in given.items() if isinstance(value, Entered)}
    return {name: text for name, text in typed.items() if isinstance(text, str)}


def answer_fields(
    schema: Mapping[str, Any] | None, proposal: Any = None, labels: Mapping[str, Reason] | None = None
) -> list[Field]:
    """A field for each property of an answer's JSON Schema, which starts as it was proposed."""
    if schema is None:
        return []
    properties, required = schema.get("properties", {_WHOLE: schema}), schema.get("required", [])
    proposed = proposal if "properties" in schema and isinstance(proposal, dict) else {}
    fields = []
    for name, declared in properties.items():
        kind, choices = _kind(declared, schema.get("$defs", {}))
        default = proposed.get(name, declared.get("default"))
        label = (labels or {}).get(name) or word("field", name)
        fields.append(Field(ANSWER + name, kind, label, name in required, default, choices))
    return fields


def answer_in(schema: Mapping[str, Any], given: Mapping[str, Any], language: Language) -> Any:
    fields = answer_fields(schema)
    own = as_typed(fields, {name: value for name, value in given.items() if name.startswith(ANSWER)}, language)
    values = {name.removeprefix(ANSWER): value for name, value in read("", fields, own, partly=True).items()}
    return values if "properties" in schema else values.get(_WHOLE)


def _kind(declared: Mapping[str, Any], definitions: Mapping[str, Any]) -> tuple[Kind, tuple[str, ...]]:
    first = next((each for each in declared.get("anyOf", ()) if each.get("type") != "null"), declared)
    first = definitions.get(first.get("$ref", "").rpartition("/")[2], first)
    match first:
        case {"type": "string", "enum": choices}:
            return "choice", tuple(choices)
        case {"type": "string", "format": "date"}:
            return "date", ()
        case {"type": "array", "items": {"type": "string"}}:
            return "texts", ()
    return _KINDS.get(str(first.get("type")), "json"), ()
