"""The promises in a JSON Schema. They name a field by its path, never by the class behind it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

Schema = dict[str, Any]


@dataclass(frozen=True)
class Reader:
    root: Schema
    """Holds the definitions."""
    is_input: bool = True
    """What a caller sends has defaults, and a new required field breaks it."""

    def promises(self, path: str, schema: Schema, within: tuple[str, ...] = ()) -> Iterator[str]:
        if self.is_input and not isinstance(default := schema.get("default"), dict | None):
            yield f"{path} = {json.dumps(default, ensure_ascii=False)}"
        if reference := schema.get("$ref"):
            if reference not in within:
                defined = reduce(dict.__getitem__, reference.split("/")[1:], self.root)
                yield from self.promises(path, defined, (*within, reference))
        elif alternatives := schema.get("anyOf") or schema.get("oneOf"):
            for each in alternatives:
                yield from self.promises(path, each, within)
        elif schema.get("type") != "null":
            required = ", ".join(sorted(schema.get("required", ()))) if self.is_input else ""
            yield f"{path}: {schema.get('type', 'any')}" + f" that needs {required}" * bool(required)
            for choice in [schema["const"]] if "const" in schema else schema.get("enum", ()):
                yield f"{path} may be {json.dumps(choice, ensure_ascii=False)}"
            inside = {f".{name}": each for name, each in schema.get("properties", {}).items()}
            inside |= {"[]": schema.get("items"), ".*": schema.get("additionalProperties")}
            for step, each in inside.items():
                if isinstance(each, dict):
                    yield from self.promises(path + step, each, within)
