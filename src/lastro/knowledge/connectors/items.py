"""What a source's items state, before any of it is filed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from lastro.core.wording import Reason
from lastro.knowledge.connectors.declaration import Api
from lastro.knowledge.connectors.misfits import Misfit
from lastro.knowledge.events.envelope import CloudEvent
from lastro.knowledge.events.mappings import value_at
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Unfit

_QUOTED = ("subjectId", "predicate", "object")


class Statement(NamedTuple):
    record: dict[str, Any]
    series: str = ""
    """A later statement of the same series ends it, whatever its predicate. By default, the predicate."""
    quote: str = ""
    row: int = 0
    sheet: str | None = None
    external_id: str | None = None


@dataclass
class Item:
    """It goes in whole or not at all: half of a permit's team would pass for all of it."""

    place: Reason | str
    given: Any
    key: str = ""
    statements: Sequence[Statement] = ()
    unfit: Unfit | None = None
    voids: str | None = None
    """The key of an item that never should have been."""


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    notes: list[Reason] = field(default_factory=list)
    is_complete: bool = False
    """What it does not list is gone."""
    file: str | None = None
    version: str | None = None
    observed_at: int | None = None
    """When the source last vouched for it, if that was not at this reading."""
    unread: set[str] = field(default_factory=set)
    """The keys of the items of replies that were set aside whole."""


def key_of(api: Api, given: Any) -> str:
    """Empty where the item lacks its id."""
    ids = [value_at(given, path) for path in ([api.id] if isinstance(api.id, str) else api.id)]
    return "" if any(each in (None, "") for each in ids) else "/".join(map(str, ids))


class Mapper:
    """A business API's items, through the connector's `facts`."""

    def __init__(self, api: Api, now: datetime) -> None:
        self._api, self._now, self._mappings = api, now, api.mappings()

    def __call__(self, item: Item) -> None:
        if not (key := key_of(self._api, item.given)):
            raise Misfit("id", self._api.id, "item", item.given)
        item.key = fields.name({"id": key}, "id")
        event = CloudEvent(id="item", source="item", type="item", data=item.given)
        statements = []
        for number, mapping in enumerate(self._mappings):
            try:
                records = list(mapping.records(event, self._now))
            except Unfit as unfit:
                needed = unfit.cause.values.get("path") or unfit.cause.values.get("field")
                raise Misfit(f"facts/{number}", needed, "item", item.given) from None
            for record in (dict(each) for each in records if each.get("object") not in (None, "")):
                del record["observedAt"], record["provenance"]
                quote = json.dumps({key: record[key] for key in _QUOTED}, ensure_ascii=False)
                statements.append(Statement(record, quote=quote, external_id=item.key))
        item.statements = statements
