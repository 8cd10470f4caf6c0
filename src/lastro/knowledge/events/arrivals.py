"""Reading events from a file or from a program: one, a batch, or one a line."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lastro.core import exact_json
from lastro.core.wording import Reason
from lastro.knowledge.events.envelope import CloudEvent
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Unfit
from lastro.readers.files import read_lines
from lastro.readers.refusals import EMPTY

Given = str | os.PathLike[str] | CloudEvent | Mapping[str, Any] | Iterable[CloudEvent | Mapping[str, Any]]

_LARGEST = 1 << 20


def arrivals(given: Given) -> Iterator[tuple[Reason, CloudEvent | Unfit]]:
    """Each with its place. A file that is not JSON at all raises."""
    if isinstance(given, str | os.PathLike):
        found = _in_file(Path(given))
    else:
        found = _numbered("events", [given] if isinstance(given, CloudEvent | Mapping) else given)
    for place, value in found:
        try:
            yield place, value if isinstance(value, Unfit) else _checked(value)
        except Unfit as unfit:
            yield place, unfit


def _in_file(path: Path) -> Iterator[tuple[Reason, object]]:
    lines = read_lines(path)
    if (first := next(lines, None)) is None:
        raise EMPTY(file=path)
    is_lines = path.suffix.lower() in (".jsonl", ".ndjson") and not first[1].lstrip().startswith("[")
    if is_lines or isinstance(_parsed(first[1]), dict):
        return ((fields.LINE(file=path.name, number=number), _parsed(line)) for number, line in chain([first], lines))
    whole = fields.read_json(path)
    return _numbered(path.name, whole if isinstance(whole, list) else [whole])


def _numbered(file: str, values: Iterable[object]) -> Iterator[tuple[Reason, object]]:
    return ((fields.ENTRY(file=file, number=number), value) for number, value in enumerate(values, 1))


def _parsed(text: str) -> object:
    try:
        return exact_json.loads(text, fraction=exact_json.plain_number)
    except exact_json.NotJson as error:
        return Unfit(fields.NOT_JSON(column=error.colno, cause=error.cause))


def _checked(value: object) -> CloudEvent:
    if not isinstance(value, CloudEvent | Mapping):
        raise Unfit(fields.NOT_AN_OBJECT(what=str(value)[:40]))
    if isinstance(value, Mapping) and "specversion" not in value:
        raise Unfit(fields.MISSING(field="specversion"))
    try:
        event = CloudEvent.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise fields.invalid(".".join(map(str, first["loc"])) or "data", first) from None
    with suppress(TypeError, ValueError, RecursionError):
        json.dumps(event.data, allow_nan=False, default=str)
        if len(event.model_dump_json()) <= _LARGEST:
            return event
    raise fields.wrong("data", type(event.data).__name__, "json")
