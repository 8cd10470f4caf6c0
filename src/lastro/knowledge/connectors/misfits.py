"""Where a reply is not what its connector expects. Nothing here quotes a value, since it goes into alerts."""

import json
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry

from lastro.core.wording import Wording
from lastro.knowledge.connectors import words
from lastro.knowledge.drift.manifests import JSON_TYPES, shape_of
from lastro.knowledge.facts.fields import Unfit

_LONGEST = 200

_NOT_A_SCHEMA = Wording(
    "connectors.not_a_schema",
    en='the "schema" is not JSON Schema, at {place}: {cause}',
    pt='o "schema" não é JSON Schema, em {place}: {cause}',
)
_OUTSIDE_REF = Wording(
    "connectors.outside_ref",
    en='a "$ref" of the "schema" must point within it, since nothing is fetched',
    pt='um "$ref" do "schema" deve apontar para dentro dele, pois nada é baixado',
)


class Sides(NamedTuple):
    rule: str
    """The part of the declaration."""
    expected: str
    place: str
    found: str


class Misfit(Unfit):
    """The source has changed its shape, as opposed to having sent a bad value."""

    def __init__(self, rule: str, expected: object, place: str, found: object) -> None:
        self.sides = Sides(rule, _brief(json.dumps(expected, ensure_ascii=False)), place, _brief(_outline(found)))
        super().__init__(words.UNFIT(**self.sides._asdict()))


def check_schema(schema: dict[str, Any]) -> None:
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        raise ValueError(_NOT_A_SCHEMA(place=error.json_path, cause=error.message)) from None
    if '"$ref": "' in json.dumps(schema).replace('"$ref": "#', ""):
        raise ValueError(_OUTSIDE_REF())


def check_fit(value: object, schema: dict[str, Any] | None) -> None:
    """Raises `Misfit`."""
    if schema is not None:
        validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
        if error := best_match(validator.iter_errors(value)):
            rule = "/".join(map(str, ["schema", *error.absolute_schema_path]))
            raise Misfit(rule, error.validator_value, error.json_path, error.instance)


def _outline(value: object) -> str:
    """An object's keys, or else the name of its type."""
    return json.dumps([*shape_of(value)], ensure_ascii=False) if isinstance(value, dict) else JSON_TYPES[type(value)]


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
