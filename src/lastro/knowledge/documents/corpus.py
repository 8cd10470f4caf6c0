"""JSON Lines of `{"_id", "title", "text"}`, read a line at a time."""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from lastro.core import exact_json
from lastro.core.errors import LastroError, Problem
from lastro.knowledge.documents.sources import KeptSource
from lastro.readers import Document, Passage, Source
from lastro.readers.documents.document import document_from
from lastro.readers.documents.text import read_text
from lastro.readers.files import read_lines
from lastro.readers.refusals import EMPTY

_LONGEST_UNCUT = 2400
_LONGEST_PARAGRAPH = 8000  # whoever made the corpus chose its units, so a paragraph stays whole within reason

NOT_A_CORPUS = Problem(
    "not_a_corpus",
    en=('{file} has no line with "_id" and "text".', 'Write one {{"_id": "a1", "text": "..."}} on each line.'),
    pt=('{file} não tem linha com "_id" e "text".', 'Escreva um {{"_id": "a1", "text": "..."}} em cada linha.'),
)
_BAD_LINE = Problem(
    "bad_line",
    en=('{place} is not a JSON object with an "_id" and a "text".', 'Write it as {{"_id": "a1", "text": "..."}}.'),
    pt=('{place} não é um objeto JSON com "_id" e "text".', 'Escreva-a como {{"_id": "a1", "text": "..."}}.'),
)


def is_corpus(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson")


def read_records(path: Path, file: str) -> Iterator[tuple[str, dict[str, Any] | LastroError]]:
    """Each line's place, with its object, whose `_id` and `text` are text, or else its error.

    A file with no good line raises one error for them all.
    """
    waiting: list[str] | None = []
    for number, line in read_lines(path):
        place, record = f"{file}:{number}", _record(line)
        if record is None and waiting is not None:
            waiting.append(place)
            continue
        yield from ((each, _BAD_LINE(place=each)) for each in waiting or ())
        yield place, record or _BAD_LINE(place=place)
        waiting = None
    if waiting is not None:
        raise NOT_A_CORPUS(file=file) if waiting else EMPTY(file=file)


def read_corpus(path: Path, file: str) -> Iterator[tuple[str, Source | LastroError]]:
    """A document for each line. Its other keys, and those under `metadata`, are its front matter."""
    for place, record in read_records(path, file):
        yield place, record if isinstance(record, LastroError) else _source(place, record)


def _record(line: str) -> dict[str, Any] | None:
    try:
        record = exact_json.loads(line, fraction=exact_json.plain_number)
        if "\\ud" in line or "\\uD" in line:  # half of a surrogate pair is valid JSON, and cannot be stored
            record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    except ValueError:
        return None
    if not isinstance(record, dict) or type(record.get("_id")) not in (str, int):
        return None
    return record | {"_id": str(record["_id"])} if isinstance(record.get("text"), str) else None


def _source(place: str, record: dict[str, Any]) -> Source:
    id, text, title = record.pop("_id"), record.pop("text").strip(), str(record.pop("title", None) or "").strip()
    if isinstance(record.get("metadata"), dict):
        record = record.pop("metadata") | record
    version = sha256(json.dumps([title, text, record], sort_keys=True).encode()).hexdigest()[:16]

    def read() -> Document:
        if not (passages := _passages(text or title)):
            raise EMPTY(file=place)
        if title:
            passages = [replace(passage, headings=(title, *passage.headings)) for passage in passages]
        return Document(title, passages, metadata=record)

    return KeptSource(id, version, text.encode(), None, read)


def _passages(text: str) -> list[Passage]:
    if len(text) <= (_LONGEST_UNCUT if "\n" in text else _LONGEST_PARAGRAPH):
        return [Passage(text, "start")] if text else []
    return list(document_from("", read_text(text)).passages) or [Passage(text, "start")]
