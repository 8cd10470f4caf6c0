"""Which facts an event states. A mapping is data: paths into the event, and no code."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from lastro.core.wording import Wording
from lastro.knowledge.events.envelope import CloudEvent
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.knowledge.shelf import Catalogue

MAPPING = "event_mapping"

_FIELDS = frozenset({"name", "type", "source", "sourceId", "when", "each", "facts"})
_PLACEHOLDER = re.compile(r"\{([\w.-]+)(\??)\}")

_UNKNOWN_FIELD = Wording(
    "events.mapping_field",
    en='There is no field "{field}". A mapping has: {fields}.',
    pt='Não existe o campo "{field}". Um mapeamento tem: {fields}.',
)
_NO_FACTS = Wording(
    "events.mapping_facts",
    en='"facts" must list records, each with "subjectId", "predicate" and "object", and "when" must be an object.',
    pt='"facts" deve listar registros, cada um com "subjectId", "predicate" e "object", e "when" deve ser um objeto.',
)
_LACKS = Wording(
    "events.lacks",
    en="The mapping {name} needs {path}, which the event lacks.",
    pt="O mapeamento {name} precisa de {path}, que o evento não tem.",
)


@dataclass(frozen=True)
class EventMapping:
    name: str
    type: str
    source: str
    """Whose events it believes. Like `type`, it may have `*`."""
    source_id: str
    """The knowledge source that the facts are from."""
    when: Fields
    each: str | None
    facts: tuple[Fields, ...]

    @classmethod
    def parse(cls, given: Fields) -> "EventMapping":
        for field in fields.strangers(given, _FIELDS):
            raise Unfit(_UNKNOWN_FIELD(field=field, fields=sorted(_FIELDS)))
        facts, when = given.get("facts"), given.get("when", {})
        if not (isinstance(facts, list) and facts and all(map(_is_a_record, facts)) and isinstance(when, Mapping)):
            raise Unfit(_NO_FACTS())
        name, kind, source, source_id = (fields.name(given, each) for each in ("name", "type", "source", "sourceId"))
        return cls(name, kind, source, source_id, when, fields.optional_name(given, "each"), tuple(facts))

    def records(self, event: CloudEvent, happened: datetime) -> Iterator[Fields]:
        """Each holds, and counts as observed, from when the event happened. So the order of arrival does not matter."""
        if not (fnmatchcase(event.type, self.type) and fnmatchcase(event.source, self.source)):
            return
        whole = event.to_json() | {"data": event.content, "time": happened.isoformat()}
        items = value_at(whole, self.each) if self.each else [None]
        if not isinstance(items, list):
            raise Unfit(_LACKS(name=self.name, path=f"{self.each}[]"))
        defaults = {"type": "STATE", "validFrom": whole["time"], "observedAt": whole["time"]}
        provenance = {
            "sourceId": self.source_id,
            "sourceReference": f"{event.source}#{event.id}",
            "transformation": f"mapping {self.name}",
        }
        for context in (whole | {"item": item} for item in items):
            if all(value_at(context, path) == wanted for path, wanted in self.when.items()):
                yield from (defaults | self._filled(fact, context) | {"provenance": provenance} for fact in self.facts)

    def _filled(self, template: Any, context: Fields) -> Any:
        if isinstance(template, Mapping):
            return {name: self._filled(each, context) for name, each in template.items()}
        if isinstance(template, list):
            return [self._filled(each, context) for each in template]
        if not isinstance(template, str):
            return template
        if alone := _PLACEHOLDER.fullmatch(template):  # which keeps the value's own type
            return self._value(alone, context)
        return _PLACEHOLDER.sub(lambda found: self._text(found, context), template)

    def _value(self, placeholder: re.Match[str], context: Fields) -> Any:
        path, optional = placeholder.groups()
        if (value := value_at(context, path)) in (None, "") and not optional:
            raise Unfit(_LACKS(name=self.name, path=path))
        return value

    def _text(self, placeholder: re.Match[str], context: Fields) -> str:
        if isinstance(value := self._value(placeholder, context), dict | list):
            raise fields.wrong(placeholder[1], value, "name")
        return "" if value is None else str(value)


def declared(catalogue: Catalogue) -> list[Fields]:
    return [json.loads(text) for _, text in sorted(catalogue.settings_of(MAPPING).items())]


def in_force(catalogue: Catalogue) -> list[EventMapping]:
    return catalogue.remember(MAPPING, lambda: list(map(EventMapping.parse, declared(catalogue))))


def _is_a_record(fact: object) -> bool:
    return (
        isinstance(fact, Mapping)
        and fact.keys() >= {"subjectId", "predicate"}
        and bool({"object", "deleted"} & {*fact})
    )


def value_at(value: Any, path: str) -> Any:
    for part in path.split("."):
        if isinstance(value, list) and part.isdecimal():
            value = value[int(part)] if int(part) < len(value) else None
        else:
            value = value.get(part) if isinstance(value, Mapping) else None
    return value
