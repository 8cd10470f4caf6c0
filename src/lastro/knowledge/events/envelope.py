"""A CloudEvent in the structured JSON form, and the three extensions that give its lineage."""

import base64
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, BeforeValidator, ConfigDict, Field, model_validator

from lastro.core.exact_json import loads, plain_number
from lastro.core.values import Value
from lastro.core.wording import Wording

OWN_SOURCE = "urn:lastro"
"""The `source` of the events that Lastro itself raises."""
DEEPEST = 8
"""How many reactions in a row may follow from one event."""

_Name = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]+$")]

_NOT_AN_INSTANT = Wording(
    "events.not_an_instant",
    en="write an instant such as 2026-09-15T18:00:00-03:00",
    pt="escreva um instante como 2026-09-15T18:00:00-03:00",
)
_TWO_BODIES = Wording(
    "events.two_bodies",
    en="give `data` or `data_base64`, not both",
    pt="informe `data` ou `data_base64`, e não os dois",
)


def _not_a_number(value: object) -> object:
    if not isinstance(value, str | datetime) or (isinstance(value, str) and "-" not in value[1:]):
        raise ValueError(_NOT_AN_INSTANT())
    return value


class CloudEvent(Value):
    """Version 1.0. Other extensions are kept as they came. A flow that events start takes one as its input."""

    model_config = ConfigDict(extra="allow")

    specversion: Literal["1.0"] = "1.0"
    id: _Name
    source: _Name
    type: _Name
    subject: _Name | None = None
    time: Annotated[AwareDatetime, BeforeValidator(_not_a_number)] | None = None
    datacontenttype: str | None = None
    data: Any = None
    data_base64: str | None = None
    correlationid: _Name | None = None
    """Shared by everything that follows from one first event."""
    causationid: _Name | None = None
    """The event, or the case, that this one answers."""
    depth: Annotated[int, Field(ge=0, le=2**31)] = 0
    """How many reactions lie between the first event and this one."""

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if self.data is not None and self.data_base64 is not None:
            raise ValueError(_TWO_BODIES())
        return self

    @property
    def content(self) -> Any:
        """The data, decoded where it is JSON in base 64."""
        if self.data_base64 and "json" in (self.datacontenttype or "json"):
            with suppress(ValueError):
                return loads(base64.b64decode(self.data_base64, validate=True), fraction=plain_number)
        return self.data

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)
