"""YAML as plain JSON values, or as nodes that know their lines."""

import json
import math
import re
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from lastro.core.exact_json import MAX_DEPTH, TOO_DEEP, TWICE
from lastro.core.wording import Reason, Wording
from lastro.readers.limits import MAX_YAML_GROWTH, MAX_YAML_VALUES, TOO_COMPLEX, VALUES
from lastro.readers.syntax import invalid

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_PASTED_SPACES = re.compile(r"(?m)^[- \xa0]+|:[ \xa0]+")  # with no-break spaces there, a key would pass for text

_ALIASES = Wording("syntax.aliases", en="too many aliases", pt="há aliases demais")
_CONTROL = Wording("syntax.control", en="it has a control character", pt="há um caractere de controle")


class _Fault(Exception):
    def __init__(self, place: Any, cause: Reason) -> None:
        self.problem_mark, self.problem = place.start_mark, cause


class _Constructor(SafeConstructor):
    """Leaves as written what YAML would alter: dates, version 1.10, code 0012, and the word no."""


def _as_written(_: SafeConstructor, node: yaml.Node) -> Any:
    text = str(node.value)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 and str(int(text)) == text else text


for _tag in ("timestamp", "float", "int", "bool", "value"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_written)  # type: ignore[type-var]  # stubs want a loader


def load_yaml(file: str, text: str, *, first_line: int = 1) -> Any:
    root = compose_yaml(file, text, first_line=first_line)
    try:
        value = root and _Constructor().construct_document(root)
        return json.loads(json.dumps(value, default=str))
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise _explained(file, text, error, first_line) from None


def compose_yaml(file: str, text: str, *, first_line: int = 1) -> yaml.Node | None:
    """The tree, safe to walk: neither too deep nor blown up by aliases, and with no key twice. JSON is YAML too."""
    if control := _UNPRINTABLE.search(text):
        raise invalid(file, "YAML", text, control.start(), _CONTROL(), first_line=first_line)
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")
    text = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), text) if "\xa0" in text else text
    try:
        _measure(file, text)
        root: yaml.Node | None = yaml.compose(text, _LOADER)
        _refuse_repeats(root)
    except (yaml.YAMLError, _Fault, ValueError) as error:
        raise _explained(file, text, error, first_line) from None
    return root


def _measure(file: str, text: str) -> None:
    """From the events alone, since building a tree is what could exhaust the stack or the memory."""
    anchors: dict[str | None, tuple[float, int]] = {}  # the size and the height of each
    opened: list[tuple[str | None, float]] = []
    heights, size = [0], 0.0
    for count, event in enumerate(yaml.parse(text, _LOADER)):
        height = 0
        if isinstance(event, yaml.CollectionStartEvent):
            anchors[event.anchor] = math.inf, 0  # nothing may stand for what holds it
            opened.append((event.anchor, size))
            heights.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, start), height = opened.pop(), heights.pop() + 1
            anchors[anchor] = size - start, height
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = len(event.value), 0
            size += len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            added, height = anchors.get(event.anchor, (0, 0))
            size += added
        size += 1
        heights[-1] = max(heights[-1], height)
        if len(opened) + height > MAX_DEPTH:
            raise _Fault(event, TOO_DEEP(limit=MAX_DEPTH))
        if size > MAX_YAML_GROWTH * len(text) + 100:
            raise _Fault(event, _ALIASES())
        if count > MAX_YAML_VALUES:
            raise TOO_COMPLEX(file=file, limit=MAX_YAML_VALUES, what=VALUES())


def _refuse_repeats(node: yaml.Node | None) -> None:
    """YAML would keep the last of them, and drop the first without a word."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in seen:
                raise _Fault(key, TWICE(key=key.value[:80]))
            seen.add(key.value)
        _refuse_repeats(value)
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        _refuse_repeats(item)


def _explained(file: str, text: str, error: Exception, first_line: int) -> Exception:
    # A key with no colon is noticed only on the line after it.
    is_late = "simple key" in (getattr(error, "context", None) or "")
    mark = getattr(error, "context_mark" if is_late else "problem_mark", None)
    cause = getattr(error, "problem", None) or str(error)
    return invalid(file, "YAML", text, mark.index if mark else 0, cause, first_line=first_line)
