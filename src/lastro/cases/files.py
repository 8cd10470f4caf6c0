"""Files given to a case, pinned to it by the hash of their contents."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

from lastro.core.evidence import Found
from lastro.readers import Source


@dataclass(frozen=True, slots=True)
class File:
    """A file in a case. A role reads it with `step.open(file)`."""

    name: str
    sha256: str
    kind: str = ""
    """The input field that it came in, which is what a role names in `reads`."""
    source: Source | None = field(default=None, compare=False, repr=False)
    """Its contents, until the case has stored them."""

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "File":
        source = Source.read(Path(path))
        return cls(source.name, sha256(source.data).hexdigest(), source=source)

    @classmethod
    def of(cls, name: str, data: bytes) -> "File":
        """A file from memory, such as an upload or a report that a role made."""
        return cls(name, sha256(data).hexdigest(), source=Source(name, data))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            _validate, serialization=core_schema.plain_serializer_function_ser_schema(_serialize, info_arg=True)
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "object", "title": "File", "required": ["name", "sha256"]}


class Contents(Found):
    """A Pydantic context that gathers the citations, files and chunks in a value."""

    def __init__(self, *, folder: Path | None = None, nameless: bool = False, typed: bool = False) -> None:
        super().__init__()
        self.files: list[File] = []
        self.chunks: list[str] = []
        self.folder = folder
        """Where paths in JSON start from. Without it, JSON cannot name a path at all."""
        self.nameless = nameless
        """Write files without their names, so that a renamed file is the same input."""
        self.typed = typed
        """The value is as a person wrote it, so `Money` refuses digits that can be read in two ways."""


def files_in(value: object) -> Iterator[File]:
    """Those in a value that was read as plain JSON."""
    if isinstance(value, dict) and value.keys() == {"name", "sha256", "kind"}:
        yield File(**value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from files_in(each)


def _validate(value: object, info: core_schema.ValidationInfo) -> File:
    contents = info.context if isinstance(info.context, Contents) else Contents()
    match value:
        case File():
            file = value
        case Path():
            file = File.read(value)
        case str() if contents.folder:
            file = File.read(contents.folder / value)
        case {"name": str(name), "sha256": str(digest), "kind": str(kind)} if len(bytes.fromhex(digest)) == 32:
            file = File(name, digest, kind)
        case _:
            raise ValueError("expected a file, such as File.read(path)")
    if not file.kind:
        file = replace(file, kind=info.field_name or "file")
    contents.files.append(file)
    return file


def _serialize(file: File, info: core_schema.SerializationInfo) -> dict[str, str]:
    contents = info.context if isinstance(info.context, Contents) else Contents()
    contents.files.append(file)
    return {"name": "" if contents.nameless else file.name, "sha256": file.sha256, "kind": file.kind}
