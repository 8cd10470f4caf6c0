"""The names that stored cases hold, and that must still mean the same when those cases are opened."""

import ast
from collections.abc import Iterator
from importlib.metadata import entry_points
from string import Formatter

from scripts import references

_ONLY_SHOWN = ("cli", "server", "quality", "reports")


def promises() -> Iterator[str]:
    for entry in entry_points(group="lastro.flows"):
        if entry.dist and entry.dist.name == "lastro":
            for role in entry.load().roles.values():
                yield from (f"{entry.name}: {role.name} delivers {slot.name}" for slot in role.delivers)
    yield from _wordings()


def _wordings() -> Iterator[str]:
    """Those written out in full. A stored reason has values for these placeholders, and for no other."""
    package = references.ROOT / "src" / "lastro"
    for path in package.rglob("*.py"):
        if path.relative_to(package).parts[0] not in _ONLY_SHOWN and "Wording(" in (text := path.read_text("utf-8")):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "Wording":
                    match [*node.args, *(each.value for each in node.keywords)]:
                        case [ast.Constant(str(code)), ast.Constant(str(sentence)), *_]:
                            names = sorted({name for _, name, _, _ in Formatter().parse(sentence) if name})
                            yield f"wording {code}({', '.join(names)})"
