"""Records on their way in, from a file or from a program, one at a time."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import file_digest, sha256
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lastro.core import exact_json
from lastro.core.text import encodable
from lastro.core.wording import Reason
from lastro.knowledge.facts import fields
from lastro.knowledge.facts.fields import Fields, Unfit
from lastro.readers.files import read_lines
from lastro.readers.refusals import EMPTY

BATCH = 5000


class Entry(NamedTuple):
    place: int
    """Its line, row or position."""
    given: Any
    """The record's fields, or the `Unfit` that says why there are none."""
    quote: str
    sheet: str | None = None


class Upload(NamedTuple):
    id: str
    """From its content, so that the same upload is known when it comes again."""
    file: str | None
    entries: Iterable[Entry]
    where: Callable[[Entry], Reason]
    notes: Sequence[Reason] = ()
    """Complete once the entries have been read."""


def from_json(path: Path) -> Upload:
    """JSON Lines of any size, or a JSON list."""
    lines = read_lines(path)
    if (first := next(lines, None)) is None:
        raise EMPTY(file=path)
    if first[1].strip() in ("[", "{") or (first[1].lstrip().startswith("[") and path.suffix.lower() == ".json"):
        found = fields.read_json(path)
        return from_records(found if isinstance(found, list) else [found], path.name)
    with path.open("rb") as file:
        id = file_digest(file, sha256).hexdigest()[:16]
    entries = (_parsed(number, line.strip()) for number, line in chain([first], lines))
    return Upload(id, path.name, entries, lambda entry: fields.LINE(file=path.name, number=entry.place))


def from_records(records: Iterable[Fields], file: str | None = None) -> Upload:
    """A list is known by all its records, and a stream by its first batch."""
    entries = (Entry(number, record, _written(record)) for number, record in enumerate(records, 1))
    first = list(islice(entries, None if isinstance(records, list | tuple) else BATCH))
    id = sha256("\n".join(entry.quote for entry in first).encode()).hexdigest()[:16]
    return Upload(id, file, chain(first, entries), lambda entry: fields.ENTRY(file=file or id, number=entry.place))


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    remaining = iter(entries)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def _parsed(number: int, line: str) -> Entry:
    try:
        return Entry(number, exact_json.loads(line, fraction=float), line)
    except exact_json.NotJson as error:
        return Entry(number, Unfit(fields.NOT_JSON(column=error.colno, cause=error.cause)), "")


def _written(record: object) -> str:
    try:
        return encodable(json.dumps(record, ensure_ascii=False, default=str))
    except (TypeError, ValueError, RecursionError):
        return ascii(record)
