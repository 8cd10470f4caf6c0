"""A value in a JSON or YAML file that remembers where it is, so that it can be cited in the file's own words."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import yaml

from lastro.core.evidence import Citation
from lastro.readers import Source
from lastro.readers.json_text import load_json
from lastro.readers.yaml_text import compose_yaml, load_yaml

Pointer = tuple[str | int, ...]

_LONGEST_QUOTE = 120
_MOST_HOPS = 20
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?")
_BETWEEN = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class Node:
    source: Source
    pointer: Pointer
    value: Any = field(compare=False)
    root: Any = field(compare=False)
    is_private: bool = False
    """Its values may be personal, so only its keys are quoted."""

    @classmethod
    def of(cls, source: Source) -> "Node":
        root = (load_yaml if _is_yaml(source) else load_json)(source.name, source.text)
        return cls(source, (), root, root)

    def __getitem__(self, key: str | int) -> "Node":
        """What is not there has the value None."""
        if isinstance(self.value, list):
            value = self.value[key] if isinstance(key, int) and key < len(self.value) else None
        else:
            value = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(self.source, (*self.pointer, key), value, self.root, self.is_private)

    def __iter__(self) -> Iterator["Node"]:
        """The items of a list."""
        return (self[index] for index in range(len(self.value) if isinstance(self.value, list) else 0))

    def __bool__(self) -> bool:
        return bool(self.value)

    def items(self) -> Iterator[tuple[str, "Node"]]:
        return ((key, self[key]) for key in (self.value if isinstance(self.value, dict) else ()))

    @property
    def text(self) -> str:
        return "" if self.value is None or isinstance(self.value, dict | list) else str(self.value).strip()

    @property
    def may_be_a_number(self) -> bool:
        """Text such as 1.5 or -3 in YAML, which is read as it was written."""
        return isinstance(self.value, str) and bool(_NUMBER.fullmatch(self.value)) and _is_yaml(self.source)

    def resolved(self, base: "Node | None" = None) -> "Node":
        """What a `$ref` within the file points to. One that leads elsewhere, or nowhere, is left as it is."""
        node = self
        for _ in range(_MOST_HOPS):
            if not (reference := node["$ref"].text).startswith("#/"):
                break
            target = Node(self.source, (), self.root, self.root) if base is None else base
            for part in unquote(reference[2:]).split("/"):
                is_index = isinstance(target.value, list) and part.isdecimal()
                target = target[int(part) if is_index else part.replace("~1", "/").replace("~0", "~")]
            if target.value is None:
                break
            node = target
        return node

    def cite(self) -> Citation:
        """From its key to the end of its value, or of the line."""
        text = self.source.text
        key, value, end = (_in_yaml if _is_yaml(self.source) else _in_json)(self.source, self.pointer)
        words = text[key : max(value, key + 1) if self.is_private else end][:_LONGEST_QUOTE]
        return self.source.cite_text(key, key + len(re.split(r"[\r\n]", words)[0].rstrip()))


def _is_yaml(source: Source) -> bool:
    return not source.text.lstrip().startswith(("{", "[")) or source.name.lower().endswith((".yaml", ".yml"))


def _composed(source: Source) -> yaml.Node:
    node = compose_yaml(source.name, source.text)
    assert node, "an empty file describes nothing, so it is never cited"
    return node


def _in_yaml(source: Source, pointer: Pointer) -> tuple[int, int, int]:
    """Where the key starts, and where the value starts and ends, as deep as the pointer can be followed."""
    key = node = source.parsed(_composed)
    for part in pointer:
        if isinstance(node, yaml.MappingNode) and (pairs := [each for each in node.value if each[0].value == part]):
            key, node = pairs[-1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            key = node = node.value[part]
        else:
            break
    start = key.start_mark.index
    return start, key.end_mark.index, max(node.end_mark.index, key.end_mark.index)  # an alias lies before its key


def _in_json(source: Source, pointer: Pointer) -> tuple[int, int, int]:
    text = source.text
    start = _next(text, 0)
    found = start, start, len(text)
    for part in pointer:
        if not (inner := next((span for name, span in _entries(text, found[1]) if name == part), None)):
            break
        found = inner
    return found


def _entries(text: str, at: int) -> Iterator[tuple[str | int, tuple[int, int, int]]]:
    if (opening := text[at]) not in "{[":
        return
    read, index, at = json.JSONDecoder().raw_decode, 0, _next(text, at + 1)
    while text[at] not in "}]":
        name, after = read(text, at) if opening == "{" else (index, at)
        end = read(text, value := _next(text, after))[1]
        yield name, (at, value, end)
        index, at = index + 1, _next(text, end)


def _next(text: str, at: int) -> int:
    return gap.end() if (gap := _BETWEEN.match(text, at)) else at
