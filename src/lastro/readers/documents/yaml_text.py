"""YAML and JSON as plain JSON values."""

import json
from typing import Any

import yaml

from lastro.core.errors import Problem

_MAX_GROWTH = 20  # aliases can make a few lines stand for gigabytes

INVALID = Problem(
    "invalid_yaml",
    en=("{file}, line {line}: this is not valid {format}: {cause}.", "Mend it. A value with a colon needs quotes."),
    pt=("{file}, linha {line}: isto não é {format} válido: {cause}.", "Corrija. Um valor com dois-pontos pede aspas."),
)


class _Loader(yaml.SafeLoader):
    """Leaves as written what YAML would alter: dates, version 1.10, code 0012, and the word no."""


def _as_written(_: yaml.SafeLoader, node: yaml.Node) -> Any:
    text = str(node.value)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 and str(int(text)) == text else text


for _tag in ("timestamp", "float", "int", "bool", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_written)


def load_yaml(file: str, text: str, *, first_line: int = 1) -> Any:
    try:
        value = yaml.load(text, _Loader)
        pieces, room = [], _MAX_GROWTH * len(text) + 100
        for piece in json.JSONEncoder(default=str).iterencode(value):
            pieces.append(piece)
            if (room := room - len(piece)) < 0:
                raise ValueError("too many aliases")
        return json.loads("".join(pieces))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        line = first_line + getattr(getattr(error, "problem_mark", None), "line", 0)
        raise INVALID(file=file, line=line, format="YAML", cause=getattr(error, "problem", None) or error) from error


def load_json(file: str, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise INVALID(file=file, line=error.lineno, format="JSON", cause=error.msg) from error
